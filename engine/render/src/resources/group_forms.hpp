#pragma once

#include <fenceline/seam/merging.hpp>
#include <set>

#include "memory/allocator.hpp"

namespace fenceline::detail {

// A set of a pipeline, as groups must fit it. There is one object for each value, so its address stands for it.
struct FormLayout {
  seam::SetLayout declarations;
  bool in_record = false;  // merged draws reach it without a bind
  mutable int users = 0;   // forms of live pipelines; under the lock

  friend bool operator<(const FormLayout& a, const FormLayout& b) {
    return std::tie(a.declarations, a.in_record) < std::tie(b.declarations, b.in_record);
  }
};

// Which of a group's uniform entries the first two blocks of a layout are, since that may leave some out.
struct BlockRanks : std::array<std::uint8_t, seam::Slides().size()> {
  [[nodiscard]] seam::Slides pick(const seam::Slides& of_group) const {
    const auto slide = [&](std::uint8_t rank) { return rank < of_group.size() ? of_group[rank] : 0; };
    return {slide(front()), slide(back())};
  }
};

// A group as one layout sees it. It is made at the first draw or dispatch that needs it, which is when the fit is
// checked, so later ones compare one pointer. It does not change once others can see it.
struct alignas(64) GroupForm {  // so that a draw reads one line of the cache
  // An entry of the group that each use has to look at.
  struct Watched {
    const Binding* binding;
    seam::Use use;
  };

  const FormLayout* layout = nullptr;
  GroupForm* next = nullptr;  // of the same group
  seam::GroupUnits units{};
  std::vector<Watched> watched;  // those that the GPU can write
  std::unique_ptr<seam::Group> native;
  BlockRanks ranks{};
};

// Fills, clears and reuses the backend's groups, which allows one thread at a time.
class GroupForms final : Retirer {
 public:
  GroupForms(Context& context, Deletions& deletions) : context_(context), deletions_(deletions) {}

  [[nodiscard]] const FormLayout* layout_of(const Held&, const FormLayout& layout) {
    return &*layouts_.insert(layout).first;
  }

  [[nodiscard]] Turn take_turn(Lock& lock) { return {filling_, lock}; }
  // The caller keeps what the bindings name from being freed. See seam::Group::fill.
  Result<GroupForm*> make(Lock& lock, const Turn& turn, const seam::Pipeline& pipeline, std::uint32_t set,
                          std::span<seam::Binding> bindings, seam::CommandList* transient_in);
  // With all that follow it.
  void retire(const Held& held, GroupForm* first) {
    if (first != nullptr) deletions_.retire(held, *this, {.object = first});
  }
  // Gives the backend back what reclaimed forms held.
  void clear_reclaimed(Lock& lock);

  void sweep_spares(Lock& lock, Sweep which) { spares_.sweep(lock, which); }
  void sweep_pools(Lock& lock, Sweep which);

 private:
  void reclaim(const Held& held, Item item, Garbage& garbage) override;

  Context& context_;
  Deletions& deletions_;
  std::set<FormLayout> layouts_;
  Job filling_;
  std::vector<GroupForm*> reclaimed_;
  std::vector<GroupForm*> being_cleared_;  // by whoever has the turn
  Spares<GroupForm> spares_;
};

}  // namespace fenceline::detail
