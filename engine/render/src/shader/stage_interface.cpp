#include "shader/stage_interface.hpp"

#include <algorithm>
#include <set>

namespace fenceline::detail {
namespace {

using namespace seam::spirv;
using enum Op;
using seam::Port;
using seam::Stage;

template <class... Parts>
Error fault(const Stage& stage, const Parts&... parts) {
  return stage.fault(ErrorCode::misuse, parts...);
}

Result<> check_format(const Stage& stage, const Port& port, Format format) {
  constexpr std::array<std::string_view, 3> names{"a float", "an integer", "a signed integer"};
  const Port::Scalar held = format_info(format).integer ? Port::Scalar::unsigned_integer : Port::Scalar::floating;
  if (port.scalar == held && port.bits <= 32) return {};
  return fault(stage, "declares \"", port.name, "\" as ", names[static_cast<std::size_t>(port.scalar)],
               port.bits > 32 ? " of 64 bits" : "", ", but its format is ", format_info(format).name,
               port.scalar == Port::Scalar::signed_integer
                   ? "; no format is signed, so declare it unsigned and convert it"
                   : "");
}

// It is a variable of its own, or a member of a block, which a write reaches through an access chain.
bool writes_point_size(const Stage& vertex) {
  const Module& module = vertex.module;
  const auto is_point_size = [&](Id id, std::optional<Word> member) {
    return module.decoration(id, Decoration::BuiltIn, member) == static_cast<Word>(BuiltIn::PointSize);
  };
  const auto reaches_it = [&](const Instruction& chain) {
    if (chain.op != OpAccessChain && chain.op != OpInBoundsAccessChain) return false;
    return is_point_size(module.type_of(chain[2])[2], static_cast<Word>(module.constant(chain[3]).value_or(0)));
  };
  return std::ranges::any_of(vertex.variables,
                             [&](const seam::Variable& variable) { return is_point_size(variable.id, {}); }) ||
         std::ranges::any_of(module.reached(),
                             [&](auto function) { return std::ranges::any_of(function, reaches_it); });
}

const Port* port_at(std::span<const Port> ports, std::uint32_t location, std::uint32_t component) {
  const auto found = std::ranges::find_if(ports, [&](const Port& port) {
    return port.location == location && component >= port.component && component < port.component + port.components;
  });
  return found == ports.end() ? nullptr : &*found;
}

bool has_location(std::span<const Port> ports, std::uint32_t location) {
  return std::ranges::find(ports, location, &Port::location) != ports.end();
}

// Compares the members of blocks of two modules, with their layouts.
class SameMembers {
 public:
  SameMembers(const Module& first, const Module& second) : first_(first), second_(second) {}

  bool operator()(const Instruction& a, const Instruction& b, Word member) {
    return first_.decoration(a[0], Decoration::Offset, member) ==
               second_.decoration(b[0], Decoration::Offset, member) &&
           first_.matrix_layout(a[0], member).by_rows == second_.matrix_layout(b[0], member).by_rows &&
           same_types(first_.definition(a[member + 1]), second_.definition(b[member + 1]));
  }

 private:
  bool same_types(const Instruction& a, const Instruction& b) {
    if (a.op != b.op || a.operands.size() != b.operands.size()) return false;
    if (!compared_.emplace(a[0], b[0]).second) return true;  // or the first comparison has failed already
    const auto same_part = [&] { return same_types(first_.definition(a[1]), second_.definition(b[1])); };
    if (a.op == OpTypeInt || a.op == OpTypeFloat) return std::ranges::equal(a.from(1), b.from(1));
    if (a.op == OpTypeVector || a.op == OpTypeMatrix) return a[2] == b[2] && same_part();
    if (a.op == OpTypeArray) return first_.constant(a[2]) == second_.constant(b[2]) && same_part();
    for (Word member = 0; a.op == OpTypeStruct && member + 1 < a.operands.size(); ++member) {
      if (!(*this)(a, b, member)) return false;
    }
    return true;
  }

  const Module& first_;
  const Module& second_;
  std::set<std::pair<Id, Id>> compared_;
};

// An empty instruction if the stage does not use the macro, or has been stripped.
Instruction macro_block(const Stage& stage) {
  const auto found = std::ranges::find(stage.variables, StorageClass::PushConstant, &seam::Variable::storage);
  const bool is_macro = found != stage.variables.end() && stage.module.name(found->type) == "FencelineConstants";
  return is_macro ? stage.module.definition(found->type) : Instruction{};
}

}  // namespace

Result<> check_same_constants(const Stage& vertex, const Stage& fragment) {
  const Instruction first = macro_block(vertex);
  const Instruction second = macro_block(fragment);
  SameMembers same(vertex.module, fragment.module);
  for (Word member = 0; member + 1 < std::min(first.operands.size(), second.operands.size()); ++member) {
    const std::string_view there = vertex.module.name(first[0], member);
    const std::string_view here = fragment.module.name(second[0], member);
    if (here == there && same(first, second, member)) continue;
    return fault(fragment, "declares the constant \"", here, "\" where \"", vertex.name,
                 here == there ? "\" gives it another type" : seam::text("\" has \"", there, "\""),
                 "; put FENCELINE_CONSTANTS in a file that both include");
  }
  return {};
}

Result<> check_vertex_stage(const RenderPipelineDesc& desc, const Stage& vertex, const Limits& limits) {
  std::map<std::uint32_t, Format> formats;
  seam::for_each_attribute(desc.streams, [&](const VertexAttribute& attribute, std::uint32_t location, std::uint32_t) {
    formats[location] = attribute.format;
  });
  for (const Port& port : vertex.inputs) {
    if (!formats.contains(port.location)) {
      return fault(vertex, "reads \"", port.name, "\" at location ", port.location, ", but the streams have ",
                   formats.size(), " attributes, and none there");
    }
    FENCELINE_TRY(check_format(vertex, port, formats[port.location]));
  }
  for (const Port& port : vertex.outputs) {
    if (port.location < limits.stage_locations) continue;
    return fault(vertex, "writes \"", port.name, "\" at location ", port.location, ", but this device's run from 0 to ",
                 limits.stage_locations - 1);
  }
  if (desc.topology == Topology::points && !writes_point_size(vertex))
    return fault(vertex, "must write gl_PointSize to draw points");
  return {};
}

Result<> check_fragment_stage(const RenderPipelineDesc& desc, const Stage& vertex, const Stage& fragment) {
  for (const Port& port : fragment.inputs) {
    for (std::uint32_t component = port.component; component < port.component + port.components; ++component) {
      const Port* source = port_at(vertex.outputs, port.location, component);
      if (source != nullptr && source->scalar == port.scalar && source->bits == port.bits) continue;
      return fault(fragment, "reads \"", port.name, "\" at location ", port.location, ", which \"", vertex.name,
                   has_location(vertex.outputs, port.location) ? "\" writes with another type" : "\" does not write");
    }
  }

  for (const Port& port : fragment.outputs) {
    if (!port.used) continue;
    if (port.location < desc.color.size()) {
      FENCELINE_TRY(check_format(fragment, port, desc.color[port.location].format));
    } else if (port.location > 0 || !desc.alpha_to_coverage) {
      return fault(fragment, "writes \"", port.name, "\" at location ", port.location, ", but the pipeline has ",
                   desc.color.size(), " colour outputs");
    }
  }
  for (std::uint32_t location = 0; location < desc.color.size(); ++location) {
    if (has_location(fragment.outputs, location) || desc.color[location].write_mask == 0) continue;
    return fault(fragment, "has no output at location ", location, "; give it one, or set that write_mask to 0");
  }
  constexpr std::uint32_t alpha = 3;
  if (desc.alpha_to_coverage && port_at(fragment.outputs, 0, alpha) == nullptr)
    return fault(fragment, "must write an alpha at location 0 for alpha_to_coverage");
  return {};
}

}  // namespace fenceline::detail
