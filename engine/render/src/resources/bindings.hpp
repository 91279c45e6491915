// One binding of a group: which resource it names, and whether it may.
#pragma once

#include "resources/resources.hpp"

namespace fenceline::detail {

// What a group needs of a resource that it names, of whatever kind. It lasts until that is reclaimed.
struct NamedResource {
  Dependents* dependents = nullptr;  // null for a sampler
  const Arrival* arrival = nullptr;
};

// A buffer whose storage is about to change.
struct Moving {
  BufferHandle buffer{};
  const Storage* to = nullptr;
};

// Checks a binding, and works out its defaults.
Result<> resolve(const Held& held, Resources& resources, const Limits& limits, const Binding& binding, Moving moving,
                 const Call& call, seam::Binding& resolved, NamedResource& named);

}  // namespace fenceline::detail
