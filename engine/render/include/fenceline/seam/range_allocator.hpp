#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace fenceline::seam {

/// Divides one block into ranges, in constant time, with a two-level segregated fit. It stands here, and is not one of
/// VMA's virtual blocks, because it serves every backend and takes alignments that are not powers of two.
class RangeAllocator {
 public:
  static constexpr std::uint32_t granule = 16;

  struct Range {
    std::uint32_t offset;
    std::uint32_t node;
    std::uint64_t bytes;  // with the padding on both sides
  };

  explicit RangeAllocator(std::uint32_t capacity);

  /// The alignment is any multiple of the granule. Gives a range of no bytes if nothing fits.
  Range allocate(std::uint32_t size, std::uint32_t alignment);
  void free(std::uint32_t node);
  [[nodiscard]] bool empty() const { return range_count_ == 0; }

 private:
  static constexpr std::uint32_t none = ~0U;
  static constexpr std::uint32_t bin_count = 256;
  static constexpr std::uint32_t being_cut = bin_count;  // in place of a bin

  struct Node {
    std::uint32_t offset;
    std::uint32_t size;
    std::uint32_t before;  // neighbours in the block
    std::uint32_t after;
    std::uint32_t bin = none;  // none while it is in use
    std::uint32_t previous = none;
    std::uint32_t next = none;
  };

  [[nodiscard]] std::uint32_t find_free(std::uint32_t size) const;
  bool choose_node_to_cut(std::uint32_t size);
  std::uint32_t add_node(const Node& node);
  void absorb(std::uint32_t survivor, std::uint32_t absorbed);
  void rebin(std::uint32_t index);
  void unbin(std::uint32_t index);

  std::vector<Node> nodes_;
  std::uint32_t cut_ = none;  // the free node that ranges are cut from, kept out of the bins to spare their upkeep
  std::uint32_t spare_nodes_ = none;
  std::uint32_t range_count_ = 0;
  std::array<std::uint64_t, bin_count / 64> occupied_bins_{};
  std::array<std::uint32_t, bin_count> bins_{};
};

}  // namespace fenceline::seam
