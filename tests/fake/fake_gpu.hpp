// A backend whose GPU finishes only when a test says so, or when the engine waits for it.
//
// It knows each object's true last use: it runs copies and point draws as they finish, and notes a fault if one names
// something that has been freed. It never sees the engine's own bookkeeping.
#pragma once

#include <deque>
#include <fenceline/seam/backend.hpp>
#include <mutex>

namespace fenceline::test {

// What a test can read and steer. It outlives the backend.
struct FakeGpu {
  // Runs up to so many submissions of a queue, and whatever they wait for.
  void finish(seam::Queue queue = seam::graphics_queue, std::size_t count = SIZE_MAX);
  void finish_all() {
    finish(seam::transfer_queue);
    finish(seam::graphics_queue);
  }
  [[nodiscard]] std::size_t unfinished(seam::Queue queue = seam::graphics_queue) const {
    return submitted[queue].size();
  }

  struct Submitted {
    std::uint64_t value;
    seam::SyncPoint after;
    std::vector<std::function<void()>> commands;
  };

  std::recursive_mutex mutex;
  std::array<std::deque<Submitted>, seam::queue_count> submitted;
  std::array<std::uint64_t, seam::queue_count> completed{};
  std::vector<std::string> faults;

  std::int64_t live_objects = 0;  // buffers, textures, pipelines, filled groups and swapchains
  std::uint64_t live_bytes = 0;
  std::uint64_t peak_bytes = 0;
  std::uint64_t staging_bytes = 0;
  std::uint64_t peak_staging_bytes = 0;
  std::uint64_t allocations = 0;
  std::uint64_t lists = 0;
  std::uint64_t waits = 0;  // that had to wait
  std::uint64_t swapchains = 0;
  std::uint64_t acquires = 0;
  std::uint64_t presents = 0;

  bool has_transfer_queue = true;
  bool keeps_contents = true;  // false saves time and memory where only the amounts matter
  std::uint64_t budget = 8ULL << 30;
  std::size_t failing_submits = 0;
  // The next answers, after which all is good. An empty answer to an acquire is a time-out.
  std::deque<std::optional<seam::Fit>> acquire_answers;
  std::deque<seam::Fit> present_answers;
};

Result<Device> create_fake_device(FakeGpu& gpu, const DeviceDesc& desc);
Surface create_fake_window(FakeGpu& gpu, Device& device, Extent size);

}  // namespace fenceline::test
