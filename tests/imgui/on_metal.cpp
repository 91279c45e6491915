#include <fenceline/metal.hpp>

#include "fixture.hpp"

fenceline::Result<fenceline::Device> fenceline::imgui::create_test_device(const DeviceDesc& desc) {
  return metal::create_device(desc);
}
