#include "shader/ports.hpp"

#include <algorithm>

#include "shader/variables.hpp"

namespace fenceline::detail {
namespace {

using namespace seam::spirv;
using enum Op;
using seam::Port;

constexpr std::uint32_t most_locations = 256;  // far above any device's
constexpr std::uint32_t components_in_location = 4;

// Gives the parts of one variable their locations, in order.
class Placer {
 public:
  Placer(const Module& module, Id variable, std::vector<Port>& ports)
      : module_(module),
        ports_(ports),
        name_(name_of(module, variable)),
        location_(module.decoration(variable, Decoration::Location)) {}

  // Returns false if it does not fit.
  bool place(Id type, std::uint32_t component) {
    if (++steps_ > 16 * most_locations) return false;
    const Instruction defined = module_.definition(type);
    if (defined.op == OpTypeStruct) return place_members(defined);
    if (defined.op != OpTypeArray && defined.op != OpTypeMatrix) return place_vector(defined, component);
    const std::uint64_t count = defined.op == OpTypeArray ? module_.constant(defined[2]).value_or(1) : defined[2];
    for (std::uint64_t index = 0; index < count; ++index) {
      if (!place(defined[1], component)) return false;
    }
    return true;
  }

 private:
  bool place_members(const Instruction& block) {
    for (Word member = 0; member + 1 < block.operands.size(); ++member) {
      if (module_.decoration(block[0], Decoration::BuiltIn, member)) return true;  // then all are
      if (const auto own = module_.decoration(block[0], Decoration::Location, member)) location_ = own;
      if (!place(block[member + 1], module_.decoration(block[0], Decoration::Component, member).value_or(0)))
        return false;
    }
    return true;
  }

  bool place_vector(const Instruction& type, std::uint32_t component) {
    const Instruction scalar = type.op == OpTypeVector ? module_.definition(type[1]) : type;
    const Port::Scalar kind = scalar.op == OpTypeFloat ? Port::Scalar::floating
                              : scalar[2] != 0         ? Port::Scalar::signed_integer
                                                       : Port::Scalar::unsigned_integer;
    std::uint32_t left = (type.op == OpTypeVector ? std::min(type[2], 4U) : 1) * (scalar[1] == 64 ? 2 : 1);
    for (; left > 0; component = 0) {
      if (!location_ || *location_ >= most_locations || component >= components_in_location ||
          ports_.size() == 2 * most_locations * components_in_location) {
        return false;
      }
      const std::uint32_t here = std::min(left, components_in_location - component);
      ports_.push_back({name_, (*location_)++, component, here, kind, scalar[1]});
      left -= here;
    }
    return true;
  }

  const Module& module_;
  std::vector<Port>& ports_;
  std::string name_;
  std::optional<std::uint32_t> location_;
  std::uint32_t steps_ = 0;
};

Result<> add_ports(seam::Stage& stage, Id variable, std::vector<Port>& ports) {
  const Module& module = stage.module;
  if (module.decoration(variable, Decoration::BuiltIn) ||
      Placer(module, variable, ports)
          .place(module.type_of(variable)[2], module.decoration(variable, Decoration::Component).value_or(0))) {
    return {};
  }
  return stage.fault(ErrorCode::misuse, "gives \"", name_of(module, variable),
                     "\" no location, or one that no device has");
}

}  // namespace

Result<> find_ports(seam::Stage& stage) {
  for (const seam::Variable& variable : stage.variables) {
    if (variable.storage == StorageClass::Input) FENCELINE_TRY(add_ports(stage, variable.id, stage.inputs));
  }
  for (const Id id : stage.module.entry().after_string(2)) {
    const Instruction variable = stage.module.definition(id);
    if (variable.op != OpVariable || StorageClass(variable[2]) != StorageClass::Output) continue;
    const bool used =
        variable[3] != 0 || std::ranges::count(stage.variables, id, &seam::Variable::id) > 0;  // or initialised
    const std::size_t first = stage.outputs.size();
    FENCELINE_TRY(add_ports(stage, id, stage.outputs));
    for (Port& port : std::span(stage.outputs).subspan(first)) port.used = used;
  }
  return {};
}

}  // namespace fenceline::detail
