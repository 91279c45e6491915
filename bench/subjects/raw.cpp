// `raw` is good hand-written Vulkan: a prebuilt set for each material, push constants, one allocation for each
// resource, a staging buffer for each slot, one command buffer, batched barriers, plain deletion vectors and no
// redundant binds. `tutorial` differs in two habits: it writes a set for each draw, and queues closures.
#include <cstring>
#include <deque>
#include <functional>
#include <utility>

#include "plain_vulkan.hpp"

namespace fenceline::bench {
namespace {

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
      const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                         VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, family};
      must(vkCreateCommandPool(device, &pool, nullptr, &slot.pool));
      const VkCommandBufferAllocateInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, slot.pool,
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
      must(vkAllocateCommandBuffers(device, &buffer, &slot.commands));
      const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT};
      must(vkCreateFence(device, &fence, nullptr, &slot.fence));
      slot.sets = create_descriptor_pool(count + 1);
      slot.staging =
          create_buffer(std::max(count * each, lasting_count * (texel_bytes + sizeof(Mesh))),
                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT, VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT);
    }
    create_lasting_resources();
  }

  ~Raw() override {
    vkDeviceWaitIdle(device);
    for (Slot& slot : slots_) {
      reclaim(slot);
      destroy(slot.staging);
      vkDestroyDescriptorPool(device, slot.sets, nullptr);
      vkDestroyFence(device, slot.fence, nullptr);
      vkDestroyCommandPool(device, slot.pool, nullptr);
    }
    for (const PlainBuffer& mesh : meshes_) destroy(mesh);
    for (const PlainTexture& texture : textures_) destroy(texture);
    destroy(target_);
    vkDestroyDescriptorPool(device, lasting_sets_, nullptr);
  }

  Nanoseconds frame() override {
    const Nanoseconds waited = begin();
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
    submit();
    return waited;
  }

  std::vector<Pixel> picture() override {
    std::vector<Pixel> pixels(target_side * target_side);
    const PlainBuffer readback = create_buffer(pixels.size() * sizeof(Pixel), VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                               VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT);
    begin();
    change(target_, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    barrier();
    const VkBufferImageCopy region{0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {target_side, target_side, 1}};
    vkCmdCopyImageToBuffer(slot_->commands, target_.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, readback.handle, 1,
                           &region);
    barrier(VK_PIPELINE_STAGE_2_HOST_BIT);
    submit();
    must(vkDeviceWaitIdle(device));
    std::memcpy(pixels.data(), readback.mapped, pixels.size() * sizeof(Pixel));
    destroy(readback);
    return pixels;
  }

 private:
  struct Slot {
    VkCommandPool pool{};
    VkCommandBuffer commands{};
    VkFence fence{};
    VkDescriptorPool sets{};
    PlainBuffer staging;
    std::vector<PlainBuffer> meshes;
    std::vector<PlainTexture> textures;
    std::deque<std::function<void()>> closures;
  };

  void create_lasting_resources() {
    target_ = create_texture(target_side, target_side, VK_FORMAT_R32G32B32A32_UINT,
                             VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    lasting_sets_ = create_descriptor_pool(lasting_count);
    begin();
    for (std::uint32_t index = 0; index < lasting_count; ++index) {
      meshes_.push_back(create_mesh(sizeof(Mesh), scene_.lasting_mesh(index)));
      textures_.push_back(create_material(upload_side, upload_side, lasting_sets_));
    }
    upload(textures_, [&](std::uint32_t index) { return scene_.lasting_texels(index).data(); });
    change(target_, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    barrier();
    submit();
  }

  Nanoseconds begin() {
    slot_ = &slots_[frame_++ % frames_in_flight];
    const Nanoseconds waited = time([&] { must(vkWaitForFences(device, 1, &slot_->fence, VK_TRUE, UINT64_MAX)); });
    must(vkResetFences(device, 1, &slot_->fence));
    reclaim(*slot_);
    if (tutorial || scene_.workload.kind == Kind::textures) must(vkResetDescriptorPool(device, slot_->sets, 0));
    must(vkResetCommandPool(device, slot_->pool, 0));
    const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                        VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    must(vkBeginCommandBuffer(slot_->commands, &info));
    staged_ = 0;
    return waited;
  }

  void submit() {
    must(vkEndCommandBuffer(slot_->commands));
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &slot_->commands};
    must(vkQueueSubmit(queue, 1, &info, slot_->fence));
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
    vkCmdCopyBuffer(slot_->commands, slot_->staging.handle, mesh.handle, 1, &region);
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
      change(texture, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    barrier();
    for (std::uint32_t index = 0; index < textures.size(); ++index) {
      const VkBufferImageCopy region{stage(texels(index), texel_bytes),    0,  0,
                                     {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {upload_side, upload_side, 1}};
      vkCmdCopyBufferToImage(slot_->commands, slot_->staging.handle, textures[index].image,
                             VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
      change(textures[index], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    }
  }

  static constexpr VkPipelineStageFlags2 all = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
  static constexpr VkAccessFlags2 any = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;

  void change(const PlainTexture& texture, VkImageLayout from, VkImageLayout to) {
    changes_.push_back({VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                        nullptr,
                        all,
                        VK_ACCESS_2_MEMORY_WRITE_BIT,
                        all,
                        any,
                        from,
                        to,
                        VK_QUEUE_FAMILY_IGNORED,
                        VK_QUEUE_FAMILY_IGNORED,
                        texture.image,
                        {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
  }

  void barrier(VkPipelineStageFlags2 before = all) {
    const VkMemoryBarrier2 memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, all,
                                  VK_ACCESS_2_MEMORY_WRITE_BIT,       before,  any};
    const VkDependencyInfo info{VK_STRUCTURE_TYPE_DEPENDENCY_INFO,           nullptr,        0, 1, &memory, 0, nullptr,
                                static_cast<std::uint32_t>(changes_.size()), changes_.data()};
    vkCmdPipelineBarrier2(slot_->commands, &info);
    changes_.clear();
  }

  void render() {
    VkCommandBuffer commands = slot_->commands;
    barrier();
    const VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                          .imageView = target_.view,
                                          .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfo info{
        VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, {{}, {target_side, target_side}}, 1, 0, 1, &color};
    vkCmdBeginRendering(commands, &info);
    if (!scene_.items.empty()) vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    VkDescriptorSet bound_set{};
    VkBuffer bound_mesh{};
    const VkDeviceSize offset = 0;
    for (std::uint32_t item = 0; item < scene_.workload.count; ++item) {
      const PlainTexture& texture = new_textures_.empty() ? textures_[scene_.items[item].texture] : new_textures_[item];
      const PlainBuffer& mesh = new_meshes_.empty() ? meshes_[scene_.items[item].mesh] : new_meshes_[item];
      VkDescriptorSet set = tutorial ? create_set(slot_->sets, texture.view) : texture.set;
      if (std::exchange(bound_set, set) != set) {
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_layout, 0, 1, &set, 0, nullptr);
      }
      vkCmdPushConstants(commands, pipeline_layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Constants),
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
  PlainTexture target_;
  VkDescriptorPool lasting_sets_{};
  std::vector<PlainBuffer> meshes_;
  std::vector<PlainTexture> textures_;
  std::vector<PlainBuffer> new_meshes_;
  std::vector<PlainTexture> new_textures_;
  std::vector<VkImageMemoryBarrier2> changes_;
};

}  // namespace

std::unique_ptr<Subject> make_raw(Scene& scene, const std::string& device) {
  return std::make_unique<Raw<false>>(scene, device);
}

std::unique_ptr<Subject> make_tutorial(Scene& scene, const std::string& device) {
  return std::make_unique<Raw<true>>(scene, device);
}

}  // namespace fenceline::bench
