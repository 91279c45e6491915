#pragma once

#include "memory/allocator.hpp"

namespace fenceline::detail {

// The backend's form of a group, as it stands between two resizes of its buffers.
struct NativeGroup {
  std::unique_ptr<seam::Group> native;
  seam::BindingDetails details;
};

// Fills, clears and reuses the backend's groups, which allows one thread at a time.
class NativeGroups final : Retirer {
 public:
  NativeGroups(Context& context, Deletions& deletions) : context_(context), deletions_(deletions) {}

  [[nodiscard]] Turn take_turn(Lock& lock) { return {filling_, lock}; }

  // The caller keeps what the bindings name from being freed. A transient group may take its storage from its list.
  Result<NativeGroup*> make(Lock& lock, const Turn& turn, std::span<seam::Binding> bindings,
                            seam::CommandList* transient_in);
  void retire(const Held& held, NativeGroup* group) { deletions_.retire(held, *this, {.object = group}); }
  // Gives the backend back what reclaimed groups held.
  void clear_reclaimed(Lock& lock);

  void sweep_spares(Lock& lock, Sweep which) { spare_groups_.sweep(lock, which); }
  void sweep_pools(Lock& lock, Sweep which);

 private:
  void reclaim(const Held&, Item item, Garbage&) override {
    reclaimed_.push_back(static_cast<NativeGroup*>(item.object));
  }
  Result<> fill(NativeGroup& group, std::span<seam::Binding> bindings, seam::CommandList* transient_in) const;

  Context& context_;
  Deletions& deletions_;
  Job filling_;
  std::vector<NativeGroup*> reclaimed_;
  std::vector<NativeGroup*> being_cleared_;  // by whoever has the turn
  Spares<NativeGroup> spare_groups_;
};

}  // namespace fenceline::detail
