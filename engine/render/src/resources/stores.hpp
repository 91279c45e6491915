#pragma once

#include "resources/moved_storage.hpp"
#include "resources/native_groups.hpp"

namespace fenceline::detail {

// Where the parts of resources come from, and go back to.
struct Stores {
  Deletions& deletions;
  Allocator& allocator;
  MovedStorage& moved_storage;
  NativeGroups& native_groups;
};

}  // namespace fenceline::detail
