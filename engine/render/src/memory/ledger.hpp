#pragma once

#include <fenceline/render/reports.hpp>

#include "base/lock.hpp"

namespace fenceline::detail {

// Where bytes of native buffers and textures are. Each byte is in exactly one of these.
enum class Account : std::uint8_t {
  driver,      // not the engine's
  being_made,  // booked against the limit, while the driver is asked for it
  live,        // in its category
  retired,
  cached,
  pool_slack,
};

// The bytes of one allocation.
struct Footprint {
  Category category{};
  std::uint64_t bytes = 0;
  std::uint64_t padding = 0;  // the part of them that is alignment
};

// The only writer of the byte counts that Device::memory reports. Bytes only move between accounts, so they add up.
class Ledger {
 public:
  // A limit of 0 is none.
  explicit Ledger(std::uint64_t limit) : limit_(limit) {}

  // Moves bytes from the driver to being_made, unless that would leave less than `headroom` of the limit.
  [[nodiscard]] bool book(const Held& held, const Footprint& footprint, std::uint64_t headroom) {
    if (shortfall(held, footprint.bytes + headroom) > 0) return false;
    move(held, footprint, Account::driver, Account::being_made);
    return true;
  }

  [[gnu::always_inline]] void move(const Held&, const Footprint& footprint, Account from, Account to) {
    const bool for_frames = footprint.category == Category::transient;
    if (from == Account::driver) {
      allocated_ += footprint.bytes;
      if (for_frames) allocated_for_frames_ += footprint.bytes;
    } else {
      balance(from, footprint.category) -= footprint.bytes;
    }
    if (to == Account::driver) {
      allocated_ -= footprint.bytes;
      if (for_frames) allocated_for_frames_ -= footprint.bytes;
    } else {
      balance(to, footprint.category) += footprint.bytes;
    }
    if (from == Account::live) padding_ -= footprint.padding;
    if (to == Account::live) padding_ += footprint.padding;
    if (to == Account::retired) ever_retired_ += footprint.bytes;
  }

  // The images of windows are the driver's, and are only estimated.
  void add_swapchain(const Held&, std::uint64_t bytes) { swapchains_ += bytes; }
  void remove_swapchain(const Held&, std::uint64_t bytes) { swapchains_ -= bytes; }

  [[nodiscard]] std::uint64_t allocated(const Held&) const { return allocated_; }
  // The part of that in blocks and buffers of Category::transient, in use or not.
  [[nodiscard]] std::uint64_t allocated_for_frames(const Held&) const { return allocated_for_frames_; }
  [[nodiscard]] std::uint64_t retired(const Held&) const { return others_[index(Account::retired)]; }
  [[nodiscard]] std::uint64_t cached(const Held&) const { return others_[index(Account::cached)]; }
  // It only rises, so the difference of two readings is what was retired between them.
  [[nodiscard]] std::uint64_t ever_retired(const Held&) const { return ever_retired_; }
  // By how much so many more bytes would pass the limit.
  [[nodiscard]] std::uint64_t shortfall(const Held&, std::uint64_t more) const {
    return limit_ == 0 || allocated_ + more <= limit_ ? 0 : allocated_ + more - limit_;
  }

  // All but the heaps.
  [[nodiscard]] MemoryReport report(const Held& held) const {
    return {.categories = categories_,
            .padding = padding_,
            .retired = retired(held),
            .cached = cached(held),
            .pool_slack = others_[index(Account::pool_slack)],
            .allocated = allocated_,
            .limit = limit_,
            .swapchains = swapchains_};
  }

 private:
  static constexpr std::size_t index(Account account) { return static_cast<std::size_t>(account); }
  std::uint64_t& balance(Account account, Category category) {
    return account == Account::live ? categories_[static_cast<std::size_t>(category)] : others_[index(account)];
  }

  const std::uint64_t limit_;
  decltype(MemoryReport::categories) categories_{};
  std::array<std::uint64_t, static_cast<std::size_t>(Account::pool_slack) + 1> others_{};
  std::uint64_t padding_ = 0;
  std::uint64_t allocated_ = 0;
  std::uint64_t allocated_for_frames_ = 0;
  std::uint64_t ever_retired_ = 0;
  std::uint64_t swapchains_ = 0;
};

}  // namespace fenceline::detail
