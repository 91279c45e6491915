#include "record/uses.hpp"

#include <algorithm>

namespace fenceline::detail {

Result<seam::Texture*> Uses::find_texture(TextureHandle texture, const Call& call) {
  const auto found = find(texture, call);
  FENCELINE_TRY(found);
  const Shared<TextureKind>& shared = **found;
  if (shared.backbuffer) FENCELINE_TRY(note_backbuffer(texture, call));
  if (shared.swapchain) {
    state_.swapchain = shared.swapchain->lock();
    if (!state_.swapchain) return explain_unusable(texture, call);
  }
  return shared.native;
}

Result<> Uses::note_backbuffer(TextureHandle texture, const Call& call) {
  if (state_.backbuffer && state_.backbuffer != texture)
    return misuse(call, "a recording can use only one frame's backbuffer");
  state_.backbuffer = texture;
  return {};
}

Result<> Uses::append(Uses& part, const Call& call) {
  wait_for(part.after());
  std::ranges::copy(part.writes(), std::back_inserter(state_.writes));
  if (!part.backbuffer()) return {};
  FENCELINE_TRY(note_backbuffer(part.backbuffer(), call));
  state_.swapchain = std::move(part.state_.swapchain);
  return {};
}

}  // namespace fenceline::detail
