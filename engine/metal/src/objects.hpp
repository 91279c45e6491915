// The seam's objects. Each releases its native ones as it dies, inside a pool, since that may happen on any thread.
#pragma once

#include <vector>

#include "backend.hpp"

namespace fenceline::metal {

struct Buffer final : seam::Buffer {
  Buffer(Backend& owner, Ref<MTL::Buffer> buffer);
  ~Buffer() override;

  Backend& backend;
  Ref<MTL::Buffer> native;
};

struct Texture final : seam::Texture {
  explicit Texture(Backend& owner) : backend(owner) {}
  ~Texture() override;
  void set_name(std::string_view name) override;
  /// Takes a native texture of its shape. Fails if Metal has no memory for the view.
  [[nodiscard]] bool take(Ref<MTL::Texture> texture);

  Backend& backend;
  Ref<MTL::Texture> native;
  Ref<MTL::Texture> plain;  ///< a view of an sRGB target, which keeps `native` alive
};

inline MTL::Buffer* to_metal(const seam::Buffer* buffer) { return static_cast<const Buffer*>(buffer)->native.get(); }
inline MTL::Texture* to_metal(const seam::Texture* texture) {
  return static_cast<const Texture*>(texture)->native.get();
}

/// Metal has no native groups short of argument buffers, so this is a list that each draw binds slot by slot.
struct Group final : seam::Group {
  struct Entry {
    MTL::Buffer* buffer = nullptr;
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
    MTL::Texture* texture = nullptr;
    MTL::SamplerState* sampler = nullptr;
    std::optional<std::uint8_t> slide{};  ///< its place in seam::Slides
  };

  explicit Group(Backend& owner) : backend(owner) {}
  ~Group() override { clear(); }
  Result<> fill(const seam::Pipeline& pipeline, std::uint32_t set, std::span<const seam::Binding> bindings,
                seam::CommandList* transient_in) override;
  void clear() override;

  Backend& backend;
  std::vector<Entry> entries;
  std::vector<Ref<MTL::Texture>> views;
};

/// What a function needs bound.
struct Arguments {
  struct Slot {
    static constexpr std::uint8_t none = UINT8_MAX;

    std::uint8_t group;
    std::uint16_t entry;
    std::uint8_t index;  ///< among the function's buffers, or among its textures
    std::uint8_t sampler;
  };

  std::vector<Slot> slots{};
  std::uint32_t constants_bytes = 0;
  bool buffer_sizes = false;
};

/// A pipeline state, with the parts of a pipeline that Metal keeps in the encoder.
struct RenderPipeline final : seam::Pipeline {
  ~RenderPipeline() override;

  Ref<MTL::RenderPipelineState> state;
  Ref<MTL::DepthStencilState> depth_stencil;
  Arguments vertex;
  Arguments fragment;
  std::uint32_t streams = 0;
  MTL::PrimitiveType primitive{};
  MTL::CullMode cull{};
  MTL::Winding front{};
  float depth_bias = 0;
  float slope_bias = 0;
};

struct ComputePipeline final : seam::Pipeline {
  ~ComputePipeline() override;

  Ref<MTL::ComputePipelineState> state;
  Arguments arguments;
  MTL::Size workgroup_size{};
};

}  // namespace fenceline::metal
