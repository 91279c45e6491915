#include "record/render_encoder.hpp"

#include <algorithm>

namespace fenceline::detail {

void RenderEncoder::begin(seam::RenderPass& pass, std::string_view name) {
  const Context& context = stream_.services.context;
  pass.label = stream_.label_pass(name);
  pass_ = {.list = stream_.lists.open(), .may_merge = context.merging_pays(), .draws_counted = stream_.counts.draws};
  choice_.begin_pass(stream_.counts.draws == 0);
  stream_.uses.begin_render();
  pass_.list->begin_render(pass);
  if (context.merges_draws()) run_.attach(static_cast<seam::MergingList*>(pass_.list)->run);
}

void RenderEncoder::end() {
  choice_.note_joined(stream_.counts.draws - pass_.draws_counted);
  issue_deferred_draws();
  pass_.list->end_render();
}

void RenderEncoder::issue_deferred_draws() {
  deferred_.issue(*pass_.list);
  run_.close();
}

void RenderEncoder::change_state() {
  if (deferred_.is_in_use()) issue_deferred_draws();
}

Result<> RenderEncoder::set_viewport(Rect viewport, const Call& call) {
  const std::int64_t most = stream_.services.context.info().limits.texture_size;
  const auto reasonable = [&](std::int64_t from, std::int64_t size) {
    return size <= most && from >= -most && from < most;
  };
  const bool empty = viewport.width == 0 || viewport.height == 0;
  if (!empty && !(reasonable(viewport.x, viewport.width) && reasonable(viewport.y, viewport.height))) {
    return misuse(call, "a viewport of ", viewport.width, "x", viewport.height, " at (", viewport.x, ", ", viewport.y,
                  ") is beyond the device's limit of ", most);
  }
  change_state();
  pass_.viewport_is_empty = empty;
  empty ? run_.close() : pass_.list->set_viewport(viewport);
  return {};
}

void RenderEncoder::set_scissor(Rect scissor) {
  const auto clip = [](std::int64_t value, std::uint32_t side) {
    return static_cast<std::uint32_t>(std::clamp<std::int64_t>(value, 0, side));
  };
  const Extent target = size();
  const std::uint32_t left = clip(scissor.x, target.width);
  const std::uint32_t top = clip(scissor.y, target.height);
  const Rect clipped{static_cast<std::int32_t>(left), static_cast<std::int32_t>(top),
                     clip(std::int64_t{scissor.x} + scissor.width, target.width) - left,
                     clip(std::int64_t{scissor.y} + scissor.height, target.height) - top};
  change_state();
  pass_.scissor_is_empty = clipped.width == 0 || clipped.height == 0;
  pass_.scissor_is_empty ? run_.close() : pass_.list->set_scissor(clipped);
}

void RenderEncoder::set_stencil_reference(std::uint8_t reference) {
  change_state();
  pass_.list->set_stencil_reference(reference);
}

}  // namespace fenceline::detail
