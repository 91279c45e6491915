#include "buffers.hpp"

#include <algorithm>
#include <bit>

#include "checks.hpp"
#include "groups.hpp"
#include "memory.hpp"
#include "reclaim.hpp"
#include "uploads.hpp"
#include "visit.hpp"

namespace fenceline {
namespace detail {
namespace {

BufferPool& pool_for(Core& core, Usage usage) {
  return has(usage, Usage::uniform) ? core.uniform_pool : core.mesh_pool;
}

// Vertices at a multiple of their stride can be reached with a first-vertex, and so without a bind.
std::uint32_t alignment_for(const BufferDesc& desc) {
  constexpr std::uint32_t granule = RangeAllocator::granule;
  const auto stride = static_cast<std::uint32_t>(std::min<std::size_t>(desc.data.stride(), UINT32_MAX));
  if (has(desc.usage, Usage::uniform | Usage::storage)) return binding_alignment;
  if (!has(desc.usage, Usage::vertex) || stride > 256) return granule;
  return stride * (granule >> std::countr_zero(stride | granule));  // their least common multiple
}

Result<> check_size(Core& core, const Call& call, std::string_view name, std::uint64_t size) {
  if (size > 0 && size <= core.info.limits.buffer_bytes) return {};
  return misuse(call, named("buffer", name), " would have ", size, " bytes, but sizes run from 1 to ",
                core.info.limits.buffer_bytes);
}

// What bytes hold before they are written, where that is not left undefined.
std::optional<std::uint8_t> filler_for(const Core& core, Usage usage) {
  constexpr std::uint8_t loud = 0xCD;
  if (has(usage, Usage::storage | Usage::indirect)) return 0;
  return core.desc.validate ? std::optional(loud) : std::nullopt;
}

std::uint64_t whole_words(std::uint64_t bytes) { return (bytes + 3) / 4 * 4; }

Result<> write_first(Core& core, Lock& lock, BufferSlice target, Bytes data, seam::Queue queue, Ticket& ticket,
                     const Call& call) {
  if (data.empty()) return {};
  BufferSlot& slot = core.buffers.at(target.buffer);
  if (core.info.direct_writes) {
    write_directly(core, lock, slot.first_storage.mapped() + target.offset, data);
    return {};
  }
  FENCELINE_TRY(upload(core, lock, {queue, true}, target, data, call));
  ticket = core.ticket(queue, core.queues[queue].next_value);
  if (queue == seam::transfer_queue) slot.after_transfer = ticket.value;
  return {};
}

// The CPU writes what is little or is no whole word, and the GPU fills the rest.
[[gnu::noinline]] Result<> fill_rest(Core& core, Lock& lock, BufferSlice rest, std::uint8_t filler, seam::Queue queue,
                                     Ticket& ticket, const Call& call) {
  const Storage& storage = core.buffers.at(rest.buffer).first_storage;
  const bool little = core.info.direct_writes && storage.size - rest.offset <= DirectWrites::largest;
  const std::uint64_t end = little ? storage.size : std::min(storage.size, whole_words(rest.offset));
  std::array<std::uint8_t, DirectWrites::largest> bytes;
  std::fill_n(bytes.begin(), end - rest.offset, filler);
  FENCELINE_TRY(write_first(core, lock, rest, {bytes.data(), end - rest.offset}, queue, ticket, call));
  if (end == storage.size) return {};
  pending_uploads(core, lock, seam::graphics_queue)
      .first_writes.fills.push_back({storage.plus(end), whole_words(storage.size) - end, filler});
  return {};
}

Result<Buffer> create(Core& core, Lock& lock, const BufferDesc& desc, seam::Queue queue, Ticket& ticket,
                      const Call& call) {
  const std::uint64_t size = desc.size != 0 ? desc.size : desc.data.size();
  FENCELINE_TRY(check_buffer_usage(call, desc.name, desc.usage));
  FENCELINE_TRY(check_size(core, call, desc.name, size));
  if (desc.data.size() > size) {
    return misuse(call, named("buffer", desc.name), " has ", size, " bytes, but its data has ", desc.data.size());
  }
  const auto handle = add_buffer(core, lock, pool_for(core, desc.usage), desc, call);
  FENCELINE_TRY(handle);
  Result<> filled = write_first(core, lock, *handle, desc.data, queue, ticket, call);
  if (const auto filler = filler_for(core, desc.usage); filled && filler && desc.data.size() < size)
    filled = fill_rest(core, lock, {*handle, desc.data.size()}, *filler, queue, ticket, call);
  if (filled) return own(core, lock, *handle);
  destroy(core, lock, *handle, call.where);
  return filled.error();
}

// Switches a buffer to new storage, and has the GPU carry the contents over before the next submit. May let go of the
// lock.
Result<> move_buffer(Core& core, Lock& lock, BufferHandle handle, const Storage& to, const Call& call) {
  const FillingTurn turn(core, lock);
  const auto found = find(core, lock, handle, call);
  FENCELINE_TRY(found);
  BufferSlot& slot = **found;
  FENCELINE_TRY(rebuild_groups(core, lock, turn, handle, to, call));
  // Opened first, so that the old storage waits for the copy.
  UploadSet& uploads = pending_uploads(core, lock, seam::graphics_queue);

  Storage* storage = core.spare_storages.empty() ? new Storage : core.spare_storages.take().release();
  *storage = to;
  const Storage& old = *slot.storage.load(std::memory_order_relaxed);
  const std::uint64_t kept = std::min(old.size, to.size);
  uploads.after_transfer = std::max(uploads.after_transfer, slot.after_transfer);
  if (const auto filler = filler_for(core, slot.usage); filler && kept < to.size) {
    const std::uint64_t from = kept / 4 * 4;  // the copy then overwrites the part of a word that is kept
    const std::uint64_t size = whole_words(to.size) - from;
    uploads.later_writes.batch_for(Touch::writing(*storage, from, size))
        .fills.push_back({to.plus(from), size, *filler});
  }
  uploads.later_writes.batch_for(Touch::reading(old, 0, kept), Touch::writing(*storage, 0, kept))
      .buffers.push_back({old.at, to.at, kept});
  slot.storage = storage;
  slot.last_resize = ++core.resize_count;
  count_as_retired(core, lock, old);
  retire(core, lock, OldStorage{&old, &old != &slot.first_storage});
  ++core.activity.created;
  return {};
}

Result<> resize_buffer(Core& core, Lock& lock, BufferHandle buffer, std::uint64_t size, const Call& call) {
  FENCELINE_TRY(check_device(core));
  reclaim_if_overdue(core, lock);
  const auto found = find(core, lock, buffer, call);
  FENCELINE_TRY(found);
  BufferSlot& slot = **found;
  if (slot.transient) return misuse(call, describe(core, buffer), " belongs to a recording, and keeps its size");
  if (slot.storage.load()->size == size) return {};
  std::string name = std::move(core.spare_name);
  name = slot.history.of(buffer).name;  // a copy, since the slot may change hands while the lock is let go
  FENCELINE_TRY(check_size(core, call, name, size));

  StorageRequest request{name, size, slot.alignment};
  if (!core.desc.pooling) request.largest_pooled = 0;
  Storage storage;
  FENCELINE_TRY(allocate_storage(core, lock, pool_for(core, slot.usage), request, storage));
  Result<> moved = with_relief(core, lock, {"the groups of buffer", name},
                               [&] { return move_buffer(core, lock, buffer, storage, call); });
  core.spare_name = std::move(name);
  if (!moved) free_storage(core, lock, storage);
  return moved;
}

}  // namespace

Result<> check_buffer_usage(const Call& call, std::string_view name, Usage usage) {
  if (is_some_of(usage, buffer_usages)) return {};
  return misuse(call, named("buffer", name), " has ", describe(usage),
                ", but needs some of vertex, index, uniform, indirect and storage");
}

Result<BufferHandle> add_buffer(Core& core, Lock& lock, BufferPool& pool, const BufferDesc& desc, const Call& call,
                                std::uint64_t largest_pooled) {
  FENCELINE_TRY(check_device(core));
  reclaim_if_overdue(core, lock);
  const StorageRequest request{desc.name, desc.size != 0 ? desc.size : desc.data.size(), alignment_for(desc),
                               core.desc.pooling ? largest_pooled : 0};
  Storage storage;
  FENCELINE_TRY(allocate_storage(core, lock, pool, request, storage));
  auto handle = add_resource<BufferKind>(core, lock, desc.name, call.where, [&](BufferHandle, BufferSlot& slot) {
    slot.first_storage = storage;
    slot.storage.store(&slot.first_storage, std::memory_order_relaxed);
    slot.after_transfer = slot.last_resize = 0;
    slot.usage = desc.usage;
    slot.transient = &pool == &core.dynamic_pool;
    slot.alignment = request.alignment;
    slot.arrival = not_yet_submitted;
  });
  if (!handle) free_storage(core, lock, storage);
  return handle;
}

void write_directly(Core& core, Lock& lock, std::byte* target, Bytes data) {
  if (data.empty()) return;
  if (data.size() <= DirectWrites::largest) return core.direct_writes.add(target, data);
  const Unlocked unlocked(lock);
  write_mapped(target, data);
}

}  // namespace detail

using detail::Lock;

[[gnu::flatten]] Result<Buffer> Device::create_buffer(const BufferDesc& desc, Where where) {
  return serve(core(), [&](Lock& lock) {
    Ticket unused;
    return detail::create(*core_, lock, desc, seam::graphics_queue, unused, {"create_buffer", where});
  });
}

Result<Upload<Buffer>> Device::upload_buffer(const BufferDesc& desc, Where where) {
  return serve(core(), [&](Lock& lock) -> Result<Upload<Buffer>> {
    Ticket ticket;
    auto buffer = detail::create(*core_, lock, desc, background_queue(*core_), ticket, {"upload_buffer", where});
    FENCELINE_TRY(buffer);
    return Upload<Buffer>{std::move(*buffer), ticket};
  });
}

Result<> Device::write(BufferSlice target, Bytes data, Where where) {
  return serve(core(), [&](Lock& lock) -> Result<> {
    const detail::Call call{"write", where};
    FENCELINE_TRY(check_device(*core_));
    const auto slot = find(*core_, lock, target.buffer, call);
    FENCELINE_TRY(slot);
    FENCELINE_TRY(check_range(*core_, call, target.buffer, *(*slot)->storage, target.offset, data.size()));
    return upload(*core_, lock, {}, target, data, call);
  });
}

Result<> Device::resize(BufferHandle buffer, std::uint64_t size, Where where) {
  return serve(core(),
               [&](Lock& lock) { return detail::resize_buffer(*core_, lock, buffer, size, {"resize", where}); });
}

Result<std::uint64_t> Device::size_of(BufferHandle buffer, Where where) const {
  return serve(core(), [&](Lock& lock) -> Result<std::uint64_t> {
    const auto slot = find(*core_, lock, buffer, {"size_of", where});
    FENCELINE_TRY(slot);
    return (*slot)->storage.load()->size;
  });
}

}  // namespace fenceline
