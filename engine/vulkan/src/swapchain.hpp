#pragma once

#include "texture.hpp"

namespace fenceline::vulkan {

// What a submission that names a swapchain adds to itself.
struct Handover {
  VkSemaphore acquired;
  VkCommandBuffer take;  // puts the image in its resting layout
  VkCommandBuffer give;  // and readies it for presenting
  VkSemaphore rendered;
};

class Swapchain final : public seam::Swapchain {
 public:
  static Result<std::unique_ptr<seam::Swapchain>> create(Context& context, const VkSwapchainCreateInfoKHR& info,
                                                         Format format);
  explicit Swapchain(Context& context) : context_(context) {}
  ~Swapchain() override;

  Result<seam::Acquired> acquire() override;
  Result<seam::Fit> present() override;

  // For the submission with this timeline value.
  Handover handover(std::uint64_t value);

  VkSwapchainKHR handle{};

 private:
  // The presentation engine holds `rendered` until it hands the same image out again, so that is for each image, and
  // not for each frame in flight.
  struct Image {
    std::unique_ptr<Texture> texture;
    std::array<VkCommandBuffer, 2> take_and_give{};
    VkSemaphore rendered{};
    VkFence presented{};
    bool presenting = false;
  };
  struct AcquireSemaphore {
    VkSemaphore handle{};
    std::uint64_t free_at = 0;  // on the graphics timeline
  };

  Result<> add_image(VkImage handle, const TextureShape& shape);
  void record_give(VkCommandBuffer commands, const Texture& shown) const;
  Result<> wait_until_presented(Image& image) const;
  [[nodiscard]] Texture& backbuffer(const Image& image) const { return stand_in_ ? *stand_in_ : *image.texture; }
  Result<> choose_acquire_semaphore();

  Context& context_;
  VkCommandPool pool_{};
  std::vector<Image> images_;
  // Where the images cannot be drawn to as plain ones, frames draw to this, and it is copied to them.
  std::unique_ptr<Texture> stand_in_;
  std::vector<AcquireSemaphore> semaphores_;
  std::uint32_t image_index_ = 0;
  std::size_t semaphore_index_ = 0;
  bool has_presented_ = false;
};

}  // namespace fenceline::vulkan
