#include <algorithm>
#include <cstddef>
#include <fenceline/imgui/renderer.hpp>
#include <imgui.frag.hpp>
#include <imgui.vert.hpp>
#include <string>
#include <unordered_map>

#include "callbacks.hpp"

namespace fenceline::imgui {

namespace {

struct Constants {
  float scale[2];
  float offset[2];
  std::uint32_t coverage_texture;
  Filtering filtering;
  std::uint32_t linear_target;
};

/// A texture that ImGui has asked for.
struct Atlas {
  Texture texture;
  Group group;
  bool coverage = false;  ///< it holds alpha alone
};

bool is_float(Format format) { return format_info(format).name.ends_with("_float"); }

/// The engine would fail the whole recording for these, and would take a plain target for an sRGB one.
Result<> check_target(const TextureShape& target, Format expected) {
  const auto refuse = [](const std::string& fault) {
    return Error{ErrorCode::misuse, "the target of the ImGui renderer " + fault};
  };
  if (target.format != expected) {
    return refuse("is " + std::string(format_info(target.format).name) + ", but the renderer was made for " +
                  std::string(format_info(expected).name));
  }
  if (target.samples != 1) return refuse("has " + std::to_string(target.samples) + " samples, but must have one");
  if (!has(target.usage, Usage::target)) return refuse("lacks Usage::target");
  return {};
}

/// A command's clip rectangle in pixels, cut to the target.
Rect scissor_of(const ImDrawCmd& command, const ImDrawData& data, Extent target) {
  const auto pixel = [](float value, float origin, float scale, std::uint32_t side) {
    const float scaled = (value - origin) * scale;  // unlike std::clamp, the test lets no NaN through
    return scaled > 0 ? static_cast<std::int32_t>(std::min(scaled, static_cast<float>(side))) : 0;
  };
  const auto x = [&](float value) { return pixel(value, data.DisplayPos.x, data.FramebufferScale.x, target.width); };
  const auto y = [&](float value) { return pixel(value, data.DisplayPos.y, data.FramebufferScale.y, target.height); };
  const auto length = [](std::int32_t from, std::int32_t to) {
    return static_cast<std::uint32_t>(std::max(to - from, 0));
  };
  const ImVec4& clip = command.ClipRect;
  return {x(clip.x), y(clip.y), length(x(clip.x), x(clip.z)), length(y(clip.y), y(clip.w))};
}

/// For draw data that changes no pixel, and so needs no pass.
void run_callbacks(const ImDrawData& data) {
  Filtering unused = Filtering::by_group;
  for (const ImDrawList* list : data.CmdLists) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      if (command.UserCallback != nullptr) run_callback(*list, command, unused);
    }
  }
}

template <class T>
Bytes bytes_of(const ImVector<T>& items) {
  return std::span<const T>(items.Data, items.Size);
}

}  // namespace

struct Renderer::State {
  static constexpr ImGuiBackendFlags flags =
      ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;

  State(Device& device, Pipeline pipeline, Format format)
      : device(device), pipeline(std::move(pipeline)), format(format) {
    add_standard_callbacks(platform);
    io.BackendRendererUserData = this;
    io.BackendRendererName = "fenceline";
    io.BackendFlags |= flags;
    platform.Renderer_TextureMaxWidth = static_cast<int>(device.info().limits.texture_size);
    platform.Renderer_TextureMaxHeight = platform.Renderer_TextureMaxWidth;
  }
  State(const State&) = delete;
  ~State() {
    for (ImTextureData* texture : platform.Textures) {
      if (atlases.contains(texture->GetTexID())) destroy(*texture);
    }
    // When one renderer is assigned over another, the new one has taken the context by now.
    if (io.BackendRendererUserData != this) return;
    remove_standard_callbacks(platform);
    io.BackendRendererUserData = nullptr;
    io.BackendRendererName = nullptr;
    io.BackendFlags &= ~flags;
  }

  Result<> create(ImTextureData& source, Where where) {
    const bool coverage = source.Format == ImTextureFormat_Alpha8;
    Result<Texture> texture = device.create_texture(
        {.name = "imgui atlas",
         .format = coverage ? Format::r8_unorm : Format::rgba8_srgb,
         .size = {static_cast<std::uint32_t>(source.Width), static_cast<std::uint32_t>(source.Height)},
         .data = Bytes(source.GetPixels(), source.GetSizeInBytes())},
        where);
    FENCELINE_TRY(texture);
    Result<Group> group = device.create_group(
        {.name = "imgui atlas", .bindings = {sampled(*texture, {.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp})}},
        where);
    FENCELINE_TRY(group);
    source.SetTexID(texture_id(*group));
    source.SetStatus(ImTextureStatus_OK);
    atlases[source.GetTexID()] = {std::move(*texture), std::move(*group), coverage};
    return {};
  }

  Result<> update(ImTextureData& source, Where where) {
    // Whole rows lie packed in ImGui's copy, so they need no gathering.
    const ImTextureRect& changed = source.UpdateRect;
    const TextureRegion rows{.offset = {0, changed.y}, .size = {static_cast<std::uint32_t>(source.Width), changed.h}};
    const Bytes texels(source.GetPixelsAt(0, changed.y), std::size_t{changed.h} * source.GetPitch());
    if (!texels.empty()) FENCELINE_TRY(device.write(atlases[source.GetTexID()].texture, rows, texels, where));
    source.SetStatus(ImTextureStatus_OK);
    return {};
  }

  /// Other backends count frames before they dare to do this. Here a texture may be dropped while it is in flight.
  void destroy(ImTextureData& source) {
    atlases.erase(source.GetTexID());
    source.SetTexID(ImTextureID_Invalid);
    source.SetStatus(ImTextureStatus_Destroyed);
  }

  void draw(Commands& commands, RenderPass& pass, const ImDrawData& data, Where where) const {
    Filtering filtering = Filtering::by_group;
    for (const ImDrawList* list : data.CmdLists) draw_list(commands, pass, *list, data, filtering, where);
  }

  void draw_list(Commands& commands, RenderPass& pass, const ImDrawList& list, const ImDrawData& data,
                 Filtering& filtering, Where where) const {
    const Extent size = pass.size();
    BufferHandle vertices;
    BufferHandle indices;
    if (!list.IdxBuffer.empty()) {
      vertices = commands.transient_buffer(Usage::vertex, bytes_of(list.VtxBuffer), where);
      indices = commands.transient_buffer(Usage::index, bytes_of(list.IdxBuffer), where);
    }
    const ImVec2 scale(2 * data.FramebufferScale.x / static_cast<float>(size.width),
                       -2 * data.FramebufferScale.y / static_cast<float>(size.height));
    for (const ImDrawCmd& command : list.CmdBuffer) {
      if (command.UserCallback != nullptr) {
        run_callback(list, command, filtering);
        continue;
      }
      const Rect scissor = scissor_of(command, data, size);
      if (scissor.width == 0 || scissor.height == 0 || command.ElemCount == 0) continue;
      const auto atlas = atlases.find(command.GetTexID());
      const bool is_atlas = atlas != atlases.end();
      // An atlas's sampler is linear already, and is faster than the shader's.
      const Constants constants{{scale.x, scale.y},
                                {-1 - data.DisplayPos.x * scale.x, 1 - data.DisplayPos.y * scale.y},
                                is_atlas && atlas->second.coverage,
                                is_atlas && filtering == Filtering::linear ? Filtering::by_group : filtering,
                                linear_target};
      pass.set_scissor(scissor);
      pass.draw({.pipeline = pipeline,
                 .groups = {GroupHandle(command.GetTexID())},
                 .vertices = vertices,
                 .indices = indices,
                 .index_type = sizeof(ImDrawIdx) == 2 ? IndexType::uint16 : IndexType::uint32,
                 .constants = constants,
                 .count = command.ElemCount,
                 .first = command.IdxOffset,
                 .base_vertex = static_cast<std::int32_t>(command.VtxOffset)},
                where);
    }
  }

  Device& device;
  Pipeline pipeline;
  Format format;
  bool linear_target = is_float(format);
  ImGuiIO& io = ImGui::GetIO();
  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  std::unordered_map<ImTextureID, Atlas> atlases;
};

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Result<Renderer> Renderer::create(Device& device, Format target, Where where) {
  Result<Pipeline> pipeline =
      device.create_pipeline({.name = "imgui",
                              .vertex = shaders::imgui_vert,
                              .fragment = shaders::imgui_frag,
                              .streams = {{.stride = sizeof(ImDrawVert),
                                           .attributes = {{Format::rg32_float, offsetof(ImDrawVert, pos)},
                                                          {Format::rg32_float, offsetof(ImDrawVert, uv)},
                                                          {Format::rgba8_unorm, offsetof(ImDrawVert, col)}}}},
                              .color = {{.format = plain_format(target), .blend = alpha_blend}}},
                             where);
  FENCELINE_TRY(pipeline);
  return Renderer(std::make_unique<State>(device, std::move(*pipeline), target));
}

Result<> Renderer::render(Commands& commands, TextureHandle target, const ImDrawData& data, Where where) {
  if (!state_) return Error{ErrorCode::misuse, "the ImGui renderer has been moved from"};
  if (data.Textures != nullptr) {
    for (ImTextureData* texture : *data.Textures) {
      if (texture->Status == ImTextureStatus_WantCreate) FENCELINE_TRY(state_->create(*texture, where));
      if (texture->Status == ImTextureStatus_WantUpdates) FENCELINE_TRY(state_->update(*texture, where));
      if (texture->Status == ImTextureStatus_WantDestroy) state_->destroy(*texture);
    }
  }
  if (data.DisplaySize.x <= 0 || data.DisplaySize.y <= 0) return {};

  if (data.TotalIdxCount == 0) {
    run_callbacks(data);
    return {};
  }

  const Result<TextureShape> shape = state_->device.shape_of(target, where);
  FENCELINE_TRY(shape);
  FENCELINE_TRY(check_target(*shape, state_->format));
  // ImGui's colours are meant to be blended as they are stored, and no change of alpha would make up for linear light.
  const auto record = [&](RenderPass& pass) { state_->draw(commands, pass, data, where); };
  commands.render({.name = "imgui", .color = {{.target = target, .plain = true}}}, record, where);
  return {};
}

ImTextureID texture_id(GroupHandle group) { return group.bits(); }

}  // namespace fenceline::imgui
