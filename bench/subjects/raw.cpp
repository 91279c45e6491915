// `raw` is good hand-written Vulkan: a prebuilt set for each material, push constants, one allocation for each
// resource, a staging buffer for each slot, one command buffer, batched barriers, plain deletion vectors and no
// redundant binds. `tutorial` differs in two habits: it writes a set for each draw, and queues closures.
#include <cstring>
#include <deque>
#include <functional>
#include <utility>

#include "plain_vulkan.hpp"
#include "subject.hpp"

namespace fenceline::bench {
namespace {

constexpr std::uint32_t vertex_code[] = {
#include <tag.vert.RAW.inc>
};
constexpr std::uint32_t fragment_code[] = {
#include <tag.frag.RAW.inc>
};
constexpr VkDeviceSize texel_bytes = upload_side * upload_side * 4;

template <bool tutorial>
class Raw final : public Subject, PlainVulkan {
 public:
  Raw(Scene& scene, const std::string& device_name) : PlainVulkan(device_name), scene_(scene) {
    const std::uint32_t count = scene.workload.count;
    const VkDeviceSize each = scene.workload.kind == Kind::textures  ? texel_bytes
                              : scene.workload.kind == Kind::buffers ? sizeof(Mesh)
                                                                     : 0;
    for (Slot& slot : slots_) {
      slot.commands = create_commands();
      slot.fence = create_fence();
      slot.sets = create_pool(count + 1);
      slot.staging =
          create_buffer(std::max(count * each, lasting_count * (texel_bytes + sizeof(Mesh))),
                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT, VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT);
    }
    create_tag_pipeline();
    create_lasting_resources();
  }

  ~Raw() override {
    vkDeviceWaitIdle(device);
    for (Slot& slot : slots_) {
      reclaim(slot);
      destroy(slot.staging);
      vkDestroyDescriptorPool(device, slot.sets, nullptr);
      vkDestroyFence(device, slot.fence, nullptr);
      destroy(slot.commands);
    }
    for (const PlainBuffer& mesh : meshes_) destroy(mesh);
    for (const PlainTexture& texture : textures_) destroy(texture);
    destroy(target_);
    vkDestroyDescriptorPool(device, lasting_sets_, nullptr);
    vkDestroyPipeline(device, pipeline_, nullptr);
    vkDestroyPipelineLayout(device, pipeline_layout_, nullptr);
    vkDestroyDescriptorSetLayout(device, set_layout_, nullptr);
    vkDestroySampler(device, sampler_, nullptr);
  }

  Nanoseconds frame() override {
    const Nanoseconds waited = begin_frame();
    const Kind kind = scene_.workload.kind;
    for (std::uint32_t item = 0; kind != Kind::draws && item < scene_.workload.count; ++item) {
      const Item& sizes = scene_.items[item];
      if (kind == Kind::buffers) new_meshes_.push_back(create_mesh(sizes.buffer_bytes, scene_.new_mesh(item)));
      if (kind == Kind::textures) new_textures_.push_back(create_material(sizes.width, sizes.height, slot_->sets));
    }
    upload(new_textures_, [&](std::uint32_t item) { return scene_.new_texels(item).data(); });
    render();
    retire(new_meshes_, slot_->meshes);
    retire(new_textures_, slot_->textures);
    end_frame();
    return waited;
  }

  std::vector<Pixel> picture() override {
    std::vector<Pixel> pixels(target_side * target_side);
    read(target_, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, {target_side, target_side},
         std::as_writable_bytes(std::span(pixels)));
    return pixels;
  }

 private:
  struct Slot {
    PlainCommands commands;
    VkFence fence{};
    VkDescriptorPool sets{};
    PlainBuffer staging;
    std::vector<PlainBuffer> meshes;
    std::vector<PlainTexture> textures;
    std::deque<std::function<void()>> closures;
  };

  void create_tag_pipeline() {
    const VkSamplerCreateInfo sampler{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    must(vkCreateSampler(device, &sampler, nullptr, &sampler_));
    const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                               VK_SHADER_STAGE_FRAGMENT_BIT};
    set_layout_ = create_set_layout({&binding, 1});
    pipeline_layout_ = create_pipeline_layout({&set_layout_, 1}, {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Constants)});
    pipeline_ = create_pipeline({.vertex = {.spirv = vertex_code},
                                 .fragment = {.spirv = fragment_code},
                                 .streams = {{sizeof(Vertex), {{Format::rg32_float, 0}, {Format::r32_uint, 8}}}},
                                 .color = {{Format::rgba32_uint}}},
                                pipeline_layout_, {target_side, target_side});
  }

  VkDescriptorPool create_pool(std::uint32_t sets) const {
    const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, sets};
    return create_descriptor_pool(sets, {&size, 1});
  }

  VkDescriptorSet create_set(VkDescriptorPool pool, VkImageView view) const {
    VkDescriptorSet set = allocate_set(pool, set_layout_);
    write(set, 0, {sampler_, view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
    return set;
  }

  void create_lasting_resources() {
    target_ = create_texture(target_side, target_side, VK_FORMAT_R32G32B32A32_UINT,
                             VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    lasting_sets_ = create_pool(lasting_count);
    begin_frame();
    for (std::uint32_t index = 0; index < lasting_count; ++index) {
      meshes_.push_back(create_mesh(sizeof(Mesh), scene_.lasting_mesh(index)));
      textures_.push_back(create_material(upload_side, upload_side, lasting_sets_));
    }
    upload(textures_, [&](std::uint32_t index) { return scene_.lasting_texels(index).data(); });
    pending_.change(target_, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    barrier();
    end_frame();
  }

  Nanoseconds begin_frame() {
    slot_ = &slots_[frame_++ % frames_in_flight];
    const Nanoseconds waited = wait_and_reset(slot_->fence);
    reclaim(*slot_);
    if (tutorial || scene_.workload.kind == Kind::textures) must(vkResetDescriptorPool(device, slot_->sets, 0));
    begin(slot_->commands);
    staged_ = 0;
    return waited;
  }

  void end_frame() {
    must(vkEndCommandBuffer(slot_->commands.buffer));
    submit({&slot_->commands.buffer, 1}, slot_->fence);
  }

  template <class Resource>
  void retire(std::vector<Resource>& made, std::vector<Resource>& retired) {
    if constexpr (tutorial) {
      for (const Resource& resource : made) slot_->closures.emplace_back([this, resource] { destroy(resource); });
    } else {
      retired.swap(made);
    }
    made.clear();
  }

  void reclaim(Slot& slot) {
    for (const PlainBuffer& mesh : slot.meshes) destroy(mesh);
    for (const PlainTexture& texture : slot.textures) destroy(texture);
    for (const auto& closure : slot.closures) closure();
    slot.meshes.clear();
    slot.textures.clear();
    slot.closures.clear();
  }

  VkDeviceSize stage(const void* data, VkDeviceSize size) {
    std::memcpy(slot_->staging.mapped + staged_, data, size);
    return std::exchange(staged_, staged_ + size);
  }

  PlainBuffer create_mesh(VkDeviceSize size, const Mesh& data) {
    const PlainBuffer mesh = create_buffer(size, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    const VkBufferCopy region{stage(&data, sizeof data), 0, sizeof data};
    vkCmdCopyBuffer(slot_->commands.buffer, slot_->staging.handle, mesh.handle, 1, &region);
    return mesh;
  }

  PlainTexture create_material(std::uint32_t width, std::uint32_t height, VkDescriptorPool pool) {
    PlainTexture texture = create_texture(width, height);
    if (!tutorial) texture.set = create_set(pool, texture.view);
    return texture;
  }

  // Leaves the second layout change for the next barrier.
  template <class Texels>
  void upload(const std::vector<PlainTexture>& textures, Texels texels) {
    if (textures.empty()) return;
    for (const PlainTexture& texture : textures)
      pending_.change(texture, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    barrier();
    for (std::uint32_t index = 0; index < textures.size(); ++index) {
      copy(slot_->commands.buffer, slot_->staging, stage(texels(index), texel_bytes), textures[index],
           {upload_side, upload_side});
      pending_.change(textures[index], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    }
  }

  void barrier() {
    record(slot_->commands.buffer, pending_);
    pending_.changes.clear();
  }

  void render() {
    VkCommandBuffer commands = slot_->commands.buffer;
    barrier();
    const VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                          .imageView = target_.view,
                                          .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfo info{
        VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, {{}, {target_side, target_side}}, 1, 0, 1, &color};
    vkCmdBeginRendering(commands, &info);
    if (!scene_.items.empty()) vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    VkDescriptorSet bound_set{};
    VkBuffer bound_mesh{};
    const VkDeviceSize offset = 0;
    for (std::uint32_t item = 0; item < scene_.workload.count; ++item) {
      const PlainTexture& texture = new_textures_.empty() ? textures_[scene_.items[item].texture] : new_textures_[item];
      const PlainBuffer& mesh = new_meshes_.empty() ? meshes_[scene_.items[item].mesh] : new_meshes_[item];
      VkDescriptorSet set = tutorial ? create_set(slot_->sets, texture.view) : texture.set;
      if (std::exchange(bound_set, set) != set) {
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_layout_, 0, 1, &set, 0, nullptr);
      }
      vkCmdPushConstants(commands, pipeline_layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Constants),
                         &scene_.constants[item]);
      if (std::exchange(bound_mesh, mesh.handle) != mesh.handle)
        vkCmdBindVertexBuffers(commands, 0, 1, &mesh.handle, &offset);
      vkCmdDraw(commands, 3, 1, 0, 0);
    }
    vkCmdEndRendering(commands);
  }

  Scene& scene_;
  std::array<Slot, frames_in_flight> slots_;
  Slot* slot_ = nullptr;
  std::uint64_t frame_ = 0;
  VkDeviceSize staged_ = 0;
  VkSampler sampler_{};
  VkDescriptorSetLayout set_layout_{};
  VkPipelineLayout pipeline_layout_{};
  VkPipeline pipeline_{};
  PlainTexture target_;
  VkDescriptorPool lasting_sets_{};
  std::vector<PlainBuffer> meshes_;
  std::vector<PlainTexture> textures_;
  std::vector<PlainBuffer> new_meshes_;
  std::vector<PlainTexture> new_textures_;
  PlainBarrier pending_;
};

}  // namespace

std::unique_ptr<Subject> make_raw(Scene& scene, const std::string& device) {
  return std::make_unique<Raw<false>>(scene, device);
}

std::unique_ptr<Subject> make_tutorial(Scene& scene, const std::string& device) {
  return std::make_unique<Raw<true>>(scene, device);
}

}  // namespace fenceline::bench
