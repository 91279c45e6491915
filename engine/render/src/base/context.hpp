#pragma once

#include <fenceline/seam/backend.hpp>

#include "base/diagnostics.hpp"
#include "base/gate.hpp"

namespace fenceline::detail {

// What every part of a device may use: the backend, the description, the lock, and the way out for messages.
class Context {
 public:
  Context(std::unique_ptr<seam::Backend> backend, DeviceDesc desc);

  // Call it only with the lock let go.
  [[nodiscard]] seam::Backend& backend() const { return *backend_; }
  [[nodiscard]] const DeviceDesc& desc() const { return desc_; }
  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] bool merges_draws() const { return merges_draws_; }
  // See MergeTrial. Any thread may ask.
  [[nodiscard]] bool merging_pays() const { return merging_pays_.load(std::memory_order_relaxed); }
  void set_merging_pays(const Held&, bool pays) {
    if (pays != merging_pays()) merging_pays_.store(pays, std::memory_order_relaxed);
  }
  // Tells devices apart. With no global counter to draw on, it is a hash of a time and an address.
  [[nodiscard]] std::uint64_t identity() const { return identity_; }
  [[nodiscard]] Mutex& mutex() { return mutex_; }
  [[nodiscard]] Gate& gate() { return gate_; }

  // A size, or a share of the user's memory limit if that is less.
  [[nodiscard]] std::uint64_t within_limit(std::uint64_t size, std::uint64_t divisor) const {
    return desc_.memory_limit == 0 ? size : std::min(size, desc_.memory_limit / divisor);
  }

  [[nodiscard]] bool is_lost(const Held&) const { return lost_; }
  Result<> check_not_lost(const Held&) const { return lost_ ? lost_error() : Result<>(); }
  // Every error of the backend's passes through here, so that a lost device is noticed, and reported once.
  Error note(Lock& lock, Error error);

  void report(Lock& lock, MessageKind kind, std::string_view text) const;
  // Tells the callback of an error, if that is a misuse. The callback may throw, or use the device, so call this only
  // with no lock held and nothing left half done.
  [[gnu::cold]] void announce(const Error& error) const;

  // From here on the device counts as lost.
  void drop_backend(Lock& lock);

 private:
  [[gnu::cold]] static Result<> lost_error();

  std::unique_ptr<seam::Backend> backend_;
  const DeviceDesc desc_;
  const DeviceInfo info_;
  const bool merges_draws_;
  const std::uint64_t identity_;
  std::atomic<bool> merging_pays_ = true;
  alignas(64) Mutex mutex_;  // away from what recording threads read
  Gate gate_;
  bool lost_ = false;
};

// Takes the device's lock, and keeps the device from going until it ends, even while the lock is let go.
class Visit {
 public:
  explicit Visit(Context& context)
      : lock(context.mutex()), gate_(context.gate()), admitted_(gate_.enter(lock, visitor_)) {}
  ~Visit() {
    if (admitted_) gate_.leave(lock, visitor_);
  }

  // False once the device is being dropped.
  explicit operator bool() const { return admitted_; }

  Lock lock;

 private:
  Gate& gate_;
  Gate::Visitor visitor_;
  bool admitted_;
};

[[gnu::cold]] Error device_is_dropped();

}  // namespace fenceline::detail
