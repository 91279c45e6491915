#include "draws.hpp"

#include <algorithm>
#include <bit>

#include "buffer.hpp"
#include "command_list.hpp"

namespace fenceline::vulkan {
namespace {

constexpr std::size_t shortest_multi_draw = 4;  // below this, direct draws are cheaper

// The GPU reads these from users' buffers, and from runs.
static_assert(sizeof(IndirectDraw) == sizeof(VkDrawIndirectCommand));
static_assert(sizeof(IndirectIndexedDraw) == sizeof(VkDrawIndexedIndirectCommand));
static_assert(sizeof(Workgroups) == sizeof(VkDispatchIndirectCommand));

IndirectIndexedDraw counts_of(const seam::Draw& draw) {
  return {draw.count, draw.instances, draw.first, draw.base_vertex, draw.first_instance};
}

// Writes one call, with arguments that are all values.
template <auto function, class... Arguments>
[[gnu::always_inline]] inline void call(Writer& writer, Arguments... arguments) {
  writer.write([=](const Context& vk, VkCommandBuffer commands) { (vk.*function)(commands, arguments...); });
}

}  // namespace

void Draws::begin_list(seam::ScratchSource& scratch) {
  dropping_ = false;
  run_ = {.command = commands_of_run_.data()};
  records_.begin_list(scratch);
}

void Draws::begin_pass(VkPipelineBindPoint bind_point) {
  bind_point_ = bind_point;
  pipeline_ = nullptr;
  changed_ = 0;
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

void Draws::measure_room() {
  run_.room = static_cast<std::uint32_t>(std::min({commands_of_run_.size() - run_length(), draws_that_fit(),
                                                   records_.unbroken_bytes() / std::max(run_.record_bytes, 1U)}));
}

// Binds the pipeline and the groups.
inline bool Draws::prepare(const seam::Invocation& invocation) {
  if (dropping_) return false;
  if (invocation.pipeline != pipeline_) bind_pipeline(*static_cast<const Pipeline*>(invocation.pipeline));
  if (changed_ != 0) apply_state();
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

[[gnu::noinline]] void Draws::bind_pipeline(const Pipeline& pipeline) {
  flush();
  pipeline_ = &pipeline;
  const seam::RecordLayout& record = pipeline.record;
  run_.has_shift = record.has_shift;
  run_.constants_offset = record.offset_of(max_groups);
  run_.constants_bytes = record.constants_bytes;
  run_.record_bytes = record.bytes();
  if (bind_point_ == VK_PIPELINE_BIND_POINT_GRAPHICS) pipeline.note_addresses(hazards_);
  if (std::exchange(bound_.pipeline, pipeline.handle) != pipeline.handle) {
    call<&Context::vkCmdBindPipeline>(writer_, bind_point_, pipeline.handle);
  }
  if (std::exchange(bound_.layout, pipeline.layout) == pipeline.layout) return;
  bound_.sets = {};
  if (pipeline.table != VK_NULL_HANDLE) {
    writer_.write([&pipeline, point = bind_point_](const Context& vk, VkCommandBuffer commands) {
      vk.vkCmdBindDescriptorSets(commands, point, pipeline.layout, pipeline.table_set, 1, &pipeline.table, 0, nullptr);
    });
  }
}

inline void Draws::apply_state() {
  const unsigned changed = std::exchange(changed_, 0);
  const auto& [viewport, scissor, reference] = state_;
  if ((changed & DynamicState::viewport_bit) != 0) {
    // A negative height makes clip-space +Y point up.
    const auto height = static_cast<float>(viewport.height);
    const VkViewport flipped{static_cast<float>(viewport.x),
                             static_cast<float>(viewport.y) + height,
                             static_cast<float>(viewport.width),
                             -height,
                             0,
                             1};
    writer_.write([=](const Context& vk, VkCommandBuffer commands) { vk.vkCmdSetViewport(commands, 0, 1, &flipped); });
  }
  if ((changed & DynamicState::scissor_bit) != 0) {
    const VkRect2D rectangle{{scissor.x, scissor.y}, {scissor.width, scissor.height}};
    writer_.write([=](const Context& vk, VkCommandBuffer commands) { vk.vkCmdSetScissor(commands, 0, 1, &rectangle); });
  }
  if ((changed & DynamicState::stencil_bit) != 0) {
    call<&Context::vkCmdSetStencilReference>(writer_, VK_STENCIL_FACE_FRONT_AND_BACK, reference);
  }
}

// The draws so far go out, but later ones may still join, since nothing that they need has changed.
[[gnu::flatten]] void Draws::change_state(unsigned bit) {
  changed_ |= bit;
  if (run_.room == 0) return flush();
  if (run_length() < shortest_multi_draw) {
    issue_one_by_one();
  } else {
    issue_run();
    measure_room();
  }
  first_record_ = records_.next_address();
  apply_state();
}

inline void Draws::bind_groups(const seam::Invocation& invocation) {
  for (unsigned sets = pipeline_->bound_sets; sets != 0; sets &= sets - 1) {
    const auto index = static_cast<std::uint32_t>(std::countr_zero(sets));
    const auto* group = static_cast<const Group*>(invocation.groups[index]);
    const seam::Slides slides = invocation.slides[index];
    if (group->set == bound_.sets[index] && std::bit_cast<std::uint64_t>(slides) == bound_.slides[index]) continue;
    flush();
    bound_.sets[index] = group->set;
    bound_.slides[index] = std::bit_cast<std::uint64_t>(slides);
    const std::array offsets{group->dynamic_offsets[0] + slides[0], group->dynamic_offsets[1] + slides[1]};
    writer_.write([=, point = bind_point_, layout = bound_.layout](const Context& vk, VkCommandBuffer commands) {
      vk.vkCmdBindDescriptorSets(commands, point, layout, index, 1, &group->set, group->dynamic_count, offsets.data());
    });
  }
}

// One call binds all from the first stream that differs.
inline void Draws::bind_vertices(const Streams& vertices) {
  const std::uint32_t end = pipeline_->record.bound_streams;
  std::uint32_t first = 0;
  while (first < end && vertices[first] == bound_.vertices[first]) ++first;
  if (first == end) return;
  flush();
  std::array<VkBuffer, max_vertex_streams> buffers{};
  std::array<VkDeviceSize, max_vertex_streams> offsets{};
  for (std::uint32_t stream = first; stream < end; ++stream) {
    bound_.vertices[stream] = vertices[stream];
    buffers[stream] = native(vertices[stream]).handle;
    offsets[stream] = vertices[stream].offset;
  }
  writer_.write([=](const Context& vk, VkCommandBuffer commands) {
    vk.vkCmdBindVertexBuffers(commands, first, end - first, &buffers[first], &offsets[first]);
  });
}

inline void Draws::bind_indices(seam::BufferAt indices, IndexType type) {
  if (indices == bound_.indices && type == bound_.index_type) return;
  flush();
  bound_.indices = indices;
  bound_.index_type = type;
  call<&Context::vkCmdBindIndexBuffer>(writer_, native(indices).handle, indices.offset,
                                       type == IndexType::uint16 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
}

inline void Draws::push(std::span<const std::byte> bytes) const {
  writer_.write(
      [layout = bound_.layout, stages = pipeline_->pushed_to, size = static_cast<std::uint32_t>(bytes.size())](
          const Context& vk, VkCommandBuffer commands, const std::byte* values) {
        vk.vkCmdPushConstants(commands, layout, stages, 0, size, values);
      },
      bytes);
}

inline void Draws::push_address(VkDeviceAddress address) const {
  if (run_.record_bytes > 0) push(std::as_bytes(std::span(&address, 1)));
}

// For a draw or dispatch as written. Those that cannot be pushed go into a record.
inline bool Draws::push_constants(const std::byte* constants) {
  if (pipeline_->pushed_bytes > 0) {
    push({constants, pipeline_->pushed_bytes});
  } else if (run_.record_bytes > 0) {
    if (!make_room()) return false;
    push_address(records_.next_address());
    run_.add_record(constants);
  }
  return true;
}

inline void Draws::issue(const Command& command, bool indexed) const {
  if (indexed) {
    call<&Context::vkCmdDrawIndexed>(writer_, command[0], command[1], command[2], static_cast<std::int32_t>(command[3]),
                                     command[4]);
  } else {
    call<&Context::vkCmdDraw>(writer_, command[0], command[1], command[2], command[3]);
  }
}

[[gnu::noinline]] void Draws::issue_indirect(seam::BufferAt commands, std::uint32_t count, std::uint32_t stride,
                                             bool indexed) const {
  writer_.write([=](const Context& vk, VkCommandBuffer to) {
    const auto function = indexed ? vk.vkCmdDrawIndexedIndirect : vk.vkCmdDrawIndirect;
    const std::uint64_t most = vk.properties.limits.maxDrawIndirectCount;
    for (std::uint64_t first = 0; first < count; first += most) {
      function(to, native(commands).handle, commands.offset + first * stride,
               static_cast<std::uint32_t>(std::min(count - first, most)), stride);
    }
  });
}

inline void Draws::issue_one_by_one() {
  const bool indexed = run_.indices.buffer != nullptr;
  for (const Command& command : std::span(commands_of_run_.data(), run_length())) {
    push_address(std::exchange(first_record_, first_record_ + run_.record_bytes));
    issue(command, indexed);
  }
  run_.command = commands_of_run_.data();
}

[[gnu::noinline]] void Draws::issue_run() {
  const std::span run(commands_of_run_.data(), run_length());
  run_.room = 0;
  if (run.size() < shortest_multi_draw) return issue_one_by_one();
  run_.command = commands_of_run_.data();
  push_address(first_record_);
  issue_indirect(records_.append(std::as_bytes(run)), static_cast<std::uint32_t>(run.size()), sizeof(Command),
                 run_.indices.buffer != nullptr);
}

[[gnu::noinline]] void Draws::add_to_run(const seam::Draw& draw, const Buffers& buffers) {
  const Pipeline& pipeline = *pipeline_;
  const auto& [vertices, indices, vertex_shift, index_shift] = buffers;
  if (indices.buffer != run_.indices.buffer || run_length() == commands_of_run_.size()) flush();
  run_.room = 0;
  if (!make_room()) return;

  if (run_length() == 0) first_record_ = records_.next_address();
  run_.vertices = vertices;
  run_.indices = indices;
  run_.index_type = draw.index_type;
  const seam::RecordLayout& record = pipeline.record;
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    if (record.units[set] == 0) continue;
    const seam::GroupUnits units =
        seam::Run::slid(static_cast<const Group*>(draw.groups[set])->units, draw.slides[set]);
    seam::Run::put(run_.record + record.offset_of(set), units, record.units[set]);
  }
  for (std::uint32_t stream = record.bound_streams; stream < record.bound_streams + record.pulled_streams; ++stream)
    seam::Run::put(run_.record + record.offset_of_stream(stream), vertices[stream], draw.last_vertex[stream],
                   vertex_shift);
  run_.add(indices.buffer != nullptr, counts_of(draw), vertex_shift, index_shift, draw.constants);
  measure_room();
}

[[gnu::always_inline]] inline void Draws::draw(const seam::Draw& draw) {
  if (!prepare(draw)) return;
  const bool indexed = draw.indices.buffer != nullptr;
  const bool direct = draw.indirect.buffer == nullptr;
  Buffers buffers{draw.vertices, draw.indices};
  if (direct && pipeline_->record.shifts_vertices)
    buffers.vertex_shift = shift(buffers.vertices[0], pipeline_->first_stride);
  if (direct && indexed)
    buffers.index_shift = draw.index_type == IndexType::uint16 ? shift(buffers.indices, 2) : shift(buffers.indices, 4);
  bind_vertices(buffers.vertices);
  if (indexed) bind_indices(buffers.indices, draw.index_type);

  if (pipeline_->merges) return add_to_run(draw, buffers);
  if (!push_constants(draw.constants)) return;
  if (direct)
    return issue(seam::Run::command_for(indexed, counts_of(draw), buffers.vertex_shift, buffers.index_shift), indexed);
  issue_indirect(draw.indirect, draw.count, indexed ? sizeof(IndirectIndexedDraw) : sizeof(IndirectDraw), indexed);
}

[[gnu::flatten]] void Draws::dispatch(const seam::Dispatch& dispatch) {
  if (!prepare(dispatch) || !push_constants(dispatch.constants)) return;
  if (dispatch.indirect.buffer != nullptr) {
    call<&Context::vkCmdDispatchIndirect>(writer_, native(dispatch.indirect).handle, dispatch.indirect.offset);
  } else {
    call<&Context::vkCmdDispatch>(writer_, dispatch.workgroups.x, dispatch.workgroups.y, dispatch.workgroups.z);
  }
}

[[gnu::flatten]] void CommandList::draw(const seam::Draw& draw) {
  draws_.draw(draw);
  stop_holding_if_long();
}

}  // namespace fenceline::vulkan
