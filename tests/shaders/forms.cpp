#include "shaders/forms.hpp"

#include <algorithm>
#include <spirv-tools/libspirv.hpp>

#include "rewrite/rewrite.hpp"

namespace fenceline::test {

std::string complaint_about(std::span<const std::uint32_t> words) {
  std::string complaint;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { complaint += message; });
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  options.SetAllowLocalSizeId(true);
  return tools.Validate(words.data(), words.size(), options) ? "" : "invalid: " + complaint;
}

std::string disassemble(std::span<const std::uint32_t> words) {
  std::string text;
  spvtools::SpirvTools(SPV_ENV_VULKAN_1_3).Disassemble(words.data(), words.size(), &text);
  return text;
}

std::vector<Words> all_forms_of(std::span<const std::uint32_t> vertex, std::span<const std::uint32_t> fragment) {
  namespace rewrite = vulkan::rewrite;
  std::vector<seam::Stage> stages;
  for (const auto& [words, model] :
       {std::pair(vertex, spv::ExecutionModel::Vertex), {fragment, spv::ExecutionModel::Fragment}}) {
    auto stage = seam::load_stage({.spirv = words}, model, std::array{Specialization(0, 3)});
    if (!stage) return {};
    stages.push_back(std::move(*stage));
  }
  const auto program = seam::link(std::move(stages));
  if (!program) return {};
  const auto has_source = [&](const seam::Port& input) {
    return std::ranges::count(program->stages[0].outputs, input.location, &seam::Port::location) > 0;
  };
  if (!std::ranges::all_of(program->stages[1].inputs, has_source)) return {};  // as create_pipeline would refuse it

  // So that a merged form reads every input by address.
  std::vector<VertexAttribute> attributes;
  for (const seam::Port& input : program->stages[0].inputs) {
    const bool floating = input.scalar == seam::Port::Scalar::floating;
    attributes.push_back(
        {floating ? (input.location % 2 == 0 ? Format::rgb32_float : Format::rg16_snorm) : Format::rgba8_uint, 0,
         input.location});
  }
  const std::array streams{VertexStream{}, VertexStream{12, attributes}};

  std::vector<Words> forms;
  const auto add = [&](const rewrite::Plan& plan, bool may_store) {
    for (const seam::Stage& stage : program->stages) forms.push_back(rewrite::apply(plan, *program, stage, may_store));
  };
  for (const bool roomy : {true, false}) {
    const rewrite::Room room{roomy ? max_constants_bytes : 0, 32, roomy};
    if (const auto plan = rewrite::plan_as_written(*program, {}, room)) add(*plan, roomy);
    if (const auto plan = rewrite::plan_merged(*program, std::span(streams).first(roomy ? 2 : 1), room))
      add(*plan, true);
  }
  return forms;
}

}  // namespace fenceline::test
