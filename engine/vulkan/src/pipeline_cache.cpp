#include "pipeline_cache.hpp"

#include <algorithm>
#include <cstring>

namespace fenceline::vulkan {

// Drivers are meant to check this themselves, and not all do.
bool PipelineCache::is_from_this_driver(std::span<const std::byte> saved) const {
  VkPipelineCacheHeaderVersionOne header{};
  if (saved.size() < sizeof header + sizeof(std::uint32_t)) return false;
  std::memcpy(&header, saved.data(), sizeof header);
  const VkPhysicalDeviceProperties& device = context_.properties;
  return header.vendorID == device.vendorID && header.deviceID == device.deviceID &&
         std::ranges::equal(header.pipelineCacheUUID, device.pipelineCacheUUID) &&
         std::ranges::equal(saved.last<sizeof device.driverVersion>(),
                            std::as_bytes(std::span(&device.driverVersion, 1)));
}

Result<> PipelineCache::open(std::span<const std::byte> saved) {
  VkPipelineCacheCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  if (is_from_this_driver(saved)) {
    info.initialDataSize = saved.size() - sizeof context_.properties.driverVersion;
    info.pInitialData = saved.data();
  }
  VkPipelineCache opened{};
  FENCELINE_TRY(
      create(opened, "create a pipeline cache", context_.vkCreatePipelineCache, context_.device, &info, nullptr));
  context_.vkDestroyPipelineCache(context_.device, std::exchange(handle, opened), nullptr);
  return {};
}

Result<std::vector<std::byte>> PipelineCache::save() const {
  constexpr std::string_view action = "save its pipeline cache";
  std::size_t size = 0;
  FENCELINE_TRY(check(context_.vkGetPipelineCacheData(context_.device, handle, &size, nullptr), action));
  std::vector<std::byte> saved(size);
  // If another thread has added to it meanwhile, this gives less, which is still a cache.
  FENCELINE_TRY(check(context_.vkGetPipelineCacheData(context_.device, handle, &size, saved.data()), action));
  saved.resize(size);
  std::ranges::copy(std::as_bytes(std::span(&context_.properties.driverVersion, 1)), std::back_inserter(saved));
  return saved;
}

}  // namespace fenceline::vulkan
