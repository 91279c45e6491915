#include "coverage.hpp"

#include <algorithm>
#include <cmath>

namespace fenceline::imgui {

namespace {

/// The default one is empty, and adds nothing to a union.
struct Box {
  float left = FLT_MAX;
  float top = FLT_MAX;
  float right = -FLT_MAX;
  float bottom = -FLT_MAX;

  [[nodiscard]] bool empty() const { return left >= right || top >= bottom; }
};

Box union_of(const Box& a, const Box& b) {
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right), std::max(a.bottom, b.bottom)};
}

Box intersection_of(const Box& a, const Box& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right), std::min(a.bottom, b.bottom)};
}

/// From ImGui's coordinates to the target's, and within the target.
Box to_pixels(const Box& box, const ImDrawData& data, Extent target) {
  const auto pixel = [](float value, float origin, float scale, std::uint32_t side) {
    const float scaled = (value - origin) * scale;
    return scaled > 0 ? std::min(scaled, static_cast<float>(side)) : 0;  // unlike std::clamp, lets no NaN through
  };
  const auto x = [&](float value) { return pixel(value, data.DisplayPos.x, data.FramebufferScale.x, target.width); };
  const auto y = [&](float value) { return pixel(value, data.DisplayPos.y, data.FramebufferScale.y, target.height); };
  return {x(box.left), y(box.top), x(box.right), y(box.bottom)};
}

Box clip_pixels(const ImDrawCmd& command, const ImDrawData& data, Extent target) {
  const ImVec4& clip = command.ClipRect;
  const Box box = to_pixels({clip.x, clip.y, clip.z, clip.w}, data, target);
  return {std::floor(box.left), std::floor(box.top), std::floor(box.right), std::floor(box.bottom)};
}

Box vertex_pixels(const ImDrawList& list, const ImDrawData& data, Extent target) {
  Box box;
  for (const ImDrawVert& vertex : list.VtxBuffer)
    box = union_of(box, {vertex.pos.x, vertex.pos.y, vertex.pos.x, vertex.pos.y});
  box = to_pixels(box, data, target);
  return {std::floor(box.left), std::floor(box.top), std::ceil(box.right), std::ceil(box.bottom)};
}

Rect to_rect(const Box& box) {
  if (box.empty()) return {};
  return {static_cast<std::int32_t>(box.left), static_cast<std::int32_t>(box.top),
          static_cast<std::uint32_t>(box.right - box.left), static_cast<std::uint32_t>(box.bottom - box.top)};
}

}  // namespace

Rect scissor_of(const ImDrawCmd& command, const ImDrawData& data, Extent target) {
  return to_rect(clip_pixels(command, data, target));
}

Rect covered_by(const ImDrawData& data, Extent target) {
  Box covered;
  for (const ImDrawList* list : data.CmdLists) {
    const Box vertices = vertex_pixels(*list, data, target);
    for (const ImDrawCmd& command : list->CmdBuffer) {
      if (command.UserCallback != nullptr || command.ElemCount == 0) continue;
      const Box drawn = intersection_of(vertices, clip_pixels(command, data, target));
      if (!drawn.empty()) covered = union_of(covered, drawn);
    }
  }
  return to_rect(covered);
}

}  // namespace fenceline::imgui
