#pragma once

#include <string>
#include <string_view>

#include "core.hpp"

namespace fenceline::detail {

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
// "1.5 MiB"
std::string describe_bytes(std::uint64_t bytes);

// Tells the diagnostics callback of a mistake, and returns it as an error.
[[gnu::cold]] Error report_misuse(const Core& core, const Call& call, std::string_view problem);

template <class... Parts>
[[gnu::cold, gnu::noinline]] Error misuse(const Core& core, const Call& call, const Parts&... parts) {
  return report_misuse(core, call, text(parts...));
}

// Every error of a backend passes through here, so that a lost device is noticed and announced once.
Error from_backend(Core& core, Error error);

[[gnu::cold]] Result<> device_is_lost();

// Fails once the device is lost.
inline Result<> check_device(const Core& core) {
  if (!core.lost.load(std::memory_order_relaxed)) return {};
  return device_is_lost();
}

}  // namespace fenceline::detail
