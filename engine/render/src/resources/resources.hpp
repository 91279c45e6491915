#pragma once

#include "resources/ready.hpp"

#include <tuple>

#include "resources/kinds/buffer.hpp"
#include "resources/kinds/group.hpp"
#include "resources/kinds/pipeline.hpp"
#include "resources/kinds/texture.hpp"

namespace fenceline::detail {

template <class Kinds>
class RegistrySet;

// A registry for each kind in a list.
template <class... Kinds>
class RegistrySet<KindList<Kinds...>> {
 public:
  RegistrySet(std::uint16_t tag, const Stores& stores) : registries_(Arguments<Kinds>{tag, stores}...) {}

  template <class Kind>
  [[nodiscard, gnu::always_inline]] Registry<Kind>& of(Handle<Kind> = {}) {
    return std::get<Entry<Kind>>(registries_).registry;
  }

  // Calls `visit(handle)` with the handle's own type.
  template <class Visit>
  [[gnu::always_inline]] static void with_kind(AnyHandle handle, Visit&& visit) {
    (void)((handle.kind == AllKinds::index_of<Kinds>() && (visit(Handle<Kinds>(handle.bits)), true)) || ...);
  }

  // Calls `visit(handle)` for each live handle of every kind.
  template <class Visit>
  void for_each(const Held& held, Visit&& visit) {
    (of<Kinds>().for_each(held, visit), ...);
  }

 private:
  template <class Kind>
  using Arguments = std::pair<std::uint16_t, Stores>;
  template <class Kind>
  struct Entry {
    explicit Entry(const Arguments<Kind>& arguments) : registry(arguments.first, arguments.second) {}
    Registry<Kind> registry;
  };

  std::tuple<Entry<Kinds>...> registries_;
};

// Every resource of a device, and what all kinds have in common.
class Resources : public RegistrySet<AllKinds> {
 public:
  Resources(const Context& context, Relief& relief, const Stores& stores)
      : RegistrySet(static_cast<std::uint16_t>(context.identity() >> 48), stores), relief_(relief), stores_(stores) {}

  [[nodiscard]] ReadyBuffers& ready_buffers() { return ready_buffers_; }
  [[nodiscard]] ReadyGroups& ready_groups() { return ready_groups_; }

  // Once this has succeeded, Registry::add has room for as long as the lock is kept.
  template <class Kind>
  Result<> make_room(Lock& lock, std::string_view name) {
    if (!of<Kind>().full(lock)) [[likely]]
      return {};
    return relief_.retry(lock, {Traits<Kind>::name, name}, [&] { return check_room<Kind>(lock); });
  }
  template <class Kind>
  Result<> check_room(const Held& held) {
    if (!of<Kind>().full(held)) return {};
    return Error{ErrorCode::out_of_memory, text("every ", Traits<Kind>::name, " handle is in use")};
  }

  // What a live handle names, or a misuse.
  template <class Kind>
  Result<const Shared<Kind>*> find(const Held& held, Handle<Kind> handle, const Call& call) {
    if (const Shared<Kind>* shared = of(handle).find(handle)) return shared;
    return misuse(call, of(handle).explain_unusable(held, handle));
  }
  // For a resource that has not been reclaimed, alive or not.
  template <class Kind>
  [[nodiscard]] const Shared<Kind>& at(Handle<Kind> handle) {
    return of(handle).at(handle);
  }
  template <class Kind>
  [[nodiscard]] Guarded<Kind>& guarded(const Held& held, Handle<Kind> handle) {
    return of(handle).guarded(held, handle);
  }
  // `buffer "terrain"`
  template <class Kind>
  [[nodiscard, gnu::cold, gnu::noinline]] std::string describe(Handle<Kind> handle) {
    return named(Traits<Kind>::name, of(handle).name(handle));
  }

  // Kills a handle, breaks the groups that name it, and retires its resource. Returns false, and does nothing, if the
  // handle is not alive.
  template <class Kind>
  bool destroy(const Held& held, Handle<Kind> handle, Where where) {
    Registry<Kind>& registry = of(handle);
    if (!registry.destroy(held, handle, where, frame_)) return false;
    if constexpr (std::is_same_v<Kind, BufferKind>) ready_buffers_.remove(held, handle);
    if constexpr (std::is_same_v<Kind, GroupKind>) ready_groups_.remove(held, handle);
    ++destroy_count_;
    const Dependents& dependents = registry.dependents(held, handle);
    while (const GroupHandle group = dependents.first())
      break_group(held, group, Traits<Kind>::name, registry.provenance(held, handle));
    return true;
  }
  // Kills the handles of a page of parts.
  template <class Kind>
  void destroy(const Held& held, typename PartsOf<Kind>::Page& page, Where where) {
    of<Kind>().parts().take_back(held, page, where, frame_);
  }
  void sweep(Lock& lock, Sweep which) {
    of<BufferKind>().parts().sweep(lock, which);
    of<GroupKind>().parts().sweep(lock, which);
  }

  // It only rises, so two equal readings show that nothing was destroyed between them.
  [[nodiscard]] std::uint64_t destroy_count(const Held&) const { return destroy_count_; }
  // For messages about what is destroyed from now on.
  void set_frame(const Held&, std::uint64_t number) { frame_ = number; }

  // Destroys whatever is still alive, and returns a message that lists it; or nothing.
  std::string destroy_leaks(const Held& held);
  [[nodiscard]] std::vector<ResourceReport> largest(const Held& held, std::size_t count);

 private:
  void break_group(const Held& held, GroupHandle group, std::string_view lost_kind, const Provenance& lost);

  alignas(64) ReadyBuffers ready_buffers_;  // away from what is written
  ReadyGroups ready_groups_;
  alignas(64) Relief& relief_;
  const Stores stores_;
  std::uint64_t destroy_count_ = 0;
  std::uint64_t frame_ = 0;
};

}  // namespace fenceline::detail
