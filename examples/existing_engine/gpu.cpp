#include "gpu.hpp"

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr std::uint32_t kShader[] = {
#include <append.comp.inc>
};

// Stops at the first message, before the driver is asked to do what is wrong.
VKAPI_ATTR VkBool32 VKAPI_CALL OnMessage(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                                         const VkDebugUtilsMessengerCallbackDataEXT* data, void*) {
  std::fprintf(stderr, "%s: %s\n", data->pMessageIdName, data->pMessage);
  std::_Exit(1);
}

}  // namespace

void Check(VkResult result) {
  if (result >= VK_SUCCESS) return;
  std::fprintf(stderr, "Vulkan failed with VkResult %d; this example needs a driver and the validation layer.\n",
               result);
  std::exit(1);
}

Gpu::Gpu() {
  CreateInstance();
  CreateDevice();
  CreatePipeline();
  CreateSlots();
}

Gpu::~Gpu() {
  for (const Slot& slot : slots_) vkDestroyFence(device, slot.fence, nullptr);
  vkDestroyCommandPool(device, command_pool_, nullptr);
  vkDestroyDescriptorPool(device, descriptor_pool_, nullptr);
  vkDestroyPipeline(device, pipeline_, nullptr);
  vkDestroyPipelineLayout(device, layout_, nullptr);
  vkDestroyDescriptorSetLayout(device, set_layout_, nullptr);
  vkDestroyDevice(device, nullptr);
  reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance_, "vkDestroyDebugUtilsMessengerEXT"))(instance_, messenger_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

void Gpu::CreateInstance() {
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info{
      VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application, 1, &layer, 1, &extension};
  Check(vkCreateInstance(&info, nullptr, &instance_));
  const VkDebugUtilsMessengerCreateInfoEXT messenger{VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                     nullptr,
                                                     0,
                                                     VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                     VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                     OnMessage};
  Check(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance_, "vkCreateDebugUtilsMessengerEXT"))(instance_, &messenger, nullptr, &messenger_));
}

void Gpu::CreateDevice() {
  std::uint32_t count = 1;
  Check(vkEnumeratePhysicalDevices(instance_, &count, &physical_));
  if (count == 0) Check(VK_ERROR_INCOMPATIBLE_DRIVER);
  vkGetPhysicalDeviceQueueFamilyProperties(physical_, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(physical_, &count, families.data());
  while ((families.at(family_).queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) ++family_;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family_, 1, &priority};
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
  Check(vkCreateDevice(physical_, &info, nullptr, &device));
  vkGetDeviceQueue(device, family_, 0, &queue_);
}

void Gpu::CreatePipeline() {
  const VkDescriptorSetLayoutBinding bindings[] = {
      {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
      {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
  const VkDescriptorSetLayoutCreateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 2,
                                            bindings};
  Check(vkCreateDescriptorSetLayout(device, &set, nullptr, &set_layout_));
  const VkPipelineLayoutCreateInfo layout{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_};
  Check(vkCreatePipelineLayout(device, &layout, nullptr, &layout_));

  const VkShaderModuleCreateInfo shader{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, sizeof kShader,
                                        kShader};
  VkShaderModule module{};
  Check(vkCreateShaderModule(device, &shader, nullptr, &module));
  const VkComputePipelineCreateInfo info{
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      nullptr,
      0,
      {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT, module, "main"},
      layout_};
  Check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_));
  vkDestroyShaderModule(device, module, nullptr);
}

void Gpu::CreateSlots() {
  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, kFramesInFlight},
                                        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, kFramesInFlight}};
  const VkDescriptorPoolCreateInfo sets{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, kFramesInFlight, 2, sizes};
  Check(vkCreateDescriptorPool(device, &sets, nullptr, &descriptor_pool_));
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                     VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family_};
  Check(vkCreateCommandPool(device, &pool, nullptr, &command_pool_));

  const VkDescriptorSetAllocateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, descriptor_pool_, 1,
                                        &set_layout_};
  const VkCommandBufferAllocateInfo commands{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, command_pool_,
                                             VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT};
  for (Slot& slot : slots_) {
    Check(vkAllocateDescriptorSets(device, &set, &slot.set));
    Check(vkAllocateCommandBuffers(device, &commands, &slot.commands));
    Check(vkCreateFence(device, &fence, nullptr, &slot.fence));
  }
}

VkCommandBuffer Gpu::BeginFrame(std::uint32_t frame) {
  slot_ = &slots_[frame % kFramesInFlight];
  Check(vkWaitForFences(device, 1, &slot_->fence, VK_TRUE, UINT64_MAX));
  Check(vkResetFences(device, 1, &slot_->fence));
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  Check(vkBeginCommandBuffer(slot_->commands, &begin));
  return slot_->commands;
}

void Gpu::Dispatch(VkBuffer uniform, VkBuffer log) {
  const VkDescriptorBufferInfo buffers[] = {{uniform, 0, VK_WHOLE_SIZE}, {log, 0, VK_WHOLE_SIZE}};
  const VkWriteDescriptorSet writes[] = {{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, slot_->set, 0, 0, 1,
                                          VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, nullptr, &buffers[0]},
                                         {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, slot_->set, 1, 0, 1,
                                          VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, nullptr, &buffers[1]}};
  vkUpdateDescriptorSets(device, 2, writes, 0, nullptr);
  Barrier();
  vkCmdBindPipeline(slot_->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
  vkCmdBindDescriptorSets(slot_->commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &slot_->set, 0, nullptr);
  vkCmdDispatch(slot_->commands, 1, 1, 1);
}

void Gpu::Submit() {
  Barrier();
  Check(vkEndCommandBuffer(slot_->commands));
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &slot_->commands};
  Check(vkQueueSubmit(queue_, 1, &info, slot_->fence));
}

void Gpu::Barrier() {
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(slot_->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                       nullptr);
}

std::uint32_t Gpu::HostMemoryType(std::uint32_t allowed) const {
  constexpr VkMemoryPropertyFlags kWanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  std::uint32_t type = 0;  // Vulkan promises that a buffer allows one
  while ((allowed >> type & 1) == 0 || (memory.memoryTypes[type].propertyFlags & kWanted) != kWanted) ++type;
  return type;
}
