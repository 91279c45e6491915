#pragma once

#include "resources/registry.hpp"
#include "timeline/arrival.hpp"

namespace fenceline::detail {

template <>
struct Traits<TextureKind> {
  static constexpr std::string_view name = "texture";

  struct Shared {
    seam::Texture* const native = nullptr;
    Arrival arrival{};
    const Footprint footprint{};
    const bool backbuffer = false;                                    // then `native` is the surface's
    const std::optional<std::weak_ptr<seam::Swapchain>> swapchain{};  // of a window's backbuffer
  };

  struct Guarded {
    bool shared_by_queues = false;
    bool at_rest = false;      // false for a new native texture, until an upload set names it
    bool awaits_mips = false;  // its first mip is on a background queue, which cannot make the others
    RecordingId named_in{};    // the last upload set whose first writes name it,
    RecordingId written_in{};  // and the last that writes to it
  };

  static std::optional<Footprint> footprint(const Shared& texture) {
    return texture.backbuffer ? std::nullopt : std::optional(texture.footprint);
  }

  static void retire(const Held& held, const Stores& stores, Shared& texture, Guarded&) {
    stores.allocator.retire(held, texture.footprint);
  }

  static void reclaim(const Held& held, const Stores& stores, Shared& texture, Guarded& state, Garbage& garbage) {
    if (texture.backbuffer) return;
    stores.allocator.reclaim(held, std::unique_ptr<seam::Texture>(texture.native), state.shared_by_queues,
                             state.at_rest, garbage);
  }
};

}  // namespace fenceline::detail
