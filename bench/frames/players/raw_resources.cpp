#include "raw_resources.hpp"

#include <cstring>

namespace fenceline::bench {
namespace {

// VMA puts such a buffer in host-visible device memory, if the GPU reads it in place and there is any.
constexpr VmaAllocationCreateFlags written_by_host = VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT;

VkDescriptorType type_of(Role role) {
  switch (role) {
    case Role::block: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case Role::draw_block: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    case Role::storage: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    default: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }
}

VkBufferUsageFlags buffer_usage(Usage usage) {
  switch (usage) {
    case Usage::vertex: return VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    case Usage::index: return VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
    case Usage::uniform: return VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    default: return VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
  }
}

}  // namespace

RawResources::RawResources(const PlainVulkan& vulkan, const Plan& plan) : vk_(vulkan), plan_(plan) {
  for (const BufferPlan& buffer : plan.buffers) add_buffer(buffer);
  for (const TextureDesc& texture : plan.textures) add_texture(texture);
  upload();
  create_pool();
  for (const GroupPlan& group : plan.groups) add_group(group);
  create_rings();
  for (const PipelinePlan& pipeline : plan.pipelines) add_pipeline(pipeline);
}

RawResources::~RawResources() {
  for (const Pipeline& pipeline : pipelines) vkDestroyPipeline(vk_.device, pipeline.handle, nullptr);
  for (const auto& [key, layout] : pipeline_layouts_) vkDestroyPipelineLayout(vk_.device, layout, nullptr);
  vkDestroyDescriptorPool(vk_.device, pool_, nullptr);
  for (const auto& [roles, layout] : set_layouts_) vkDestroyDescriptorSetLayout(vk_.device, layout, nullptr);
  for (const auto& [role, sampler] : samplers_) vkDestroySampler(vk_.device, sampler, nullptr);
  for (const PlainTexture& texture : textures) vk_.destroy(texture);
  for (const PlainBuffer& buffer : owned_buffers_) vk_.destroy(buffer);
}

VkImageLayout RawResources::resting_layout(Index texture) const {
  return has(plan_.textures[texture].usage, Usage::sampled) ? VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL
                                                            : VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
}

void RawResources::add_buffer(const BufferPlan& buffer) {
  const VkBufferUsageFlags usage = buffer_usage(buffer.desc.usage);
  if (!buffer.each_frame)
    owned_buffers_.push_back(vk_.create_buffer(buffer.size(), usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT));
  for (Slot& slot : slots) {
    if (buffer.each_frame) owned_buffers_.push_back(vk_.create_buffer(buffer.size(), usage, written_by_host));
    slot.buffers.push_back(owned_buffers_.back());
  }
}

void RawResources::add_texture(const TextureDesc& texture) {
  VkImageUsageFlags usage = has(texture.usage, Usage::sampled) ? VK_IMAGE_USAGE_SAMPLED_BIT : 0;
  if (!has(texture.usage, Usage::target)) {
    usage |= VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  } else if (format_info(texture.format).depth) {
    usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  } else {
    usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  }
  textures.push_back(
      vk_.create_texture(texture.size.width, texture.size.height, plain_format_of(texture.format), usage));
}

void RawResources::upload() {
  VkDeviceSize total = 4;  // a buffer cannot be empty
  for (const BufferPlan& buffer : plan_.buffers) total += buffer.desc.data.size();
  for (const TextureDesc& texture : plan_.textures) total += texture.data.size();
  const PlainBuffer staging = vk_.create_buffer(total, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, written_by_host);
  VkDeviceSize staged = 0;
  const auto stage = [&](Bytes data) {
    std::memcpy(staging.mapped + staged, data.data(), data.size());
    return std::exchange(staged, staged + data.size());
  };
  vk_.run_now([&](VkCommandBuffer commands) {
    PlainBarrier before;
    PlainBarrier after;
    for (Index index = 0; index < textures.size(); ++index) {
      const bool has_data = !plan_.textures[index].data.empty();
      const VkImageLayout filled = has_data ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : VK_IMAGE_LAYOUT_UNDEFINED;
      if (has_data) before.change(textures[index], VK_IMAGE_LAYOUT_UNDEFINED, filled);
      after.change(textures[index], filled, resting_layout(index));
    }
    vk_.record(commands, before);
    for (Index index = 0; index < textures.size(); ++index) {
      const TextureDesc& texture = plan_.textures[index];
      if (!texture.data.empty()) vk_.copy(commands, staging, stage(texture.data), textures[index], texture.size);
    }
    for (Index index = 0; index < plan_.buffers.size(); ++index) {
      const BufferPlan& buffer = plan_.buffers[index];
      if (buffer.each_frame || buffer.desc.data.empty()) continue;
      const VkBufferCopy region{stage(buffer.desc.data), 0, buffer.desc.data.size()};
      vk_.vkCmdCopyBuffer(commands, staging.handle, slots[0].buffers[index].handle, 1, &region);
    }
    vk_.record(commands, after);
  });
  vk_.destroy(staging);
}

void RawResources::create_pool() {
  std::vector<VkDescriptorPoolSize> sizes{{type_of(Role::draw_block), frames_in_flight}};
  for (const GroupPlan& group : plan_.groups) {
    for (const GroupPlan::Entry& entry : group.entries) sizes.push_back({type_of(entry.role), frames_in_flight});
  }
  pool_ = vk_.create_descriptor_pool((plan_.groups.size() + 1) * frames_in_flight, sizes);
}

void RawResources::add_group(const GroupPlan& group) {
  VkDescriptorSet set{};
  for (Slot& slot : slots) {
    if (set == VK_NULL_HANDLE || group.each_frame) {
      set = vk_.allocate_set(pool_, layout_of(group.layout()));
      for (std::uint32_t binding = 0; binding < group.entries.size(); ++binding) {
        const auto [role, resource] = group.entries[binding];
        if (is_texture(role)) {
          vk_.write(set, binding, {sampler_for(role), textures[resource].view, resting_layout(resource)});
        } else {
          vk_.write(set, binding, type_of(role), {slot.buffers[resource].handle, 0, VK_WHOLE_SIZE});
        }
      }
    }
    slot.sets.push_back(set);
  }
}

void RawResources::create_rings() {
  if (plan_.block_count == 0) return;
  const VkPhysicalDeviceProperties* properties = nullptr;
  vmaGetPhysicalDeviceProperties(vk_.allocator, &properties);
  ring_stride = plan_.block_stride(properties->limits.minUniformBufferOffsetAlignment);
  for (Slot& slot : slots) {
    slot.ring = owned_buffers_.emplace_back(
        vk_.create_buffer(plan_.block_count * ring_stride, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, written_by_host));
    slot.ring_set = vk_.allocate_set(pool_, layout_of({Role::draw_block}));
    vk_.write(slot.ring_set, 0, type_of(Role::draw_block), {slot.ring.handle, 0, plan_.block_bytes});
  }
}

// Pipelines share a layout where they can, so that sets stay bound from one to the next.
void RawResources::add_pipeline(const PipelinePlan& pipeline) {
  std::vector<VkDescriptorSetLayout> sets;
  sets.reserve(pipeline.sets.size());
  for (const SetLayout& roles : pipeline.sets) sets.push_back(layout_of(roles));
  VkPipelineLayout& layout = pipeline_layouts_[{sets, pipeline.constants_bytes}];
  if (layout == VK_NULL_HANDLE) {
    const VkShaderStageFlags stages = pipeline.is_compute() ? +VK_SHADER_STAGE_COMPUTE_BIT : drawing_stages;
    layout = vk_.create_pipeline_layout(sets, {stages, 0, pipeline.constants_bytes});
  }
  pipelines.push_back({pipeline.is_compute() ? vk_.create_pipeline(pipeline.compute, layout)
                                             : vk_.create_pipeline(pipeline.render, layout),
                       layout});
}

VkDescriptorSetLayout RawResources::layout_of(const SetLayout& roles) {
  VkDescriptorSetLayout& layout = set_layouts_[roles];
  if (layout != VK_NULL_HANDLE) return layout;
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const Role role : roles) {
    const VkShaderStageFlags stages = role == Role::storage ? +VK_SHADER_STAGE_COMPUTE_BIT
                                      : is_texture(role)    ? +VK_SHADER_STAGE_FRAGMENT_BIT
                                                            : drawing_stages;
    bindings.push_back({count_of(bindings), type_of(role), 1, stages});
  }
  return layout = vk_.create_set_layout(bindings);
}

VkSampler RawResources::sampler_for(Role role) {
  VkSampler& sampler = samplers_[role];
  if (sampler != VK_NULL_HANDLE) return sampler;
  const Sampler how = sampler_of(role);
  const VkFilter filter = how.magnify == Filter::linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const VkSamplerAddressMode wrap =
      how.wrap_u == Wrap::repeat ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = filter,
                                 .minFilter = filter,
                                 .addressModeU = wrap,
                                 .addressModeV = wrap,
                                 .compareEnable = how.compare.has_value(),
                                 .compareOp = plain_compare_of(how.compare.value_or(Compare::never))};
  must(vkCreateSampler(vk_.device, &info, nullptr, &sampler));
  return sampler;
}

}  // namespace fenceline::bench
