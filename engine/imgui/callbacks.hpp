// ImGui's standard draw callbacks, and the state that they change.
#pragma once

#include <imgui.h>

#include <cstdint>

namespace fenceline::imgui {

/// How images are filtered. imgui.frag knows these numbers.
enum class Filtering : std::uint32_t { by_group, nearest, linear };

/// Offers the standard callbacks, if this version of ImGui has them.
void add_standard_callbacks(ImGuiPlatformIO& platform);
void remove_standard_callbacks(ImGuiPlatformIO& platform);

/// Runs a command's callback, whether standard or the user's. It may change `filtering`.
void run_callback(const ImDrawList& list, const ImDrawCmd& command, Filtering& filtering);

}  // namespace fenceline::imgui
