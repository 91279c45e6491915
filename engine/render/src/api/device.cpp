// A Device's own life, its waits, and reclaiming.
#include "api/core.hpp"

namespace fenceline {

using detail::Lock;
using detail::Visit;

// The old one goes while it is still here, since its deleters may use it.
Device& Device::operator=(Device&& other) noexcept {
  if (this == &other) return *this;
  if (core_) core_->shut_down();
  core_ = std::move(other.core_);
  return *this;
}

Device::~Device() {
  if (core_) core_->shut_down();
}

detail::Core& Device::core() const {
  if (!core_) abort_with({ErrorCode::misuse, "a Device was used after it was moved from"});
  return *core_;
}

bool Device::is_complete(Ticket ticket, Where where) {
  const Result<bool> complete = serve(core(), [&](Lock& lock) -> Result<bool> {
    FENCELINE_TRY(core_->timelines.check_ticket(lock, ticket, {"is_complete", where}));
    return core_->submitter.is_complete(lock, ticket);
  });
  return !complete || *complete;  // or a loop would wait for ever
}

Result<> Device::wait(Ticket ticket, Where where) {
  return serve(core(), [&](Lock& lock) -> Result<> {
    FENCELINE_TRY(core_->timelines.check_ticket(lock, ticket, {"wait", where}));
    return core_->submitter.wait(lock, ticket);
  });
}

Result<> Device::wait_idle() {
  return serve(core(), [&](Lock& lock) -> Result<> {
    FENCELINE_TRY(core_->submitter.wait_idle(lock));
    core_->reclaimer.do_full_round(lock);
    return {};
  });
}

void Device::retire(Deleter deleter) {
  Visit visit(core().context);  // also as the device goes, which drains what its deleters retire
  if (visit) core_->reclaimer.catch_up_if_behind(visit.lock);
  core_->deletions.retire(visit.lock, std::move(deleter));
}

void Device::reclaim() {
  if (Visit visit(core().context); visit) core_->reclaimer.do_full_round(visit.lock);
}

void Device::trim() {
  if (Visit visit(core().context); visit) core_->reclaimer.trim(visit.lock);
}

}  // namespace fenceline
