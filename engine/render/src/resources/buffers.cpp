#include "resources/buffers.hpp"

namespace fenceline::detail {

Result<> Buffers::check_usage(std::string_view name, Usage usage, const Call& call) {
  if (is_some_of(usage, buffer_usages)) return {};
  return misuse(call, named("buffer", name), " has ", describe(usage),
                ", but needs some of vertex, index, uniform, indirect and storage");
}

Result<> Buffers::check_size(std::string_view name, std::uint64_t size, const Call& call) const {
  if (is_allowed_size(size)) return {};
  return misuse(call, named("buffer", name), " would have ", size, " bytes, but sizes run from 1 to ",
                context_.info().limits.buffer_bytes);
}

Error Buffers::explain(const BufferDesc& desc, std::uint64_t size, const Call& call) const {
  FENCELINE_TRY(check_usage(desc.name, desc.usage, call));
  FENCELINE_TRY(check_size(desc.name, size, call));
  return misuse(call, named("buffer", desc.name), " has ", size, " bytes, but its data has ", desc.data.size());
}

Result<BufferHandle> Buffers::add_slowly(Lock& lock, const StorageRequest& request, Usage usage, const Origin& origin) {
  Storage storage;
  FENCELINE_TRY(stores_.allocator.allocate(lock, request, storage));
  const Result<> room = resources_.make_room<BufferKind>(lock, origin.name);
  if (room) return add_slot(lock, storage, request.alignment, usage, origin);
  stores_.allocator.free(lock, storage);
  return room.error();
}

Result<> Buffers::resize(Lock& lock, BufferHandle buffer, std::uint64_t size, const Call& call,
                         const CarryOver& carry_over) {
  FENCELINE_TRY(context_.check_not_lost(lock));
  const auto found = resources_.find(lock, buffer, call);
  FENCELINE_TRY(found);
  if (resources_.of(buffer).provenance(lock, buffer).engines_own)
    return misuse(call, resources_.describe(buffer), " belongs to a recording, and keeps its size");
  if ((*found)->current().size == size) return {};
  std::string name = std::move(spare_name_);
  name = resources_.of(buffer).name(buffer);  // a copy, since the slot may change hands while the lock is let go
  FENCELINE_TRY(check_size(name, size, call));

  StorageRequest request = request_for({name, (*found)->usage, size});
  request.alignment = (*found)->alignment;
  Storage storage;
  FENCELINE_TRY(stores_.allocator.allocate(lock, request, storage));
  Result<> moved = move(lock, buffer, storage, call, carry_over);
  spare_name_ = std::move(name);
  if (!moved) stores_.allocator.free(lock, storage);
  return moved;
}

Result<> Buffers::move(Lock& lock, BufferHandle buffer, const Storage& to, const Call& call,
                       const CarryOver& carry_over) {
  const Turn turn = stores_.group_forms.take_turn(lock);
  FENCELINE_TRY(resources_.find(lock, buffer, call));
  FENCELINE_TRY(groups_.follow_move(lock, turn, buffer, to, call));

  Shared<BufferKind>& shared = resources_.of(buffer).edit(lock, buffer);
  const StorageMove moved{&shared.current(), stores_.moved_storage.box(lock, to)};
  resources_.ready_buffers().remove(lock, buffer);
  shared.storage.store(moved.to, std::memory_order_release);
  const std::uint64_t count = resize_count() + 1;
  resize_count_.store(count, std::memory_order_release);
  resources_.guarded(lock, buffer).last_resize = count;
  carry_over(lock, moved);
  stores_.moved_storage.retire(lock, moved.from, moved.from != &shared.first_storage);
  stores_.deletions.note_creation(lock);
  return {};
}

Result<> Buffers::check_no_lost_writes(const Held& held, std::span<const BufferWrite> writes, Where recorded_at) {
  for (const auto& [buffer, resize_count] : writes) {
    if (resources_.guarded(held, buffer).last_resize <= resize_count) continue;
    return misuse({"submit", recorded_at}, resources_.describe(buffer),
                  " was resized after these commands wrote to it, so the write would be lost; resize it first");
  }
  return {};
}

}  // namespace fenceline::detail
