#include <algorithm>
#include <cctype>
#include <chrono>

#include "frames.hpp"
#include "memory.hpp"
#include "queues.hpp"
#include "reclaim.hpp"
#include "surfaces.hpp"
#include "uploads.hpp"

namespace fenceline {
namespace detail {
namespace {

// With no global counter to draw on, two devices share a tag about once in 65,000 times.
std::uint16_t make_tag(const void* backend) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  const auto now = static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  return static_cast<std::uint16_t>((now ^ reinterpret_cast<std::uintptr_t>(backend)) * golden_ratio >> 48);
}

DeviceInfo info_of(const seam::Backend& backend, const DeviceDesc& desc) {
  DeviceInfo info = backend.info;
  info.direct_writes &= desc.direct_writes;
  return info;
}

// The engine cannot see where a native handle is used, so the next submit waits for its background upload.
void order_after_upload(Core& core, Lock& lock, std::uint64_t after_transfer) {
  core.publish_writes(lock);
  if (after_transfer == 0) return;
  UploadSet& uploads = pending_uploads(core, lock, seam::graphics_queue);
  uploads.after_transfer = std::max(uploads.after_transfer, after_transfer);
}

// Frees all that is native. What is left of the Core only serves owners, surfaces and commands that outlive it.
void shut_down(Core& core) {
  for (const auto& recording : core.recordings) {
    if (recording->pass != PassKind::none)
      abort_with({ErrorCode::misuse, "the device was dropped inside a pass of " + describe(*recording)});
    recording->end_list();  // before the images that it names go
    recording->swapchain_used.reset();
  }
  while (!core.surfaces.empty()) core.surfaces.back()->close();
  for (const seam::Queue queue : {seam::graphics_queue, seam::transfer_queue}) {
    wait_before_freeing(core, queue, core.queues[queue].submitted);
  }

  Lock lock(core.mutex);
  core.closing = true;
  for (const auto& recording : core.recordings) {
    if (!recording->id) continue;
    recording->error = Error{ErrorCode::device_lost, "the device was dropped before its commands"};
    if (recording->frame) destroy(core, lock, recording->frame->backbuffer, Where());
    close_recording(core, lock, *recording, never_submitted);
  }
  drain(core, lock);  // first, since the user's deleters may own resources
  destroy_leaks(core, lock);
  drain(core, lock);
  trim(core, lock);

  core.spare_groups.clear();
  for (const auto& recording : core.recordings) recording->lists.clear();
  for (Queue& queue : core.queues) queue.spare.clear();
  core.backend.reset();
  core.lost = core.shut_down = true;
  if (core.owner_count > 0) core.kept_for_owners = core.shared_from_this();
}

}  // namespace

Core::Core(std::unique_ptr<seam::Backend> device_backend, DeviceDesc device_desc, std::uint16_t tag)
    : backend(std::move(device_backend)),
      desc(std::move(device_desc)),
      info(info_of(*backend, desc)),
      buffers(tag),
      textures(tag),
      groups(tag),
      pipelines(tag),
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
  const std::uint16_t tag = detail::make_tag(backend.get());
  Device device(std::make_shared<detail::Core>(std::move(backend), desc, tag));
  detail::Core& core = *device.core_;
  FENCELINE_TRY(check_frames_in_flight(core, desc.frames_in_flight, call));
  if (desc.staging_limit < least_limit || (desc.memory_limit != 0 && desc.memory_limit < least_limit)) {
    return misuse(core, call, "the memory and staging limits are in bytes, and at least ", least_limit);
  }
  set_memory_limits(core);
  return device;
}

Device& Device::operator=(Device&& other) noexcept {
  Device old(std::move(other));
  std::swap(core_, old.core_);
  return *this;
}

Device::~Device() {
  if (core_) detail::shut_down(*core_);
}

const DeviceInfo& Device::info() const { return core_->info; }

seam::Backend& seam::Access::backend(const Device& device) { return *device.core_->backend; }

Result<seam::BufferAt> seam::Access::native(const Device& device, BufferHandle buffer, Where where) {
  detail::Lock lock(device.core_->mutex);
  const auto slot = find(*device.core_, lock, buffer, {"native", where});
  FENCELINE_TRY(slot);
  detail::order_after_upload(*device.core_, lock, (*slot)->after_transfer);
  return (*slot)->storage.load()->at;
}

Result<seam::Texture*> seam::Access::native(const Device& device, TextureHandle texture, Where where) {
  detail::Lock lock(device.core_->mutex);
  const auto slot = find(*device.core_, lock, texture, {"native", where});
  FENCELINE_TRY(slot);
  detail::order_after_upload(*device.core_, lock, (*slot)->after_transfer);
  return (*slot)->native;
}

}  // namespace fenceline
