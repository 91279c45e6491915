// The shaders of a pipeline, each parsed once, with all that they use.
#pragma once

#include <algorithm>

#include <fenceline/seam/objects.hpp>
#include <fenceline/seam/spirv.hpp>
#include <fenceline/seam/text.hpp>

namespace fenceline::seam {

/// A variable outside any function, which the entry point uses. Those that it only declares count for nothing, so an
/// optimiser changes no layout.
struct Variable {
  spirv::Id id = 0;
  spirv::Id type = 0;  ///< of its value
  spirv::StorageClass storage{};
  std::string name{};  ///< its own, its block's, or a number
  std::optional<std::uint32_t> set{};
  std::uint32_t binding = 0;
  bool written = false;
  bool compared = false;  ///< an image or a sampler, in a depth comparison
  bool sampled = false;   ///< the same, without one
};

/// Adjacent components of one location, going into or out of a stage.
struct Port {
  enum class Scalar : std::uint8_t { floating, unsigned_integer, signed_integer };

  std::string name{};
  std::uint32_t location = 0;
  std::uint32_t component = 0;
  std::uint32_t components = 0;  ///< a 64-bit value takes two
  Scalar scalar{};
  std::uint32_t bits = 0;
  bool used = true;  ///< false for an output that is only declared
};

/// One shader.
struct Stage {
  std::string name;
  spirv::Module module;
  std::vector<Variable> variables{};
  std::vector<Port> inputs{};   ///< that it reads
  std::vector<Port> outputs{};  ///< written or not
  bool writes_by_address = false;

  /// Whether it writes to any buffer or texture.
  [[nodiscard]] bool stores() const {
    return writes_by_address ||
           std::ranges::any_of(variables, [](const Variable& each) { return each.set && each.written; });
  }
  [[nodiscard]] Phases phase() const {
    if (module.stage() == spv::ExecutionModel::Vertex) return phase::vertex;
    return module.stage() == spv::ExecutionModel::Fragment ? phase::fragment : phase::compute;
  }

  /// An error about it.
  template <class... Parts>
  [[nodiscard]] Error fault(ErrorCode code, const Parts&... parts) const {
    return {code, text("shader \"", name, "\" ", parts...)};
  }
};

/// Parses a shader, and finds what it uses. With no stage, it takes any.
Result<Stage> load_stage(const Shader& shader, std::optional<spv::ExecutionModel> stage,
                         std::span<const Specialization> values = {});

/// The stages of a pipeline, in their order, and what they use between them.
struct Program {
  std::vector<Stage> stages;
  std::array<SetLayout, max_groups> sets{};
  std::uint32_t constants_bytes = 0;  ///< a multiple of 4
  Workgroups workgroup_size{};
  std::uint64_t shared_bytes = 0;
};

/// Fails if the stages use what no group can hold, or disagree on a binding.
Result<Program> link(std::vector<Stage> stages);

/// Where each attribute is, with the defaults worked out.
template <class Visit>
void for_each_attribute(std::span<const VertexStream> streams, Visit visit) {
  std::uint32_t next = 0;
  for (std::uint32_t stream = 0; stream < streams.size(); ++stream) {
    for (const VertexAttribute& attribute : streams[stream].attributes) {
      const std::uint32_t location = attribute.location.value_or(next);
      visit(attribute, location, stream);
      next = location + 1;
    }
  }
}

}  // namespace fenceline::seam
