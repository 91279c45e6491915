// Objects that are kept for reuse, so that a steady frame allocates nothing, and given back after a burst.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

namespace fenceline::detail {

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
  // The newest, so that any surplus grows old; null if there is none.
  std::unique_ptr<T> take() {
    if (entries_.empty()) return nullptr;
    std::unique_ptr<T> object = std::move(entries_.back().object);
    entries_.pop_back();
    return object;
  }
  void give(std::unique_ptr<T> object, bool large = false) { entries_.push_back({std::move(object), round_, large}); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

  // Counts a round, and gives up some of those that have long been idle: few enough that no frame stalls on them.
  void remove_idle(std::vector<std::unique_ptr<T>>& removed) {
    constexpr std::uint64_t patience = 64;
    constexpr std::size_t always_kept = 8;  // so that a GPU that lags now and then costs no allocation
    ++round_;
    const std::size_t most = 64 + entries_.size() / 32;
    for (Entry& entry : entries_) {
      if (round_ - entry.round <= patience || removed.size() >= most) break;
      if (entry.large || entries_.size() - removed.size() > always_kept) removed.push_back(std::move(entry.object));
    }
    if (removed.empty()) return;
    std::erase_if(entries_, [](const Entry& entry) { return !entry.object; });
    if (entries_.size() <= always_kept) entries_.shrink_to_fit();
  }

  void remove_all(std::vector<std::unique_ptr<T>>& removed) {
    for (Entry& entry : std::exchange(entries_, {})) removed.push_back(std::move(entry.object));
  }

 private:
  struct Entry {
    std::unique_ptr<T> object;
    std::uint64_t round;
    bool large;
  };

  std::vector<Entry> entries_;  // oldest first
  std::uint64_t round_ = 0;
};

}  // namespace fenceline::detail
