// How every public call gets into a device, and how its mistakes get out.
#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

// Takes the device's lock, and keeps the device from going until it ends. The lock may be let go meanwhile.
class Visit {
 public:
  explicit Visit(Core& core) : lock(core.mutex), gate_(core.gate), admitted_(gate_.enter(lock, visitor_)) {}
  enum WithoutLock { unlocked };
  Visit(Core& core, WithoutLock) : Visit(core) { lock.unlock(); }
  Visit(const Visit&) = delete;
  ~Visit() {
    if (!admitted_) return;
    if (!lock.owns_lock()) lock.lock();
    gate_.leave(lock, visitor_);
  }

  // False once the device is being dropped.
  explicit operator bool() const { return admitted_; }

  Lock lock;

 private:
  Gate& gate_;
  Gate::Visitor visitor_;
  bool admitted_;
};

// Runs `body(lock)` in a visit. The callback hears of a misuse last, with no lock held and nothing left half done, so
// it may throw or use the device.
template <class Body>
[[gnu::always_inline]] inline auto serve(Core& core, Body body) -> decltype(body(std::declval<Lock&>())) {
  Visit visit(core);
  auto result = visit ? body(visit.lock) : device_is_dropped();
  if (!result) [[unlikely]] {
    if (visit.lock.owns_lock()) visit.lock.unlock();
    announce(core, result.error());
  }
  return result;
}

}  // namespace fenceline::detail
