// What all four kinds of resource share: taking a slot, being looked up, being explained, and being destroyed.
#pragma once

#include <type_traits>

#include "pressure.hpp"

namespace fenceline::detail {

template <class Kind>
auto& pool_of(Core& core) {
  if constexpr (std::is_same_v<Kind, BufferKind>) return core.buffers;
  if constexpr (std::is_same_v<Kind, TextureKind>) return core.textures;
  if constexpr (std::is_same_v<Kind, GroupKind>) return core.groups;
  if constexpr (std::is_same_v<Kind, PipelineKind>) return core.pipelines;
}

constexpr std::string_view kind_name(BufferHandle) { return "buffer"; }
constexpr std::string_view kind_name(TextureHandle) { return "texture"; }
constexpr std::string_view kind_name(GroupHandle) { return "group"; }
constexpr std::string_view kind_name(PipelineHandle) { return "pipeline"; }

[[gnu::cold]] Error out_of_handles(std::string_view kind);

// Takes a slot, and has `fill(handle, slot)` fill it before the handle goes live.
template <class Kind, class Fill>
Result<Handle<Kind>> try_add_resource(Core& core, Lock&, std::string_view name, Where where, Fill&& fill) {
  const Handle<Kind> added = pool_of<Kind>(core).acquire([&](Handle<Kind> handle, auto& slot) {
    Provenance& provenance = slot.history.of(handle);
    if (provenance.name != name) provenance.name = name;
    provenance.created = where;
    provenance.generation = handle.generation();
    fill(handle, slot);
  });
  if (!added) [[unlikely]]
    return out_of_handles(kind_name(added));
  ++core.activity.created;
  return added;
}

// The same, with relief if every slot is in use. May let go of the lock.
template <class Kind, class Fill>
Result<Handle<Kind>> add_resource(Core& core, Lock& lock, std::string_view name, Where where, Fill&& fill) {
  if (pool_of<Kind>(core).full()) [[unlikely]] {
    const std::string_view kind = kind_name(Handle<Kind>());
    FENCELINE_TRY(with_relief(core, lock, {kind, name},
                              [&] { return pool_of<Kind>(core).full() ? out_of_handles(kind) : Result<>(); }));
  }
  return try_add_resource<Kind>(core, lock, name, where, fill);
}

// Hands a new resource to the user.
template <class Kind>
Owner<Kind> own(Core& core, Lock&, Handle<Kind> handle) {
  ++core.owner_count;
  return {core, handle};
}

template <class Record>
void retire(Core& core, Lock&, Record record) {
  core.deletions.retire(record);
  ++core.activity.retired;
}

// Kills a handle and retires its resource. Returns false, and does nothing, if the handle is not alive.
template <class Kind>
bool destroy(Core& core, Lock& lock, Handle<Kind> handle, Where where);

// `buffer "terrain"`, for a resource that has not been reclaimed. Its name is fixed, so this takes no lock.
template <class Kind>
[[gnu::cold, gnu::noinline]] std::string describe(Core& core, Handle<Kind> handle) {
  return named(kind_name(handle), pool_of<Kind>(core).at(handle).history.of(handle).name);
}

// Says why a handle cannot be used.
template <class Kind>
std::string explain_dead(Core& core, Lock& lock, Handle<Kind> handle);

// The slot of a live handle, or a misuse.
template <class Kind>
auto find(Core& core, Lock& lock, Handle<Kind> handle, const Call& call)
    -> Result<decltype(pool_of<Kind>(core).find(handle))> {
  if (auto* slot = pool_of<Kind>(core).find(handle)) return slot;
  return misuse(call, explain_dead(core, lock, handle));
}

// Destroys whatever is still alive, and lists it in one message. Lets go of the lock.
void destroy_leaks(Core& core, Lock& lock);

}  // namespace fenceline::detail
