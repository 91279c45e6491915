#include <algorithm>
#include <functional>

#include "reclaim.hpp"
#include "reflection.hpp"
#include "registry.hpp"

namespace fenceline {
namespace detail {
namespace {

// What is wrong with the vertex streams; empty if nothing is.
std::string fault_of(std::span<const VertexStream> streams) {
  constexpr std::uint32_t most_stride = 2048;
  std::size_t attribute_count = 0;
  if (streams.size() > max_vertex_streams) return text("it has more than ", max_vertex_streams, " vertex streams");
  for (const VertexStream& stream : streams) {
    if (stream.stride == 0 || stream.stride % 4 != 0 || stream.stride > most_stride) {
      return text("a stride is ", stream.stride, ", but must be a multiple of 4, from 4 to ", most_stride);
    }
    if (stream.attributes.empty()) return "a vertex stream has no attributes";
    for (const VertexAttribute& attribute : stream.attributes) {
      const FormatInfo& format = format_info(attribute.format);
      if (!format.vertex) return text(format.name, " is not a vertex format");
      if (attribute.offset % 4 != 0 || std::uint64_t{attribute.offset} + format.bytes > stream.stride) {
        return text("attribute ", attribute_count, " at offset ", attribute.offset,
                    " must lie at a multiple of 4, inside the stride of ", stream.stride);
      }
      if (++attribute_count > max_vertex_attributes)
        return text("it has more than ", max_vertex_attributes, " attributes");
    }
  }
  return {};
}

std::string fault_of(const Core& core, const RenderPipelineDesc& desc) {
  const auto unusable = [&](Format format, bool depth) {
    return format_info(format).depth != depth || !core.backend->supports(format, Usage::target, desc.samples);
  };
  if (desc.color.size() > max_color_targets) return text("it has more than ", max_color_targets, " colour outputs");
  if (desc.color.empty() && desc.depth.format == Format::none)
    return "it has neither a colour output nor a depth format";
  for (const ColorOutput& output : desc.color) {
    const FormatInfo& format = format_info(output.format);
    if (unusable(output.format, false))
      return text(format.name, " cannot be a colour target with ", desc.samples, " samples");
    if (output.blend != Blend{} && !core.backend->abilities(output.format).blend)
      return text(format.name, " cannot be blended");
  }
  if (desc.depth.format != Format::none && unusable(desc.depth.format, true)) {
    return text(format_info(desc.depth.format).name, " cannot be a depth target with ", desc.samples, " samples");
  }
  return fault_of(desc.streams);
}

std::string fault_of(const Core&, const ComputePipelineDesc&) { return {}; }

std::string fault_of(const Limits& limits, const seam::PipelineLayout& layout) {
  const auto [x, y, z] = layout.workgroup_size;
  if (std::uint64_t{x} * y * z > limits.workgroup_invocations ||
      !std::ranges::equal(std::array{x, y, z}, limits.workgroup_size, std::less_equal{})) {
    return text("a workgroup of ", x, "x", y, "x", z, " is too large for this device");
  }
  if (layout.shared_bytes <= limits.shared_bytes) return {};
  return text("it has ", layout.shared_bytes, " bytes of shared variables, but this device has ", limits.shared_bytes);
}

void describe_in(PipelineSlot& slot, const RenderPipelineDesc& desc) {
  slot.compute = false;
  slot.targets = {.depth = desc.depth.format, .samples = static_cast<std::uint8_t>(desc.samples)};
  std::ranges::transform(desc.color, slot.targets.color.begin(), &ColorOutput::format);
  slot.stream_count = 0;
  for (const VertexStream& stream : desc.streams) {
    StreamLayout& layout = slot.streams[slot.stream_count++] = {.stride = seam::ElementSize(stream.stride),
                                                                .per_instance = stream.per_instance};
    for (const VertexAttribute& attribute : stream.attributes) {
      layout.used_bytes = std::max(layout.used_bytes, attribute.offset + format_info(attribute.format).bytes);
    }
  }
}

void describe_in(PipelineSlot& slot, const ComputePipelineDesc&) { slot.compute = true; }

template <class Desc>
Result<Pipeline> create(Core& core, const Desc& desc, Where where) {
  const auto fault = [&](std::string_view problem) {
    return misuse(core, {"create_pipeline", where}, named("pipeline", desc.name), ": ", problem);
  };
  FENCELINE_TRY(check_device(core));
  if (const std::string problem = fault_of(core, desc); !problem.empty()) return fault(problem);
  const auto layout = reflect(desc);
  if (!layout) return fault(layout.error().message);
  if (const std::string problem = fault_of(core.info.limits, *layout); !problem.empty()) return fault(problem);
  auto native = core.backend->create_pipeline(desc, *layout);
  if (!native) {
    return native.error().code == ErrorCode::misuse ? fault(native.error().message)
                                                    : from_backend(core, native.error());
  }

  Lock lock(core.mutex);
  reclaim_if_overdue(core, lock);
  const auto handle = add_resource<PipelineKind>(core, lock, desc.name, where);
  FENCELINE_TRY(handle);
  PipelineSlot& slot = core.pipelines.at(*handle);
  slot.native = std::move(*native);
  slot.layout = *layout;
  slot.writes = layout->writable != decltype(layout->writable){};
  std::ranges::transform(layout->details, slot.has_details.begin(), [](const seam::BindingDetails& details) {
    return details.bytes != seam::BindingDetails{}.bytes || details.formats != seam::BindingDetails{}.formats;
  });
  slot.destroyed = false;
  for (slot.set_count = max_groups; slot.set_count > 0 && layout->groups[slot.set_count - 1] == seam::GroupLayout{};)
    --slot.set_count;
  describe_in(slot, desc);
  return own(core, lock, *handle);
}

}  // namespace
}  // namespace detail

Result<Pipeline> Device::create_pipeline(const RenderPipelineDesc& desc, Where where) {
  return detail::create(*core_, desc, where);
}

Result<Pipeline> Device::create_pipeline(const ComputePipelineDesc& desc, Where where) {
  return detail::create(*core_, desc, where);
}

}  // namespace fenceline
