// The choice of a backend. Each executable compiles its own definitions of these.
#pragma once

#include <fenceline/render.hpp>
#include <string_view>
#include <vector>

struct GLFWwindow;

namespace viewer {

/// `backend` is the value of --backend; empty means the platform's own. One that is not built in throws a Failure.
std::vector<fenceline::AdapterInfo> list_adapters(std::string_view backend);
fenceline::Device create_device(std::string_view backend, const fenceline::DeviceDesc& desc);

fenceline::Surface create_window_surface(fenceline::Device& device, GLFWwindow* window,
                                         const fenceline::SurfaceDesc& desc);

}  // namespace viewer
