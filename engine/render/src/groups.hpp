// Groups, and the links from each resource to the groups that name it. The links are paid for when a group is made,
// so that a draw checks one handle and not every binding.
#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

// Checks a description, and makes its group, with no owner yet. Lets go of the lock.
Result<GroupHandle> add_group(Core& core, Lock& lock, std::string_view name, std::span<const Binding> bindings,
                              seam::CommandList* transient_in, const Call& call);

// Unlinks a group, and retires its native one, unless that has been done.
void empty_group(Core& core, Lock& lock, GroupSlot& slot);

// Makes a group unusable because a resource that it names is being destroyed. Its handle lives on, to explain that.
void kill_group(Core& core, Lock& lock, GroupHandle handle, std::string_view lost_kind, const Provenance& lost);

// The turn to fill or clear native groups. Taking it may let go of the lock.
class FillingTurn {
 public:
  FillingTurn(Core& core, Lock& lock) : turn_(core.filling, std::try_to_lock) {
    if (turn_) return;
    const Unlocked unlocked(lock);
    turn_.lock();
  }

 private:
  std::unique_lock<Mutex> turn_;
};

// Points every group that names a live buffer at its new storage. On failure nothing changes. It lets go of the lock
// before it changes anything, and fails if the buffer is destroyed meanwhile.
Result<> rebuild_groups(Core& core, Lock& lock, const FillingTurn& turn, BufferHandle buffer, const Storage& storage,
                        const Call& call);

// These two let go of the lock.
void recycle_native_groups(Core& core, Lock& lock, std::span<seam::Group* const> natives);
void free_idle_descriptor_pools(Core& core, Lock& lock, std::uint32_t patience);

}  // namespace fenceline::detail
