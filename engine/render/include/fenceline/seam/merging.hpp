// Optional, for a backend that issues many draws as one native call; only Vulkan does. The backend shows its open run
// to the layer above, which adds a draw that fits without calling it: that is most draws, and most of what makes them
// cheap. So the forms of Vulkan's records and commands, and of its table of textures, are known here and nowhere else.
#pragma once

#include <algorithm>
#include <cstring>
#include <fenceline/seam/command_list.hpp>

namespace fenceline::seam {

/// Each merged draw has a record in GPU memory, in units of 16 bytes: a unit for its vertex shift, if the shader could
/// notice that; one for each stream that the shader reads by address; the units of each group that it reaches without a
/// bind; and its constants.
struct RecordLayout {
  using Unit = std::array<std::uint32_t, 4>;
  static constexpr std::uint32_t unit_bytes = 16;
  static constexpr std::uint32_t most_units = 2;  ///< of a group
  static_assert(sizeof(Unit) == unit_bytes);

  bool shifts_vertices = false;  ///< whether a first-vertex stands in for the offset of the first stream
  bool has_shift = false;
  std::uint8_t bound_streams = 0;                ///< the first ones
  std::uint8_t pulled_streams = 0;               ///< the rest
  std::array<std::uint8_t, max_groups> units{};  ///< 0 for a set that is bound
  std::uint32_t constants_bytes = 0;

  [[nodiscard]] constexpr std::uint32_t offset_of_stream(std::uint32_t stream) const {
    return ((has_shift ? 1 : 0) + stream - bound_streams) * unit_bytes;
  }
  /// Where a set's units start; for max_groups, where the constants do.
  [[nodiscard]] constexpr std::uint32_t offset_of(std::uint32_t set) const {
    std::uint32_t before = (has_shift ? 1 : 0) + pulled_streams;
    for (std::uint32_t earlier = 0; earlier < set; ++earlier) before += units[earlier];
    return before * unit_bytes;
  }
  [[nodiscard]] constexpr std::uint32_t bytes() const {
    return offset_of(max_groups) + (constants_bytes + unit_bytes - 1) / unit_bytes * unit_bytes;
  }
};
/// A group's part of a record: its first entry of the table, the size of its storage block, the address of each
/// uniform block, and that of the storage block.
using GroupUnits = std::array<std::uint64_t, 2 * RecordLayout::most_units>;

/// Every buffer of a backend that sets Backend::merges_draws.
struct MergingBuffer : Buffer {
  std::uint64_t address = 0;
};

inline std::uint64_t address_of(BufferAt at) {
  return static_cast<const MergingBuffer*>(at.buffer)->address + at.offset;
}

/// Moves as much of an offset as whole elements can cover into the count that it returns. That is how a mesh in a
/// shared buffer is reached by first-vertex or first-index, without a bind.
inline std::uint32_t shift(BufferAt& at, std::uint32_t element_bytes) {
  if (at.offset > INT32_MAX) return 0;
  const auto offset = static_cast<std::uint32_t>(at.offset);
  at.offset = offset % element_bytes;
  return offset / element_bytes;
}

/// The run that the last CommandList::draw joined. Another draw fits if it is direct, has the same pipeline and the
/// same groups in the sets that are bound, and has these buffers, for the streams that are bound, once their offsets
/// are shifted.
struct Run {
  /// An IndirectIndexedDraw, or an IndirectDraw and a spare word.
  using Command = std::array<std::uint32_t, 5>;
  static_assert(sizeof(Command) == sizeof(IndirectIndexedDraw));

  std::uint32_t room = 0;  ///< how many more draws fit
  std::array<BufferAt, max_vertex_streams> vertices{};
  BufferAt indices{};  ///< null if the run is not indexed
  IndexType index_type{};

  /// Set from above while few locks are taken between draws. Only then should records go straight to write-combined
  /// memory, since taking a lock waits until such writes have left the core.
  bool locks_are_rare = false;

  /// From the RecordLayout.
  bool has_shift = false;
  std::uint32_t constants_offset = 0;
  std::uint32_t constants_bytes = 0;
  std::uint32_t record_bytes = 0;

  std::byte* record = nullptr;  ///< the next one
  Command* command = nullptr;

  /// Writes a group's part of a record.
  [[gnu::always_inline]] static void put(std::byte* to, const GroupUnits& units, std::uint32_t count) {
    constexpr std::size_t bytes = RecordLayout::unit_bytes;
    std::memcpy(to, units.data(), bytes);
    if (count > 1) std::memcpy(to + bytes, &units[2], bytes);
  }
  [[gnu::always_inline]] static GroupUnits slid(const GroupUnits& units, Slides slides) {
    return {units[0], units[1] + slides[0], units[2] + slides[1], units[3]};
  }

  /// Writes the part of a stream that is read by address. See Draw::last_vertex.
  [[gnu::always_inline]] static void put(std::byte* to, BufferAt stream, std::uint32_t last_vertex,
                                         std::uint32_t vertex_shift) {
    put(to, {address_of(stream), last_vertex | std::uint64_t{vertex_shift} << 32}, 1);
  }

  /// Copies in steps of some pieces, the last of which may overlap. Compilers make string instructions of larger
  /// pieces, and those are slow to start.
  template <std::size_t piece, std::size_t pieces>
  [[gnu::always_inline]] static void copy(std::byte* to, const std::byte* from, std::size_t size) {
    const auto step = [&]<std::size_t... index>(std::size_t at, std::index_sequence<index...>) {
      (std::memcpy(to + at + index * piece, from + at + index * piece, piece), ...);
    };
    const std::size_t last = size - piece * pieces;
    for (std::size_t at = 0; at < last; at += piece * pieces) step(at, std::make_index_sequence<pieces>());
    step(last, std::make_index_sequence<pieces>());
  }

  /// Finishes the next record.
  [[gnu::always_inline]] void add_record(const std::byte* constants) {
    // Locals, since a write of bytes could change any member as far as the compiler knows.
    const std::uint32_t size = constants_bytes;
    std::byte* const to = record + constants_offset;
    record += record_bytes;
    if (size >= 64) {
      copy<16, 4>(to, constants, size);
    } else if (size >= 16) {
      copy<16, 1>(to, constants, size);
    } else if (size > 0) {
      copy<4, 1>(to, constants, size);
    }
  }

  /// Given a draw's counts as the user gave them, and the shifts of its buffers.
  [[gnu::always_inline]] static Command command_for(bool indexed, const IndirectIndexedDraw& counts,
                                                    std::uint32_t vertex_shift, std::uint32_t index_shift) {
    return {counts.count, counts.instances, counts.first + (indexed ? index_shift : vertex_shift),
            indexed ? static_cast<std::uint32_t>(counts.base_vertex) + vertex_shift : counts.first_instance,
            counts.first_instance};
  }

  /// Adds a draw whose groups and streams have been put.
  [[gnu::always_inline]] void add(bool indexed, const IndirectIndexedDraw& counts, std::uint32_t vertex_shift,
                                  std::uint32_t index_shift, const std::byte* constants) {
    *command++ = command_for(indexed, counts, vertex_shift, index_shift);
    if (has_shift) [[unlikely]]
      put(record, {vertex_shift}, 1);
    add_record(constants);
  }
};

/// Every list of a backend that sets Backend::merges_draws.
class MergingList : public CommandList {
 public:
  Run run;
};

/// Every pipeline of such a backend. It runs its shaders as they were written.
struct MergingPipeline : Pipeline {
  /// The form whose direct draws join runs, and draw the same. Null if its shaders cannot be proved safe to rewrite.
  std::unique_ptr<MergingPipeline> merged;
  RecordLayout record;  ///< of that form
};

/// Every group of such a backend. One that is filled for a set with units serves no set that is bound, and its fill
/// may fail for want of a room that only merged draws need.
struct MergingGroup : Group {
  GroupUnits units{};
};

}  // namespace fenceline::seam
