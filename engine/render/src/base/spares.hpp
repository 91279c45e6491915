// Objects that are kept for reuse, so that a steady frame allocates nothing, and given back after a burst.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/lock.hpp"

namespace fenceline::detail {

// Gives every member its initial value. Copying, unlike moving, leaves each vector and string its capacity.
template <class T>
void reset_keeping_capacity(T& object) {
  if constexpr (std::is_copy_assignable_v<T>) {
    const T blank{};
    object = blank;
  } else {
    object = {};
  }
}

// Which of the things that nobody uses are to be freed.
enum class Sweep : std::uint8_t {
  long_idle,  // counts a round, and takes few enough that no frame stalls
  all,
};

// Follows how much an object has been made to hold, since its containers and native pools never shrink.
class HighWater {
 public:
  void note_use(std::size_t items) {
    lean_uses_ = items < peak_ / 4 ? lean_uses_ + 1 : 0;
    peak_ = std::max(peak_, items);
  }
  [[nodiscard]] bool is_large() const { return peak_ > 4096; }
  // Whether a new object would serve its uses with much less.
  [[nodiscard]] bool is_oversized() const { return is_large() && lean_uses_ > 32; }

 private:
  std::size_t peak_ = 0;
  std::uint32_t lean_uses_ = 0;
};

template <class T>
class Spares {
 public:
  // The newest, so that any surplus grows old; or else a new one.
  template <class... Arguments>
  std::unique_ptr<T> take(const Held&, Arguments&&... arguments) {
    if (entries_.empty()) return std::make_unique<T>(std::forward<Arguments>(arguments)...);
    std::unique_ptr<T> object = std::move(entries_.back().object);
    entries_.pop_back();
    return object;
  }
  void give(const Held&, std::unique_ptr<T> object) { entries_.push_back({std::move(object), round_, false}); }
  void give_or_free(Lock& lock, std::unique_ptr<T> object, HighWater high_water) {
    if (high_water.is_oversized()) return lock.free(std::move(object));
    entries_.push_back({std::move(object), round_, high_water.is_large()});
  }
  [[nodiscard]] bool empty(const Held&) const { return entries_.empty(); }

  void sweep(Lock& lock, Sweep which) {
    ++round_;
    if (entries_.empty() || (which == Sweep::long_idle && !is_idle(entries_.front()))) return;
    std::vector<std::unique_ptr<T>> removed;
    which == Sweep::all ? remove_all(removed) : remove_idle(removed);
    if (!removed.empty()) lock.free(std::move(removed));
  }

 private:
  struct Entry {
    std::unique_ptr<T> object;
    std::uint64_t round;
    bool large;
  };

  [[nodiscard]] bool is_idle(const Entry& entry) const {
    constexpr std::uint64_t patience = 64;
    return round_ - entry.round > patience;
  }

  void remove_idle(std::vector<std::unique_ptr<T>>& removed) {
    constexpr std::size_t always_kept = 8;  // so that a GPU that lags now and then costs no allocation
    const std::size_t most = 64 + entries_.size() / 32;
    for (Entry& entry : entries_) {
      if (!is_idle(entry) || removed.size() >= most) break;
      if (entry.large || entries_.size() - removed.size() > always_kept) removed.push_back(std::move(entry.object));
    }
    if (removed.empty()) return;
    std::erase_if(entries_, [](const Entry& entry) { return !entry.object; });
    if (entries_.size() <= always_kept) entries_.shrink_to_fit();
  }

  void remove_all(std::vector<std::unique_ptr<T>>& removed) {
    for (Entry& entry : std::exchange(entries_, {})) removed.push_back(std::move(entry.object));
  }

  std::vector<Entry> entries_;  // oldest first
  std::uint64_t round_ = 0;
};

}  // namespace fenceline::detail
