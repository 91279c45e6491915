#pragma once

#include <fenceline/render.hpp>
#include <map>
#include <mutex>

#include "scene/scene.hpp"

namespace viewer {

enum class Shading : std::uint8_t { blinn_phong, unlit };

inline constexpr fenceline::Format depth_format = fenceline::Format::depth32_float;
inline constexpr fenceline::Format shadow_format = fenceline::Format::depth16_unorm;

/// Makes each pipeline when it is first asked for, and keeps it for later scenes. Any thread may ask.
class Pipelines {
 public:
  Pipelines(fenceline::Device& device, fenceline::Format format, std::uint32_t samples, Shading shading)
      : format(format), samples(samples), shading(shading), device_(device) {}

  fenceline::PipelineHandle color(const Material& material, fenceline::Topology topology, bool mirrored);
  fenceline::PipelineHandle shadow(const Material& material, bool mirrored);
  fenceline::PipelineHandle backdrop();

  const fenceline::Format format;
  const std::uint32_t samples;
  const Shading shading;

 private:
  enum class Program : std::uint8_t { plain, lit, lit_cutout, unlit, shadow, cutout_shadow, backdrop };
  struct Key {
    Program program{};
    fenceline::Topology topology{};
    fenceline::Cull cull{};
    bool mirrored = false;
    bool blended = false;
    auto operator<=>(const Key&) const = default;
  };

  fenceline::PipelineHandle get(const Key& key);
  [[nodiscard]] fenceline::Pipeline create(const Key& key) const;

  fenceline::Device& device_;
  std::mutex mutex_;
  std::map<Key, fenceline::Pipeline> pipelines_;
};

}  // namespace viewer
