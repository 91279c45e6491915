#include "buffers.hpp"

#include <algorithm>
#include <bit>

#include "checks.hpp"
#include "groups.hpp"
#include "memory.hpp"
#include "reclaim.hpp"
#include "uploads.hpp"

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
  return misuse(core, call, named("buffer", name), " would have ", size, " bytes, but sizes run from 1 to ",
                core.info.limits.buffer_bytes);
}

Result<Buffer> create(Core& core, const BufferDesc& desc, seam::Queue queue, Ticket& ticket, const Call& call) {
  if (desc.usage == Usage::none || has(desc.usage, Usage::sampled | Usage::target)) [[unlikely]] {
    return misuse(core, call, named("buffer", desc.name), " has ", describe(desc.usage),
                  ", but needs some of vertex, index, uniform, indirect and storage");
  }
  Lock lock(core.mutex);
  const auto handle = add_buffer(core, lock, pool_for(core, desc.usage), desc, call);
  FENCELINE_TRY(handle);
  BufferSlot& slot = core.buffers.at(*handle);
  if (desc.data.empty()) return own(core, lock, *handle);

  if (core.info.direct_writes) {
    write_directly(core, lock, slot.first_storage, desc.data);
  } else if (const auto staged = upload(core, lock, {queue, true}, *handle, desc.data, call)) {
    ticket = {queue, core.queues[queue].next_value};
    if (queue == seam::transfer_queue) slot.after_transfer = ticket.value;
  } else {
    destroy(core, lock, *handle, call.where);
    return staged.error();
  }
  return own(core, lock, *handle);
}

// Switches a buffer to new storage, and has the GPU carry the contents over before the next submit.
Result<> move_buffer(Core& core, Lock& lock, BufferHandle handle, const Storage& to, const Call& call) {
  const auto found = find(core, lock, handle, call);
  FENCELINE_TRY(found);
  BufferSlot& slot = **found;
  // Opened first, so that the old storage and groups wait for the copy.
  UploadSet& uploads = pending_uploads(core, lock, seam::graphics_queue);
  FENCELINE_TRY(rebuild_groups(core, lock, handle, to, call));

  if (core.spare_storages.empty()) core.spare_storages.push_back(std::make_unique<Storage>());
  Storage* storage = core.spare_storages.back().release();
  core.spare_storages.pop_back();
  *storage = to;
  const Storage& old = *slot.storage.load(std::memory_order_relaxed);
  const std::uint64_t kept = std::min(old.size, to.size);
  uploads.after_transfer = std::max(uploads.after_transfer, slot.after_transfer);
  uploads.later_writes.batch_for(Touch::reading(old, 0, kept), Touch::writing(*storage, 0, kept))
      .buffers.push_back({old.at, to.at, kept});
  slot.storage = storage;
  slot.last_resize = ++core.resize_count;
  count_as_retired(core, lock, old);
  retire(core, lock, OldStorage{&old, &old != &slot.first_storage});
  ++core.activity.created;
  return {};
}

}  // namespace

Result<BufferHandle> add_buffer(Core& core, Lock& lock, BufferPool& pool, const BufferDesc& desc, const Call& call) {
  const std::uint64_t size = desc.size != 0 ? desc.size : desc.data.size();
  FENCELINE_TRY(check_device(core));
  FENCELINE_TRY(check_size(core, call, desc.name, size));
  if (desc.data.size() > size) {
    return misuse(core, call, named("buffer", desc.name), " has ", size, " bytes, but its data has ", desc.data.size());
  }
  reclaim_if_overdue(core, lock);
  const std::uint32_t alignment = alignment_for(desc);
  Storage storage;
  FENCELINE_TRY(allocate_storage(core, lock, pool, request_for(core, desc.name, size, alignment), storage));
  auto handle = add_resource<BufferKind>(core, lock, desc.name, call.where);
  if (!handle) {
    free_storage(core, lock, storage);
    return handle;
  }
  BufferSlot& slot = core.buffers.at(*handle);
  slot.first_storage = storage;
  slot.storage.store(&slot.first_storage, std::memory_order_release);
  slot.after_transfer = slot.last_resize = 0;
  slot.usage = desc.usage;
  slot.transient = false;
  slot.alignment = alignment;
  slot.arrival = not_yet_submitted;
  return handle;
}

void write_directly(Core& core, Lock& lock, const Storage& storage, Bytes data) {
  if (data.size() <= DirectWrites::largest) return core.direct_writes.add(storage.mapped(), data);
  const Unlocked unlocked(lock);
  write_mapped(storage.mapped(), data);
}

}  // namespace detail

[[gnu::flatten]] Result<Buffer> Device::create_buffer(const BufferDesc& desc, Where where) {
  Ticket unused;
  return detail::create(*core_, desc, seam::graphics_queue, unused, {"create_buffer", where});
}

Result<Upload<Buffer>> Device::upload_buffer(const BufferDesc& desc, Where where) {
  Ticket ticket;
  auto buffer = detail::create(*core_, desc, detail::background_queue(*core_), ticket, {"upload_buffer", where});
  FENCELINE_TRY(buffer);
  return Upload<Buffer>{std::move(*buffer), ticket};
}

Result<> Device::write(BufferSlice target, Bytes data, Where where) {
  const detail::Call call{"write", where};
  FENCELINE_TRY(check_device(*core_));
  detail::Lock lock(core_->mutex);
  const auto slot = find(*core_, lock, target.buffer, call);
  FENCELINE_TRY(slot);
  FENCELINE_TRY(check_range(*core_, call, target.buffer, *(*slot)->storage, target.offset, data.size()));
  return upload(*core_, lock, {}, target, data, call);
}

Result<> Device::resize(BufferHandle buffer, std::uint64_t size, Where where) {
  const detail::Call call{"resize", where};
  detail::Core& core = *core_;
  FENCELINE_TRY(check_device(core));
  detail::Lock lock(core.mutex);
  reclaim_if_overdue(core, lock);
  const auto found = find(core, lock, buffer, call);
  FENCELINE_TRY(found);
  detail::BufferSlot& slot = **found;
  if (slot.transient) return misuse(core, call, describe(core, buffer), " belongs to a recording, and keeps its size");
  if (slot.storage.load()->size == size) return {};
  std::string name = std::move(core.spare_name);
  name = slot.history.of(buffer).name;  // a copy, since the slot may change hands while the lock is let go
  FENCELINE_TRY(detail::check_size(core, call, name, size));

  detail::Storage storage;
  FENCELINE_TRY(allocate_storage(core, lock, detail::pool_for(core, slot.usage),
                                 request_for(core, name, size, slot.alignment), storage));
  core.spare_name = std::move(name);
  Result<> moved = detail::move_buffer(core, lock, buffer, storage, call);
  if (!moved) free_storage(core, lock, storage);
  return moved;
}

Result<std::uint64_t> Device::size_of(BufferHandle buffer, Where where) const {
  detail::Lock lock(core_->mutex);
  const auto slot = find(*core_, lock, buffer, {"size_of", where});
  FENCELINE_TRY(slot);
  return (*slot)->storage.load()->size;
}

}  // namespace fenceline
