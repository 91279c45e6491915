#include "base/context.hpp"

#include <chrono>

#include <fenceline/seam/hash.hpp>

namespace fenceline::detail {
namespace {

DeviceInfo info_of(const seam::Backend& backend, const DeviceDesc& desc) {
  DeviceInfo info = backend.info;
  info.direct_writes &= desc.direct_writes;
  return info;
}

}  // namespace

Context::Context(std::unique_ptr<seam::Backend> backend, DeviceDesc desc)
    : backend_(std::move(backend)),
      desc_(std::move(desc)),
      info_(info_of(*backend_, desc_)),
      merges_draws_(backend_->merges_draws),
      identity_(seam::mix(std::chrono::steady_clock::now().time_since_epoch().count(), this)) {}

Error Context::note(Lock& lock, Error error) {
  if (error.code == ErrorCode::device_lost && !lost_) {
    lost_ = true;
    report(lock, MessageKind::device_lost, error.message);
  }
  return error;
}

void Context::report(Lock& lock, MessageKind kind, std::string_view text) const {
  lock.without([&] { seam::report(desc_, {kind, text}); });
}

void Context::drop_backend(Lock& lock) {
  lost_ = true;
  lock.free(std::move(backend_));
}

Result<> Context::lost_error() {
  return Error{ErrorCode::device_lost, "the device is lost; drop it and create another"};
}

Error device_is_dropped() { return {ErrorCode::device_lost, "the device has been dropped"}; }

}  // namespace fenceline::detail
