#include <fenceline/metal.hpp>

#include "render/suite.hpp"

fenceline::Result<fenceline::Device> fenceline::test::create_test_device(const DeviceDesc& desc) {
  return metal::create_device(desc);
}
