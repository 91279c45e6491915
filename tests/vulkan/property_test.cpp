// The random steps of the fake GPU's test, on real Vulkan with freed memory poisoned, and a soak with eight threads.
#include <atomic>
#include <thread>

#include "render/random_steps.hpp"
#include "shim.hpp"

namespace fenceline::test {
namespace {

// Holds every submission back until the test lets it go or the engine waits, so that the GPU is as late as it can be.
class Gate {
 public:
  explicit Gate(Shim& shim) {
    FENCELINE_REPLACE(
        shim, vkQueueSubmit2, [this](auto real, auto queue, auto, const VkSubmitInfo2* submit, auto fence) {
          std::vector waits(submit->pWaitSemaphoreInfos, submit->pWaitSemaphoreInfos + submit->waitSemaphoreInfoCount);
          const VkSemaphoreSubmitInfo& signal = submit->pSignalSemaphoreInfos[submit->signalSemaphoreInfoCount - 1];
          turns_[{signal.semaphore, signal.value}] = ++submitted_;
          waits.push_back({VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, gate_, submitted_,
                           VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT});
          VkSubmitInfo2 gated = *submit;
          gated.waitSemaphoreInfoCount = static_cast<std::uint32_t>(waits.size());
          gated.pWaitSemaphoreInfos = waits.data();
          return real(queue, 1, &gated, fence);
        });
    FENCELINE_REPLACE(shim, vkWaitSemaphores,
                      [this](auto real, auto device, const VkSemaphoreWaitInfo* wait, auto timeout) {
                        open_to(turns_.lower_bound({*wait->pSemaphores, *wait->pValues})->second);
                        return real(device, wait, timeout);
                      });
  }

  void build(Device& device) {
    device_ = vulkan::native(device).device;
    const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                         VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    ASSERT_EQ(vkCreateSemaphore(device_, &info, nullptr, &gate_), VK_SUCCESS);
  }
  void demolish() const {
    vkDeviceWaitIdle(device_);
    vkDestroySemaphore(device_, gate_, nullptr);
  }
  void let_one_go() { open_to(std::min(opened_ + 1, submitted_)); }

 private:
  void open_to(std::uint64_t turn) {
    if (turn <= opened_) return;
    const VkSemaphoreSignalInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, gate_, opened_ = turn};
    vkSignalSemaphore(device_, &signal);
  }

  VkDevice device_{};
  VkSemaphore gate_{};
  std::uint64_t submitted_ = 0;
  std::uint64_t opened_ = 0;
  std::map<std::pair<VkSemaphore, std::uint64_t>, std::uint64_t> turns_;
};

class Property : public OnShim, public testing::WithParamInterface<Mode> {};
FENCELINE_IN_BOTH_MODES(Property);

TEST_P(Property, HoldsForRandomStepsOnAGpuThatIsHeldBack) {
  Gate gate(shim);
  // Validation cannot follow a wait that the host signals later, and the tags need none.
  DeviceDesc desc = test_desc(GetParam(), messages);
  desc.validate = false;
  desc.direct_writes = true;  // or there would be no memory to poison
  Device& device = open(desc);
  gate.build(device);
  {
    RandomSteps steps(device, device.create_surface({{1, 1}}).value(), [&](std::size_t) { gate.let_one_go(); });
    steps.take_random(1, size_for_run(3'000, 50'000));
    EXPECT_EQ(steps.wrong_draws, 0U);
    EXPECT_GT(steps.checked_draws, 300U);
  }
  gate.demolish();
  opened.reset();
}

TEST_P(Property, HoldsForRandomStepsUnderValidation) {
  Device& device = open(test_desc(GetParam(), messages));
  RandomSteps steps(device, device.create_surface({{1, 1}}).value(), [](std::size_t) {});
  steps.take_random(2, size_for_run(2'000, 20'000));
  EXPECT_EQ(steps.wrong_draws, 0U);
}

class Soak : public OnShim {
 protected:
  // Eight threads take random steps of their own beside a frame loop.
  void soak(const DeviceDesc& desc, int frames) {
    Device& device = open(desc, {});
    std::atomic<bool> stop = false;
    std::atomic<std::size_t> checked = 0;
    std::vector<std::thread> threads;
    threads.reserve(8);
    for (std::uint32_t thread = 0; thread < 8; ++thread) {
      threads.emplace_back([&, thread] {
        RandomSteps steps(device, device.create_surface({{1, 1}}).value(), [](std::size_t) {});
        for (std::uint32_t round = 0; round == 0 || !stop; ++round) steps.take_random(thread << 24 | round, 100);
        EXPECT_EQ(steps.wrong_draws, 0U);
        checked += steps.checked_draws;
      });
    }
    Surface surface = device.create_surface({{8, 8}}).value();
    std::array<std::uint64_t, 2> peak_of_half{};
    for (int number = 0; number < frames; ++number) {
      Frame frame = device.begin_frame(surface).value();
      frame.render({.color = {{frame.backbuffer(), Color{}}}});
      frame.present().value();
      if (number % 16 == 0)
        peak_of_half[number * 2 / frames] = std::max(peak_of_half[number * 2 / frames], device.memory().allocated);
    }
    stop = true;
    for (std::thread& thread : threads) thread.join();
    device.wait_idle().value();
    RecordProperty("checked_draws", std::to_string(checked));
    RecordProperty("peak_bytes", std::to_string(peak_of_half[0]) + " then " + std::to_string(peak_of_half[1]));
    EXPECT_GT(checked, 0U);
    EXPECT_LE(peak_of_half[1], 2 * peak_of_half[0] + (32 << 20));
    EXPECT_EQ(device.memory().retired, 0U);
  }

  // A real GPU has time for the full length.
  [[nodiscard]] static int frames(int on_a_gpu) {
    return size_for_run(50, vulkan::list_adapters()->front().software ? on_a_gpu / 50 : on_a_gpu);
  }
};

TEST_F(Soak, EightThreadsLeaveReadBacksExactAndMemoryFlat) { soak({.poison = true}, frames(100'000)); }

TEST_F(Soak, EightThreadsAreSilentUnderValidation) { soak({.validate = true, .direct_writes = false}, frames(10'000)); }

}  // namespace
}  // namespace fenceline::test
