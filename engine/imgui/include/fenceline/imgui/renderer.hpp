#pragma once

#include <imgui.h>

#include <fenceline/render.hpp>
#include <memory>

namespace fenceline::imgui {

/// Draws Dear ImGui, and keeps its font textures up to date. Input is left to a platform backend of your choice.
/// Colours come out as the style gives them, on sRGB and plain targets alike: the bytes are the same.
/// A float target gets linear values, and so blends in linear light.
/// ImGuiPlatformIO's standard draw callbacks work. A filter that they choose lasts until a reset or the end of render.
/// Thread safety: as the ImGui context.
class Renderer {
 public:
  /// Becomes the renderer of the current context, for targets of one format with one sample.
  /// Drop it before the context and the device.
  static Result<Renderer> create(Device& device, Format target, Where where = Where::current());

  /// Records a pass called "imgui" that draws ImGui::GetDrawData() over `target`, from its top left corner.
  /// If there is nothing to draw, it only runs the callbacks. Fails if the renderer has been moved from.
  Result<> render(Commands& commands, TextureHandle target, const ImDrawData& data, Where where = Where::current());

  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

 private:
  struct State;
  explicit Renderer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

/// For ImGui::Image: a group that holds one sampled texture. If that holds colours, give it an sRGB format.
/// The group's sampler applies, but a standard callback can replace its filter.
[[nodiscard]] ImTextureID texture_id(GroupHandle group);

}  // namespace fenceline::imgui
