#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>

namespace fenceline {

/// Bindings and specialization constants fit a braced list up to this count. Give more in an array or a vector.
inline constexpr std::size_t max_braced_items = 32;

/// A view of an array, a vector or a span; or a copy of a braced list of up to `capacity` items, so that a description
/// that holds one can be kept. Thread safety: a plain value.
template <class T, std::size_t capacity = 0>
class List : public std::span<const T> {
  using View = std::span<const T>;

 public:
  using View::View;
  List() {}
  List(View items) : View(items) {}
  List(std::initializer_list<T> items) : overflowed_(capacity > 0 && items.size() > capacity) {
    take({items.begin(), items.size()}, items.size() <= capacity);
  }
  List(const List& other) : View(), overflowed_(other.overflowed_) { take(other, other.owns()); }
  List& operator=(const List& other) {
    if (this != &other) take(other, other.owns());
    overflowed_ = other.overflowed_;
    return *this;
  }

  /// Whether it came from a braced list that was too long to copy. Then only its size may be read.
  [[nodiscard]] bool overflowed() const { return overflowed_; }

 private:
  // The items are plain values, or lists of them, so none needs destroying.
  union Items {
    Items() {}
    T values[capacity > 0 ? capacity : 1];
  };

  [[nodiscard]] bool owns() const { return this->data() == items_.values; }
  void take(View items, bool copy) {
    for (std::size_t index = 0; copy && index < items.size(); ++index)
      std::construct_at(items_.values + index, items[index]);
    View::operator=(copy ? View(items_.values, items.size()) : items);
  }

  bool overflowed_ = false;
  Items items_;
};

}  // namespace fenceline
