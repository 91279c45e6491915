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

void DeferredDraws::issue_buckets(seam::CommandList& list) {
  std::ranges::sort(buckets_, {}, [](const Bucket& bucket) { return std::pair(bucket.pipeline_rank, bucket.first); });
  for (const Bucket& bucket : buckets_) {
    for (std::uint32_t index = bucket.first; index != none; index = entries_[index].next) {
      Entry& entry = entries_[index];
      entry.draw.constants = constants_.data() + entry.constants;
      list.draw(entry.draw);
    }
  }
  [](auto&... vectors) { (vectors.clear(), ...); }(entries_, constants_, buckets_, states_, pipelines_);
}

DeferredDraws::Bucket* DeferredDraws::bucket_for(std::uint64_t state, PipelineHandle pipeline) {
  if (first_state_ == 0) first_state_ = state;
  if (state == first_state_) return nullptr;
  const std::uint32_t place = states_.add(state);
  if (place == buckets_.size()) {
    const auto rank = static_cast<std::uint32_t>(std::ranges::find(pipelines_, pipeline) - pipelines_.begin());
    if (rank == pipelines_.size()) pipelines_.push_back(pipeline);

    buckets_.push_back({state, rank, none, none});
  }
  return &buckets_[place];
}

}  // namespace fenceline::detail
