#include "diagnostics.hpp"
#include "queues.hpp"

namespace fenceline {
namespace {

struct Delivery {
  std::uint64_t arrival = detail::never_submitted;
  std::span<const std::byte> bytes{};
};

Delivery delivery_of(detail::Core* core, BufferHandle buffer) {
  if (core == nullptr) return {};
  const detail::Lock lock(core->mutex);
  const detail::BufferSlot* slot = core->buffers.find(buffer);
  if (slot == nullptr) return {};
  return {slot->arrival, {slot->first_storage.mapped(), slot->first_storage.size}};
}

template <class Read>
Result<Readback> read_alone(Device& device, Where where, Read read) {
  auto commands = device.begin_commands("read", where);
  FENCELINE_TRY(commands);
  Readback readback;
  commands->copy([&](CopyPass& pass) { readback = read(pass); }, where);
  FENCELINE_TRY(commands->submit(where));
  return readback;
}

}  // namespace

bool Readback::ready() const {
  const std::uint64_t arrival = delivery_of(core_.get(), buffer_).arrival;
  if (arrival == detail::never_submitted || core_->lost) return true;
  if (arrival == detail::not_yet_submitted) return false;
  detail::poll_queues(*core_);
  return arrival <= core_->queues[seam::graphics_queue].completed;
}

Result<std::span<const std::byte>> Readback::wait() const& {
  const auto [arrival, bytes] = delivery_of(core_.get(), buffer_);
  if (arrival == detail::never_submitted) {
    return Error{ErrorCode::unavailable,
                 "the read-back is empty: its commands failed or were dropped, or the device is gone"};
  }
  if (arrival == detail::not_yet_submitted) {
    return misuse(*core_, {"Readback::wait", Where()},
                  "its commands have not been submitted, so it would wait for ever");
  }
  FENCELINE_TRY(detail::wait_for(*core_, seam::graphics_queue, arrival));
  return bytes;
}

Result<Readback> Device::read(BufferSlice source, std::uint64_t size, Where where) {
  return read_alone(*this, where, [&](CopyPass& pass) { return pass.read(source, size, where); });
}

Result<Readback> Device::read(TextureHandle source, const TextureRegion& region, Where where) {
  return read_alone(*this, where, [&](CopyPass& pass) { return pass.read(source, region, where); });
}

}  // namespace fenceline
