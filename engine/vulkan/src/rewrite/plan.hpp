#pragma once

#include <fenceline/seam/merging.hpp>
#include <fenceline/seam/program.hpp>

namespace fenceline::vulkan::rewrite {

// What a device has for the shaders that are rewritten for it.
struct Room {
  std::uint32_t pushed_bytes = 0;
  std::uint32_t stage_locations = 0;
  bool table = false;
  bool rounds_fractions = true;  // as it fetches a normalised attribute; or else it multiplies by a reciprocal
};

// A vertex attribute that the shader reads by address.
struct PulledAttribute {
  VertexAttribute attribute;
  std::uint32_t stream;
  std::uint32_t stride;
  bool per_instance;
  bool rounds;  // see Room
};

// Where one form of a pipeline finds its inputs. The default is where its shaders say.
struct Plan {
  bool merged = false;
  // If it has bytes, the push constants are only its address: in a merged form, that of the run's first record.
  seam::RecordLayout record{};
  std::optional<std::uint32_t> table_set{};      // the first set that is in the table, whose number the table takes
  std::optional<std::uint32_t> draw_location{};  // between the stages, for which draw of the run it is
  std::map<std::uint32_t, PulledAttribute> pulled{};  // by location
  bool clamps_constants = false;                      // they are pushed, and indexed
};

// In seam::GroupUnits.
inline constexpr std::uint32_t storage_size_word = 1;
inline constexpr std::uint32_t first_address_word = 2;
constexpr bool is_in_table(BindingType type) {
  return type == BindingType::sampled_texture || type == BindingType::sampler;
}

// It moves only the constants: if they are too large to push, or if a shader's index into them may
// differ within a draw, which push constants do not allow. It fails if they can neither move nor be pushed.
Result<Plan> plan_as_written(const seam::Program& program, std::span<const VertexStream> streams, const Room& room);
// Nothing if the shaders cannot be proved safe to rewrite. A set that cannot is left to be bound.
[[nodiscard]] std::optional<Plan> plan_merged(const seam::Program& program, std::span<const VertexStream> streams,
                                              const Room& room);

}  // namespace fenceline::vulkan::rewrite
