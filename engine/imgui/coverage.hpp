// Which of a target's pixels ImGui's draw data can change.
#pragma once

#include <imgui.h>

#include <fenceline/render.hpp>

namespace fenceline::imgui {

[[nodiscard]] inline bool is_empty(Rect rect) { return rect.width == 0 || rect.height == 0; }

/// A command's clip rectangle in pixels, cut to the target.
[[nodiscard]] Rect scissor_of(const ImDrawCmd& command, const ImDrawData& data, Extent target);

/// A rectangle within the target that holds every pixel that is drawn. It may be empty.
[[nodiscard]] Rect covered_by(const ImDrawData& data, Extent target);

}  // namespace fenceline::imgui
