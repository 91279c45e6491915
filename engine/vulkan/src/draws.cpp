#include "draws.hpp"

#include <algorithm>
#include <cstring>

#include "buffer.hpp"
#include "command_list.hpp"

namespace fenceline::vulkan {
namespace {

constexpr std::size_t shortest_multi_draw = 4;  // below this, direct draws are cheaper
constexpr std::size_t record_alignment = 16;

// The GPU reads these from users' buffers, and from runs.
static_assert(sizeof(IndirectDraw) == sizeof(VkDrawIndirectCommand));
static_assert(sizeof(IndirectIndexedDraw) == sizeof(VkDrawIndexedIndirectCommand));
static_assert(sizeof(Workgroups) == sizeof(VkDispatchIndirectCommand));

}  // namespace

void Draws::begin_list(VkCommandBuffer commands, seam::ScratchSource& scratch) {
  commands_ = commands;
  scratch_ = &scratch;
  block_ = {};
  caching_ = true;
  run_ = {.record = records_.data(), .command = commands_of_run_.data()};
}

void Draws::end_list() {
  if (block_.at.buffer != nullptr) scratch_->give_back(block_.size - run_.record_offset);
}

void Draws::begin_pass(VkPipelineBindPoint bind_point) {
  bind_point_ = bind_point;
  pipeline_ = nullptr;
  bound_ = {};  // the user's own commands may have bound anything
}

void Draws::drop_the_rest() {
  scratch_ = nullptr;
  block_ = {};
}

// What the block has left once the run's commands are in it, and the padding after them and after those of one more.
inline std::size_t Draws::free_bytes() const {
  const std::size_t used = run_.record_offset + run_length() * sizeof(Command) + 2 * record_alignment;
  return used < block_.size ? block_.size - used : 0;
}

// Makes room for a record and a command, and binds the pipeline.
inline bool Draws::prepare(const seam::Invocation& invocation) {
  const auto& pipeline = *static_cast<const Pipeline*>(invocation.pipeline);
  const std::uint32_t record_bytes = seam::record_bytes(pipeline.constants_bytes);
  run_.room = 0;
  if (free_bytes() < record_bytes + sizeof(Command) && !next_block()) return false;
  const bool wants_caching = !run_.locks_are_rare;
  if (caching_ != wants_caching || cached_bytes() + record_bytes > records_.size()) write_out_records();
  if (&pipeline != pipeline_) bind_pipeline(pipeline);
  return true;
}

bool Draws::next_block() {
  flush();
  write_out_records();
  block_ = scratch_ != nullptr ? scratch_->next_block() : seam::Scratch{};
  run_.record_offset = 0;
  if (block_.at.buffer == nullptr) return false;
  block_memory_ = block_.at.buffer->mapped + block_.at.offset;
  block_address_ = native(block_.at).address + block_.at.offset;
  aim_records();
  return true;
}

void Draws::write_out_records() {
  if (cached_bytes() > 0)
    std::memcpy(block_memory_ + run_.record_offset - cached_bytes(), records_.data(), cached_bytes());
  aim_records();
}

void Draws::aim_records() {
  caching_ = !run_.locks_are_rare;
  run_.record = caching_ ? records_.data() : block_memory_ + run_.record_offset;
}

void Draws::publish_records() {
  if (block_.at.buffer == nullptr) return;
  write_out_records();
  seam::publish_mapped_writes();
}

void Draws::bind_pipeline(const Pipeline& pipeline) {
  flush();
  pipeline_ = &pipeline;
  run_.constants_bytes = pipeline.constants_bytes;
  if (bind_point_ == VK_PIPELINE_BIND_POINT_GRAPHICS) apply_state();
  if (std::exchange(bound_.pipeline, pipeline.handle) != pipeline.handle) {
    context_.vkCmdBindPipeline(commands_, bind_point_, pipeline.handle);
  }
  if (std::exchange(bound_.layout, pipeline.layout) == pipeline.layout) return;
  bound_.sets = {};
  if (pipeline.table != VK_NULL_HANDLE) {
    context_.vkCmdBindDescriptorSets(commands_, bind_point_, pipeline.layout, table_set, 1, &pipeline.table, 0,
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

// Binds the groups that are sets, and returns the table entries of the others.
inline std::uint64_t Draws::bind_groups(const seam::Invocation& invocation) {
  std::uint64_t entries = 0;
  for (std::uint32_t index = 0; index < max_groups; ++index) {
    const auto* group = static_cast<const Group*>(invocation.groups[index]);
    if (group == nullptr) continue;
    entries |= seam::table_bits(index, group->table_entry.value_or(0));
    if (group->set == bound_.sets[index]) continue;
    flush();
    bound_.sets[index] = group->set;
    context_.vkCmdBindDescriptorSets(commands_, bind_point_, bound_.layout, index, 1, &group->set, 0, nullptr);
  }
  return entries;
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

inline void Draws::push(const Push& values) {
  if (values == bound_.push) return;
  flush();
  bound_.push = values;
  context_.vkCmdPushConstants(commands_, bound_.layout, all_stages, 0, sizeof(Push), &bound_.push);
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
  if (run.size() < shortest_multi_draw) {
    for (const Command& command : run) issue(command, indexed);
    return;
  }
  write_out_records();
  std::memcpy(block_memory_ + run_.record_offset, run.data(), run.size_bytes());
  issue_indirect({block_.at.buffer, block_.at.offset + run_.record_offset}, static_cast<std::uint32_t>(run.size()),
                 sizeof(Command), indexed);
  run_.record_offset += (run.size_bytes() + record_alignment - 1) / record_alignment * record_alignment;
  aim_records();
}

// Gives a draw or dispatch that is issued alone its record.
inline void Draws::push_record(const seam::Invocation& invocation, std::uint64_t table_entries) {
  flush();
  push({block_address_ + run_.record_offset});
  run_.add_record({.table_entries = table_entries}, invocation.constants);
}

inline void Draws::draw_in_run(const seam::Draw& draw, std::uint64_t table_entries) {
  const Pipeline& pipeline = *pipeline_;
  seam::BufferAt vertices = draw.vertices[0];
  seam::BufferAt indices = draw.indices;
  const std::uint32_t vertex_shift = pipeline.stream_count == 1 ? pipeline.first_stride.shift(vertices) : 0;
  const std::uint32_t index_shift =
      indices.buffer != nullptr ? seam::ElementSize::of(draw.index_type).shift(indices) : 0;
  for (std::uint32_t stream = 0; stream < pipeline.stream_count; ++stream)
    bind_vertices(stream, stream == 0 ? vertices : draw.vertices[stream]);
  if (indices.buffer != nullptr) bind_indices(indices, draw.index_type);
  push({block_address_, 1});
  if (indices.buffer != run_.indices.buffer || run_length() == commands_of_run_.size()) flush();

  run_.vertices = vertices;
  run_.indices = indices;
  run_.index_type = draw.index_type;
  run_.add(indices.buffer != nullptr, {draw.count, draw.instances, draw.first, draw.base_vertex, draw.first_instance},
           vertex_shift, index_shift, table_entries, draw.constants);
  // A lone draw is not worth the sums: where every draw needs a bind, no other would join it.
  if (run_length() == 1 || pipeline.stream_count > 1) return;
  const std::size_t record_bytes = seam::record_bytes(pipeline.constants_bytes);
  run_.room = static_cast<std::uint32_t>(std::min(
      {commands_of_run_.size() - run_length(), caching_ ? (records_.size() - cached_bytes()) / record_bytes : SIZE_MAX,
       free_bytes() / (record_bytes + sizeof(Command))}));
}

[[gnu::always_inline]] inline void Draws::draw(const seam::Draw& draw) {
  if (!prepare(draw)) return;
  const std::uint64_t table_entries = bind_groups(draw);
  if (pipeline_->merges && draw.indirect.buffer == nullptr) return draw_in_run(draw, table_entries);

  const bool indexed = draw.indices.buffer != nullptr;
  for (std::uint32_t stream = 0; stream < pipeline_->stream_count; ++stream)
    bind_vertices(stream, draw.vertices[stream]);
  if (indexed) bind_indices(draw.indices, draw.index_type);
  push_record(draw, table_entries);
  if (draw.indirect.buffer != nullptr) {
    issue_indirect(draw.indirect, draw.count, indexed ? sizeof(IndirectIndexedDraw) : sizeof(IndirectDraw), indexed);
  } else {
    issue({draw.count, draw.instances, draw.first,
           indexed ? static_cast<std::uint32_t>(draw.base_vertex) : draw.first_instance, draw.first_instance},
          indexed);
  }
}

void Draws::dispatch(const seam::Dispatch& dispatch) {
  if (!prepare(dispatch)) return;
  push_record(dispatch, bind_groups(dispatch));
  if (dispatch.indirect.buffer != nullptr) {
    context_.vkCmdDispatchIndirect(commands_, native(dispatch.indirect).handle, dispatch.indirect.offset);
  } else {
    context_.vkCmdDispatch(commands_, dispatch.workgroups.x, dispatch.workgroups.y, dispatch.workgroups.z);
  }
}

void CommandList::draw(const seam::Draw& draw) { draws_.draw(draw); }

}  // namespace fenceline::vulkan
