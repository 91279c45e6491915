// Holds every submission back until a test lets it go or something waits for it, so that the GPU is as late as it can
// be. Validation would see neither the work that is held nor the made-up family, so leave it off.
#pragma once

#include <deque>

#include "shim.hpp"

namespace fenceline::test {

class LateGpu {
 public:
  // The backend sees the driver's first queue family, and with Queues::two a made-up one that only transfers. Both
  // lead to one real queue, but are held apart: graphics overtakes any transfer that it does not wait for.
  enum class Queues : std::uint8_t { one = 1, two };

  // Make it before the device, and drop it after. Thread safety: any.
  LateGpu(Shim& shim, Queues queues);
  LateGpu(const LateGpu&) = delete;

  // Sends the oldest submission of the graphics queue, 0, or of the transfer queue, 1.
  void let_one_go(std::size_t queue);
  // How many transfers were still held when a graphics submission that waits for them was sent.
  [[nodiscard]] std::size_t awaited_transfers();

 private:
  struct Submission {
    std::vector<VkSemaphoreSubmitInfo> waits;
    std::vector<VkCommandBufferSubmitInfo> lists;
    std::vector<VkSemaphoreSubmitInfo> signals;  // the last is its queue's timeline
  };
  using Held = std::deque<Submission>;

  void show_families(Shim& shim, std::uint32_t count);
  void hold_submissions(Shim& shim);
  void send_oldest(Held& held);
  std::size_t send_up_to(VkSemaphore timeline, std::uint64_t value);

  std::mutex mutex_;
  VkQueue real_queue_{};
  PFN_vkQueueSubmit2 real_submit_{};
  std::array<Held, 2> held_;  // the backend's VkQueues point at these
  std::size_t awaited_transfers_ = 0;
};

}  // namespace fenceline::test
