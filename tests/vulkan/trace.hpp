// Notes, through the shim, the barriers and the work in each command buffer, and the batches that they go out in.
#pragma once

#include "shim.hpp"

namespace fenceline::test {

// A memory, buffer or image barrier.
struct Barrier {
  VkPipelineStageFlags2 source_stages = 0;
  VkAccessFlags2 source_access = 0;
  VkPipelineStageFlags2 target_stages = 0;
  VkAccessFlags2 target_access = 0;
  VkImage image{};
};
std::ostream& operator<<(std::ostream& stream, const Barrier& barrier);

// One call of vkCmdPipelineBarrier2.
using BarrierCall = std::vector<Barrier>;

// A render pass, a dispatch, or a copy to or from a texture.
struct Work {
  std::vector<BarrierCall> barriers{};  // since the work before it
  std::size_t batch = 0;
  std::uint32_t indirect_draws = 0;  // as which long runs go out too
};

struct Batch {
  std::vector<VkSemaphore> waits{};
  std::vector<VkCommandBuffer> commands{};
};

// For one thread. Make it before the device, and drop it after.
class Trace {
 public:
  explicit Trace(Shim& shim);
  Trace(const Trace&) = delete;

  // Sends what the device has pending, such as first data, and forgets all that has been submitted.
  void restart(Device& device);

  // In the order of submission.
  std::vector<Work> work;
  std::vector<Batch> batches;

 private:
  struct Recorded {
    std::vector<Work> work;
    std::vector<BarrierCall> last_barriers;
  };

  void add_work(VkCommandBuffer commands);
  void add_batch(const VkSubmitInfo2& info);

  std::map<VkCommandBuffer, Recorded> recorded_;
  std::vector<BarrierCall> last_barriers_;  // that were submitted
};

// A traced device, with pools and fast paths or without. Timers are off, since they may keep passes apart.
class Traced : public OnShim, public testing::WithParamInterface<Mode> {
 protected:
  Device& open_traced() {
    const bool fast = GetParam() == Mode::fast;
    return open({.validate = true, .pooling = fast, .fast_paths = fast});
  }

  Trace trace{shim};
};

}  // namespace fenceline::test
