// PNG, JPEG and WebP, told apart by their bytes. Colour profiles and orientation tags are ignored, as glTF asks.
#pragma once

#include <fenceline/render/resources.hpp>
#include <string>

#include "support/files.hpp"

namespace viewer::gltf {

/// Reads only the header.
fenceline::Extent image_size(const Blob& file, const std::string& name);

/// Gives RGBA, 8 bits each.
Blob decode_image(const Blob& file, const std::string& name);

}  // namespace viewer::gltf
