// The short path of a draw that runs as written.
#pragma once

#include "record/render_encoder.hpp"

namespace fenceline::detail {

[[gnu::always_inline]] inline bool RenderEncoder::try_groups(const Draw& draw, const PipelineFacts& pipeline) {
  for (std::uint32_t set = 0; set < pipeline.set_count; ++set) {
    const FormLayout* layout = pipeline.as_written.sets[set];
    const auto take = [&](const auto& form, const seam::Slides* slides) { give(resolved_, set, form, slides); };
    if (layout != nullptr && !try_group<false>(stream_, draw.groups[set], layout, pipeline, take)) [[unlikely]]
      return false;
  }
  return true;
}

[[gnu::always_inline]] inline bool RenderEncoder::try_buffers(const Draw& draw, const PipelineFacts& pipeline) {
  const auto allows = [&](BufferSlice slice, const BufferUse& use, seam::BufferAt& at) {
    const Geometry* geometry = ReadyGeometry(stream_).find(slice, use);
    if (geometry == nullptr) [[unlikely]]
      return find_slowly(slice, use.usage, use.alignment, use.size, at);
    at = {geometry->buffer, geometry->offset + slice.offset};
    return true;
  };
  const bool indexed = static_cast<bool>(draw.indices.buffer);
  if (!indexed) {
    resolved_.indices = {};
  } else if (draw.index_type > IndexType::uint32 || !indices_can_reach_a_vertex(draw) ||
             !allows(draw.indices, index_use(draw, std::uint64_t{draw.first} + draw.count), resolved_.indices))
      [[unlikely]] {
    return false;
  }
  for (std::uint32_t index = 0; index < pipeline.stream_count; ++index) {
    if (!allows(draw.vertices.streams[index], stream_use(draw, pipeline.streams[index], indexed),
                resolved_.vertices[index])) [[unlikely]]
      return false;
  }
  return true;
}

[[gnu::always_inline]] inline bool RenderEncoder::try_as_written(const Draw& draw) {
  if (pass_.hides_draws() || choice_.may_merge_next() || stream_.failure) return false;
  const Shared<PipelineKind>* found = stream_.uses.look_up(draw.pipeline);
  if (found == nullptr || !fits_targets(found->facts)) [[unlikely]]
    return false;
  const PipelineFacts& pipeline = found->facts;

  if (!is_plain(draw) || !has_constants_for(pipeline, draw.constants) || !try_groups(draw, pipeline) ||
      !try_buffers(draw, pipeline)) [[unlikely]] {
    return false;
  }
  resolved_.pipeline = pipeline.as_written.native;
  resolved_.constants = draw.constants.data();
  resolved_.indirect = {};
  take_counts(draw);

  count_draw();
  count_as_written(pipeline.record_bytes);
  if (pipeline.merged.native == nullptr || !pass_.may_merge) {
    choice_.interrupt();
  } else {
    choice_.merges(draw.pipeline, [&] { return state_of(draw, resolved_, pipeline); });
  }
  run_.close();
  pass_.list->draw(resolved_);
  return true;
}

}  // namespace fenceline::detail
