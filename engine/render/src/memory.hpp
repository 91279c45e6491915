// Allocation inside the budget, and the books on it. Every native byte is in a category, retired, cached or pool slack.
#pragma once

#include <algorithm>
#include <cstring>

#include "diagnostics.hpp"

namespace fenceline::detail {

inline constexpr std::uint32_t binding_alignment = 256;  // the largest that Vulkan or Metal may ask for

inline Category category_of(const TextureShape& shape) {
  return has(shape.usage, Usage::target) ? Category::target : Category::texture;
}

struct StorageRequest {
  std::string_view name{};
  std::uint64_t size = 0;
  std::uint32_t alignment = RangeAllocator::granule;
  std::uint64_t largest_pooled = 1 << 20;  // 0 pools nothing
};

// A size, or a share of the user's limit if that is less.
std::uint64_t within_limit(const Core& core, std::uint64_t size, std::uint64_t divisor);

// Sizes the pools and the cache for the device's limits.
void set_memory_limits(Core& core);

// What a buffer's storage or a texture adds to the books.
struct Footprint {
  Footprint(const Storage& storage) : category(storage.category), bytes(storage.bytes), padding(bytes - storage.size) {}
  Footprint(const seam::Texture& texture)
      : category(category_of(texture.shape)),
        bytes(texture.allocated_bytes),
        padding(bytes - std::min(bytes, packed_bytes(texture.shape))) {}

  Category category;
  std::uint64_t bytes;
  std::uint64_t padding;
};

inline void count_as_live(Core& core, Lock&, Footprint footprint) {
  core.category_bytes[static_cast<std::size_t>(footprint.category)] += footprint.bytes;
  core.padding_bytes += footprint.padding;
}

inline void count_as_gone(Core& core, Lock&, Footprint footprint) {
  core.category_bytes[static_cast<std::size_t>(footprint.category)] -= footprint.bytes;
  core.padding_bytes -= footprint.padding;
}

inline void count_as_retired(Core& core, Lock& lock, Footprint footprint) {
  count_as_gone(core, lock, footprint);
  core.retired_bytes += footprint.bytes;
  core.activity.retired_bytes += footprint.bytes;
  core.unpaced_bytes += footprint.bytes;
}

// All that allocate may let go of the lock, and do all that can free memory before they fail.
Result<std::unique_ptr<seam::Texture>> allocate_texture(Core& core, Lock& lock, std::string_view name,
                                                        const seam::TextureRequest& request);
Result<Storage> allocate_alone(Core& core, Lock& lock, const BufferPool& pool, const StorageRequest& request);
Result<Storage> allocate_in_new_block(Core& core, Lock& lock, BufferPool& pool, const StorageRequest& request);

// A pool that has reached its own cap gives storage of no bytes, rather than an error.
[[gnu::always_inline]] inline Result<> allocate_storage(Core& core, Lock& lock, BufferPool& pool,
                                                        const StorageRequest& request, Storage& storage) {
  const bool pooled = request.largest_pooled != 0 && request.size <= request.largest_pooled;
  if (pooled) storage = pool.allocate(request.size, request.alignment);
  if (!pooled || !storage) [[unlikely]] {
    const auto allocated =
        pooled ? allocate_in_new_block(core, lock, pool, request) : allocate_alone(core, lock, pool, request);
    FENCELINE_TRY(allocated);
    storage = *allocated;
    if (!storage) return {};
  }
  count_as_live(core, lock, storage);
  return {};
}

inline void count_as_freed(Core& core, Category category, std::uint64_t bytes) {
  core.allocated_bytes -= bytes;
  if (category == Category::transient) core.transient_bytes -= bytes;
}

// These return the native object that is no longer needed, if any, so that it can be freed outside the lock.
inline std::unique_ptr<seam::Object> release(Core& core, Lock&, const Storage& storage) {
  if (core.desc.poison && storage.mapped() != nullptr) std::memset(storage.mapped(), 0xDD, storage.size);
  if (storage.block != nullptr) {
    BufferPool::free(storage);
    return nullptr;
  }
  count_as_freed(core, storage.category, storage.bytes);
  return std::unique_ptr<seam::Object>(storage.at.buffer);
}
inline std::unique_ptr<seam::Object> free_retired(Core& core, Lock& lock, const Storage& storage) {
  core.retired_bytes -= storage.bytes;
  return release(core, lock, storage);
}
std::unique_ptr<seam::Object> free_retired(Core& core, Lock& lock, TextureSlot& slot);

// Frees storage that the GPU is not using. May let go of the lock.
void free_storage(Core& core, Lock& lock, const Storage& storage);

// Asks for room if frames have come to need more than buffers and textures leave them. May let go of the lock.
void keep_room_for_frames(Core& core, Lock& lock);

// Counts a round, and frees some of the objects that a burst has left spare. May let go of the lock.
void free_idle_spares(Core& core, Lock& lock);
// Frees the blocks of one pool that are empty. May let go of the lock.
void free_empty_blocks(Core& core, Lock& lock, BufferPool& pool);
// Counts a round, and frees the blocks and cached textures that have been idle for long. May let go of the lock.
void free_idle_memory(Core& core, Lock& lock);
// Frees every empty block and pool, cached texture and spare object. May let go of the lock.
void trim(Core& core, Lock& lock);

}  // namespace fenceline::detail
