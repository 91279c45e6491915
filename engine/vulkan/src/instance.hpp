#pragma once

#include <span>
#include <string>

#include "context.hpp"

namespace fenceline::vulkan {

using Extensions = std::vector<std::string>;

[[nodiscard]] bool contains(const Extensions& extensions, std::string_view name);
// Those of `wanted` that are on offer.
[[nodiscard]] Extensions offered_of(std::span<const VkExtensionProperties> offered,
                                    const List<std::string_view>& wanted);
[[nodiscard]] std::vector<const char*> c_strings(const Extensions& extensions);

// Creates Context::instance, with validation if that is asked for, and returns the extensions that it has.
Result<Extensions> create_instance(Context& context);

}  // namespace fenceline::vulkan
