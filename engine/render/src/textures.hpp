#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

// Checks a description, and makes its texture, with no owner yet. May let go of the lock.
Result<Upload<TextureHandle>> add_texture(Core& core, Lock& lock, const TextureDesc& desc, seam::Queue queue,
                                          const Call& call);

// Gives a surface's image a handle for one frame. A surface without a window has no swapchain.
Result<TextureHandle> add_backbuffer(Core& core, Lock& lock, seam::Texture& image,
                                     const std::shared_ptr<seam::Swapchain>& swapchain, Where where);

}  // namespace fenceline::detail
