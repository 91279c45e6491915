// The words of messages.
#pragma once

#include <fenceline/render/resources.hpp>
#include <fenceline/render/result.hpp>
#include <fenceline/seam/text.hpp>
#include <string>
#include <string_view>

namespace fenceline::detail {

using seam::text;

// A public function, and where the user called it.
struct Call {
  std::string_view function;
  Where where;
};

// "world.cpp:88"
std::string describe(Where where);
// `buffer "terrain"`, or `an unnamed buffer`
std::string named(std::string_view kind, std::string_view name);
// "64x32", or "64x32x8"
std::string describe(Extent size);
// "Usage::vertex | Usage::index"
std::string describe(Usage usage);

[[gnu::cold]] Error make_misuse(const Call& call, std::string_view problem);

// A mistake, as an error. The public call that returns it tells the callback; see `serve` in api/core.hpp.
template <class... Parts>
[[gnu::cold, gnu::noinline]] Error misuse(const Call& call, const Parts&... parts) {
  return make_misuse(call, text(parts...));
}

// The first of some enumerators that has none of its type's values, such as "Wrap has no value 7"; or else empty.
template <class Enum, class... Rest>
std::string bad_enumerator(std::string_view type, Enum value, Enum last, Rest... rest) {
  if (value > last) return text(type, " has no value ", static_cast<unsigned>(value));
  if constexpr (sizeof...(rest) > 0) return bad_enumerator(rest...);
  return {};
}

inline constexpr Format last_format = Format::bc7_srgb;
inline constexpr Usage buffer_usages = Usage::vertex | Usage::index | Usage::uniform | Usage::indirect | Usage::storage;
inline constexpr Usage texture_usages = Usage::sampled | Usage::storage | Usage::target;

// Whether a usage has some of those allowed, and nothing else.
constexpr bool is_some_of(Usage usage, Usage allowed) { return usage != Usage::none && (usage | allowed) == allowed; }

}  // namespace fenceline::detail
