#pragma once

#include "resources/dependents.hpp"
#include "resources/parts.hpp"
#include "resources/provenance.hpp"
#include "resources/stores.hpp"

namespace fenceline::detail {

// All that is particular to a kind of resource. Each file in kinds/ defines one, with these members:
//
//   name      what messages call it
//   Shared    what recording threads read without the lock. Every member is const or atomic, and it lasts until the
//             resource is reclaimed, which no open recording lets happen.
//   Guarded   the rest, which can be reached only with proof of the lock
//   retire    (held, stores, shared, guarded) is called as its handle dies
//   reclaim   (held, stores, shared, guarded, garbage) is called once the GPU has finished with it
//
// If groups can name it, `Shared` has an `arrival`.
// It may also have `footprint(shared)`, to be listed among the largest resources; and `is_whole(shared)` with
// `why_broken(guarded)`, if it can become unusable while its handle lives.
// A kind with a `Part` has handles of resources/parts.hpp too. Each has `whole` and `shared()`, and all else is its
// whole's.
template <class Kind>
struct Traits;

template <class Kind>
using Shared = typename Traits<Kind>::Shared;
template <class Kind>
using Guarded = typename Traits<Kind>::Guarded;

template <class Kind>
concept HasParts = requires { typename Traits<Kind>::Part; };

template <class Kind>
struct PartsOf {
  PartsOf(std::uint16_t, Deletions&) {}
};
template <HasParts Kind>
struct PartsOf<Kind> final : Parts<Kind, typename Traits<Kind>::Part> {
  using Parts<Kind, typename Traits<Kind>::Part>::Parts;
};

// The slots of one kind of resource: taking one, being looked up, being explained, and being destroyed.
template <class Kind>
class Registry final : Retirer {
 public:
  Registry(std::uint16_t tag, const Stores& stores) : pool_(tag), parts_(~tag, stores.deletions), stores_(stores) {}

  [[nodiscard]] PartsOf<Kind>& parts() { return parts_; }

  [[nodiscard]] bool full(const Held&) const { return pool_.full(); }

  // Builds a slot afresh, from `make(place, guarded)`, which fills the Guarded and returns the Shared that will be at
  // `place`; only then does the handle go live. Call Resources::make_room first, and keep the lock.
  template <class Make>
  Handle<Kind> add(const Held& held, const Origin& origin, Make&& make) {
    stores_.deletions.note_creation(held);
    return pool_.acquire([&](Handle<Kind> handle, Slot& slot) {
      reset_keeping_capacity(slot.guarded);
      std::destroy_at(&slot.shared);
      ::new (&slot.shared) Shared<Kind>(make(std::as_const(slot.shared), slot.guarded));
      Provenance& provenance = slot.provenance_of(handle);
      if (provenance.name != origin.name) provenance.name = origin.name;
      provenance.created = origin.where;
      provenance.engines_own = origin.engines_own;
      provenance.generation = handle.generation();
    });
  }

  // Null unless the handle is alive.
  [[nodiscard, gnu::always_inline]] const Shared<Kind>* find(Handle<Kind> handle) const {
    const Shared<Kind>* shared = find_whole(handle);
    if constexpr (HasParts<Kind>) {
      if (shared == nullptr) [[unlikely]]
        return find_part(handle);
    }
    return shared;
  }
  [[nodiscard, gnu::always_inline]] const Shared<Kind>* find_whole(Handle<Kind> handle) const {
    const Slot* slot = pool_.find(handle);
    return slot != nullptr ? &slot->shared : nullptr;
  }

  // These take the handle of a resource that has not been reclaimed, alive or not.
  [[nodiscard]] const Shared<Kind>& at(Handle<Kind> handle) const {
    if constexpr (HasParts<Kind>) {
      if (parts_.is_part(handle)) return parts_.at(handle).shared();
    }
    return pool_.at(handle).shared;
  }
  [[nodiscard]] Handle<Kind> whole_of(Handle<Kind> handle) const {
    if constexpr (HasParts<Kind>) {
      if (parts_.is_part(handle)) [[unlikely]]
        return parts_.at(handle).whole;
    }
    return handle;
  }
  [[nodiscard]] Shared<Kind>& edit(const Held&, Handle<Kind> handle) { return pool_.at(whole_of(handle)).shared; }
  [[nodiscard]] Guarded<Kind>& guarded(const Held&, Handle<Kind> handle) { return pool_.at(whole_of(handle)).guarded; }
  [[nodiscard]] Dependents& dependents(const Held&, Handle<Kind> handle) {
    return pool_.at(whole_of(handle)).dependents;
  }
  [[nodiscard]] const Provenance& provenance(const Held&, Handle<Kind> handle) const { return provenance_of(handle); }
  [[nodiscard]] const std::string& name(Handle<Kind> handle) const { return provenance_of(handle).name; }

  // Kills a handle and retires its resource. Returns false, and does nothing, if the handle is not alive.
  bool destroy(const Held& held, Handle<Kind> handle, Where where, std::uint64_t frame) {
    Slot* slot = pool_.kill(handle);
    if (slot == nullptr) return false;
    Provenance& provenance = slot->provenance_of(handle);
    provenance.destroyed = where;
    provenance.destroyed_in_frame = frame;
    Traits<Kind>::retire(held, stores_, slot->shared, slot->guarded);
    stores_.deletions.retire(held, *this, {.handle_bits = handle.bits()});
    return true;
  }

  [[nodiscard]] bool is_usable(const Held&, Handle<Kind> handle) const {
    const Shared<Kind>* shared = find(handle);
    if constexpr (can_break) return shared != nullptr && Traits<Kind>::is_whole(*shared);
    return shared != nullptr;
  }

  // Says why a handle cannot be used.
  [[nodiscard, gnu::cold, gnu::noinline]] std::string explain_unusable(const Held& held, Handle<Kind> handle) const {
    constexpr std::string_view kind = Traits<Kind>::name;
    if (!handle) return text("a ", kind, " is needed, but its handle is null; was its owner reset or moved from?");
    if constexpr (HasParts<Kind>) {
      if (const auto* part = parts_.find(handle)) return explain_unusable(held, part->whole);
      if (std::string obituary = parts_.obituary(held, handle, kind); !obituary.empty()) return obituary;
    }
    if (!pool_.owns(handle)) return text("the ", kind, " belongs to another device");
    if constexpr (can_break) {
      if (const Slot* slot = pool_.find(handle))
        return text(named(kind, name(handle)), " is dead, because ", Traits<Kind>::why_broken(slot->guarded));
    }
    if (provenance(held, handle).generation == handle.generation()) return provenance(held, handle).obituary(kind);
    return text("the ", kind, " was destroyed so long ago that its name is no longer known");
  }

  // Calls `visit(handle)` for each live handle. It may destroy resources.
  template <class Visit>
  void for_each(const Held&, Visit&& visit) const {
    pool_.for_each([&](Handle<Kind> handle, const Slot&) { visit(handle); });
  }

 private:
  static constexpr bool can_break = requires { Traits<Kind>::is_whole; };

  struct Slot {
    Provenance& provenance_of(Handle<Kind> handle) { return occupants[handle.generation() % occupants.size()]; }

    Shared<Kind> shared{};
    Guarded<Kind> guarded{};
    Dependents dependents;
    std::array<Provenance, 2> occupants;  // so that a stale handle can be explained after its slot is taken again
  };

  [[nodiscard, gnu::noinline]] const Shared<Kind>* find_part(Handle<Kind> handle) const {
    const auto* part = parts_.find(handle);
    return part != nullptr ? &part->shared() : nullptr;
  }
  [[nodiscard]] const Provenance& provenance_of(Handle<Kind> handle) const {
    const Handle<Kind> whole = whole_of(handle);
    return pool_.at(whole).provenance_of(whole);
  }

  [[gnu::flatten]] void reclaim(const Held& held, Item item, Garbage& garbage) override {
    const Handle<Kind> handle(item.handle_bits);
    Slot& slot = pool_.at(handle);
    Traits<Kind>::reclaim(held, stores_, slot.shared, slot.guarded, garbage);
    pool_.recycle(handle);
  }

  Pool<Slot, Kind> pool_;
  PartsOf<Kind> parts_;
  const Stores stores_;
};

}  // namespace fenceline::detail
