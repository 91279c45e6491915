#include "invocation.hpp"

namespace fenceline {
namespace detail {
namespace {

std::string describe(const TargetLayout& layout) {
  std::string formats;
  for (const Format format : layout.color) {
    if (format != Format::none) formats += text(format_info(format).name, ", ");
  }
  return text("(", formats, layout.depth == Format::none ? "no depth" : format_info(layout.depth).name, ", ",
              layout.samples, layout.samples == 1 ? " sample)" : " samples)");
}

[[gnu::cold]] void fail_pipeline(Recording& recording, PipelineHandle handle, const Call& call) {
  Core& core = recording.core;
  const PipelineSlot& pipeline = core.pipelines.at(handle);
  recording.fail(pipeline.compute
                     ? misuse(core, call, detail::describe(core, handle), " is a compute pipeline")
                     : misuse(core, call, detail::describe(core, handle), " was made for the targets ",
                              describe(pipeline.targets), ", but this pass has ", describe(recording.target_layout)));
}

// The bytes of a stream that a draw is known to read. Indices and indirect draws hide the rest from the CPU.
std::uint64_t bytes_read(const Draw& draw, const StreamLayout& stream) {
  if (draw.indirect.buffer || (draw.indices.buffer && !stream.per_instance)) return stream.used_bytes;
  const std::uint64_t end = stream.per_instance ? std::uint64_t{draw.first_instance} + draw.instances
                                                : std::uint64_t{draw.first} + draw.count;
  return end == 0 ? 0 : (end - 1) * stream.stride + stream.used_bytes;
}

// Checks a draw and looks up all that it names. Gives its pipeline, or null if it has failed or would draw nothing.
[[gnu::always_inline]] inline const PipelineSlot* resolve(Recording& recording, const Draw& draw, seam::Draw& resolved,
                                                          const Call& call) {
  if (recording.error) [[unlikely]]
    return nullptr;
  const PipelineSlot* pipeline = recording.find(draw.pipeline, call);
  if (pipeline == nullptr) return nullptr;
  if (pipeline != recording.checked_pipeline) {
    if (pipeline->compute || std::memcmp(&pipeline->targets, &recording.target_layout, sizeof(TargetLayout)) != 0) {
      fail_pipeline(recording, draw.pipeline, call);
      return nullptr;
    }
    recording.checked_pipeline = pipeline;
  }
  if (!resolve_inputs(recording, draw, *pipeline, resolved, call)) return nullptr;

  for (std::uint32_t stream = 0; stream < pipeline->stream_count; ++stream) {
    if (!resolve_buffer(recording, draw.vertices.streams[stream], Usage::vertex, 4,
                        bytes_read(draw, pipeline->streams[stream]), resolved.vertices[stream], call)) {
      return nullptr;
    }
  }
  const bool indirect = static_cast<bool>(draw.indirect.buffer);
  if (draw.indices.buffer) {
    const std::uint32_t width = draw.index_type == IndexType::uint16 ? 2 : 4;
    const std::uint64_t size = (indirect ? 1 : std::uint64_t{draw.first} + draw.count) * width;
    if (!resolve_buffer(recording, draw.indices, Usage::index, width, size, resolved.indices, call)) return nullptr;
  }
  if (indirect) {
    const std::uint64_t size =
        draw.count * std::uint64_t{draw.indices.buffer ? sizeof(IndirectIndexedDraw) : sizeof(IndirectDraw)};
    if (!resolve_buffer(recording, draw.indirect, Usage::indirect, 4, size, resolved.indirect, call)) return nullptr;
  }

  resolved.index_type = draw.index_type;
  resolved.count = draw.count;
  resolved.instances = indirect ? 1 : draw.instances;
  resolved.first = draw.first;
  resolved.base_vertex = draw.base_vertex;
  resolved.first_instance = draw.first_instance;
  ++recording.counts.draws;
  return resolved.count == 0 || resolved.instances == 0 || recording.scissor_is_empty ? nullptr : pipeline;
}

}  // namespace
}  // namespace detail

void RenderPass::draw(const Draw& draw, Where where) {
  seam::Draw resolved;
  if (detail::resolve(recording_, draw, resolved, {"draw", where}) != nullptr) recording_.list->draw(resolved);
}

void DrawList::add(const Draw& draw, Where where) {
  seam::Draw resolved;
  if (const detail::PipelineSlot* pipeline = detail::resolve(recording_, draw, resolved, {"add", where})) {
    recording_.deferred_draws.add(*recording_.list, resolved, pipeline->stream_count, pipeline->layout.constants_bytes);
  }
}

void DrawList::finish() { recording_.deferred_draws.issue(*recording_.list); }

}  // namespace fenceline
