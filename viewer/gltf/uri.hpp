#pragma once

#include <filesystem>
#include <optional>

#include "gltf/json.hpp"
#include "support/files.hpp"

namespace viewer::gltf {

/// The bytes of a `data:` URI; nothing for any other kind.
std::optional<Blob> decode_data_uri(const Json& uri);

/// The path that a URI names. Fails if it has a scheme or a host.
std::filesystem::path local_path(const Json& uri);

}  // namespace viewer::gltf
