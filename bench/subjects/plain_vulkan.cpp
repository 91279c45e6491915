#include "plain_vulkan.hpp"

namespace fenceline::bench {
namespace {

VkPhysicalDevice find_device(VkInstance instance, const std::string& name) {
  std::array<VkPhysicalDevice, 16> devices{};
  std::uint32_t count = devices.size();
  must(vkEnumeratePhysicalDevices(instance, &count, devices.data()));
  for (VkPhysicalDevice device : std::span(devices).first(count)) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.deviceName == name) return device;
  }
  fail("Vulkan does not list " + name);
}

}  // namespace

void must(VkResult result) {
  if (result < VK_SUCCESS) fail("a Vulkan call failed with VkResult " + std::to_string(result));
}

PlainVulkan::PlainVulkan(const std::string& device_name) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                      .pApplicationInfo = &application};
  must(vkCreateInstance(&instance, nullptr, &instance_));
  VkPhysicalDevice physical = find_device(instance_, device_name);
  std::array<VkQueueFamilyProperties, 16> families{};
  std::uint32_t family_count = families.size();
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &family_count, families.data());
  while ((families.at(family_).queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) ++family_;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queues{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family_, 1, &priority};
  const VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                  .synchronization2 = VK_TRUE,
                                                  .dynamicRendering = VK_TRUE};
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queues};
  must(vkCreateDevice(physical, &info, nullptr, &device));
  vkGetDeviceQueue(device, family_, 0, &queue_);
#define FENCELINE_LOAD(name) name = reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name));
  FENCELINE_FRAME_FUNCTIONS(FENCELINE_LOAD)
#undef FENCELINE_LOAD

  const VmaVulkanFunctions functions{.vkGetInstanceProcAddr = vkGetInstanceProcAddr,
                                     .vkGetDeviceProcAddr = vkGetDeviceProcAddr};
  const VmaAllocatorCreateInfo vma{.flags = VMA_ALLOCATOR_CREATE_EXTERNALLY_SYNCHRONIZED_BIT,
                                   .physicalDevice = physical,
                                   .device = device,
                                   .pVulkanFunctions = &functions,
                                   .instance = instance_,
                                   .vulkanApiVersion = VK_API_VERSION_1_3};
  must(vmaCreateAllocator(&vma, &allocator));
}

PlainVulkan::~PlainVulkan() {
  vmaDestroyAllocator(allocator);
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

PlainBuffer PlainVulkan::create_buffer(VkDeviceSize size, VkBufferUsageFlags usage,
                                       VmaAllocationCreateFlags host_access) const {
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size, usage};
  VmaAllocationCreateInfo wanted{.usage = VMA_MEMORY_USAGE_AUTO};
  if (host_access != 0) {
    wanted.flags = host_access | VMA_ALLOCATION_CREATE_MAPPED_BIT;
    wanted.requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  }
  PlainBuffer buffer;
  VmaAllocationInfo allocated;
  must(vmaCreateBuffer(allocator, &info, &wanted, &buffer.handle, &buffer.allocation,
                       host_access != 0 ? &allocated : nullptr));
  if (host_access != 0) buffer.mapped = static_cast<std::byte*>(allocated.pMappedData);
  return buffer;
}

PlainTexture PlainVulkan::create_texture(std::uint32_t width, std::uint32_t height, VkFormat format,
                                         VkImageUsageFlags usage) const {
  const VkImageCreateInfo info{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               nullptr,
                               0,
                               VK_IMAGE_TYPE_2D,
                               format,
                               {width, height, 1},
                               1,
                               1,
                               VK_SAMPLE_COUNT_1_BIT,
                               VK_IMAGE_TILING_OPTIMAL,
                               usage};
  const VmaAllocationCreateInfo wanted{.usage = VMA_MEMORY_USAGE_AUTO};
  PlainTexture texture;
  texture.aspect = format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  must(vmaCreateImage(allocator, &info, &wanted, &texture.image, &texture.allocation, nullptr));
  const VkImageViewCreateInfo view{VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   nullptr,
                                   0,
                                   texture.image,
                                   VK_IMAGE_VIEW_TYPE_2D,
                                   format,
                                   {},
                                   {texture.aspect, 0, 1, 0, 1}};
  must(vkCreateImageView(device, &view, nullptr, &texture.view));
  return texture;
}

VkDescriptorPool PlainVulkan::create_descriptor_pool(std::uint32_t sets,
                                                     std::span<const VkDescriptorPoolSize> sizes) const {
  const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = sets,
                                        .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                        .pPoolSizes = sizes.data()};
  VkDescriptorPool pool{};
  must(vkCreateDescriptorPool(device, &info, nullptr, &pool));
  return pool;
}

VkDescriptorSet PlainVulkan::allocate_set(VkDescriptorPool pool, VkDescriptorSetLayout layout) const {
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &layout};
  VkDescriptorSet set{};
  must(vkAllocateDescriptorSets(device, &info, &set));
  return set;
}

void PlainVulkan::write(VkDescriptorSet set, std::uint32_t binding, const VkDescriptorImageInfo& image) const {
  const VkWriteDescriptorSet info{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,    nullptr, set, binding, 0, 1,
                                  VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &image};
  vkUpdateDescriptorSets(device, 1, &info, 0, nullptr);
}

void PlainVulkan::write(VkDescriptorSet set, std::uint32_t binding, VkDescriptorType type,
                        const VkDescriptorBufferInfo& buffer) const {
  const VkWriteDescriptorSet info{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, binding, 0, 1, type, nullptr, &buffer};
  vkUpdateDescriptorSets(device, 1, &info, 0, nullptr);
}

void PlainVulkan::destroy(const PlainTexture& texture) const {
  vkDestroyImageView(device, texture.view, nullptr);
  vmaDestroyImage(allocator, texture.image, texture.allocation);
}

}  // namespace fenceline::bench
