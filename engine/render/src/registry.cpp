#include "registry.hpp"

#include "groups.hpp"
#include "memory.hpp"
#include "uploads.hpp"
#include "visit.hpp"

namespace fenceline {
namespace detail {
namespace {

std::string obituary(std::string_view kind, const Provenance& provenance) {
  const bool known_place = provenance.destroyed.line() != 0;
  return text(named(kind, provenance.name), " was destroyed in frame ", provenance.destroyed_in_frame, " (",
              known_place ? describe(provenance.destroyed) : "its owner was dropped or replaced", "); created at ",
              describe(provenance.created));
}

void on_destroy(Core& core, Lock& lock, BufferHandle handle, BufferSlot& slot) {
  while (slot.groups != nullptr) kill_group(core, lock, slot.groups->group, kind_name(handle), slot.history.of(handle));
  count_as_retired(core, lock, *slot.storage.load(std::memory_order_relaxed));
}

void on_destroy(Core& core, Lock& lock, TextureHandle handle, TextureSlot& slot) {
  while (slot.groups != nullptr) kill_group(core, lock, slot.groups->group, kind_name(handle), slot.history.of(handle));
  if (slot.awaits_mips) generate_first_mips(core, lock, slot);  // an open recording may still sample them
  if (!slot.backbuffer) count_as_retired(core, lock, *slot.native);
}

void on_destroy(Core& core, Lock& lock, GroupHandle, GroupSlot& slot) { empty_group(core, lock, slot); }

void on_destroy(Core&, Lock&, PipelineHandle, PipelineSlot& slot) { slot.destroyed = true; }

// Whether it belongs to a recording or a surface.
template <class Kind>
bool is_engines_own(Core& core, Handle<Kind> handle) {
  const auto* slot = pool_of<Kind>(core).find(handle);
  if constexpr (requires { slot->transient; }) return slot != nullptr && slot->transient;
  if constexpr (std::is_same_v<Kind, TextureKind>) return slot != nullptr && slot->backbuffer;
  return false;
}

template <class Kind>
Result<> destroy_for_user(Core& core, Lock& lock, Handle<Kind> handle, Where where) {
  if (core.leaks_destroyed) return {};
  if (is_engines_own(core, handle))
    return misuse({"destroy", where}, describe(core, handle), " belongs to its recording, which will destroy it");
  if (!destroy(core, lock, handle, where)) return misuse({"destroy", where}, explain_dead(core, lock, handle));
  return {};
}

// The last owner of a device that has been dropped frees what is left of it, after the lock.
void remove_owner(Core& core, Lock lock) {
  if (--core.owner_count > 0 || !core.shut_down) return;
  const std::shared_ptr<Core> last = std::move(core.kept_for_owners);
  lock.unlock();
}

}  // namespace

template <class Kind>
bool destroy(Core& core, Lock& lock, Handle<Kind> handle, Where where) {
  auto* slot = pool_of<Kind>(core).kill(handle);
  if (slot == nullptr) return false;
  Provenance& provenance = slot->history.of(handle);
  provenance.destroyed = where;
  provenance.destroyed_in_frame = core.frame_count - (core.frame_count > 0 ? 1 : 0);
  on_destroy(core, lock, handle, *slot);
  ++core.destroy_count;
  retire(core, lock, handle);
  return true;
}

template <class Kind>
[[gnu::cold, gnu::noinline]] std::string explain_dead(Core& core, Lock&, Handle<Kind> handle) {
  const std::string_view kind = kind_name(handle);
  auto& pool = pool_of<Kind>(core);
  if (!handle) return text("a ", kind, " is needed, but its handle is null; was its owner reset or moved from?");
  if (!pool.owns(handle)) return text("the ", kind, " belongs to another device");
  if constexpr (std::is_same_v<Kind, GroupKind>) {
    if (const GroupSlot* group = pool.find(handle)) {
      return text(describe(core, handle), " is dead, because ", obituary(group->lost_kind, group->lost));
    }
  }
  const Provenance& provenance = pool.at(handle).history.of(handle);
  if (provenance.generation == handle.generation()) return obituary(kind, provenance);
  return text("the ", kind, " was destroyed so long ago that its name is no longer known");
}

template <class Kind>
[[gnu::flatten]] void drop(Core& core, Handle<Kind> handle, Where where) {
  Lock lock(core.mutex);
  if (const Result<> destroyed = destroy_for_user(core, lock, handle, where); !destroyed) [[unlikely]] {
    const Unlocked unlocked(lock);
    seam::report(core.desc, {MessageKind::misuse, destroyed.error().message});
  }
  remove_owner(core, std::move(lock));
}

Error out_of_handles(std::string_view kind) {
  return {ErrorCode::out_of_memory, text("every ", kind, " handle is in use")};
}

void disown(Core& core) { remove_owner(core, Lock(core.mutex)); }

void destroy_leaks(Core& core, Lock& lock) {
  constexpr std::size_t most_listed = 100;
  std::string list;
  std::size_t count = 0;
  const auto leak = [&](auto handle, auto& slot) {
    if (++count <= most_listed) {
      list += text("\n  ", describe(core, handle), ", created at ", describe(slot.history.of(handle).created));
    }
    destroy(core, lock, handle, Where());
  };
  core.buffers.for_each(leak);
  core.textures.for_each(leak);
  core.groups.for_each(leak);
  core.pipelines.for_each(leak);
  core.leaks_destroyed = true;
  if (count == 0) return;
  const Unlocked unlocked(lock);
  if (count > most_listed) list += text("\n  and ", count - most_listed, " more");
  seam::report(core.desc, {MessageKind::leak, text(count, count == 1 ? " resource was" : " resources were",
                                                   " still alive when the device was dropped:", list)});
}

}  // namespace detail

template <class Kind>
void Device::destroy(Handle<Kind> handle, Where where) {
  detail::Visit visit(core());  // also as the device goes, so that a deleter can destroy what it owns
  const Result<> destroyed = detail::destroy_for_user(*core_, visit.lock, handle, where);
  if (destroyed) return;
  visit.lock.unlock();
  announce(*core_, destroyed.error());
}

template <class Kind>
bool Device::is_alive(Handle<Kind> handle) const {
  const detail::Lock lock(core().mutex);
  const auto* slot = detail::pool_of<Kind>(*core_).find(handle);
  if constexpr (std::is_same_v<Kind, GroupKind>) return slot != nullptr && slot->native != nullptr;
  return slot != nullptr;
}

#define FENCELINE_INSTANTIATE(Kind)                                      \
  template bool detail::destroy(Core&, Lock&, Handle<Kind>, Where);      \
  template std::string detail::explain_dead(Core&, Lock&, Handle<Kind>); \
  template void detail::drop(Core&, Handle<Kind>, Where);                \
  template void Device::destroy(Handle<Kind>, Where);                    \
  template bool Device::is_alive(Handle<Kind>) const
FENCELINE_INSTANTIATE(BufferKind);
FENCELINE_INSTANTIATE(TextureKind);
FENCELINE_INSTANTIATE(GroupKind);
FENCELINE_INSTANTIATE(PipelineKind);

}  // namespace fenceline
