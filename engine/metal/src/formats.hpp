#pragma once

#include <fenceline/render/group.hpp>

#include "cocoa.hpp"

namespace fenceline::metal {

/// Invalid where Metal has none.
MTL::PixelFormat pixel_format(Format format);
MTL::VertexFormat vertex_format(Format format);

/// Both list the comparisons in the same order.
inline MTL::CompareFunction to_metal(Compare compare) { return static_cast<MTL::CompareFunction>(compare); }

}  // namespace fenceline::metal
