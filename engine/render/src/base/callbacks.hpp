#pragma once

#include <exception>
#include <string_view>

namespace fenceline::detail {

void print_exception(std::string_view callback, std::string_view what);

// Calls a function of the user's from the middle of the engine's work, or the driver's, which no exception may cut
// short. One that comes is printed, and goes no further.
template <class Function>
void call_user([[maybe_unused]] std::string_view callback, Function&& function) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    function();
  } catch (const std::exception& exception) {
    print_exception(callback, exception.what());
  } catch (...) {
    print_exception(callback, "it is no std::exception");
  }
#else
  function();
#endif
}

}  // namespace fenceline::detail
