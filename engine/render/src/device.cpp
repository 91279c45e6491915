#include <algorithm>
#include <cctype>
#include <chrono>

#include "frames.hpp"
#include "memory.hpp"
#include "queues.hpp"
#include "reclaim.hpp"
#include "surfaces.hpp"
#include "uploads.hpp"
#include "visit.hpp"

namespace fenceline {
namespace detail {
namespace {

// With no global counter to draw on, two devices share the part of this in their handles about once in 65,000 times.
std::uint64_t make_identity(const void* core) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  const auto now = static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  return (now ^ reinterpret_cast<std::uintptr_t>(core)) * golden_ratio;
}

std::uint16_t tag_of(std::uint64_t identity) { return static_cast<std::uint16_t>(identity >> 48); }

DeviceInfo info_of(const seam::Backend& backend, const DeviceDesc& desc) {
  DeviceInfo info = backend.info;
  info.direct_writes &= desc.direct_writes;
  return info;
}

// The engine cannot see where a native handle is used, so the next submit waits for its background upload.
void order_after_upload(Core& core, Lock& lock, std::uint64_t after_transfer) {
  core.direct_writes.flush();
  if (after_transfer == 0) return;
  UploadSet& uploads = pending_uploads(core, lock, seam::graphics_queue);
  uploads.after_transfer = std::max(uploads.after_transfer, after_transfer);
}

// Frees all that is native. What is left of the Core only serves owners, surfaces and commands that outlive it.
void shut_down(Core& core) {
  Lock lock(core.mutex);
  if (core.gate.holds_this_thread(lock))
    abort_with({ErrorCode::misuse, "the device was dropped inside a pass, or inside one of its own callbacks"});
  core.gate.close(lock);

  // From here on, other threads can only drop owners, and wait for their surfaces.
  std::vector<Recording*> open = core.open_recordings;
  std::erase_if(open, [](const Recording* recording) { return recording->is_appended; });
  const std::vector<SurfaceState*> surfaces = core.surfaces;
  lock.unlock();
  for (Recording* recording : open) recording->discard_lists();  // before the images that they name go
  for (SurfaceState* surface : surfaces) surface->close();
  for (Recording* recording : open) abandon(*recording);
  for (const seam::Queue queue : {seam::graphics_queue, seam::transfer_queue}) {
    wait_before_freeing(core, queue, core.queues[queue].submitted);
  }

  lock.lock();
  add_awaited_mips(core, lock, UINT64_MAX);  // so that what they have borrowed goes with the pending uploads
  drain(core, lock);                         // first, since the user's deleters may own resources
  destroy_leaks(core, lock);
  drain(core, lock);
  trim(core, lock);
  {
    const Unlocked unlocked(lock);
    core.mip_pipeline.reset();
    core.backend.reset();
  }
  core.lost = core.shut_down = true;
  if (core.owner_count > 0) core.kept_for_owners = core.shared_from_this();
}

}  // namespace

Core::Core(std::unique_ptr<seam::Backend> device_backend, DeviceDesc device_desc)
    : backend(std::move(device_backend)),
      desc(std::move(device_desc)),
      info(info_of(*backend, desc)),
      identity(make_identity(this)),
      buffers(tag_of(identity)),
      textures(tag_of(identity)),
      groups(tag_of(identity)),
      pipelines(tag_of(identity)),
      frames_in_flight(desc.frames_in_flight) {}

Core::~Core() = default;

}  // namespace detail

Result<std::size_t> seam::match_adapter(std::span<const AdapterInfo> adapters, std::string_view wanted) {
  const auto same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  std::string names;
  for (std::size_t index = 0; index < adapters.size(); ++index) {
    if (wanted.empty() || std::ranges::search(adapters[index].name, wanted, same_letter)) return index;
    names += text(index == 0 ? "\"" : ", \"", adapters[index].name, "\"");
  }
  return Error{ErrorCode::unavailable, text("no device has \"", wanted, "\" in its name; choose from ", names)};
}

Result<Device> seam::Access::create_device(std::unique_ptr<Backend> backend, const DeviceDesc& desc) {
  constexpr std::uint64_t least_limit = 1 << 20;
  const detail::Call call{"create_device", Where()};
  Device device(std::make_shared<detail::Core>(std::move(backend), desc));
  FENCELINE_TRY(serve(device.core(), [&](detail::Lock&) -> Result<> {
    FENCELINE_TRY(detail::check_frames_in_flight(desc.frames_in_flight, call));
    if (desc.staging_limit >= least_limit && (desc.memory_limit == 0 || desc.memory_limit >= least_limit)) return {};
    return misuse(call, "the memory and staging limits are in bytes, and at least ", least_limit);
  }));
  set_memory_limits(device.core());
  return device;
}

// The old one goes while it is still here, since its deleters may use it.
Device& Device::operator=(Device&& other) noexcept {
  if (this == &other) return *this;
  if (core_) detail::shut_down(*core_);
  core_ = std::move(other.core_);
  return *this;
}

Device::~Device() {
  if (core_) detail::shut_down(*core_);
}

detail::Core& Device::core() const {
  if (!core_) abort_with({ErrorCode::misuse, "a Device was used after it was moved from"});
  return *core_;
}

const DeviceInfo& Device::info() const { return core().info; }

seam::Backend& seam::Access::backend(const Device& device) { return *device.core().backend; }

Result<seam::BufferAt> seam::Access::native(const Device& device, BufferHandle buffer, Where where) {
  return serve(device.core(), [&](detail::Lock& lock) -> Result<BufferAt> {
    const auto slot = find(*device.core_, lock, buffer, {"native", where});
    FENCELINE_TRY(slot);
    detail::order_after_upload(*device.core_, lock, (*slot)->after_transfer);
    return (*slot)->storage.load()->at;
  });
}

Result<seam::Texture*> seam::Access::native(const Device& device, TextureHandle texture, Where where) {
  return serve(device.core(), [&](detail::Lock& lock) -> Result<Texture*> {
    const auto slot = find(*device.core_, lock, texture, {"native", where});
    FENCELINE_TRY(slot);
    detail::order_after_upload(*device.core_, lock, (*slot)->after_transfer);
    return (*slot)->native;
  });
}

}  // namespace fenceline
