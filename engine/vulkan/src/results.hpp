#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <fenceline/render/result.hpp>
#include <string_view>
#include <vector>

namespace fenceline::vulkan {

// `action` finishes the sentence "Vulkan could not...".
[[gnu::cold]] Error error_of(VkResult result, std::string_view action);

inline Result<> check(VkResult result, std::string_view action) {
  if (result >= VK_SUCCESS) return {};
  return error_of(result, action);
}

// Calls a function whose last argument receives a new object. A call that fails may leave anything there, and `object`
// must stay null for its destructor.
template <class Object, class Function, class... Arguments>
Result<> create(Object& object, std::string_view action, const Function& function, Arguments... arguments) {
  Object created{};
  FENCELINE_TRY(check(function(arguments..., &created), action));
  object = created;
  return {};
}

// Calls one of Vulkan's "count, then fill" functions.
template <class Item, class Function, class... Arguments>
Result<std::vector<Item>> enumerate(std::string_view action, Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  FENCELINE_TRY(check(function(arguments..., &count, nullptr), action));
  std::vector<Item> items(count);
  FENCELINE_TRY(check(function(arguments..., &count, items.data()), action));
  items.resize(count);
  return items;
}

}  // namespace fenceline::vulkan
