// Allocation inside the budget, and the books on it. Every native byte is in a category, retired, cached or pool slack.
#pragma once

#include <algorithm>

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
  bool pooled = true;  // if it is small enough
};

// Sizes the pools and the cache for the device's limits.
void set_memory_limits(Core& core);

// These may let go of the lock. Before they fail they do all that can free memory.
Result<Storage> allocate_storage(Core& core, Lock& lock, BufferPool& pool, const StorageRequest& request);
Result<std::unique_ptr<seam::Texture>> allocate_texture(Core& core, Lock& lock, std::string_view name,
                                                        const seam::TextureRequest& request);
// Gives nothing, rather than an error, if the pool has reached its own cap. May let go of the lock.
Result<std::optional<Storage>> allocate_range(Core& core, Lock& lock, BufferPool& pool, const StorageRequest& request);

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
}

// These return the native object that is no longer needed, if any, so that it can be freed outside the lock.
std::unique_ptr<seam::Object> free_retired(Core& core, Lock& lock, const Storage& storage);
std::unique_ptr<seam::Object> free_retired(Core& core, Lock& lock, TextureSlot& slot);

// Frees storage that the GPU is not using. May let go of the lock.
void free_storage(Core& core, Lock& lock, const Storage& storage);

// Counts a round, and frees the blocks and cached textures that have been idle for long. May let go of the lock.
void free_idle_memory(Core& core, Lock& lock);
// Frees every empty block and cached texture. May let go of the lock.
void trim(Core& core, Lock& lock);

}  // namespace fenceline::detail
