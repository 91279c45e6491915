#include "plain_vulkan.hpp"

namespace fenceline::bench {
namespace {

constexpr std::uint32_t vertex_code[] = {
#include <tag.vert.RAW.inc>
};
constexpr std::uint32_t fragment_code[] = {
#include <tag.frag.RAW.inc>
};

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
  open_device(device_name);
  create_pipeline();
}

PlainVulkan::~PlainVulkan() {
  vkDestroyPipeline(device, pipeline, nullptr);
  vkDestroyPipelineLayout(device, pipeline_layout, nullptr);
  vkDestroyDescriptorSetLayout(device, set_layout_, nullptr);
  vkDestroySampler(device, sampler_, nullptr);
  vmaDestroyAllocator(allocator);
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

void PlainVulkan::open_device(const std::string& device_name) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                      .pApplicationInfo = &application};
  must(vkCreateInstance(&instance, nullptr, &instance_));
  VkPhysicalDevice physical = find_device(instance_, device_name);
  std::array<VkQueueFamilyProperties, 16> families{};
  std::uint32_t family_count = families.size();
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &family_count, families.data());
  while ((families.at(family).queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) ++family;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queues{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
  const VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                  .synchronization2 = VK_TRUE,
                                                  .dynamicRendering = VK_TRUE};
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queues};
  must(vkCreateDevice(physical, &info, nullptr, &device));
  vkGetDeviceQueue(device, family, 0, &queue);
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

void PlainVulkan::create_pipeline() {
  const VkSamplerCreateInfo sampler{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
  must(vkCreateSampler(device, &sampler, nullptr, &sampler_));
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                             VK_SHADER_STAGE_FRAGMENT_BIT};
  const VkDescriptorSetLayoutCreateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1,
                                            &binding};
  must(vkCreateDescriptorSetLayout(device, &set, nullptr, &set_layout_));
  const VkPushConstantRange push{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Constants)};
  const VkPipelineLayoutCreateInfo layout{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_, 1, &push};
  must(vkCreatePipelineLayout(device, &layout, nullptr, &pipeline_layout));

  const auto stage = [&](VkShaderStageFlagBits bit, std::span<const std::uint32_t> code) {
    const VkShaderModuleCreateInfo module{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(),
                                          code.data()};
    VkPipelineShaderStageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = bit, .pName = "main"};
    must(vkCreateShaderModule(device, &module, nullptr, &info.module));
    return info;
  };
  const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, vertex_code),
                          stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code)};
  const VkVertexInputBindingDescription stream{0, sizeof(Vertex)};
  const std::array<VkVertexInputAttributeDescription, 2> attributes{
      {{0, 0, VK_FORMAT_R32G32_SFLOAT, 0}, {1, 0, VK_FORMAT_R32_UINT, 8}}};
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &stream, 2, attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                        nullptr, 0, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport whole{0, 0, target_side, target_side, 0, 1};
  const VkRect2D scissor{{}, {target_side, target_side}};
  const VkPipelineViewportStateCreateInfo viewport{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &whole, 1, &scissor};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr,
                                                     0, VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState output{.colorWriteMask = 0b1111};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &output};
  const VkFormat format = VK_FORMAT_R32G32B32A32_UINT;
  const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1,
                                                &format};
  const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          &rendering,
                                          0,
                                          2,
                                          stages.data(),
                                          &input,
                                          &assembly,
                                          nullptr,
                                          &viewport,
                                          &raster,
                                          &samples,
                                          nullptr,
                                          &blend,
                                          nullptr,
                                          pipeline_layout};
  must(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  for (const auto& each : stages) vkDestroyShaderModule(device, each.module, nullptr);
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
  must(vmaCreateImage(allocator, &info, &wanted, &texture.image, &texture.allocation, nullptr));
  const VkImageViewCreateInfo view{
      VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, texture.image, VK_IMAGE_VIEW_TYPE_2D, format, {},
      {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  must(vkCreateImageView(device, &view, nullptr, &texture.view));
  return texture;
}

VkDescriptorPool PlainVulkan::create_descriptor_pool(std::uint32_t sets) const {
  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, sets};
  const VkDescriptorPoolCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, sets, 1, &size};
  VkDescriptorPool pool{};
  must(vkCreateDescriptorPool(device, &info, nullptr, &pool));
  return pool;
}

VkDescriptorSet PlainVulkan::create_set(VkDescriptorPool pool, VkImageView view) const {
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                         &set_layout_};
  VkDescriptorSet set{};
  must(vkAllocateDescriptorSets(device, &info, &set));
  const VkDescriptorImageInfo image{sampler_, view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,    nullptr, set, 0, 0, 1,
                                   VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &image};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  return set;
}

void PlainVulkan::destroy(const PlainTexture& texture) const {
  vkDestroyImageView(device, texture.view, nullptr);
  vmaDestroyImage(allocator, texture.image, texture.allocation);
}

}  // namespace fenceline::bench
