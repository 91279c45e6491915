#include <cstring>

#include "api/core.hpp"

namespace fenceline {

using detail::Delivery;
using detail::Lock;

namespace {

Delivery delivery_of(detail::Core& core, const detail::Held& held, BufferHandle buffer) {
  if (core.resources.of(buffer).find(buffer) == nullptr) return {Delivery::Stage::abandoned};
  return core.resources.guarded(held, buffer).delivery;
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
  detail::Visit visit(core.context);
  if (!visit) return detail::device_is_dropped();
  return visit.lock.without([&] {
    auto readback = read_once(device, where, read);
    // What on_memory_pressure dropped could not be freed while that recording was open.
    if (!readback && readback.error().code == ErrorCode::out_of_memory) return read_once(device, where, read);
    return readback;
  });
}

}  // namespace

bool Readback::ready() const {
  if (!core_) return true;
  detail::Visit visit(core_->context);
  const auto [stage, queue, value] = delivery_of(*core_, visit.lock, buffer_);
  if (!visit || stage == Delivery::Stage::abandoned || core_->context.is_lost(visit.lock)) return true;
  return stage == Delivery::Stage::submitted && core_->submitter.is_complete(visit.lock, {queue, value});
}

Result<std::span<const std::byte>> Readback::wait() const& {
  if (!core_) return empty();
  return serve(*core_, [&](Lock& lock) -> Result<std::span<const std::byte>> {
    const auto [stage, queue, value] = delivery_of(*core_, lock, buffer_);
    if (stage == Delivery::Stage::abandoned) return empty();
    if (stage == Delivery::Stage::being_recorded)
      return detail::misuse({"Readback::wait", Where()},
                            "its commands have not been submitted, so it would wait for ever");
    FENCELINE_TRY(core_->submitter.wait(lock, {queue, value}));
    if (core_->context.gate().is_closed(lock))
      return detail::device_is_dropped();  // the bytes go as soon as this returns
    const detail::Storage& storage = core_->resources.at(buffer_.handle()).first_storage;
    return std::span<const std::byte>(storage.mapped(), storage.size);
  });
}

Result<> Readback::copy_to(void* target, std::size_t size) const {
  return serve(*core_, [&](Lock& lock) -> Result<> {
    const std::byte* bytes = core_->resources.at(buffer_.handle()).first_storage.mapped();
    if (size > 0) lock.without([&] { std::memcpy(target, bytes, size); });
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
