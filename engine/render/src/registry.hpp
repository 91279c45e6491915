// What all four kinds of resource share: taking a slot, being looked up, being explained, and being destroyed.
#pragma once

#include <type_traits>

#include "diagnostics.hpp"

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

// Takes a slot. The caller fills it before letting go of the lock.
template <class Kind>
Result<Handle<Kind>> add_resource(Core& core, Lock&, std::string_view name, Where where) {
  const Handle<Kind> handle = pool_of<Kind>(core).acquire();
  if (!handle) [[unlikely]]
    return out_of_handles(kind_name(handle));
  Provenance& provenance = pool_of<Kind>(core).at(handle).history.of(handle);
  if (provenance.name != name) provenance.name = name;
  provenance.created = where;
  provenance.generation = handle.generation();
  ++core.activity.created;
  return handle;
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
  return misuse(core, call, explain_dead(core, lock, handle));
}

// Destroys whatever is still alive, and lists it in one message.
void destroy_leaks(Core& core, Lock& lock);

}  // namespace fenceline::detail
