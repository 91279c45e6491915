#pragma once

#include "resources/group_forms.hpp"
#include "resources/moved_storage.hpp"

namespace fenceline::detail {

// Where the parts of resources come from, and go back to.
struct Stores {
  Deletions& deletions;
  Allocator& allocator;
  MovedStorage& moved_storage;
  GroupForms& group_forms;
};

}  // namespace fenceline::detail
