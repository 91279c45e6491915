// Checks of ranges and regions that several calls share. None takes the lock.
#pragma once

#include "resources/resources.hpp"

namespace fenceline::detail {

inline Result<> check_range(Resources& resources, const Call& call, BufferHandle buffer, const Storage& storage,
                            std::uint64_t offset, std::uint64_t size, std::string_view hint = {}) {
  if (fits(offset, size, storage.size)) return {};
  return misuse(call, size, " bytes at offset ", offset, " do not fit in ", resources.describe(buffer), " of ",
                storage.size, " bytes", hint);
}

template <class Kind>
Result<> check_usage(Resources& resources, const Call& call, Handle<Kind> handle, Usage usage, Usage needed) {
  if (has(usage, needed)) return {};
  return misuse(call, resources.describe(handle), " needs ", describe(needed), ", but was created with ",
                describe(usage));
}

inline Result<> check_alignment(Resources& resources, const Call& call, BufferSlice slice, std::uint32_t alignment) {
  if (slice.offset % alignment == 0) return {};
  return misuse(call, "the offset ", slice.offset, " into ", resources.describe(slice.buffer), " is not a multiple of ",
                alignment);
}

Result<> check_subresource(Resources& resources, const Call& call, TextureHandle texture, std::uint32_t mip,
                           std::uint32_t layer);

// Checks a region for copying, and fills in its size if that was left out.
Result<TextureRegion> resolve_region(Resources& resources, const Call& call, TextureHandle texture,
                                     TextureRegion region);
// The same, for a region that `data` must fill exactly.
Result<TextureRegion> resolve_region(Resources& resources, const Call& call, TextureHandle texture,
                                     const TextureRegion& region, Bytes data);

}  // namespace fenceline::detail
