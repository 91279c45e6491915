// For the faults that plant.cmake plants.
#pragma once

#include <cstdlib>
#include <future>
#include <string_view>

inline bool planted(std::string_view fault) {
  const char* chosen = std::getenv("PLANTED");
  return chosen != nullptr && fault == chosen;
}

/// Makes a call where no autorelease pool is open.
template <class... Call>
auto on_bare_thread(Call... call) {
  return std::async(std::launch::async, call...).get();
}
