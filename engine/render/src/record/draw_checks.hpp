// The checks that only draws have. The short path of record/open_run.hpp and the full one both make them.
#pragma once

#include "record/input_checks.hpp"

namespace fenceline::detail {

inline bool is_indirect(const Draw& draw) { return static_cast<bool>(draw.indirect.buffer); }
inline bool has_count(const Draw& draw) { return draw.count != no_count; }

// Direct, with a count, and not empty.
inline bool is_plain(const Draw& draw) {
  return !is_indirect(draw) && has_count(draw) && draw.count != 0 && draw.instances != 0;
}

inline BufferUse use_through(const StreamLayout& stream, std::uint64_t last_element) {
  return {Usage::vertex, 4, last_element * stream.stride + stream.used_bytes};
}

// Indices are hidden from the CPU, so all that it knows of an indexed draw is the least vertex that one can name.
inline BufferUse vertex_use(const Draw& draw, const StreamLayout& stream, bool indexed) {
  BufferUse use =
      use_through(stream, indexed ? std::max(draw.base_vertex, 0) : std::uint64_t{draw.first} + draw.count - 1);
  if (indexed) use.hint = "; is base_vertex right?";
  return use;
}

inline BufferUse stream_use(const Draw& draw, const StreamLayout& stream, bool indexed) {
  return stream.per_instance ? use_through(stream, std::uint64_t{draw.first_instance} + draw.instances - 1)
                             : vertex_use(draw, stream, indexed);
}

// For seam::Draw::last_vertex.
inline std::uint32_t last_vertex(std::uint64_t buffer_bytes, BufferSlice slice, const StreamLayout& stream) {
  return static_cast<std::uint32_t>(buffer_bytes - slice.offset - stream.used_bytes) & ~3U;
}

inline bool indices_can_reach_a_vertex(const Draw& draw) {
  return draw.index_type != IndexType::uint16 || draw.base_vertex >= -std::int32_t{UINT16_MAX};
}

inline BufferUse index_use(const Draw& draw, std::uint64_t index_count) {
  const std::uint32_t width = index_bytes(draw.index_type);
  return {Usage::index, width, index_count * width, "; is index_type right?"};
}

}  // namespace fenceline::detail
