#pragma once

#include <gmock/gmock.h>

#include <cstring>

#include "gltf/load.hpp"
#include "model.hpp"

namespace viewer::testing {

inline Scene load_bytes(const std::string& file, const gltf::Limits& limits = {}) {
  const Blob bytes(file.size());
  std::memcpy(bytes.data(), file.data(), file.size());
  Progress progress;
  return gltf::load(bytes, std::nullopt, progress, limits);
}

inline Scene load(const Model& model) { return load_bytes(model.glb()); }

inline Scene load_file(const std::filesystem::path& path) {
  Progress progress;
  return gltf::load(path, progress);
}

}  // namespace viewer::testing
