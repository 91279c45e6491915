#pragma once

#include "resources/registry.hpp"
#include "timeline/arrival.hpp"

namespace fenceline::detail {

template <>
struct Traits<GroupKind> {
  static constexpr std::string_view name = "group";

  struct Shared {
    std::atomic<GroupForm*> forms = nullptr;  // the newest; there are none after a resize, or once it is broken
    Arrival arrival{};                        // of all that it names
    std::atomic<bool> whole = false;          // until it, or a resource that it names, is destroyed

    [[nodiscard, gnu::always_inline]] const GroupForm* form_for(const FormLayout* layout) const {
      const GroupForm* form = forms.load(std::memory_order_acquire);
      while (form != nullptr && form->layout != layout) form = form->next;
      return form;
    }
  };

  // The vectors have an item for each entry, and stay in place until the group is reclaimed.
  struct Guarded {
    std::vector<Binding> bindings;  // with their numbers and mips worked out
    std::vector<seam::Binding> resolved;
    std::vector<Dependents::Link> links;  // in the lists of the resources that they name
    seam::CommandList* transient_in = nullptr;
    std::array<bool, 2> was_ready{};  // see resources/ready.hpp
    Provenance lost;                  // the resource whose end broke the group
    std::string_view lost_kind;
  };

  // A transient group that is like another, but for where its first two uniform entries lie.
  struct Part {
    const Shared* of_whole;
    GroupHandle whole;
    seam::Slides slides;

    [[nodiscard]] const Shared& shared() const { return *of_whole; }
  };

  static bool is_whole(const Shared& group) { return group.whole.load(std::memory_order_acquire); }
  static std::string why_broken(const Guarded& state) { return state.lost.obituary(state.lost_kind); }

  static void retire_forms(const Held& held, const Stores& stores, Shared& group) {
    stores.group_forms.retire(held, group.forms.load(std::memory_order_relaxed));
    group.forms.store(nullptr, std::memory_order_release);
  }

  // Also called as a resource that it names is destroyed. Its handle then lives on, to explain that.
  static void retire(const Held& held, const Stores& stores, Shared& group, Guarded& state) {
    if (!is_whole(group)) return;
    group.whole.store(false, std::memory_order_release);
    retire_forms(held, stores, group);
    for (const Dependents::Link& link : state.links) link.leave();
  }

  static void reclaim(const Held&, const Stores&, Shared&, Guarded&, Garbage&) {}  // its forms are retired apart
};

}  // namespace fenceline::detail
