// What a backend's public functions call.
#include <algorithm>
#include <cctype>

#include "api/core.hpp"
#include "resources/pipeline_cache.hpp"

namespace fenceline {

using detail::Core;
using detail::Lock;

namespace {

// The engine cannot see where a native handle is used, so the next submission waits for its background upload.
template <class Kind>
Result<const detail::Shared<Kind>*> find_for_native_use(Core& core, const detail::Held& held, Handle<Kind> handle,
                                                        Where where) {
  auto found = core.resources.find(held, handle, {"native", where});
  FENCELINE_TRY(found);
  core.direct_writes.flush(held);
  seam::SyncPoint arrival;
  (*found)->arrival.add_to(arrival);
  if (!arrival.is_start()) core.upload_sets.pending(held, seam::graphics_queue).after.include(arrival);
  return found;
}

}  // namespace

Result<std::size_t> seam::match_adapter(std::span<const AdapterInfo> adapters, std::string_view wanted) {
  const auto same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  std::string names;
  for (std::size_t index = 0; index < adapters.size(); ++index) {
    if (wanted.empty() || std::ranges::search(adapters[index].name, wanted, same_letter)) return index;
    names += seam::text(index == 0 ? "\"" : ", \"", adapters[index].name, "\"");
  }
  return Error{ErrorCode::unavailable, seam::text("no device has \"", wanted, "\" in its name; choose from ", names)};
}

Result<Device> seam::Access::create_device(std::unique_ptr<Backend> backend, const DeviceDesc& desc) {
  constexpr std::uint64_t least_limit = detail::mebibyte;
  const detail::Call call{"create_device", Where()};
  detail::load_pipeline_cache(*backend, desc.pipeline_cache);
  Device device(std::make_shared<Core>(std::move(backend), desc));
  FENCELINE_TRY(serve(device.core(), [&](Lock& lock) -> Result<> {
    FENCELINE_TRY(device.core_->frames.set_in_flight(lock, desc.frames_in_flight, call));
    if (desc.staging_limit >= least_limit && (desc.memory_limit == 0 || desc.memory_limit >= least_limit)) return {};
    return misuse(call, "the memory and staging limits are in bytes, and at least ", least_limit);
  }));
  return device;
}

Result<Surface> seam::Access::create_surface(Device& device, std::unique_ptr<seam::Surface> window,
                                             const SurfaceDesc& desc, Where where) {
  return serve(device.core(), [&](Lock& lock) -> Result<fenceline::Surface> {
    auto state = device.core_->surfaces.create(lock, device.core_, window, desc, {"create_surface", where});
    if (state) return fenceline::Surface(std::move(*state));
    lock.free(std::move(window));
    return state.error();
  });
}

seam::Backend& seam::Access::backend(const Device& device) { return device.core().context.backend(); }

Result<seam::BufferAt> seam::Access::native(const Device& device, BufferHandle buffer, Where where) {
  return serve(device.core(), [&](Lock& lock) -> Result<BufferAt> {
    const auto found = find_for_native_use(*device.core_, lock, buffer, where);
    FENCELINE_TRY(found);
    return (*found)->current().at;
  });
}

Result<seam::Texture*> seam::Access::native(const Device& device, TextureHandle texture, Where where) {
  return serve(device.core(), [&](Lock& lock) -> Result<Texture*> {
    const auto found = find_for_native_use(*device.core_, lock, texture, where);
    FENCELINE_TRY(found);
    return (*found)->native;
  });
}

}  // namespace fenceline
