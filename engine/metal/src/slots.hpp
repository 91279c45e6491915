// How one stage's argument tables are shared out. Shaders are translated to this plan, and draws bind to it.
#pragma once

#include <cstdint>
#include <fenceline/render/pipeline.hpp>

namespace fenceline::metal {

// Metal has 31 buffer slots. Bindings count up from 0, and the engine's own sit at the top.
inline constexpr std::uint32_t first_stream_slot = 31 - max_vertex_streams;
inline constexpr std::uint32_t constants_slot = first_stream_slot - 1;
inline constexpr std::uint32_t buffer_sizes_slot = constants_slot - 1;

inline constexpr std::uint32_t buffer_slots = buffer_sizes_slot;
inline constexpr std::uint32_t texture_slots = 128;
inline constexpr std::uint32_t sampler_slots = 16;

inline constexpr std::uint32_t msl_major = 2;
inline constexpr std::uint32_t msl_minor = 3;

}  // namespace fenceline::metal
