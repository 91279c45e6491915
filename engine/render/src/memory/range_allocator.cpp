#include <algorithm>
#include <bit>
#include <fenceline/seam/range_allocator.hpp>
#include <utility>

namespace fenceline::seam {
namespace {

// Eight bins to each power of two.
std::uint32_t bin_of(std::uint32_t size) {
  const std::uint32_t granules = size / RangeAllocator::granule;
  const auto shift = static_cast<std::uint32_t>(std::bit_width(granules | 8U)) - 4;
  return shift * 8 + (granules >> shift);
}

}  // namespace

RangeAllocator::RangeAllocator(std::uint32_t capacity) {
  bins_.fill(none);
  rebin(add_node({.offset = 0, .size = capacity, .before = none, .after = none}));
}

[[gnu::flatten]] RangeAllocator::Range RangeAllocator::allocate(std::uint32_t size, std::uint32_t alignment) {
  size = (size + granule - 1) / granule * granule;
  const std::uint32_t worst = size + alignment - granule;
  if ((cut_ == none || nodes_[cut_].size < worst) && !choose_node_to_cut(worst)) return {};

  Node& rest = nodes_[cut_];
  const std::uint32_t start = rest.offset;
  const std::uint32_t offset = alignment == granule ? start : (start + alignment - 1) / alignment * alignment;
  const std::uint32_t bytes = offset - start + size;
  ++range_count_;
  if (bytes == rest.size) {
    rest.bin = none;
    return {offset, std::exchange(cut_, none), bytes};
  }
  rest.offset += bytes;
  rest.size -= bytes;
  const std::uint32_t before = rest.before;
  const std::uint32_t taken = add_node({.offset = start, .size = bytes, .before = before, .after = cut_});
  if (before != none) nodes_[before].after = taken;
  nodes_[cut_].before = taken;
  return {offset, taken, bytes};
}

[[gnu::flatten]] void RangeAllocator::free(std::uint32_t node) {
  --range_count_;
  for (const std::uint32_t neighbour : {nodes_[node].before, nodes_[node].after}) {
    if (neighbour == none || nodes_[neighbour].bin == none) continue;
    absorb(neighbour, node);
    node = neighbour;
  }
  if (node != cut_) rebin(node);
}

[[gnu::noinline]] bool RangeAllocator::choose_node_to_cut(std::uint32_t size) {
  const std::uint32_t found = find_free(size);
  if (found == none) return false;
  unbin(found);
  if (const std::uint32_t old = std::exchange(cut_, none); old != none) rebin(old);
  nodes_[found].bin = being_cut;
  cut_ = found;
  return true;
}

std::uint32_t RangeAllocator::find_free(std::uint32_t size) const {
  const std::uint32_t own_bin = bin_of(size);
  if (const std::uint32_t head = bins_[own_bin]; head != none && nodes_[head].size >= size) return head;
  for (std::uint32_t bin = own_bin + 1; bin < bin_count; bin = (bin / 64 + 1) * 64) {
    const std::uint64_t from_here = occupied_bins_[bin / 64] >> bin % 64;
    if (from_here != 0) return bins_[bin + std::countr_zero(from_here)];
  }
  return none;
}

std::uint32_t RangeAllocator::add_node(const Node& node) {
  if (spare_nodes_ == none) {
    nodes_.push_back(node);
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }
  const std::uint32_t index = std::exchange(spare_nodes_, nodes_[spare_nodes_].next);
  nodes_[index] = node;
  return index;
}

void RangeAllocator::absorb(std::uint32_t survivor, std::uint32_t absorbed) {
  unbin(absorbed);
  Node& kept = nodes_[survivor];
  Node& gone = nodes_[absorbed];
  kept.size += gone.size;
  if (kept.after == absorbed) {
    kept.after = gone.after;
    if (gone.after != none) nodes_[gone.after].before = survivor;
  } else {
    kept.offset = gone.offset;
    kept.before = gone.before;
    if (gone.before != none) nodes_[gone.before].after = survivor;
  }
  gone.next = std::exchange(spare_nodes_, absorbed);
}

void RangeAllocator::rebin(std::uint32_t index) {
  Node& node = nodes_[index];
  const std::uint32_t bin = bin_of(node.size);
  if (bin == node.bin) return;
  unbin(index);
  node.bin = bin;
  node.previous = none;
  node.next = std::exchange(bins_[bin], index);
  if (node.next != none) nodes_[node.next].previous = index;
  occupied_bins_[bin / 64] |= 1ULL << bin % 64;
}

void RangeAllocator::unbin(std::uint32_t index) {
  Node& node = nodes_[index];
  const std::uint32_t bin = std::exchange(node.bin, none);
  if (index == cut_) cut_ = none;
  if (bin >= being_cut) return;
  (node.previous == none ? bins_[bin] : nodes_[node.previous].next) = node.next;
  if (node.next != none) nodes_[node.next].previous = node.previous;
  if (bins_[bin] == none) occupied_bins_[bin / 64] &= ~(1ULL << bin % 64);
}

}  // namespace fenceline::seam
