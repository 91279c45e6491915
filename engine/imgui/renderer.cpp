#include <algorithm>
#include <cstddef>
#include <fenceline/imgui/renderer.hpp>
#include <imgui.frag.hpp>
#include <imgui.vert.hpp>
#include <unordered_map>

namespace fenceline::imgui {

namespace {

struct Constants {
  float scale[2];
  float offset[2];
  std::uint32_t coverage_texture;
  std::uint32_t srgb_target;
};

/// A texture that ImGui has asked for.
struct Atlas {
  Texture texture;
  Group group;
  bool coverage = false;  ///< it holds alpha alone
};

Rect scissor_of(const ImDrawCmd& command, const ImDrawData& data) {
  const auto pixel = [](float value, float origin, float scale) {
    return static_cast<std::int32_t>(std::clamp((value - origin) * scale, 0.0F, 65536.0F));
  };
  const std::int32_t left = pixel(command.ClipRect.x, data.DisplayPos.x, data.FramebufferScale.x);
  const std::int32_t top = pixel(command.ClipRect.y, data.DisplayPos.y, data.FramebufferScale.y);
  const std::int32_t right = pixel(command.ClipRect.z, data.DisplayPos.x, data.FramebufferScale.x);
  const std::int32_t bottom = pixel(command.ClipRect.w, data.DisplayPos.y, data.FramebufferScale.y);
  return {left, top, static_cast<std::uint32_t>(std::max(right - left, 0)),
          static_cast<std::uint32_t>(std::max(bottom - top, 0))};
}

template <class T>
Bytes bytes_of(const ImVector<T>& items) {
  return std::span<const T>(items.Data, items.Size);
}

}  // namespace

struct Renderer::State {
  static constexpr ImGuiBackendFlags flags =
      ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;

  State(Device& device, Pipeline pipeline, bool srgb) : device(device), pipeline(std::move(pipeline)), srgb(srgb) {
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

  void draw(Commands& commands, RenderPass& pass, const ImDrawList& list, const ImDrawData& data, Where where) const {
    const BufferHandle vertices = commands.transient_buffer(Usage::vertex, bytes_of(list.VtxBuffer), where);
    const BufferHandle indices = commands.transient_buffer(Usage::index, bytes_of(list.IdxBuffer), where);
    const ImVec2 scale(2 / data.DisplaySize.x, -2 / data.DisplaySize.y);
    for (const ImDrawCmd& command : list.CmdBuffer) {
      if (command.UserCallback != nullptr) {
        // No state carries over between draws, so there is none to reset.
        if (command.UserCallback != ImDrawCallback_ResetRenderState) command.UserCallback(&list, &command);
        continue;
      }
      const Rect scissor = scissor_of(command, data);
      if (scissor.width == 0 || scissor.height == 0 || command.ElemCount == 0) continue;
      const auto atlas = atlases.find(command.GetTexID());
      const Constants constants{{scale.x, scale.y},
                                {-1 - data.DisplayPos.x * scale.x, 1 - data.DisplayPos.y * scale.y},
                                atlas != atlases.end() && atlas->second.coverage,
                                srgb};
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
  bool srgb;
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
                              .color = {{.format = target, .blend = alpha_blend}}},
                             where);
  FENCELINE_TRY(pipeline);
  return Renderer(std::make_unique<State>(device, std::move(*pipeline), format_info(target).srgb));
}

Result<> Renderer::render(Commands& commands, TextureHandle target, const ImDrawData& data, Where where) {
  if (data.Textures != nullptr) {
    for (ImTextureData* texture : *data.Textures) {
      if (texture->Status == ImTextureStatus_WantCreate) FENCELINE_TRY(state_->create(*texture, where));
      if (texture->Status == ImTextureStatus_WantUpdates) FENCELINE_TRY(state_->update(*texture, where));
      if (texture->Status == ImTextureStatus_WantDestroy) state_->destroy(*texture);
    }
  }
  if (data.TotalIdxCount == 0 || data.DisplaySize.x <= 0 || data.DisplaySize.y <= 0) return {};
  const auto record = [&](RenderPass& pass) {
    for (const ImDrawList* list : data.CmdLists) {
      if (!list->IdxBuffer.empty()) state_->draw(commands, pass, *list, data, where);
    }
  };
  commands.render({.name = "imgui", .color = {{.target = target}}}, record, where);
  return {};
}

ImTextureID texture_id(GroupHandle group) { return group.bits(); }

}  // namespace fenceline::imgui
