#include "draws.hpp"

#include <algorithm>
#include <cstring>

#include "buffer.hpp"
#include "command_list.hpp"

namespace fenceline::vulkan {
namespace {

constexpr std::uint32_t record_alignment = 16;
constexpr std::uint32_t shortest_multi_draw = 4;   // below this, direct draws are cheaper
constexpr std::uint64_t largest_shift = 1U << 30;  // keeps a shifted first-vertex or first-index within 31 bits

constexpr std::uint32_t aligned(std::uint32_t bytes) {
  return (bytes + record_alignment - 1) & ~(record_alignment - 1);
}

// Moves as much of an offset as whole elements can cover into the count that it returns.
std::uint32_t shift(seam::BufferAt& at, std::uint32_t element_bytes) {
  if (at.offset > largest_shift) return 0;
  const auto offset = static_cast<std::uint32_t>(at.offset);
  at.offset = offset % element_bytes;
  return offset / element_bytes;
}

}  // namespace

void Draws::begin_list(VkCommandBuffer commands, seam::ScratchSource& scratch) {
  commands_ = commands;
  scratch_ = &scratch;
  block_ = {};
  block_used_ = 0;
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

// Makes sure that the block has room for a record, and for the run and one more command, even if they go out apart.
inline bool Draws::make_room(std::uint32_t record_bytes) {
  const std::uint64_t run_bytes = (run_length_ + 1) * sizeof(Command) + 2 * record_alignment;
  if (block_used_ + record_bytes + run_bytes <= block_.size) [[likely]]
    return true;
  flush();
  block_ = scratch_ != nullptr ? scratch_->next_block() : seam::Scratch{};
  block_used_ = 0;
  if (block_.at.buffer == nullptr) return false;
  block_memory_ = block_.at.buffer->mapped + block_.at.offset;
  block_address_ = native(block_.at).address + block_.at.offset;
  return true;
}

// Returns the record's offset in the block. The memory may be write-combined, so it is written in order, and never
// read.
inline std::uint32_t Draws::write_record(const seam::Invocation& invocation, const Header& header) {
  const std::uint32_t size = pipeline_->constants_bytes;
  std::byte* record = block_memory_ + block_used_;
  std::memcpy(record, &header, sizeof header);
  std::uint32_t done = 0;
  for (; done + record_alignment <= size; done += record_alignment) {
    std::memcpy(record + sizeof header + done, invocation.constants + done, record_alignment);
  }
  for (; done < aligned(size); done += sizeof(std::uint32_t)) {  // the padding too, so that no line is left part full
    std::uint32_t word = 0;
    if (done < size) std::memcpy(&word, invocation.constants + done, sizeof word);
    std::memcpy(record + sizeof header + done, &word, sizeof word);
  }
  return std::exchange(block_used_, block_used_ + sizeof header + done);
}

void Draws::bind_pipeline(const Pipeline& pipeline) {
  flush();
  pipeline_ = &pipeline;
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
    entries |= std::uint64_t{group->table_entry} << (index * table_entry_bits);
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
  const std::span run(run_.data(), std::exchange(run_length_, 0));
  if (run.size() < shortest_multi_draw) {
    for (const Command& command : run) issue(command, run_is_indexed_);
    return;
  }
  std::memcpy(block_memory_ + block_used_, run.data(), run.size_bytes());
  issue_indirect({block_.at.buffer, block_.at.offset + block_used_}, static_cast<std::uint32_t>(run.size()),
                 sizeof(Command), run_is_indexed_);
  block_used_ += aligned(static_cast<std::uint32_t>(run.size_bytes()));
}

[[gnu::always_inline]] inline void Draws::draw(const seam::Draw& draw) {
  const auto& pipeline = *static_cast<const Pipeline*>(draw.pipeline);
  if (!make_room(sizeof(Header) + aligned(pipeline.constants_bytes))) return;
  if (&pipeline != pipeline_) bind_pipeline(pipeline);
  const std::uint64_t table_entries = bind_groups(draw);

  const bool merges = pipeline.merges && draw.indirect.buffer == nullptr;
  std::uint32_t vertex_bias = 0;
  if (merges && pipeline.shiftable_stride != 0) {
    seam::BufferAt vertices = draw.vertices[0];
    vertex_bias = shift(vertices, pipeline.shiftable_stride);
    bind_vertices(0, vertices);
  } else {
    for (std::uint32_t stream = 0; stream < pipeline.stream_count; ++stream)
      bind_vertices(stream, draw.vertices[stream]);
  }
  const bool indexed = draw.indices.buffer != nullptr;
  std::uint32_t first = draw.first + vertex_bias;
  if (indexed) {
    seam::BufferAt indices = draw.indices;
    first = draw.first + (!merges ? 0 : draw.index_type == IndexType::uint16 ? shift(indices, 2) : shift(indices, 4));
    bind_indices(indices, draw.index_type);
  }
  const auto command = [&](std::uint32_t first_instance) {
    const std::uint32_t base_vertex = static_cast<std::uint32_t>(draw.base_vertex) + vertex_bias;
    return Command{draw.count, draw.instances, first, indexed ? base_vertex : first_instance, first_instance};
  };

  if (merges) [[likely]] {
    push({block_address_, 1});
    if (indexed != run_is_indexed_ || run_length_ == run_.size()) flush();
    run_is_indexed_ = indexed;
    const std::uint32_t record = write_record(draw, {vertex_bias, draw.first_instance, table_entries});
    run_[run_length_++] = command(record);
    return;
  }
  flush();
  push({block_address_ + write_record(draw, {0, 0, table_entries})});
  if (draw.indirect.buffer == nullptr) return issue(command(draw.first_instance), indexed);
  issue_indirect(draw.indirect, draw.count, indexed ? sizeof(IndirectIndexedDraw) : sizeof(IndirectDraw), indexed);
}

void Draws::dispatch(const seam::Dispatch& dispatch) {
  const auto& pipeline = *static_cast<const Pipeline*>(dispatch.pipeline);
  if (!make_room(sizeof(Header) + aligned(pipeline.constants_bytes))) return;
  if (&pipeline != pipeline_) bind_pipeline(pipeline);
  push({block_address_ + write_record(dispatch, {0, 0, bind_groups(dispatch)})});
  if (dispatch.indirect.buffer != nullptr) {
    context_.vkCmdDispatchIndirect(commands_, native(dispatch.indirect).handle, dispatch.indirect.offset);
  } else {
    context_.vkCmdDispatch(commands_, dispatch.workgroups.x, dispatch.workgroups.y, dispatch.workgroups.z);
  }
}

void CommandList::draw(const seam::Draw& draw) { draws_.draw(draw); }

}  // namespace fenceline::vulkan
