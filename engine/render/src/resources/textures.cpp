#include "resources/textures.hpp"

#include <algorithm>
#include <bit>

namespace fenceline::detail {
namespace {

std::uint32_t full_mip_count(Extent size) { return std::bit_width(std::max({size.width, size.height, size.depth})); }

bool has_cubes(TextureType type) { return type == TextureType::cube || type == TextureType::cube_array; }

TextureShape shape_of(const TextureDesc& desc) {
  return {.usage = desc.usage,
          .format = desc.format,
          .type = desc.type,
          .size = desc.size,
          .layers = has_cubes(desc.type) && desc.layers == 1 ? 6 : desc.layers,
          .mips = desc.mips == all_mips ? full_mip_count(desc.size) : desc.mips,
          .samples = desc.samples};
}

std::uint64_t first_mip_bytes(const TextureShape& shape) {
  return packed_bytes(shape.format, shape.size) * shape.layers;
}

// What is wrong with a shape; empty if nothing is.
std::string fault_of(const Limits& limits, const TextureShape& shape) {
  if (std::string bad =
          bad_enumerator("Format", shape.format, last_format, "TextureType", shape.type, TextureType::cube_array);
      !bad.empty()) {
    return "is wrong: " + bad;
  }
  const auto& [width, height, depth] = shape.size;
  const bool volume = shape.type == TextureType::volume;
  const FormatInfo& format = format_info(shape.format);
  const std::uint32_t most = volume ? limits.volume_size : limits.texture_size;
  const std::uint32_t most_layers =
      shape.type == TextureType::array || has_cubes(shape.type) ? limits.texture_layers : 1;
  if (std::min({width, height, depth}) == 0 || std::max({width, height, depth}) > most) {
    return text("would be ", describe(shape.size), ", but sides run from 1 to ", most, " on this device");
  }
  if (depth > 1 && !volume) return "has a depth, which needs TextureType::volume";
  if (has_cubes(shape.type) && width != height) return "is a cube, so its faces must be square";
  if (shape.type == TextureType::cube && shape.layers != 6)
    return text("is a cube, so it has 6 layers, not ", shape.layers);
  if (has_cubes(shape.type) && shape.layers % 6 != 0)
    return text("holds cubes, so its layers are a multiple of 6, not ", shape.layers);
  if (shape.layers == 0 || shape.layers > most_layers) {
    return text("would have ", shape.layers, " layers, but its type allows 1 to ", most_layers);
  }
  if (shape.mips > full_mip_count(shape.size)) {
    return text("would have ", shape.mips, " mips, but ", describe(shape.size), " has ", full_mip_count(shape.size));
  }
  if (!is_some_of(shape.usage, texture_usages)) {
    return text("has ", describe(shape.usage), ", but needs some of sampled, storage and target");
  }
  if (volume && (has(shape.usage, Usage::target) || format.depth || format.block > 1)) {
    return "is a volume, which cannot be a target or have a depth or BC format";
  }
  if (shape.samples != 1 && (shape.type != TextureType::flat || shape.mips > 1 || !has(shape.usage, Usage::target) ||
                             has(shape.usage, Usage::storage))) {
    return "is multisampled, so it must be a flat target with one mip and no storage usage";
  }
  return {};
}

Result<> check(const Context& context, const TextureDesc& desc, const TextureShape& shape, const Call& call) {
  const auto fault = [&](const auto&... parts) { return misuse(call, named("texture", desc.name), " ", parts...); };
  if (const std::string problem = fault_of(context.info().limits, shape); !problem.empty()) return fault(problem);
  if (shape.type == TextureType::cube_array && !context.info().limits.cube_arrays)
    return Error{ErrorCode::unavailable, text(named("texture", desc.name), ": this device has no cube arrays")};
  const std::string_view format = format_info(shape.format).name;
  if (!context.backend().supports(shape.format, shape.usage, shape.samples)) {
    return Error{ErrorCode::unavailable,
                 text(named("texture", desc.name), ": this device has no ", format, " textures with ",
                      describe(shape.usage), " and ", shape.samples, " samples; ask Device::supports")};
  }
  if (desc.data.empty()) return {};
  if (shape.samples > 1) return fault("is multisampled, so it cannot have data");
  if (desc.data.size() == packed_bytes(shape)) return {};
  if (desc.data.size() != first_mip_bytes(shape)) {
    return fault("has ", desc.data.size(), " bytes of data, but takes ", first_mip_bytes(shape),
                 shape.mips == 1 ? "" : text(" for the first mip or ", packed_bytes(shape), " for all"));
  }
  if (!context.backend().abilities(shape.format).generate_mips)
    return fault("needs data for every mip: ", format, " cannot be filtered down");
  return {};
}

}  // namespace

Result<TextureHandle> Textures::add(Lock& lock, const TextureDesc& desc, bool shared_by_queues, const Call& call) {
  const TextureShape shape = shape_of(desc);
  FENCELINE_TRY(context_.check_not_lost(lock));
  FENCELINE_TRY(lock.without([&] { return check(context_, desc, shape, call); }));
  auto made = allocator_.allocate(lock, desc.name, {.shape = shape, .shared_by_queues = shared_by_queues});
  FENCELINE_TRY(made);
  if (context_.desc().validate) lock.without([&] { made->native->set_name(desc.name); });
  if (const Result<> room = resources_.make_room<TextureKind>(lock, desc.name); !room) {
    allocator_.free(lock, std::move(*made));
    return room.error();
  }
  return resources_.of<TextureKind>().add(lock, {desc.name, call.where}, [&](const auto&, Guarded<TextureKind>& state) {
    state = {.shared_by_queues = shared_by_queues, .at_rest = made->recycled};
    return Shared<TextureKind>{.native = made->native.release(), .footprint = made->footprint};
  });
}

Result<TextureHandle> Textures::add_backbuffer(Lock& lock, seam::Texture& image,
                                               const std::shared_ptr<seam::Swapchain>& swapchain, Where where) {
  constexpr std::string_view name = "backbuffer";
  FENCELINE_TRY(resources_.make_room<TextureKind>(lock, name));
  return resources_.of<TextureKind>().add(lock, {name, where, true}, [&](const auto&, auto&) {
    return Shared<TextureKind>{.native = &image,
                               .backbuffer = true,
                               .swapchain = swapchain ? std::optional(std::weak_ptr(swapchain)) : std::nullopt};
  });
}

}  // namespace fenceline::detail
