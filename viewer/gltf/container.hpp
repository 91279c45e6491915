#pragma once

#include <optional>

#include "support/files.hpp"

namespace viewer::gltf {

/// The parts of a .glb. A .gltf is JSON alone.
struct Container {
  Blob json;
  std::optional<Blob> binary;
};

Container split_container(const Blob& file);

/// Whether a file is what a Git clone leaves in place of a large one, until `git lfs pull`.
bool is_lfs_pointer(const Blob& file);
inline constexpr std::string_view lfs_pointer_cause = "is a Git LFS pointer, not the real file; run `git lfs pull`";

}  // namespace viewer::gltf
