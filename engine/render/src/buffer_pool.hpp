#pragma once

#include <algorithm>
#include <fenceline/seam/backend.hpp>
#include <fenceline/seam/range_allocator.hpp>
#include <memory>
#include <mutex>
#include <vector>

namespace fenceline::detail {

using seam::RangeAllocator;

class BufferPool;

// A native buffer that small buffers share.
struct Block {
  BufferPool& pool;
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
  std::uint32_t node = 0;
  Category category{};

  explicit operator bool() const { return bytes > 0; }
  [[nodiscard]] seam::BufferAt plus(std::uint64_t offset) const { return {at.buffer, at.offset + offset}; }
  [[nodiscard]] std::byte* mapped() const { return at.buffer->mapped ? at.buffer->mapped + at.offset : nullptr; }
};

// Blocks of one kind of memory. It stays with one block for as long as it can, since draws merge only within a block.
class BufferPool {
 public:
  BufferPool(seam::Memory pool_memory, Category pool_category) : memory(pool_memory), category(pool_category) {}

  // Gives storage of no bytes if no block has room.
  Storage allocate(std::uint64_t size, std::uint32_t alignment) {
    if (current_ < blocks_.size()) {
      if (Storage storage = allocate_in(*blocks_[current_], size, alignment)) return storage;
    }
    return allocate_in_any(size, alignment);
  }
  static void free(const Storage& storage) {
    storage.block->ranges.free(storage.node);
    storage.block->pool.slack_ += storage.bytes;
  }

  void add_block(std::unique_ptr<seam::Buffer> buffer, std::uint64_t size);
  // Counts one more round, and gives up to `most` blocks that have been empty for more than `patience` of them.
  void remove_idle(std::uint32_t patience, std::size_t most, std::vector<std::unique_ptr<seam::Buffer>>& removed);

  // The size of the smallest block that can serve a request.
  static std::uint64_t least_block(std::uint64_t size, std::uint32_t alignment) {
    return (std::max<std::uint64_t>(size, 1) + alignment - RangeAllocator::granule + 255) / 256 * 256;
  }
  [[nodiscard]] bool can_grow_by(std::uint64_t bytes) const { return bytes <= most_bytes - block_bytes_; }
  [[nodiscard]] std::uint64_t block_bytes() const { return block_bytes_; }
  [[nodiscard]] std::uint64_t slack() const { return slack_; }

  const seam::Memory memory;
  const Category category;
  std::uint64_t most_bytes = UINT64_MAX;
  std::mutex growing;  // so that threads which run out together add one block, not one each

 private:
  Storage allocate_in(Block& block, std::uint64_t size, std::uint32_t alignment) {
    const RangeAllocator::Range range =
        block.ranges.allocate(std::max(static_cast<std::uint32_t>(size), 1U), alignment);
    slack_ -= range.bytes;
    if (range.bytes > 0) block.idle_rounds = 0;
    return {{block.buffer.get(), range.offset}, size, range.bytes, &block, range.node, category};
  }
  Storage allocate_in_any(std::uint64_t size, std::uint32_t alignment);

  std::vector<std::unique_ptr<Block>> blocks_;
  std::size_t current_ = 0;
  std::uint64_t block_bytes_ = 0;
  std::uint64_t slack_ = 0;
};

}  // namespace fenceline::detail
