// Reads glTF 2.0. A file that cannot be shown throws a Failure that names the cause.
#pragma once

#include <filesystem>
#include <optional>

#include "scene/progress.hpp"
#include "scene/scene.hpp"

namespace viewer::gltf {

/// Each is checked before the memory or time that it guards is spent.
struct Limits {
  std::uint64_t file_bytes = 8ULL << 30;         ///< the model, its buffers and its images together
  std::uint64_t json_bytes = 1ULL << 30;         ///< the JSON alone
  std::uint64_t geometry_bytes = 8ULL << 30;     ///< once decoded
  std::uint64_t texture_bytes = 16ULL << 30;     ///< once decoded, without mips
  std::uint64_t implicit_elements = 20'000'000;  ///< of accessors that have no bytes in the file, together
  std::uint64_t instances = 2'500'000;           ///< of primitives; their transforms fill one storage buffer
  std::uint64_t drawn_vertices = 3'000'000'000;  ///< in one frame, with instances counted
  std::uint32_t image_side = 16384;
};

/// Tells .gltf from .glb by the bytes, whatever the file is called.
Scene load(const std::filesystem::path& path, Progress& progress, const Limits& limits = {});

/// Reads a file that is in memory. Without a folder, it can name no other file.
Scene load(const Blob& file, const std::optional<std::filesystem::path>& folder, Progress& progress,
           const Limits& limits);

}  // namespace viewer::gltf
