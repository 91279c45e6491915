#pragma once

#include <fenceline/render/result.hpp>
#include <fenceline/render/shader.hpp>

#include "cocoa.hpp"

namespace fenceline::metal {

/// Compiles a shader's MSL.
Result<Ref<MTL::Function>> compile(MTL::Device& device, const Shader& shader);

/// The error for a shader or a pipeline that Metal would not make.
Error refused(std::string_view what, std::string_view name, const NS::Error* error);

}  // namespace fenceline::metal
