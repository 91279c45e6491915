#pragma once

#include <fenceline/seam/command_list.hpp>
#include <fenceline/seam/hash.hpp>
#include <vector>

namespace fenceline::detail {

// The checked draws of a DrawList, in buckets by the state that interrupts a run of draws. Pipelines are issued in the
// order of their first use, as are the buckets of each and the draws of those, so a list draws alike every frame.
class DeferredDraws {
 public:
  struct Bucket {
    std::uint64_t state;
    std::uint32_t pipeline_rank;
    std::uint32_t first;
    std::uint32_t last;
    std::uint32_t count = 0;  // of its draws since one could not be merged
  };

  // Null for the state of the list's first draw: the caller issues those at once. It lasts until the next call.
  Bucket* bucket_for(std::uint64_t state, PipelineHandle pipeline);
  // Keeps a copy of the draw.
  void defer(Bucket& bucket, const seam::Draw& draw, std::uint32_t constants_bytes);
  [[nodiscard]] bool is_in_use() const { return first_state_ != 0; }
  void issue(seam::CommandList& list) {
    if (std::exchange(first_state_, 0) != 0) issue_buckets(list);
  }

 private:
  static constexpr std::uint32_t none = ~0U;

  struct Entry {
    seam::Draw draw;
    std::size_t constants;
    std::uint32_t next;
  };

  void issue_buckets(seam::CommandList& list);

  std::uint64_t first_state_ = 0;
  std::vector<Entry> entries_;
  std::vector<std::byte> constants_;
  std::vector<Bucket> buckets_;
  seam::HashIndex states_;  // numbers the buckets
  std::vector<PipelineHandle> pipelines_;
};

}  // namespace fenceline::detail
