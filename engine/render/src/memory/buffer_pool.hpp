#pragma once

#include <fenceline/seam/backend.hpp>
#include <fenceline/seam/range_allocator.hpp>
#include <memory>
#include <vector>

#include "base/sizes.hpp"
#include "memory/ledger.hpp"

namespace fenceline::detail {

using seam::RangeAllocator;

// A native buffer that small buffers share.
struct Block {
  std::unique_ptr<seam::Buffer> buffer;
  std::uint64_t size;
  RangeAllocator ranges;
  std::uint32_t idle_rounds = 0;
};

// The memory behind a buffer: a range of a block, or else a native buffer of its own.
struct Storage {
  seam::BufferAt at{};
  std::uint64_t size = 0;
  std::uint64_t bytes = 0;  // with padding
  Block* block = nullptr;
  std::uint32_t node = 0;  // the range, to its block
  Category category{};

  explicit operator bool() const { return bytes > 0; }
  [[nodiscard]] seam::BufferAt plus(std::uint64_t offset) const { return {at.buffer, at.offset + offset}; }
  [[nodiscard]] std::byte* mapped() const { return at.buffer->mapped ? at.buffer->mapped + at.offset : nullptr; }
  [[nodiscard]] Footprint footprint() const { return {category, bytes, bytes - size}; }
};

// Blocks of one kind of memory. It stays with one block for as long as it can, since draws merge only within a block.
class BufferPool {
 public:
  static constexpr std::uint64_t block_step = 256;

  BufferPool(seam::Memory memory, Category category, std::uint64_t most_bytes = UINT64_MAX)
      : memory_(memory), category_(category), most_bytes_(round_down(most_bytes, block_step)) {}

  // These two give storage of no bytes if there is no room. The block that has it becomes the current one.
  Storage allocate_in_current(std::uint64_t size, std::uint32_t alignment) {
    return current_ < blocks_.size() ? allocate_in(*blocks_[current_], size, alignment) : Storage();
  }
  Storage allocate_in_any(std::uint64_t size, std::uint32_t alignment);
  static void free(const Storage& storage) { storage.block->ranges.free(storage.node); }

  // The size of the smallest block that can serve a request.
  static std::uint64_t least_block(std::uint64_t size, std::uint32_t alignment) {
    return round_up(std::max<std::uint64_t>(size, 1) + alignment - RangeAllocator::granule, block_step);
  }
  void add_block(std::unique_ptr<seam::Buffer> buffer, std::uint64_t size);
  // Counts one more round, and gives up blocks that have been empty for more than `patience` of them, until `removed`
  // holds `most`.
  void remove_idle(std::uint32_t patience, std::size_t most, std::vector<std::unique_ptr<seam::Buffer>>& removed);

  [[nodiscard]] seam::Memory memory() const { return memory_; }
  [[nodiscard]] Category category() const { return category_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }  // of all its blocks
  [[nodiscard]] std::uint64_t most_bytes() const { return most_bytes_; }
  [[nodiscard]] std::uint64_t room_to_grow() const { return most_bytes_ - size_; }
  // So that threads which run out together add one block, not one each.
  [[nodiscard]] Job& growing() { return growing_; }

 private:
  Storage allocate_in(Block& block, std::uint64_t size, std::uint32_t alignment) {
    const RangeAllocator::Range range =
        block.ranges.allocate(std::max(static_cast<std::uint32_t>(size), 1U), alignment);
    if (range.bytes > 0) block.idle_rounds = 0;
    return {{block.buffer.get(), range.offset}, size, range.bytes, &block, range.node, category_};
  }

  const seam::Memory memory_;
  const Category category_;
  const std::uint64_t most_bytes_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::size_t current_ = 0;
  std::uint64_t size_ = 0;
  Job growing_;
};

}  // namespace fenceline::detail
