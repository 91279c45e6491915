#include "resources/checks.hpp"

namespace fenceline::detail {

Result<> check_subresource(Resources& resources, const Call& call, TextureHandle texture, std::uint32_t mip,
                           std::uint32_t layer) {
  const TextureShape& shape = resources.at(texture).native->shape;
  if (mip < shape.mips && layer < shape.layers) return {};
  return misuse(call, resources.describe(texture), " has no mip ", mip, " of layer ", layer, ": it has ", shape.mips,
                " mips and ", shape.layers, " layers");
}

Result<TextureRegion> resolve_region(Resources& resources, const Call& call, TextureHandle texture,
                                     TextureRegion region) {
  FENCELINE_TRY(check_subresource(resources, call, texture, region.mip, region.layer));
  const TextureShape& shape = resources.at(texture).native->shape;
  if (shape.samples > 1) {
    return misuse(call, resources.describe(texture), " is multisampled; resolve it in a render pass first");
  }

  const Extent mip = mip_size(shape.size, region.mip);
  const auto& [x, y, z] = region.offset;
  const auto rest = [](std::uint32_t side, std::uint32_t from) { return from < side ? side - from : 1; };
  if (region.size == Extent{}) region.size = {rest(mip.width, x), rest(mip.height, y), rest(mip.depth, z)};
  const auto& [width, height, depth] = region.size;
  if (!fits(x, width, mip.width) || !fits(y, height, mip.height) || !fits(z, depth, mip.depth)) {
    return misuse(call, "a region of ", describe(region.size), " at (", x, ", ", y, ", ", z, ") does not fit in mip ",
                  region.mip, " of ", resources.describe(texture), ", which is ", describe(mip));
  }

  const FormatInfo& format = format_info(shape.format);
  const auto on_blocks = [&](std::uint32_t from, std::uint32_t size, std::uint32_t side) {
    return from % format.block == 0 && (size % format.block == 0 || from + size == side);
  };
  if (format.block > 1 && !(on_blocks(x, width, mip.width) && on_blocks(y, height, mip.height))) {
    return misuse(call, "a region of ", resources.describe(texture), " must cover whole blocks of 4x4 texels");
  }
  return region;
}

Result<TextureRegion> resolve_region(Resources& resources, const Call& call, TextureHandle texture,
                                     const TextureRegion& region, Bytes data) {
  auto resolved = resolve_region(resources, call, texture, region);
  FENCELINE_TRY(resolved);
  const std::uint64_t needed = packed_bytes(resources.at(texture).native->shape.format, resolved->size);
  if (data.size() == needed) return resolved;
  return misuse(call, "a region of ", describe(resolved->size), " of ", resources.describe(texture), " takes ", needed,
                " bytes, but the data has ", data.size());
}

}  // namespace fenceline::detail
