#pragma once

#include "resources/registry.hpp"
#include "timeline/arrival.hpp"

namespace fenceline::detail {

template <>
struct Traits<GroupKind> {
  static constexpr std::string_view name = "group";

  struct Shared {
    static constexpr std::uint32_t no_entry = UINT32_MAX;

    const seam::GroupLayout layout{};
    // The table entry, while a run may take it unchecked: all that it names is alive, and none of that is a target.
    std::atomic<std::uint32_t> run_entry = no_entry;
    const bool names_targets = false;
    Arrival arrival{};                           // of all that it names
    std::atomic<NativeGroup*> native = nullptr;  // null once it, or a resource that it names, has been destroyed
    const std::span<const Binding> bindings{};   // with their mips worked out
  };

  struct Guarded {
    std::vector<Binding> bindings;        // what Shared::bindings shows
    std::vector<Dependents::Link> links;  // for each binding, in the list of the resource that it names
    Provenance lost;                      // the resource whose end broke the group
    std::string_view lost_kind;
  };

  static bool is_whole(const Shared& group) { return group.native.load(std::memory_order_acquire) != nullptr; }
  static std::string why_broken(const Guarded& state) { return state.lost.obituary(state.lost_kind); }

  // Also called as a resource that it names is destroyed. Its handle then lives on, to explain that.
  static void retire(const Held& held, const Stores& stores, Shared& group, Guarded& state) {
    NativeGroup* native = group.native.load(std::memory_order_relaxed);
    if (native == nullptr) return;
    group.native.store(nullptr, std::memory_order_release);
    group.run_entry.store(Shared::no_entry, std::memory_order_release);
    stores.native_groups.retire(held, native);
    for (const Dependents::Link& link : state.links) link.leave();
  }

  static void reclaim(const Held&, const Stores&, Shared&, Guarded&, Garbage&) {}  // its native group is retired apart
};

}  // namespace fenceline::detail
