#include "shader.hpp"

#include "slots.hpp"

namespace fenceline::metal {

Error refused(std::string_view what, std::string_view name, const NS::Error* error) {
  return {ErrorCode::unavailable,
          "Metal refused " + std::string(what) + " \"" + std::string(name) + "\": " + describe(error)};
}

Result<Ref<MTL::Function>> compile(MTL::Device& device, const seam::Stage& stage, const Msl& msl) {
  const auto options = make<MTL::CompileOptions>();
  options->setLanguageVersion(static_cast<MTL::LanguageVersion>(msl_major << 16 | msl_minor));
  options->setPreserveInvariance(true);  // or `invariant gl_Position` is ignored
  NS::Error* error = nullptr;
  const auto library = NS::TransferPtr(device.newLibrary(to_metal(msl.source), options.get(), &error));
  if (!library) return refused("shader", stage.name, error);
  auto function = NS::TransferPtr(library->newFunction(to_metal("main0")));  // SPIRV-Cross's name for main
  if (!function) return refused("the entry point of shader", stage.name, nullptr);
  return function;
}

}  // namespace fenceline::metal
