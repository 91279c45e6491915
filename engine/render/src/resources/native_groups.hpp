#pragma once

#include "memory/allocator.hpp"
#include "resources/dependents.hpp"
#include "resources/provenance.hpp"

namespace fenceline::detail {

// The backend's form of a group, as it stands between two resizes of its buffers.
struct NativeGroup {
  std::unique_ptr<seam::Group> native;
  seam::BindingDetails details;
};

// A group's bindings, each with its link in the list of the resource that it names.
struct GroupMembers {
  std::vector<Binding> bindings;
  std::vector<Dependents::Link> links;
  Provenance lost;  // the resource whose end broke the group
  std::string_view lost_kind;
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

  [[nodiscard]] std::unique_ptr<GroupMembers> take_members(const Held& held) { return spare_members_.take(held); }
  void give_members(const Held& held, std::unique_ptr<GroupMembers> members) {
    spare_members_.give(held, std::move(members));
  }

  void sweep_spares(Lock& lock, Sweep which);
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
  Spares<GroupMembers> spare_members_;
};

}  // namespace fenceline::detail
