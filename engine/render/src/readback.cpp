#include <cstring>

#include "queues.hpp"
#include "visit.hpp"

namespace fenceline {
namespace {

struct Delivery {
  std::uint64_t arrival = detail::never_submitted;
  std::span<const std::byte> bytes{};
};

Delivery delivery_of(detail::Core& core, detail::Lock&, BufferHandle buffer) {
  const detail::BufferSlot* slot = core.buffers.find(buffer);
  if (slot == nullptr) return {};
  return {slot->arrival, {slot->first_storage.mapped(), slot->first_storage.size}};
}

Error empty() {
  return {ErrorCode::unavailable,
          "the read-back is empty: its commands failed or were dropped, or it has been moved from"};
}

template <class Read>
Result<Readback> read_once(Device& device, Where where, Read read) {
  auto commands = device.begin_commands("read", where);
  FENCELINE_TRY(commands);
  Readback readback;
  commands->copy([&](CopyPass& pass) { readback = read(pass); }, where);
  FENCELINE_TRY(commands->submit(where));
  return readback;
}

template <class Read>
Result<Readback> read_alone(Device& device, detail::Core& core, Where where, Read read) {
  const detail::Visit visit(core, detail::Visit::unlocked);
  if (!visit) return detail::device_is_dropped();
  auto readback = read_once(device, where, read);
  // What on_memory_pressure dropped could not be freed while that recording was open.
  if (!readback && readback.error().code == ErrorCode::out_of_memory) return read_once(device, where, read);
  return readback;
}

}  // namespace

bool Readback::ready() const {
  if (!core_) return true;
  detail::Visit visit(*core_);
  const std::uint64_t arrival = delivery_of(*core_, visit.lock, buffer_).arrival;
  if (!visit || arrival == detail::never_submitted || core_->lost) return true;
  if (arrival == detail::not_yet_submitted) return false;
  visit.lock.unlock();
  detail::poll_queues(*core_);
  return arrival <= core_->queues[seam::graphics_queue].completed;
}

Result<std::span<const std::byte>> Readback::wait() const& {
  if (!core_) return empty();
  return serve(*core_, [&](detail::Lock& lock) -> Result<std::span<const std::byte>> {
    const auto [arrival, bytes] = delivery_of(*core_, lock, buffer_);
    if (arrival == detail::never_submitted) return empty();
    if (arrival == detail::not_yet_submitted)
      return detail::misuse({"Readback::wait", Where()},
                            "its commands have not been submitted, so it would wait for ever");
    {
      const detail::Unlocked unlocked(lock);
      FENCELINE_TRY(detail::wait_for(*core_, seam::graphics_queue, arrival));
    }
    if (core_->gate.closed(lock)) return detail::device_is_dropped();  // the bytes go as soon as this returns
    return bytes;
  });
}

Result<> Readback::copy_to(void* target, std::size_t size) const {
  return serve(*core_, [&](detail::Lock& lock) -> Result<> {
    const std::span<const std::byte> bytes = delivery_of(*core_, lock, buffer_).bytes;
    lock.unlock();
    if (size > 0) std::memcpy(target, bytes.data(), size);
    return {};
  });
}

Result<Readback> Device::read(BufferSlice source, std::uint64_t size, Where where) {
  return read_alone(*this, core(), where, [&](CopyPass& pass) { return pass.read(source, size, where); });
}

Result<Readback> Device::read(TextureHandle source, const TextureRegion& region, Where where) {
  return read_alone(*this, core(), where, [&](CopyPass& pass) { return pass.read(source, region, where); });
}

}  // namespace fenceline
