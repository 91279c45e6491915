#pragma once

#include "cocoa.hpp"
#include "translator.hpp"

namespace fenceline::metal {

/// Compiles a stage's MSL.
Result<Ref<MTL::Function>> compile(MTL::Device& device, const seam::Stage& stage, const Msl& msl);

/// The error for a shader or a pipeline that Metal would not make.
Error refused(std::string_view what, std::string_view name, const NS::Error* error);

}  // namespace fenceline::metal
