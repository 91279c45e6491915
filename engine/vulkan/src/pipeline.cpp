#include "pipeline.hpp"

#include <algorithm>
#include <list>

#include "pipeline_state.hpp"
#include "requirements.hpp"
#include "rewrite/rewrite.hpp"

namespace fenceline::vulkan {
namespace {

// Shader modules, for as long as a pipeline is being made from them.
class Modules {
 public:
  explicit Modules(const Context& context) : context_(context) {}
  Modules(const Modules&) = delete;
  ~Modules() {
    for (const auto& stage : stages) context_.vkDestroyShaderModule(context_.device, stage.module, nullptr);
  }

  Result<> add(const seam::Stage& stage, std::span<const std::uint32_t> words) {
    const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size_bytes(),
                                        words.data()};
    stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = stage_bit(stage),
                      .pName = entry_names_.emplace_back(stage.module.entry().string(2)).c_str()});
    return create(stages.back().module, "load a shader", context_.vkCreateShaderModule, context_.device, &info,
                  nullptr);
  }

  std::vector<VkPipelineShaderStageCreateInfo> stages;

 private:
  const Context& context_;
  std::list<std::string> entry_names_;
};

bool uses_addresses(const seam::Stage& stage) {
  return std::ranges::any_of(stage.module.preamble(), [](const seam::spirv::Instruction& type) {
    return type.op == spv::Op::OpTypePointer && spv::StorageClass(type[1]) == spv::StorageClass::PhysicalStorageBuffer;
  });
}

// lavapipe draws simple shaders to one 8-bit target by a short cut that misreads their push constants.
bool misreads_pushed_constants(const Context& context, const RenderPipelineDesc& desc, const seam::Program& program) {
  return context.can.linear_rasteriser && desc.color.size() == 1 && desc.depth.format == Format::none &&
         (desc.color[0].format == Format::rgba8_unorm || desc.color[0].format == Format::bgra8_unorm) &&
         std::ranges::count(program.stages[1].variables, spv::StorageClass::PushConstant, &seam::Variable::storage) > 0;
}

}  // namespace

std::uint32_t stage_locations(const Context& context) {
  const VkPhysicalDeviceLimits& limits = context.properties.limits;
  return std::min(limits.maxVertexOutputComponents, limits.maxFragmentInputComponents) / 4;
}

template <class Desc>
class Pipeline::Builder {
 public:
  Builder(Descriptors& descriptors, VkPipelineCache cache, const Desc& desc, const seam::Program& program)
      : descriptors_(descriptors), context_(descriptors.context), cache_(cache), desc_(desc), program_(program) {}

  Result<std::unique_ptr<seam::Pipeline>> build(std::span<const VertexStream> streams, bool may_merge, bool may_push) {
    for (const seam::Stage& stage : program_.stages) FENCELINE_TRY(context_.shaders.check(stage));
    FENCELINE_TRY(check_descriptor_limits(context_, program_.sets));
    const rewrite::Room room{may_push ? context_.properties.limits.maxPushConstantsSize : 0, stage_locations(context_),
                             descriptors_.table.set != VK_NULL_HANDLE, !context_.can.linear_rasteriser};
    const auto plan = rewrite::plan_as_written(program_, streams, room);
    FENCELINE_TRY(plan);
    auto as_written = build_form(*plan, streams, nullptr);
    FENCELINE_TRY(as_written);

    may_merge &= context_.can.merged_draws && std::ranges::all_of(program_.stages, is_all_known);
    if (const auto merged_plan = may_merge ? rewrite::plan_merged(program_, streams, room) : std::nullopt) {
      auto merged = build_form(*merged_plan, streams, as_written->get());
      FENCELINE_TRY(merged);
      (*as_written)->merged = std::move(*merged);
    }
    return std::move(*as_written);
  }

 private:
  Result<std::unique_ptr<Pipeline>> build_form(const rewrite::Plan& plan, std::span<const VertexStream> streams,
                                               const Pipeline* as_written) {
    auto form = std::make_unique<Pipeline>(context_);
    form->merges = plan.merged;
    form->record = plan.record;
    if (!streams.empty()) form->first_stride = streams[0].stride;
    for (const seam::Stage& stage : program_.stages) {
      if (uses_addresses(stage)) form->reads_by_address |= stage.phase();
      if (stage.writes_by_address) form->writes_by_address |= stage.phase();
    }
    FENCELINE_TRY(lay_out(*form, plan));

    std::vector<seam::spirv::Words> words;
    words.reserve(program_.stages.size());
    for (const seam::Stage& stage : program_.stages)
      words.push_back(rewrite::apply(plan, program_, stage, context_.shaders.may_store(stage)));
    if (as_written != nullptr && words == last_words_) {
      form->handle = as_written->handle;
      form->borrows_handle_ = true;
      return form;
    }
    Modules modules(context_);
    for (std::size_t stage = 0; stage < words.size(); ++stage)
      FENCELINE_TRY(modules.add(program_.stages[stage], words[stage]));
    Desc desc = desc_;
    if constexpr (requires { desc.streams; }) desc.streams = streams.first(plan.record.bound_streams);
    FENCELINE_TRY(compile(form->handle, context_, cache_, form->layout, modules.stages, desc));
    context_.set_name(VK_OBJECT_TYPE_PIPELINE, form->handle, desc_.name);
    last_words_ = std::move(words);
    return form;
  }

  Result<> lay_out(Pipeline& form, const rewrite::Plan& plan) {
    Layouts::Sets sets{};
    for (std::uint32_t set = 0; set < max_groups; ++set) {
      const bool bound = plan.record.units[set] == 0;
      const auto layout = descriptors_.layouts.set_layout(bound ? program_.sets[set] : seam::SetLayout());
      FENCELINE_TRY(layout);
      sets[set] = (*layout)->handle;
      if (!bound || program_.sets[set].empty()) continue;
      form.sets[set] = *layout;
      form.bound_sets |= 1U << set;
    }
    if (plan.table_set) {
      form.table = descriptors_.table.set;
      form.table_set = *plan.table_set;
      sets[form.table_set] = descriptors_.table.layout;
    }
    const bool has_record = plan.record.bytes() > 0;
    form.pushed_bytes = has_record ? 0 : program_.constants_bytes;
    form.pushed_to = std::is_same_v<Desc, ComputePipelineDesc> ? +VK_SHADER_STAGE_COMPUTE_BIT : drawing_stages;
    const auto layout = descriptors_.layouts.pipeline_layout(sets, form.pushed_to,
                                                             has_record ? sizeof(VkDeviceAddress) : form.pushed_bytes);
    FENCELINE_TRY(layout);
    form.layout = *layout;
    return {};
  }

  Descriptors& descriptors_;
  const Context& context_;
  VkPipelineCache cache_;
  const Desc& desc_;
  const seam::Program& program_;
  std::vector<seam::spirv::Words> last_words_;
};

Result<std::unique_ptr<seam::Pipeline>> Pipeline::create(Descriptors& descriptors, VkPipelineCache cache,
                                                         const RenderPipelineDesc& desc, const seam::Program& program) {
  return Builder(descriptors, cache, desc, program)
      .build(desc.streams, true, !misreads_pushed_constants(descriptors.context, desc, program));
}

Result<std::unique_ptr<seam::Pipeline>> Pipeline::create(Descriptors& descriptors, VkPipelineCache cache,
                                                         const ComputePipelineDesc& desc,
                                                         const seam::Program& program) {
  return Builder(descriptors, cache, desc, program).build({}, false, true);
}

}  // namespace fenceline::vulkan
