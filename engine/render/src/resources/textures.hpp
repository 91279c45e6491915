#pragma once

#include "resources/resources.hpp"

namespace fenceline::detail {

// Makes textures. What they hold is the business of transfer/.
class Textures {
 public:
  Textures(Context& context, Allocator& allocator, Resources& resources)
      : context_(context), allocator_(allocator), resources_(resources) {}

  // Checks a description, its data included, and makes its texture, with no data and no owner yet.
  Result<TextureHandle> add(Lock& lock, const TextureDesc& desc, bool shared_by_queues, const Call& call);

  // Gives a surface's image a handle for one frame. A surface without a window has no swapchain.
  Result<TextureHandle> add_backbuffer(Lock& lock, seam::Texture& image,
                                       const std::shared_ptr<seam::Swapchain>& swapchain, Where where);

 private:
  Context& context_;
  Allocator& allocator_;
  Resources& resources_;
};

}  // namespace fenceline::detail
