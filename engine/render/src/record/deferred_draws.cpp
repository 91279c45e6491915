#include "record/deferred_draws.hpp"

#include <algorithm>
#include <utility>

namespace fenceline::detail {

void DeferredDraws::defer(Bucket& bucket, const seam::Draw& draw, std::uint32_t constants_bytes) {
  const auto index = static_cast<std::uint32_t>(entries_.size());
  entries_.push_back({draw, constants_.size(), none});
  constants_.insert(constants_.end(), draw.constants, draw.constants + constants_bytes);
  (bucket.first == none ? bucket.first : entries_[bucket.last].next) = index;
  bucket.last = index;
  ++bucket.count;
}

void DeferredDraws::issue(seam::CommandList& list) {
  first_state_ = 0;
  if (buckets_.empty()) return;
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

DeferredDraws::Bucket* DeferredDraws::bucket_for(std::uint64_t state, PipelineHandle pipeline) {
  if (first_state_ == 0) first_state_ = state;
  if (state == first_state_) return nullptr;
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
  return &buckets_[place];
}

}  // namespace fenceline::detail
