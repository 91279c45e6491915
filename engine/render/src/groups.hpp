// Groups, and the links from each resource to the groups that name it. The links are paid for when a group is made,
// so that a draw checks one handle and not every binding.
#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

// Checks a description, and makes its group, with no owner yet.
Result<GroupHandle> add_group(Core& core, Lock& lock, std::string_view name, std::span<const Binding> bindings,
                              seam::CommandList* transient_in, const Call& call);

// Unlinks a group, and retires its native one, unless that has been done.
void empty_group(Core& core, Lock& lock, GroupSlot& slot);

// Makes a group unusable because a resource that it names is being destroyed. Its handle lives on, to explain that.
void kill_group(Core& core, Lock& lock, GroupHandle handle, std::string_view lost_kind, const Provenance& lost);

// Points every group that names a buffer at its new storage. On failure nothing changes.
Result<> rebuild_groups(Core& core, Lock& lock, BufferHandle buffer, const Storage& storage, const Call& call);

void recycle_native_group(Core& core, Lock& lock, seam::Group* native);

}  // namespace fenceline::detail
