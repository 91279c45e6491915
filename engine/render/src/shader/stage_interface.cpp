#include "shader/stage_interface.hpp"

#include <algorithm>
#include <map>

namespace fenceline::detail {
namespace {

using namespace seam::spirv;

// What a stage has at one location.
struct Port {
  std::string_view name;
  std::string_view scalar;  // empty for a block, which is not looked into
  std::uint32_t components;
};
using Ports = std::map<std::uint32_t, Port>;

Ports ports_of(const Module& module, StorageClass storage) {
  constexpr std::uint32_t most_locations = 64;
  Ports ports;
  for (const Variable& variable : module.variables) {
    if (variable.storage != storage || !variable.location) continue;
    Instruction type = module.type(variable.type);
    std::uint32_t count = 1;
    for (; type.op == op_type_array || type.op == op_type_matrix; type = module.type(type[1])) {
      count *= type.op == op_type_array ? module.constant(type[2]) : type[2];
    }
    const std::uint32_t components = type.op == op_type_vector ? type[2] : 1;
    if (type.op == op_type_vector) type = module.type(type[1]);
    const char* scalar = type.op == op_type_float ? "a float"
                         : type.op != op_type_int ? ""
                         : type[2] != 0           ? "a signed integer"
                                                  : "an integer";
    for (std::uint32_t index = 0; index < std::min(count, most_locations); ++index) {
      ports[*variable.location + index] = {variable.name, scalar, components};
    }
  }
  return ports;
}

Result<> check_format(const Shader& shader, const Port& port, Format format) {
  if (port.scalar == (format_info(format).integer ? "an integer" : "a float")) return {};
  return fault(shader, "declares \"", port.name, "\" as ", port.scalar, ", but its format is ",
               format_info(format).name);
}

// gl_PointSize is a member of an output block, so writing it starts with an access chain to that member.
bool writes_point_size(const Module& module) {
  constexpr std::uint32_t point_size = 1;
  return std::ranges::any_of(module.instructions, [&](const Instruction& instruction) {
    if (instruction.op != op_access_chain) return false;
    const auto block = std::ranges::find(module.variables, instruction[2], &Variable::id);
    return block != module.variables.end() &&
           module.decoration(block->type, built_in, module.constant(instruction[3])) == point_size;
  });
}

// A type and its layout, spelled so that it can be compared with one of another module.
std::string signature(const Module& module, std::uint32_t id, std::uint32_t depth = 0);

std::string signature_of_member(const Module& module, std::uint32_t block, std::uint32_t member, std::uint32_t depth) {
  return seam::text(module.decoration(block, offset, member).value_or(0),
                    module.decoration(block, row_major, member) ? "r" : ":",
                    signature(module, module.type(block)[member + 1], depth), ";");
}

std::string signature(const Module& module, std::uint32_t id, std::uint32_t depth) {
  constexpr std::uint32_t deepest = 16;
  const Instruction type = module.type(id);
  std::string spelled = seam::text(static_cast<unsigned>(type.op), "(");
  if (++depth > deepest) return spelled;
  if (type.op == op_type_int || type.op == op_type_float) spelled += seam::text(type[1], ",", type[2]);
  if (type.op == op_type_vector || type.op == op_type_matrix)
    spelled += seam::text(signature(module, type[1], depth), type[2]);
  if (type.op == op_type_array) spelled += seam::text(signature(module, type[1], depth), module.constant(type[2]));
  for (std::uint32_t member = 0; type.op == op_type_struct && member + 1 < type.operands.size(); ++member)
    spelled += signature_of_member(module, id, member, depth);
  return spelled + ")";
}

struct Constant {
  std::string_view name;
  std::string signature;
};

// The members of FENCELINE_CONSTANTS, whose block is known by the member that the macro ends it with.
std::vector<Constant> constants_of(const Module& module) {
  const auto last = std::ranges::find_if(module.instructions, [](const Instruction& instruction) {
    return instruction.op == op_member_name && instruction.string(2) == "fenceline_end";
  });
  std::vector<Constant> constants;
  for (auto name = module.instructions.begin(); last != module.instructions.end() && name != last; ++name) {
    if (name->op != op_member_name || (*name)[0] != (*last)[0]) continue;
    constants.push_back({name->string(2), signature_of_member(module, (*name)[0], (*name)[1], 0)});
  }
  return constants;
}

}  // namespace

Result<> check_same_constants(const RenderPipelineDesc& desc, const Module& vertex, const Module& fragment) {
  const std::vector<Constant> first = constants_of(vertex);
  const std::vector<Constant> second = constants_of(fragment);
  for (std::size_t index = 0; index < std::min(first.size(), second.size()); ++index) {
    const bool same_name = first[index].name == second[index].name;
    if (same_name && first[index].signature == second[index].signature) continue;
    return fault(desc.fragment, "declares the constant \"", second[index].name, "\" where \"", desc.vertex.name,
                 same_name ? "\" gives it another type" : seam::text("\" has \"", first[index].name, "\""),
                 "; put FENCELINE_CONSTANTS in a file that both include");
  }
  return {};
}

Result<> check_vertex_stage(const RenderPipelineDesc& desc, const Module& vertex) {
  std::vector<Format> formats;
  for (const VertexStream& stream : desc.streams) {
    for (const VertexAttribute& attribute : stream.attributes) formats.push_back(attribute.format);
  }
  for (const auto& [location, port] : ports_of(vertex, input)) {
    if (location >= formats.size()) {
      return fault(desc.vertex, "reads \"", port.name, "\" at location ", location, ", but the streams have ",
                   formats.size(), " attributes");
    }
    FENCELINE_TRY(check_format(desc.vertex, port, formats[location]));
  }
  if (desc.topology == Topology::points && !writes_point_size(vertex))
    return fault(desc.vertex, "must write gl_PointSize to draw points");
  return {};
}

Result<> check_fragment_stage(const RenderPipelineDesc& desc, const Module& vertex, const Module& fragment) {
  const Ports written = ports_of(vertex, output);
  for (const auto& [location, port] : ports_of(fragment, input)) {
    const auto source = written.find(location);
    if (source != written.end() && source->second.scalar == port.scalar && source->second.components >= port.components)
      continue;
    return fault(desc.fragment, "reads \"", port.name, "\" at location ", location, ", which \"", desc.vertex.name,
                 source == written.end() ? "\" does not write" : "\" writes with another type");
  }

  const Ports colors = ports_of(fragment, output);
  for (const auto& [location, port] : colors) {
    if (location < desc.color.size()) {
      FENCELINE_TRY(check_format(desc.fragment, port, desc.color[location].format));
    } else if (location > 0 || !desc.alpha_to_coverage) {
      return fault(desc.fragment, "writes \"", port.name, "\" at location ", location, ", but the pipeline has ",
                   desc.color.size(), " colour outputs");
    }
  }
  for (std::uint32_t location = 0; location < desc.color.size(); ++location) {
    if (colors.contains(location) || desc.color[location].write_mask == 0) continue;
    return fault(desc.fragment, "has no output at location ", location, "; give it one, or set that write_mask to 0");
  }
  if (desc.alpha_to_coverage && (!colors.contains(0) || colors.at(0).components < 4)) {
    return fault(desc.fragment, "must write an alpha at location 0 for alpha_to_coverage");
  }
  return {};
}

}  // namespace fenceline::detail
