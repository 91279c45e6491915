#pragma once

#include "base/diagnostics.hpp"

namespace fenceline::detail {

// What messages say about a resource.
struct Provenance {
  std::string name;
  Where created;
  Where destroyed;
  std::uint64_t destroyed_in_frame = 0;
  std::uint32_t generation = 0;
  bool engines_own = false;

  // `buffer "terrain" was destroyed in frame 412 (editor.cpp:31); created at world.cpp:40`
  [[nodiscard]] std::string obituary(std::string_view kind) const {
    return text(named(kind, name), " was destroyed in frame ", destroyed_in_frame, " (",
                destroyed.line() != 0 ? describe(destroyed) : "its owner was dropped or replaced", "); created at ",
                describe(created));
  }
};

// What is known of a resource as it is made.
struct Origin {
  std::string_view name;
  Where where;
  bool engines_own = false;  // it belongs to a recording or a frame, so the user may not destroy or resize it
};

}  // namespace fenceline::detail
