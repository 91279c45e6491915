#include "draws.hpp"

#include <algorithm>

#include "buffer.hpp"
#include "command_list.hpp"

namespace fenceline::vulkan {
namespace {

constexpr std::size_t shortest_multi_draw = 4;  // below this, direct draws are cheaper

// The GPU reads these from users' buffers, and from runs.
static_assert(sizeof(IndirectDraw) == sizeof(VkDrawIndirectCommand));
static_assert(sizeof(IndirectIndexedDraw) == sizeof(VkDrawIndexedIndirectCommand));
static_assert(sizeof(Workgroups) == sizeof(VkDispatchIndirectCommand));

}  // namespace

void Draws::begin_list(VkCommandBuffer commands, seam::ScratchSource& scratch) {
  commands_ = commands;
  dropping_ = false;
  run_ = {.command = commands_of_run_.data()};
  records_.begin_list(scratch);
}

void Draws::begin_pass(VkPipelineBindPoint bind_point) {
  bind_point_ = bind_point;
  pipeline_ = nullptr;
  bound_ = {};  // the user's own commands may have bound anything
}

void Draws::drop_the_rest() {
  dropping_ = true;
  records_.stop();
}

// In the block, beside the commands of the run and the padding after them.
inline std::size_t Draws::draws_that_fit() const {
  const std::size_t owed = run_length() * sizeof(Command) + seam::RecordLayout::unit_bytes;
  return owed < records_.free_bytes() ? (records_.free_bytes() - owed) / (run_.record_bytes + sizeof(Command)) : 0;
}

// Binds the pipeline and the groups.
inline bool Draws::prepare(const seam::Invocation& invocation) {
  if (dropping_) return false;
  if (invocation.pipeline != pipeline_) bind_pipeline(*static_cast<const Pipeline*>(invocation.pipeline));
  bind_groups(invocation);
  return true;
}

// For a record and a command.
inline bool Draws::make_room() {
  if (draws_that_fit() == 0) {
    flush();
    if (!records_.next_block()) return false;
  }
  records_.make_way(run_.record_bytes);
  return true;
}

void Draws::bind_pipeline(const Pipeline& pipeline) {
  flush();
  pipeline_ = &pipeline;
  const seam::RecordLayout& record = pipeline.record;
  run_.has_shift = record.has_shift;
  run_.constants_offset = record.offset_of(max_groups);
  run_.constants_bytes = record.constants_bytes;
  run_.record_bytes = record.bytes();
  if (bind_point_ == VK_PIPELINE_BIND_POINT_GRAPHICS) apply_state();
  if (std::exchange(bound_.pipeline, pipeline.handle) != pipeline.handle) {
    context_.vkCmdBindPipeline(commands_, bind_point_, pipeline.handle);
  }
  if (std::exchange(bound_.layout, pipeline.layout) == pipeline.layout) return;
  bound_.sets = {};
  if (pipeline.table != VK_NULL_HANDLE) {
    context_.vkCmdBindDescriptorSets(commands_, bind_point_, pipeline.layout, pipeline.table_set, 1, &pipeline.table, 0,
                                     nullptr);
  }
}

void Draws::apply_state() {
  const std::optional<DynamicState> old = std::exchange(bound_.state, state_);
  const auto& [viewport, scissor, reference] = state_;
  if (!old || old->viewport != viewport) {
    // A negative height makes clip-space +Y point up.
    const auto height = static_cast<float>(viewport.height);
    const VkViewport flipped{static_cast<float>(viewport.x),
                             static_cast<float>(viewport.y) + height,
                             static_cast<float>(viewport.width),
                             -height,
                             0,
                             1};
    context_.vkCmdSetViewport(commands_, 0, 1, &flipped);
  }
  if (!old || old->scissor != scissor) {
    const VkRect2D rectangle{{scissor.x, scissor.y}, {scissor.width, scissor.height}};
    context_.vkCmdSetScissor(commands_, 0, 1, &rectangle);
  }
  if (!old || old->stencil_reference != reference) {
    context_.vkCmdSetStencilReference(commands_, VK_STENCIL_FACE_FRONT_AND_BACK, reference);
  }
}

inline void Draws::bind_groups(const seam::Invocation& invocation) {
  for (std::uint32_t index = 0; index < max_groups; ++index) {
    const auto* group = static_cast<const Group*>(invocation.groups[index]);
    if (group == nullptr || group->set == bound_.sets[index])
      continue;  // one in the record has no set, nor has its place
    flush();
    bound_.sets[index] = group->set;
    context_.vkCmdBindDescriptorSets(commands_, bind_point_, bound_.layout, index, 1, &group->set, 0, nullptr);
  }
}

inline void Draws::bind_vertices(std::uint32_t stream, seam::BufferAt vertices) {
  if (vertices == bound_.vertices[stream]) return;
  flush();
  bound_.vertices[stream] = vertices;
  context_.vkCmdBindVertexBuffers(commands_, stream, 1, &native(vertices).handle, &bound_.vertices[stream].offset);
}

inline void Draws::bind_indices(seam::BufferAt indices, IndexType type) {
  if (indices == bound_.indices && type == bound_.index_type) return;
  flush();
  bound_.indices = indices;
  bound_.index_type = type;
  context_.vkCmdBindIndexBuffer(commands_, native(indices).handle, indices.offset,
                                type == IndexType::uint16 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
}

inline void Draws::push_address(VkDeviceAddress address) const {
  if (run_.record_bytes > 0)
    context_.vkCmdPushConstants(commands_, bound_.layout, all_stages, 0, sizeof address, &address);
}

// For a draw or dispatch as written. Those that cannot be pushed go into a record.
inline bool Draws::push_constants(const std::byte* constants) {
  if (pipeline_->pushed_bytes > 0) {
    context_.vkCmdPushConstants(commands_, bound_.layout, all_stages, 0, pipeline_->pushed_bytes, constants);
  } else if (run_.record_bytes > 0) {
    if (!make_room()) return false;
    push_address(records_.next_address());
    run_.add_record(constants);
  }
  return true;
}

void Draws::issue(const Command& command, bool indexed) const {
  if (indexed) {
    context_.vkCmdDrawIndexed(commands_, command[0], command[1], command[2], static_cast<std::int32_t>(command[3]),
                              command[4]);
  } else {
    context_.vkCmdDraw(commands_, command[0], command[1], command[2], command[3]);
  }
}

void Draws::issue_indirect(seam::BufferAt commands, std::uint32_t count, std::uint32_t stride, bool indexed) const {
  const auto function = indexed ? context_.vkCmdDrawIndexedIndirect : context_.vkCmdDrawIndirect;
  for (std::uint32_t some = 0; count > 0; count -= some, commands.offset += std::uint64_t{some} * stride) {
    some = std::min(count, context_.properties.limits.maxDrawIndirectCount);
    function(commands_, native(commands).handle, commands.offset, some, stride);
  }
}

void Draws::issue_run() {
  const std::span run(commands_of_run_.data(), run_length());
  const bool indexed = run_.indices.buffer != nullptr;
  run_.command = commands_of_run_.data();
  run_.room = 0;
  if (run.size() >= shortest_multi_draw) {
    push_address(first_record_);
    return issue_indirect(records_.append(std::as_bytes(run)), static_cast<std::uint32_t>(run.size()), sizeof(Command),
                          indexed);
  }
  for (std::size_t index = 0; index < run.size(); ++index) {
    push_address(first_record_ + index * run_.record_bytes);
    issue(run[index], indexed);
  }
}

inline void Draws::draw_in_run(const seam::Draw& draw) {
  const Pipeline& pipeline = *pipeline_;
  std::array<seam::BufferAt, max_vertex_streams> vertices = draw.vertices;
  seam::BufferAt indices = draw.indices;
  const bool indexed = indices.buffer != nullptr;
  const std::uint32_t vertex_shift = pipeline.shifted_stride ? pipeline.shifted_stride->shift(vertices[0]) : 0;
  const std::uint32_t index_shift = indexed ? seam::ElementSize::of(draw.index_type).shift(indices) : 0;
  for (std::uint32_t stream = 0; stream < pipeline.stream_count; ++stream) bind_vertices(stream, vertices[stream]);
  if (indexed) bind_indices(indices, draw.index_type);
  if (indices.buffer != run_.indices.buffer || run_length() == commands_of_run_.size()) flush();
  run_.room = 0;
  if (!make_room()) return;

  if (run_length() == 0) first_record_ = records_.next_address();
  run_.vertices = vertices;
  run_.indices = indices;
  run_.index_type = draw.index_type;
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    if (const std::uint32_t units = pipeline.record.units[set]; units > 0)
      seam::Run::put(run_.record + pipeline.record.offset_of(set), static_cast<const Group*>(draw.groups[set])->units,
                     units);
  }
  run_.add(indexed, {draw.count, draw.instances, draw.first, draw.base_vertex, draw.first_instance}, vertex_shift,
           index_shift, draw.constants);
  run_.room = static_cast<std::uint32_t>(std::min({commands_of_run_.size() - run_length(), draws_that_fit(),
                                                   records_.unbroken_bytes() / std::max(run_.record_bytes, 1U)}));
}

[[gnu::always_inline]] inline void Draws::draw(const seam::Draw& draw) {
  if (!prepare(draw)) return;
  if (pipeline_->merges) return draw_in_run(draw);

  const bool indexed = draw.indices.buffer != nullptr;
  for (std::uint32_t stream = 0; stream < pipeline_->stream_count; ++stream)
    bind_vertices(stream, draw.vertices[stream]);
  if (indexed) bind_indices(draw.indices, draw.index_type);
  if (!push_constants(draw.constants)) return;
  if (draw.indirect.buffer != nullptr) {
    issue_indirect(draw.indirect, draw.count, indexed ? sizeof(IndirectIndexedDraw) : sizeof(IndirectDraw), indexed);
  } else {
    issue({draw.count, draw.instances, draw.first,
           indexed ? static_cast<std::uint32_t>(draw.base_vertex) : draw.first_instance, draw.first_instance},
          indexed);
  }
}

void Draws::dispatch(const seam::Dispatch& dispatch) {
  if (!prepare(dispatch) || !push_constants(dispatch.constants)) return;
  if (dispatch.indirect.buffer != nullptr) {
    context_.vkCmdDispatchIndirect(commands_, native(dispatch.indirect).handle, dispatch.indirect.offset);
  } else {
    context_.vkCmdDispatch(commands_, dispatch.workgroups.x, dispatch.workgroups.y, dispatch.workgroups.z);
  }
}

void CommandList::draw(const seam::Draw& draw) { draws_.draw(draw); }

}  // namespace fenceline::vulkan
