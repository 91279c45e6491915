#include "textures.hpp"

#include <algorithm>
#include <bit>

#include "checks.hpp"
#include "memory.hpp"
#include "reclaim.hpp"
#include "uploads.hpp"

namespace fenceline {
namespace detail {
namespace {

std::uint32_t full_mip_count(Extent size) { return std::bit_width(std::max({size.width, size.height, size.depth})); }

TextureShape shape_of(const TextureDesc& desc) {
  return {.usage = desc.usage,
          .format = desc.format,
          .type = desc.type,
          .size = desc.size,
          .layers = desc.type == TextureType::cube ? 6 : desc.layers,
          .mips = desc.mips == all_mips ? full_mip_count(desc.size) : desc.mips,
          .samples = desc.samples};
}

std::uint64_t first_mip_bytes(const TextureShape& shape) {
  return packed_bytes(shape.format, shape.size) * shape.layers;
}

// What is wrong with a shape; empty if nothing is.
std::string fault_of(const Core& core, const TextureShape& shape) {
  const auto& [width, height, depth] = shape.size;
  const bool volume = shape.type == TextureType::volume;
  const FormatInfo& format = format_info(shape.format);
  const std::uint32_t most = volume ? core.info.limits.volume_size : core.info.limits.texture_size;
  const std::uint32_t most_layers = shape.type == TextureType::array ? core.info.limits.texture_layers : 1;
  if (std::min({width, height, depth}) == 0 || std::max({width, height, depth}) > most) {
    return text("would be ", describe(shape.size), ", but sides run from 1 to ", most, " on this device");
  }
  if (depth > 1 && !volume) return "has a depth, which needs TextureType::volume";
  if (shape.type == TextureType::cube && width != height) return "is a cube, so its faces must be square";
  if (shape.type != TextureType::cube && (shape.layers == 0 || shape.layers > most_layers)) {
    return text("would have ", shape.layers, " layers, but its type allows 1 to ", most_layers);
  }
  if (shape.mips > full_mip_count(shape.size)) {
    return text("would have ", shape.mips, " mips, but ", describe(shape.size), " has ", full_mip_count(shape.size));
  }
  if (shape.usage == Usage::none || has(shape.usage, Usage::vertex | Usage::index | Usage::uniform | Usage::indirect)) {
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

Result<> check(Core& core, const TextureDesc& desc, const TextureShape& shape, const Call& call) {
  const auto fault = [&](const auto&... parts) {
    return misuse(core, call, named("texture", desc.name), " ", parts...);
  };
  if (const std::string problem = fault_of(core, shape); !problem.empty()) return fault(problem);
  const std::string_view format = format_info(shape.format).name;
  if (!core.backend->supports(shape.format, shape.usage, shape.samples)) {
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
  if (!core.backend->abilities(shape.format).generate_mips)
    return fault("needs data for every mip: ", format, " cannot be filtered down");
  return {};
}

Result<TextureHandle> add_slot(Core& core, Lock& lock, std::string_view name, seam::Texture& native, Where where) {
  auto handle = add_resource<TextureKind>(core, lock, name, where);
  FENCELINE_TRY(handle);
  TextureSlot& slot = core.textures.at(*handle);
  slot.native = &native;
  slot.after_transfer = slot.named_in = slot.written_in = 0;
  slot.backbuffer = slot.awaits_mips = false;
  return handle;
}

Result<Ticket> fill(Core& core, Lock& lock, TextureHandle handle, Bytes data, seam::Queue queue, const Call& call) {
  TextureSlot& slot = core.textures.at(handle);
  const TextureShape& shape = slot.native->shape;
  if (data.empty()) {
    if (!slot.at_rest) first_writes_to(core, lock, queue, slot);
    return Ticket{};
  }
  const std::uint32_t given_mips = data.size() == packed_bytes(shape) ? shape.mips : 1;
  const std::byte* next = data.data();
  for (std::uint32_t mip = 0; mip < given_mips; ++mip) {
    const Extent size = mip_size(shape.size, mip);
    const std::uint64_t bytes = packed_bytes(shape.format, size);
    for (std::uint32_t layer = 0; layer < shape.layers; ++layer, next += bytes) {
      FENCELINE_TRY(upload(core, lock, {queue, true}, handle, {mip, layer, {}, size}, {next, bytes}, call));
    }
  }

  const Ticket ticket{queue, core.queues[queue].next_value};
  if (queue == seam::transfer_queue) slot.after_transfer = ticket.value;
  if (given_mips < shape.mips && queue == seam::transfer_queue) {
    slot.awaits_mips = true;
    core.awaited_mips.push(handle);
  } else if (given_mips < shape.mips) {
    generate_first_mips(core, lock, slot);
  }
  return ticket;
}

Result<Upload<Texture>> create(Core& core, const TextureDesc& desc, seam::Queue queue, const Call& call) {
  Lock lock(core.mutex);
  const auto added = add_texture(core, lock, desc, queue, call);
  FENCELINE_TRY(added);
  return Upload<Texture>{own(core, lock, added->resource), added->ticket};
}

}  // namespace

Result<Upload<TextureHandle>> add_texture(Core& core, Lock& lock, const TextureDesc& desc, seam::Queue queue,
                                          const Call& call) {
  const TextureShape shape = shape_of(desc);
  FENCELINE_TRY(check_device(core));
  FENCELINE_TRY(check(core, desc, shape, call));
  // A transfer queue cannot copy depth, and knows nothing of the states that targets rest in.
  if (desc.data.empty() || format_info(shape.format).depth || has(shape.usage, Usage::target))
    queue = seam::graphics_queue;
  reclaim_if_overdue(core, lock);

  const seam::TextureRequest request{shape, category_of(shape), queue == seam::transfer_queue};
  auto native = core.texture_cache.take(request);
  const bool recycled = native != nullptr;
  if (!recycled) {
    auto allocated = allocate_texture(core, lock, desc.name, request);
    FENCELINE_TRY(allocated);
    native = std::move(*allocated);
  }
  if (core.desc.validate) native->set_name(desc.name);
  const auto handle = add_slot(core, lock, desc.name, *native, call.where);
  if (!handle) {
    core.allocated_bytes -= native->allocated_bytes;
    return handle.error();
  }
  count_as_live(core, lock, *native.release());
  TextureSlot& slot = core.textures.at(*handle);
  slot.at_rest = recycled;
  slot.on_both_queues = request.on_both_queues;

  const auto ticket = fill(core, lock, *handle, desc.data, queue, call);
  if (ticket) return Upload<TextureHandle>{*handle, *ticket};
  destroy(core, lock, *handle, call.where);
  return ticket.error();
}

Result<TextureHandle> add_backbuffer(Core& core, Lock& lock, seam::Texture& image,
                                     const std::shared_ptr<seam::Swapchain>& swapchain, Where where) {
  auto handle = add_slot(core, lock, "backbuffer", image, where);
  FENCELINE_TRY(handle);
  TextureSlot& slot = core.textures.at(*handle);
  slot.backbuffer = true;
  slot.swapchain = swapchain ? std::optional<std::weak_ptr<seam::Swapchain>>(swapchain) : std::nullopt;
  return handle;
}

}  // namespace detail

Result<Texture> Device::create_texture(const TextureDesc& desc, Where where) {
  auto created = detail::create(*core_, desc, seam::graphics_queue, {"create_texture", where});
  FENCELINE_TRY(created);
  return std::move(created->resource);
}

Result<Upload<Texture>> Device::upload_texture(const TextureDesc& desc, Where where) {
  return detail::create(*core_, desc, detail::background_queue(*core_), {"upload_texture", where});
}

Result<> Device::write(TextureHandle target, const TextureRegion& region, Bytes data, Where where) {
  const detail::Call call{"write", where};
  FENCELINE_TRY(check_device(*core_));
  detail::Lock lock(core_->mutex);
  const auto slot = find(*core_, lock, target, call);
  FENCELINE_TRY(slot);
  if ((*slot)->backbuffer) return misuse(*core_, call, "a backbuffer is written only in its frame; use Frame::copy");
  const auto resolved = resolve_region(*core_, call, target, region, data);
  FENCELINE_TRY(resolved);
  return upload(*core_, lock, {}, target, *resolved, data, call);
}

Result<TextureShape> Device::shape_of(TextureHandle texture, Where where) const {
  detail::Lock lock(core_->mutex);
  const auto slot = find(*core_, lock, texture, {"shape_of", where});
  FENCELINE_TRY(slot);
  return (*slot)->native->shape;
}

bool Device::supports(Format format, Usage usage, std::uint32_t samples) const {
  return core_->backend->supports(format, usage, samples);
}

}  // namespace fenceline
