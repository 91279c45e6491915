// Checked access to JSON. It keeps simdjson's large header to one translation unit.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/failure.hpp"

namespace viewer::gltf {

/// Owns parsed JSON, which its values point into.
struct JsonTree;
std::shared_ptr<const JsonTree> parse_json(std::string_view text);

/// A value, or the absence of one. Reading it as the wrong type fails with its place, such as `nodes[3].mesh`.
class Json {
 public:
  Json() = default;
  explicit Json(const JsonTree& tree);

  explicit operator bool() const { return tree_ != nullptr && missing_.empty(); }
  /// A member, which is absent if it is null or if this is absent. The key must outlive the result.
  Json operator[](std::string_view key) const;
  [[nodiscard]] Json extension(std::string_view name) const { return (*this)["extensions"][name]; }

  /// These are empty if the value is absent.
  [[nodiscard]] std::vector<Json> items() const;
  [[nodiscard]] std::vector<std::pair<std::string_view, Json>> members() const;

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::string_view text(std::string_view fallback) const { return *this ? text() : fallback; }
  /// Not negative, and below 2^53.
  [[nodiscard]] std::uint64_t integer() const;
  [[nodiscard]] std::uint64_t integer(std::uint64_t fallback) const { return *this ? integer() : fallback; }
  /// An integer below `count`.
  [[nodiscard]] std::uint32_t index(std::size_t count) const;
  [[nodiscard]] float number(float fallback) const;
  [[nodiscard]] bool flag() const;
  /// A glm vector, quaternion or matrix.
  template <class Floats>
  [[nodiscard]] Floats numbers(Floats fallback) const {
    if (*this) read_numbers({reinterpret_cast<float*>(&fallback), sizeof(Floats) / sizeof(float)});
    return fallback;
  }

  /// The value as compact JSON; empty if absent.
  [[nodiscard]] std::string dump() const;

  /// Fails with this value's place, followed by `parts`.
  template <class... Parts>
  [[noreturn]] void reject(const Parts&... parts) const {
    fail(place(), ' ', parts...);
  }

 private:
  friend struct JsonTree;
  void read_numbers(std::span<float> numbers) const;
  [[nodiscard]] std::string place() const;

  const JsonTree* tree_ = nullptr;
  std::array<std::uintptr_t, 2> element_{};  ///< simdjson's; that of the parent if this is absent
  std::string_view missing_;                 ///< the key that the parent lacks
};

}  // namespace viewer::gltf
