#pragma once

#include "texture_table.hpp"

namespace fenceline::vulkan {

// A way to see part of a texture.
struct View {
  enum class Role : std::uint8_t { shader, target, plain_target };
  Role role{};
  MipRange mips{};
  TextureType type{};
  std::uint32_t layer = 0;  // of a target; shaders see all layers
  [[nodiscard]] bool is_target() const { return role == Role::target || role == Role::plain_target; }
  friend bool operator==(const View&, const View&) = default;
};

class Texture final : public seam::Texture {
 public:
  // The table is null for a texture that no group can name.
  static Result<std::unique_ptr<Texture>> create(const Context& context, TextureTable* table,
                                                 const seam::TextureRequest& request);
  // Wraps an image that a swapchain owns.
  static Result<std::unique_ptr<Texture>> borrow(const Context& context, VkImage image, const TextureShape& shape);

  Texture(const Context& context, const TextureShape& texture_shape);
  ~Texture() override;

  void set_name(std::string_view name) override { context_.set_name(VK_OBJECT_TYPE_IMAGE, image, name); }

  // Views are made at their first use, and live as long as the texture.
  Result<VkImageView> view(const View& wanted) {
    if (wanted == usual_) return usual_view;
    return other_view(wanted);
  }

  // The layout for a use, which is `ideal` unless the texture never changes layout.
  [[nodiscard]] VkImageLayout layout(VkImageLayout ideal) const {
    return resting_layout == VK_IMAGE_LAYOUT_GENERAL ? VK_IMAGE_LAYOUT_GENERAL : ideal;
  }
  [[nodiscard]] VkImageSubresourceRange whole() const { return {aspects, 0, shape.mips, 0, shape.layers}; }

  VkImage image{};
  VkImageView usual_view{};
  VkImageAspectFlags aspects;
  VkImageLayout resting_layout;

 private:
  Result<> create_view(VkImageView& view, const View& wanted) const;
  Result<VkImageView> other_view(const View& wanted);

  const Context& context_;
  TextureTable* table_ = nullptr;
  VmaAllocation allocation_{};
  View usual_;
  std::mutex mutex_;  // any thread may record with a texture
  std::map<std::tuple<View::Role, TextureType, std::uint32_t, std::uint32_t, std::uint32_t>, VkImageView> other_views_;
};

inline Texture& native(seam::Texture* texture) { return *static_cast<Texture*>(texture); }

}  // namespace fenceline::vulkan
