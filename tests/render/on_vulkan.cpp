#include <fenceline/vulkan.hpp>

#include "suite.hpp"

fenceline::Result<fenceline::Device> fenceline::test::create_test_device(const DeviceDesc& desc) {
  return vulkan::create_device(desc);
}
