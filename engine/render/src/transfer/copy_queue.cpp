#include "transfer/copy_queue.hpp"

#include <algorithm>

#include <fenceline/seam/hash.hpp>
#include "base/spares.hpp"

namespace fenceline::detail {

void CopyBatch::record(seam::CommandList& list) const {
  if (size() > 0)
    list.copy({created, read, written, buffers, to_textures, from_textures, textures, fills, zeroed, generate_mips});
  for (const auto& [texture, filter] : filter_mips) filter.record(list, *texture);
}

CopyBatch& CopyQueue::batch_for(Touch first, Touch second) {
  if (used_ == 0 || entry_count_ >= table_size / 2 || conflicts(first) || conflicts(second)) {
    if (++used_ > batches_.size()) batches_.emplace_back();
    table_.resize(table_size);
    entry_count_ = 0;
    ++batch_serial_;
  }
  note(first);
  note(second);
  return batches_[used_ - 1];
}

void CopyQueue::record(seam::CommandList& list) const {
  for (std::size_t index = 0; index < used_; ++index) batches_[index].record(list);
}

std::size_t CopyQueue::size() const {
  std::size_t copies = 0;
  for (std::size_t index = 0; index < used_; ++index) copies += batches_[index].size();
  return copies;
}

void CopyQueue::clear() {
  while (used_ > 0) reset_keeping_capacity(batches_[--used_]);
}

CopyQueue::Entry& CopyQueue::entry_of(const void* resource) {
  std::size_t index = seam::mix(0, resource) >> 40;
  while (table_[index %= table_size].batch == batch_serial_ && table_[index].resource != resource) ++index;
  return table_[index];
}

bool CopyQueue::conflicts(const Touch& touch) {
  if (touch.resource == nullptr) return false;
  const Entry& entry = entry_of(touch.resource);
  const auto overlaps = [&](bool writes) { return touch.begin < entry.end[writes] && entry.begin[writes] < touch.end; };
  return entry.batch == batch_serial_ && (overlaps(true) || (touch.writes && overlaps(false)));
}

void CopyQueue::note(const Touch& touch) {
  if (touch.resource == nullptr) return;
  Entry& entry = entry_of(touch.resource);
  if (entry.batch != batch_serial_) {
    entry = {.resource = touch.resource, .batch = batch_serial_};
    ++entry_count_;
  }
  entry.begin[touch.writes] = std::min(entry.begin[touch.writes], touch.begin);
  entry.end[touch.writes] = std::max(entry.end[touch.writes], touch.end);
}

}  // namespace fenceline::detail
