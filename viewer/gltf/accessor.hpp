#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gltf/json.hpp"
#include "support/files.hpp"

namespace viewer::gltf {

class Document;

/// The values are glTF's.
enum class Component : std::uint16_t { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };

/// Where an accessor's elements lie. Its ranges have been checked, and any thread may read it.
struct Accessor {
  /// Checks that its elements have from `fewest` to `most` components.
  static Accessor open(Document& document, const Json& reference, std::uint32_t fewest, std::uint32_t most);
  /// Opens one whose count sets the size of an array. If no bytes back that count, it is held to a limit.
  static Accessor open_leading(Document& document, const Json& reference, std::uint32_t width);
  /// As open, but without its bytes, which come from a Draco mesh later.
  static Accessor describe(const Document& document, const Json& reference, std::uint32_t fewest, std::uint32_t most);

  /// Each component of each element.
  [[nodiscard]] std::vector<float> floats() const;
  /// Only for unsigned components.
  [[nodiscard]] std::vector<std::uint32_t> integers() const;
  [[nodiscard]] std::size_t element_bytes() const;

  Json json;
  std::uint32_t count = 0;
  std::uint32_t width = 1;  ///< components in an element
  Component component = Component::float32;
  bool normalized = false;
  std::optional<Blob> bytes{};  ///< without them, every element is zero
  std::size_t stride = 0;
  std::vector<Accessor> sparse{};  ///< none, or the indices and the values that replace some elements
};

}  // namespace viewer::gltf
