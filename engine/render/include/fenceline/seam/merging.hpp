// Optional, for a backend that issues many draws as one native call; only Vulkan does. The backend shows its open run
// to the layer above, which adds a draw that fits without calling it: that is most draws, and most of what makes them
// cheap. So the forms of Vulkan's records and commands, and of its table of textures, are known here and nowhere else.
#pragma once

#include <cstring>
#include <fenceline/seam/command_list.hpp>

namespace fenceline::seam {

/// What comes before a draw's constants in its record: FencelineHeader in fenceline.glsl.
struct RecordHeader {
  std::uint32_t vertex_bias = 0;
  std::uint32_t first_instance = 0;
  std::uint64_t table_entries = 0;
};
static_assert(sizeof(RecordHeader) == 16 && offsetof(RecordHeader, table_entries) == 8);

inline constexpr std::uint32_t table_entry_bits = 21;
static_assert(max_groups * table_entry_bits <= 64);

/// A group's part of RecordHeader::table_entries.
constexpr std::uint64_t table_bits(std::uint32_t set, std::uint32_t entry) {
  return std::uint64_t{entry} << (table_entry_bits * set);
}

/// The size of a record, which keeps the next one aligned.
constexpr std::uint32_t record_bytes(std::uint32_t constants_bytes) {
  return (sizeof(RecordHeader) + constants_bytes + 15) & ~15U;
}

/// The size of a vertex or an index, from 2 to 2,048 bytes.
class ElementSize {
 public:
  constexpr ElementSize() : ElementSize(4) {}
  constexpr explicit ElementSize(std::uint32_t element_bytes)
      : bytes_(element_bytes), reciprocal_((1ULL << 38) / bytes_ + 1) {}
  static constexpr ElementSize of(IndexType type) {
    return type == IndexType::uint16 ? ElementSize(2) : ElementSize(4);
  }

  [[nodiscard]] std::uint32_t bytes() const { return bytes_; }

  /// Moves as much of an offset as whole elements can cover into the count that it returns. That is how a mesh in a
  /// shared buffer is reached by first-vertex or first-index, without a bind.
  std::uint32_t shift(BufferAt& at) const {
    if (at.offset >= 1U << 27) return 0;  // below this the reciprocal is exact, and it is much faster than a division
    const auto count = static_cast<std::uint32_t>(at.offset * reciprocal_ >> 38);
    at.offset -= std::uint64_t{count} * bytes_;
    return count;
  }

 private:
  std::uint32_t bytes_;
  std::uint64_t reciprocal_;
};

/// The run that the last CommandList::draw joined. Another draw fits if it is direct, has the same pipeline and the
/// same groups apart from those with a table entry, and has these buffers once their offsets are shifted.
struct Run {
  /// An IndirectIndexedDraw, or an IndirectDraw and a spare word.
  using Command = std::array<std::uint32_t, 5>;
  static_assert(sizeof(Command) == sizeof(IndirectIndexedDraw));

  std::uint32_t room = 0;  ///< how many more draws fit; always 0 for a pipeline with several streams
  std::uint32_t constants_bytes = 0;
  BufferAt vertices{};
  BufferAt indices{};  ///< null if the run is not indexed
  IndexType index_type{};

  /// Set from above while few locks are taken between draws. Only then should records go straight to write-combined
  /// memory, since taking a lock waits until such writes have left the core.
  bool locks_are_rare = false;

  std::uint32_t record_offset = 0;  ///< where the shader will find the next record
  std::byte* record = nullptr;
  Command* command = nullptr;

  /// Writes the next record.
  [[gnu::always_inline]] void add_record(const RecordHeader& header, const std::byte* constants) {
    // Locals, since a write of bytes could change any member as far as the compiler knows.
    const std::uint32_t size = constants_bytes;
    std::byte* const start = record;
    record = start + record_bytes(size);
    record_offset += record_bytes(size);
    std::memcpy(start, &header, sizeof header);
    std::byte* const to = start + sizeof header;
    const auto copy_both_ends = [&](std::size_t bytes) {
      std::memcpy(to, constants, bytes);
      std::memcpy(to + size - bytes, constants + size - bytes, bytes);
    };
    if (size >= 32) {
      copy_both_ends(32);
      for (std::size_t at = 32; at + 32 < size; at += 32) std::memcpy(to + at, constants + at, 32);
    } else if (size >= 16) {
      copy_both_ends(16);
    } else {
      for (std::size_t at = 0; at < size; at += 4) std::memcpy(to + at, constants + at, 4);
    }
  }

  /// Adds a draw, given its counts as the user gave them, and what ElementSize::shift returned for its buffers.
  [[gnu::always_inline]] void add(bool indexed, const IndirectIndexedDraw& counts, std::uint32_t vertex_shift,
                                  std::uint32_t index_shift, std::uint64_t table_entries, const std::byte* constants) {
    *command++ = {counts.count, counts.instances, counts.first + (indexed ? index_shift : vertex_shift),
                  indexed ? static_cast<std::uint32_t>(counts.base_vertex) + vertex_shift : record_offset,
                  record_offset};
    add_record({vertex_shift, counts.first_instance, table_entries}, constants);
  }
};

/// Every list of a backend that sets Backend::merges_draws.
class MergingList : public CommandList {
 public:
  Run run;
};

/// Every group of such a backend.
struct MergingGroup : Group {
  /// Set by fill if the group needs no bind, because shaders find it from this entry of a table.
  std::optional<std::uint32_t> table_entry;
};

}  // namespace fenceline::seam
