#pragma once

#include "resources/registry.hpp"
#include "timeline/arrival.hpp"

namespace fenceline::detail {

template <>
struct Traits<GroupKind> {
  static constexpr std::string_view name = "group";

  struct Shared {
    Shared() = default;
    // Given an aggregate, GCC would first clear the whole with a slow string instruction.
    Shared(const seam::GroupLayout& shapes, std::span<const Binding> members, NativeGroup* first_native,
           std::optional<std::uint32_t> entry, bool has_targets, const SyncPoint& arrives)
        : layout(shapes),
          may_join_runs(entry && !has_targets),
          names_targets(has_targets),
          table_entry(entry.value_or(0)),
          arrival(arrives),
          native(first_native),
          bindings(members) {}

    const seam::GroupLayout layout{};
    // Its draws can be merged: all that it names is alive, none is a target, and it is in the backend's table.
    std::atomic<bool> may_join_runs = false;
    const bool names_targets = false;
    const std::uint32_t table_entry = 0;         // see seam/merging.hpp
    Arrival arrival{};                           // of all that it names
    std::atomic<NativeGroup*> native = nullptr;  // null once it, or a resource that it names, has been destroyed
    const std::span<const Binding> bindings{};   // with their mips worked out
  };

  struct Guarded {
    std::unique_ptr<GroupMembers> members;
  };

  static bool is_whole(const Shared& group) { return group.native.load(std::memory_order_acquire) != nullptr; }
  static std::string why_broken(const Guarded& state) { return state.members->lost.obituary(); }

  // Also called as a resource that it names is destroyed. Its handle then lives on, to explain that.
  static void retire(const Held& held, const Stores& stores, Shared& group, Guarded& state) {
    NativeGroup* native = group.native.load(std::memory_order_relaxed);
    if (native == nullptr) return;
    group.native.store(nullptr, std::memory_order_release);
    group.may_join_runs.store(false, std::memory_order_release);
    stores.native_groups.retire(held, native);
    for (const Dependents::Link& link : state.members->links) link.leave();
  }

  static void reclaim(const Held& held, const Stores& stores, Shared&, Guarded& state, Garbage&) {
    stores.native_groups.give_members(held, std::move(state.members));
  }
};

}  // namespace fenceline::detail
