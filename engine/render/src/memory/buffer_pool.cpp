#include "memory/buffer_pool.hpp"

namespace fenceline::detail {

Storage BufferPool::allocate_in_any(std::uint64_t size, std::uint32_t alignment) {
  for (current_ = 0; current_ < blocks_.size(); ++current_) {
    if (Storage storage = allocate_in(*blocks_[current_], size, alignment)) return storage;
  }
  return {};
}

void BufferPool::add_block(std::unique_ptr<seam::Buffer> buffer, std::uint64_t size) {
  size_ += size;
  current_ = blocks_.size();
  blocks_.push_back(
      std::make_unique<Block>(Block{std::move(buffer), size, RangeAllocator(static_cast<std::uint32_t>(size))}));
}

void BufferPool::remove_idle(std::uint32_t patience, std::size_t most,
                             std::vector<std::unique_ptr<seam::Buffer>>& removed) {
  for (auto& block : blocks_) {
    if (!block->ranges.empty() || ++block->idle_rounds <= patience || removed.size() >= most) continue;
    size_ -= block->size;
    removed.push_back(std::move(block->buffer));
    block.reset();
  }
  std::erase(blocks_, nullptr);
}

}  // namespace fenceline::detail
