#include "buffer_pool.hpp"

namespace fenceline::detail {

std::optional<Storage> BufferPool::allocate(std::uint64_t size, std::uint32_t alignment) {
  const auto from = [&](Block& block) -> std::optional<Storage> {
    const auto range = block.ranges.allocate(static_cast<std::uint32_t>(size), alignment);
    if (!range) return std::nullopt;
    block.idle_rounds = 0;
    slack_ -= range->bytes;
    return Storage{{block.buffer.get(), range->offset}, size, range->bytes, &block, range->node, category};
  };
  if (current_ < blocks_.size()) {
    if (auto storage = from(*blocks_[current_])) return storage;
  }
  for (current_ = 0; current_ < blocks_.size(); ++current_) {
    if (auto storage = from(*blocks_[current_])) return storage;
  }
  return std::nullopt;
}

void BufferPool::free(const Storage& storage) {
  storage.block->ranges.free(storage.node);
  storage.block->pool.slack_ += storage.bytes;
}

void BufferPool::add_block(std::unique_ptr<seam::Buffer> buffer, std::uint64_t size) {
  block_bytes_ += size;
  slack_ += buffer->allocated_bytes;
  current_ = blocks_.size();
  blocks_.push_back(
      std::make_unique<Block>(Block{*this, std::move(buffer), size, RangeAllocator(static_cast<std::uint32_t>(size))}));
}

void BufferPool::remove_idle(std::uint32_t patience, std::vector<std::unique_ptr<seam::Buffer>>& removed) {
  for (auto& block : blocks_) {
    if (!block->ranges.empty() || ++block->idle_rounds <= patience) continue;
    block_bytes_ -= block->size;
    slack_ -= block->buffer->allocated_bytes;
    removed.push_back(std::move(block->buffer));
    block.reset();
  }
  std::erase(blocks_, nullptr);
}

}  // namespace fenceline::detail
