#include "textures.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "checks.hpp"
#include "memory.hpp"
#include "mips.hpp"
#include "reclaim.hpp"
#include "staging.hpp"
#include "uploads.hpp"
#include "visit.hpp"

namespace fenceline {
namespace detail {
namespace {

std::uint32_t full_mip_count(Extent size) { return std::bit_width(std::max({size.width, size.height, size.depth})); }

TextureShape shape_of(const TextureDesc& desc) {
  return {.usage = desc.usage,
          .format = desc.format,
          .type = desc.type,
          .size = desc.size,
          .layers = desc.type == TextureType::cube && desc.layers == 1 ? 6 : desc.layers,
          .mips = desc.mips == all_mips ? full_mip_count(desc.size) : desc.mips,
          .samples = desc.samples};
}

std::uint64_t first_mip_bytes(const TextureShape& shape) {
  return packed_bytes(shape.format, shape.size) * shape.layers;
}

// What is wrong with a shape; empty if nothing is.
std::string fault_of(const Core& core, const TextureShape& shape) {
  if (std::string bad =
          bad_enumerator("Format", shape.format, last_format, "TextureType", shape.type, TextureType::volume);
      !bad.empty()) {
    return "is wrong: " + bad;
  }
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
  if (shape.type == TextureType::cube && shape.layers != 6)
    return text("is a cube, so it has 6 layers, not ", shape.layers);
  if (shape.type != TextureType::cube && (shape.layers == 0 || shape.layers > most_layers)) {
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

// Runs without the lock.
Result<> check(Core& core, const TextureDesc& desc, const TextureShape& shape, const Call& call) {
  const auto fault = [&](const auto&... parts) { return misuse(call, named("texture", desc.name), " ", parts...); };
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

void fill_slot(TextureSlot& slot, seam::Texture& native) {
  slot.native = &native;
  slot.after_transfer = slot.named_in = slot.written_in = 0;
  slot.backbuffer = slot.awaits_mips = false;
}

Result<> upload_mips(Core& core, Lock& lock, TextureHandle handle, UploadTo to, std::uint32_t mips,
                     const std::byte* next, const Call& call) {
  const TextureShape& shape = core.textures.at(handle).native->shape;
  for (std::uint32_t mip = 0; mip < mips; ++mip) {
    const Extent size = mip_size(shape.size, mip);
    const std::uint64_t bytes = packed_bytes(shape.format, size);
    for (std::uint32_t layer = 0; layer < shape.layers; ++layer, next += to.repeats ? 0 : bytes) {
      FENCELINE_TRY(upload(core, lock, to, handle, {mip, layer, {}, size}, {next, bytes}, call));
    }
  }
  return {};
}

Result<> fill_without_data(Core& core, Lock& lock, TextureHandle handle, const Call& call) {
  TextureSlot& slot = core.textures.at(handle);
  const TextureShape& shape = slot.native->shape;
  if (has(shape.usage, Usage::storage | Usage::target)) {
    zero_texture(core, lock, slot);
  } else if (core.desc.validate) {
    // Magenta in 8 bits, and no number in floats. A depth has to stay between 0 and 1.
    const std::uint32_t loud = format_info(shape.format).depth ? 0x3eff00ff : 0xffff00ff;
    const std::vector pattern(std::min(packed_bytes(shape), piece_bytes(core)) / 4 + 1, loud);
    FENCELINE_TRY(
        upload_mips(core, lock, handle, {seam::graphics_queue, true, true}, shape.mips, Bytes(pattern).data(), call));
  } else if (!slot.at_rest) {
    first_writes_to(core, lock, seam::graphics_queue, slot);
  }
  return {};
}

Result<Ticket> fill(Core& core, Lock& lock, TextureHandle handle, Bytes data, seam::Queue queue, const Call& call) {
  if (data.empty()) {
    FENCELINE_TRY(fill_without_data(core, lock, handle, call));
    return Ticket{};
  }
  TextureSlot& slot = core.textures.at(handle);
  const TextureShape& shape = slot.native->shape;
  const bool generates = data.size() != packed_bytes(shape);
  auto work = generates && !halves_evenly(shape) ? borrow_mip_work(core, lock, shape, call) : MipWork();
  FENCELINE_TRY(work);
  if (const Result<> sent =
          upload_mips(core, lock, handle, {queue, true}, generates ? 1 : shape.mips, data.data(), call);
      !sent) {
    return_mip_work(core, lock, std::move(*work));
    return sent.error();
  }

  const Ticket ticket = core.ticket(queue, core.queues[queue].next_value);
  if (queue == seam::transfer_queue) slot.after_transfer = ticket.value;
  if (!generates) return ticket;
  slot.mip_work = std::move(*work);
  if (queue == seam::transfer_queue) {
    slot.awaits_mips = true;
    core.awaited_mips.push(handle);
  } else {
    generate_first_mips(core, lock, slot);
  }
  return ticket;
}

Result<Upload<Texture>> create(Core& core, Lock& lock, const TextureDesc& desc, seam::Queue queue, const Call& call) {
  const auto added = add_texture(core, lock, desc, queue, call);
  FENCELINE_TRY(added);
  return Upload<Texture>{own(core, lock, added->resource), added->ticket};
}

}  // namespace

Result<Upload<TextureHandle>> add_texture(Core& core, Lock& lock, const TextureDesc& desc, seam::Queue queue,
                                          const Call& call) {
  const TextureShape shape = shape_of(desc);
  FENCELINE_TRY(check_device(core));
  {
    const Unlocked unlocked(lock);
    FENCELINE_TRY(check(core, desc, shape, call));
  }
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
  if (core.desc.validate) {
    const Unlocked unlocked(lock);
    native->set_name(desc.name);
  }
  const auto handle =
      add_resource<TextureKind>(core, lock, desc.name, call.where, [&](TextureHandle, TextureSlot& slot) {
        fill_slot(slot, *native);
        slot.at_rest = recycled;
        slot.on_both_queues = request.on_both_queues;
      });
  if (!handle) {
    core.allocated_bytes -= native->allocated_bytes;
    const Unlocked unlocked(lock);
    native.reset();
    return handle.error();
  }
  count_as_live(core, lock, *native.release());

  const auto ticket = fill(core, lock, *handle, desc.data, queue, call);
  if (ticket) return Upload<TextureHandle>{*handle, *ticket};
  destroy(core, lock, *handle, call.where);
  return ticket.error();
}

Result<TextureHandle> add_backbuffer(Core& core, Lock& lock, seam::Texture& image,
                                     const std::shared_ptr<seam::Swapchain>& swapchain, Where where) {
  return add_resource<TextureKind>(core, lock, "backbuffer", where, [&](TextureHandle, TextureSlot& slot) {
    fill_slot(slot, image);
    slot.backbuffer = true;
    slot.swapchain = swapchain ? std::optional<std::weak_ptr<seam::Swapchain>>(swapchain) : std::nullopt;
  });
}

}  // namespace detail

using detail::Lock;

Result<Texture> Device::create_texture(const TextureDesc& desc, Where where) {
  return serve(core(), [&](Lock& lock) -> Result<Texture> {
    auto created = detail::create(*core_, lock, desc, seam::graphics_queue, {"create_texture", where});
    FENCELINE_TRY(created);
    return std::move(created->resource);
  });
}

Result<Upload<Texture>> Device::upload_texture(const TextureDesc& desc, Where where) {
  return serve(core(), [&](Lock& lock) {
    return detail::create(*core_, lock, desc, background_queue(*core_), {"upload_texture", where});
  });
}

Result<> Device::write(TextureHandle target, const TextureRegion& region, Bytes data, Where where) {
  return serve(core(), [&](Lock& lock) -> Result<> {
    const detail::Call call{"write", where};
    FENCELINE_TRY(check_device(*core_));
    const auto slot = find(*core_, lock, target, call);
    FENCELINE_TRY(slot);
    if ((*slot)->backbuffer) return misuse(call, "a backbuffer is written only in its frame; use Frame::copy");
    const auto resolved = resolve_region(*core_, call, target, region, data);
    FENCELINE_TRY(resolved);
    return upload(*core_, lock, {}, target, *resolved, data, call);
  });
}

Result<TextureShape> Device::shape_of(TextureHandle texture, Where where) const {
  return serve(core(), [&](Lock& lock) -> Result<TextureShape> {
    const auto slot = find(*core_, lock, texture, {"shape_of", where});
    FENCELINE_TRY(slot);
    return (*slot)->native->shape;
  });
}

bool Device::supports(Format format, Usage usage, std::uint32_t samples) const {
  const detail::Visit visit(core(), detail::Visit::unlocked);
  return visit && core_->backend->supports(format, usage, samples);
}

}  // namespace fenceline
