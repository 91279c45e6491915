#include "records.hpp"

#include <cstring>

#include "buffer.hpp"

namespace fenceline::vulkan {

void Records::begin_list(seam::ScratchSource& scratch) {
  scratch_ = &scratch;
  block_ = {};
  block_memory_ = nullptr;
  aim_at(0);
}

void Records::end_list() {
  if (block_.at.buffer != nullptr) scratch_->give_back(free_bytes());
}

void Records::stop() {
  scratch_ = nullptr;
  block_ = {};
  aim_at(0);
}

bool Records::next_block() {
  write_out();
  block_ = scratch_ != nullptr ? scratch_->next_block() : seam::Scratch{};
  if (block_.at.buffer != nullptr) {
    block_memory_ = block_.at.buffer->mapped + block_.at.offset;
    block_address_ = address_of(block_.at);
  }
  aim_at(0);
  return block_.at.buffer != nullptr;
}

seam::BufferAt Records::append(std::span<const std::byte> bytes) {
  constexpr std::size_t unit = seam::RecordLayout::unit_bytes;
  write_out();
  const std::size_t offset = used_bytes();
  std::memcpy(block_memory_ + offset, bytes.data(), bytes.size());
  aim_at(offset + (bytes.size() + unit - 1) / unit * unit);
  return {block_.at.buffer, block_.at.offset + offset};
}

void Records::publish() {
  if (block_.at.buffer == nullptr) return;
  write_out();
  seam::publish_mapped_writes();
}

void Records::write_out() {
  if (caching_ && run_.record != start_) std::memcpy(block_memory_ + start_offset_, start_, run_.record - start_);
  aim_at(used_bytes());
}

void Records::aim_at(std::size_t offset) {
  caching_ = !run_.locks_are_rare || block_.at.buffer == nullptr;
  start_offset_ = offset;
  run_.record = start_ = caching_ ? cache_.data() : block_memory_ + offset;
}

}  // namespace fenceline::vulkan
