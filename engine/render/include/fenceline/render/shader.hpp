#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

namespace fenceline {

/// One stage: ordinary Vulkan SPIR-V, from fenceline_add_shaders or from anywhere else. A pipeline keeps nothing of it.
/// Thread safety: a plain value.
struct Shader {
  std::string_view name{};
  std::span<const std::uint32_t> spirv{};
  std::string_view entry{};  ///< left out, the module's only entry point for the stage, or else "main"
};

/// The value of the specialization constant with a `constant_id`. It is converted to the type that the shader declares,
/// which must be able to hold it. Thread safety: a plain value.
struct Specialization {
  template <std::integral Number>
  Specialization(std::uint32_t constant_id, Number number)
      : id(constant_id), value(std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>{number}) {}
  Specialization(std::uint32_t constant_id, double number) : id(constant_id), value(number) {}

  std::uint32_t id;
  std::variant<std::int64_t, std::uint64_t, double> value;
};

}  // namespace fenceline
