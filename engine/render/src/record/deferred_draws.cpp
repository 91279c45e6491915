#include "record/deferred_draws.hpp"

#include <algorithm>
#include <fenceline/seam/merging.hpp>
#include <utility>

#include "base/hash.hpp"

namespace fenceline::detail {

// Never 0. Two states with one hash would only cost extra binds.
std::uint64_t DeferredDraws::hash_state(const seam::Draw& draw, std::uint32_t stream_count) const {
  std::uint64_t hash = mix(mix(static_cast<std::uint64_t>(draw.index_type), draw.pipeline), draw.indices.buffer);
  for (const seam::Group* group : draw.groups) {
    if (group == nullptr) continue;
    const bool in_table = backend_merges_ && static_cast<const seam::MergingGroup*>(group)->table_entry;
    if (!in_table) hash = mix(hash, group);
  }
  for (std::uint32_t stream = 0; stream < stream_count; ++stream) hash = mix(hash, draw.vertices[stream].buffer);
  return hash | 1;
}

bool DeferredDraws::defer(const seam::Draw& draw, std::uint32_t stream_count, std::uint32_t constants_bytes) {
  const std::uint64_t state = hash_state(draw, stream_count);
  if (first_state_ == 0) first_state_ = state;
  if (state == first_state_) return false;

  Bucket& bucket = bucket_of(state, draw.pipeline);
  const auto index = static_cast<std::uint32_t>(entries_.size());
  entries_.push_back({draw, constants_.size(), none});
  constants_.insert(constants_.end(), draw.constants, draw.constants + constants_bytes);
  (bucket.first == none ? bucket.first : entries_[bucket.last].next) = index;
  bucket.last = index;
  return true;
}

void DeferredDraws::issue(seam::CommandList& list) {
  first_state_ = 0;
  if (entries_.empty()) return;
  std::ranges::sort(buckets_, {}, [](const Bucket& bucket) { return std::pair(bucket.pipeline_rank, bucket.first); });
  for (const Bucket& bucket : buckets_) {
    for (std::uint32_t index = bucket.first; index != none; index = entries_[index].next) {
      Entry& entry = entries_[index];
      entry.draw.constants = constants_.data() + entry.constants;
      list.draw(entry.draw);
    }
  }
  [](auto&... vectors) { (vectors.clear(), ...); }(entries_, constants_, buckets_, table_, pipelines_);
}

std::uint32_t& DeferredDraws::place_of(std::uint64_t state) {
  const std::size_t mask = table_.size() - 1;
  std::size_t place = state >> 32 & mask;
  while (table_[place] != none && buckets_[table_[place]].state != state) place = (place + 1) & mask;
  return table_[place];
}

DeferredDraws::Bucket& DeferredDraws::bucket_of(std::uint64_t state, const seam::Pipeline* pipeline) {
  if (buckets_.size() * 2 >= table_.size()) {
    table_.assign(std::max<std::size_t>(table_.size() * 4, 64), none);
    for (std::uint32_t index = 0; index < buckets_.size(); ++index) place_of(buckets_[index].state) = index;
  }
  std::uint32_t& place = place_of(state);
  if (place == none) {
    const auto rank = static_cast<std::uint32_t>(std::ranges::find(pipelines_, pipeline) - pipelines_.begin());
    if (rank == pipelines_.size()) pipelines_.push_back(pipeline);
    place = static_cast<std::uint32_t>(buckets_.size());
    buckets_.push_back({state, rank, none, none});
  }
  return buckets_[place];
}

}  // namespace fenceline::detail
