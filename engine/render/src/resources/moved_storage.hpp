#pragma once

#include "memory/allocator.hpp"

namespace fenceline::detail {

// A buffer's first Storage lies in its slot. Draws may be reading that while a resize replaces it, so each later one
// gets a box of its own here, and the one that it replaces is retired like a resource.
class MovedStorage final {
 public:
  MovedStorage(Deletions& deletions, Allocator& allocator) : deletions_(deletions), allocator_(allocator) {}

  [[nodiscard]] const Storage* box(const Held& held, const Storage& storage) {
    std::unique_ptr<Storage> boxed = spare_boxes_.take(held);
    *boxed = storage;
    return boxed.release();
  }

  void retire(const Held& held, const Storage* old, bool boxed) {
    allocator_.retire(held, old->footprint());
    deletions_.retire(held, boxed ? boxed_ : in_slot_, {.object = const_cast<Storage*>(old)});
  }

  void reclaim(const Held& held, const Storage* storage, bool boxed, Garbage& garbage) {
    allocator_.reclaim(held, *storage, garbage);
    if (boxed) spare_boxes_.give(held, std::unique_ptr<Storage>(const_cast<Storage*>(storage)));
  }

  void sweep(Lock& lock, Sweep which) { spare_boxes_.sweep(lock, which); }

 private:
  struct OldStorage final : Retirer {
    OldStorage(MovedStorage& moved, bool is_boxed) : owner(moved), boxed(is_boxed) {}
    void reclaim(const Held& held, Item item, Garbage& garbage) override {
      owner.reclaim(held, static_cast<const Storage*>(item.object), boxed, garbage);
    }

    MovedStorage& owner;
    bool boxed;
  };

  Deletions& deletions_;
  Allocator& allocator_;
  Spares<Storage> spare_boxes_;
  OldStorage boxed_{*this, true};
  OldStorage in_slot_{*this, false};
};

}  // namespace fenceline::detail
