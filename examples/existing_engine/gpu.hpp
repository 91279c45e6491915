// The part of the engine that Fenceline leaves alone: a device under validation, and two frames with a fence each.
#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <cstdint>

inline constexpr std::uint32_t kFramesInFlight = 2;

// Ends the program if a call has failed.
void Check(VkResult result);

class Gpu {
 public:
  Gpu();
  Gpu(const Gpu&) = delete;
  ~Gpu();

  // Waits for the fence of the frame that last had this slot, and starts recording.
  VkCommandBuffer BeginFrame(std::uint32_t frame);
  // Records append.comp, after all that came before.
  void Dispatch(VkBuffer uniform, VkBuffer log);
  void Submit();

  [[nodiscard]] std::uint32_t HostMemoryType(std::uint32_t allowed) const;

  VkDevice device{};

 private:
  struct Slot {
    VkCommandBuffer commands{};
    VkFence fence{};
    VkDescriptorSet set{};
  };

  void CreateInstance();
  void CreateDevice();
  void CreatePipeline();
  void CreateSlots();
  void Barrier();

  VkInstance instance_{};
  VkDebugUtilsMessengerEXT messenger_{};
  VkPhysicalDevice physical_{};
  VkQueue queue_{};
  std::uint32_t family_ = 0;
  VkDescriptorSetLayout set_layout_{};
  VkPipelineLayout layout_{};
  VkPipeline pipeline_{};
  VkDescriptorPool descriptor_pool_{};
  VkCommandPool command_pool_{};
  std::array<Slot, kFramesInFlight> slots_{};
  Slot* slot_ = nullptr;
};
