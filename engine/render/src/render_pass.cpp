#include <algorithm>

#include "checks.hpp"
#include "recording.hpp"

namespace fenceline {
namespace detail {
namespace {

// Checks the targets of a pass, one by one, and gathers what they must agree on in the recording.
class Targets {
 public:
  Targets(Recording& recording, const Call& call) : recording_(recording), core_(recording.core), call_(call) {
    recording.targets.clear();
    recording.target_layout = {};
    recording.pass_size = {};
  }

  Result<seam::ColorTarget> add(const ColorTarget& color, std::size_t index) {
    // A multisampled texture has one mip and one layer, so those fields are left to its resolve target.
    const auto target = color.resolve ? find(color.target, 0, 0) : find(color.target, color.mip, color.layer);
    FENCELINE_TRY(target);
    const TextureShape& shape = target->texture->shape;
    if (format_info(shape.format).depth)
      return fault(color.target, " has a depth format, but is given as a colour target");
    FENCELINE_TRY(agree_on_samples(color.target, shape, index == 0));
    recording_.target_layout.color[index] = shape.format;
    seam::ColorTarget resolved{.target = *target, .clear = color.clear, .store = color.store};
    if (!color.resolve) return resolved;

    const auto resolve = find(color.resolve, color.mip, color.layer);
    FENCELINE_TRY(resolve);
    const TextureShape& into = resolve->texture->shape;
    if (shape.samples == 1 || into.samples != 1 || into.format != shape.format || format_info(shape.format).integer) {
      return fault(color.target, " cannot be resolved into ", describe(core_, color.resolve),
                   ": that takes several samples, then one, of the same format, which is not an integer one");
    }
    resolved.resolve = *resolve;
    return resolved;
  }

  Result<seam::DepthTarget> add(const DepthTarget& depth, bool first) {
    const auto target = find(depth.target, depth.mip, depth.layer);
    FENCELINE_TRY(target);
    const TextureShape& shape = target->texture->shape;
    if (!format_info(shape.format).depth)
      return fault(depth.target, " is given as a depth target, but has no depth format");
    if (depth.clear && !(*depth.clear >= 0 && *depth.clear <= 1))
      return fault(depth.target, " must be cleared to a depth from 0 to 1");
    FENCELINE_TRY(agree_on_samples(depth.target, shape, first));
    recording_.target_layout.depth = shape.format;
    return seam::DepthTarget{*target, depth.clear, depth.clear_stencil, depth.store};
  }

 private:
  template <class... Parts>
  Error fault(TextureHandle texture, const Parts&... parts) {
    return misuse(core_, call_, describe(core_, texture), parts...);
  }

  Result<seam::Subresource> find(TextureHandle texture, std::uint32_t mip, std::uint32_t layer) {
    if (!texture)
      return misuse(core_, call_,
                    "a target is null, as is the backbuffer of a frame that is skipped or has no surface");
    const TextureSlot* slot = recording_.find_texture(texture, call_);
    if (recording_.error) return *recording_.error;
    FENCELINE_TRY(check_usage(core_, call_, texture, slot->native->shape.usage, Usage::target));
    FENCELINE_TRY(check_subresource(core_, call_, texture, mip, layer));

    const Extent size = mip_size(slot->native->shape.size, mip);
    if (recording_.targets.empty()) recording_.pass_size = size;
    if (size != recording_.pass_size) {
      return fault(texture, " is ", describe(size), ", but the pass's first target is ",
                   describe(recording_.pass_size));
    }
    for (const seam::Subresource& other : recording_.targets) {
      if (other.texture == slot->native && other.mip == mip && other.layer == layer)
        return fault(texture, " is given twice");
    }
    return recording_.targets.emplace_back(seam::Subresource{slot->native, mip, layer});
  }

  Result<> agree_on_samples(TextureHandle texture, const TextureShape& shape, bool first) {
    std::uint8_t& samples = recording_.target_layout.samples;
    if (first) samples = static_cast<std::uint8_t>(shape.samples);
    if (samples == shape.samples) return {};
    return fault(texture, " has ", shape.samples, " samples, but the pass's first target has ", samples);
  }

  Recording& recording_;
  Core& core_;
  const Call& call_;
};

Result<> begin(Recording& recording, const RenderPassDesc& desc, const Call& call) {
  if (desc.color.size() > max_color_targets || (desc.color.empty() && !desc.depth.target)) {
    return misuse(recording.core, call, "a pass takes up to ", max_color_targets,
                  " colour targets, and needs one or a depth target");
  }
  Targets targets(recording, call);
  std::vector<seam::ColorTarget>& color = recording.color_targets;
  color.clear();
  for (std::size_t index = 0; index < desc.color.size(); ++index) {
    const auto added = targets.add(desc.color[index], index);
    FENCELINE_TRY(added);
    color.push_back(*added);
  }
  const auto depth = desc.depth.target ? targets.add(desc.depth, desc.color.empty()) : seam::DepthTarget{};
  FENCELINE_TRY(depth);

  recording.pass = PassKind::render;
  recording.checked_pipeline = nullptr;
  recording.scissor_is_empty = false;
  recording.list->begin_render({recording.label_pass(desc.name), recording.pass_size, color, *depth});
  return {};
}

// The list, once the draws that were added under the old state have been issued.
seam::CommandList& list_for_new_state(Recording& recording) {
  recording.issue_deferred_draws();
  return *recording.list;
}

}  // namespace
}  // namespace detail

bool Commands::begin_render(const RenderPassDesc& desc, Where where) {
  return check_between_passes("render", where) && recording_->open_list() &&
         recording_->accept(detail::begin(*recording_, desc, {"render", where}));
}

void RenderPass::set_viewport(Rect viewport, Where where) {
  const std::int64_t most = recording_.core.info.limits.texture_size;
  const auto reasonable = [&](std::int64_t from, std::int64_t size) {
    return size > 0 && size <= most && from >= -most && from < most;
  };
  if (reasonable(viewport.x, viewport.width) && reasonable(viewport.y, viewport.height)) {
    return detail::list_for_new_state(recording_).set_viewport(viewport);
  }
  recording_.fail(misuse(recording_.core, {"set_viewport", where}, "a viewport of ", viewport.width, "x",
                         viewport.height, " at (", viewport.x, ", ", viewport.y,
                         ") is empty, or beyond the device's limit of ", most));
}

void RenderPass::set_scissor(Rect scissor) {
  const auto clip = [](std::int64_t value, std::uint32_t side) {
    return static_cast<std::uint32_t>(std::clamp<std::int64_t>(value, 0, side));
  };
  const Extent target = size();
  const std::uint32_t left = clip(scissor.x, target.width);
  const std::uint32_t top = clip(scissor.y, target.height);
  const Rect clipped{static_cast<std::int32_t>(left), static_cast<std::int32_t>(top),
                     clip(std::int64_t{scissor.x} + scissor.width, target.width) - left,
                     clip(std::int64_t{scissor.y} + scissor.height, target.height) - top};
  seam::CommandList& list = detail::list_for_new_state(recording_);
  recording_.scissor_is_empty = clipped.width == 0 || clipped.height == 0;
  if (!recording_.scissor_is_empty) list.set_scissor(clipped);
}

void RenderPass::set_stencil_reference(std::uint8_t reference) {
  detail::list_for_new_state(recording_).set_stencil_reference(reference);
}

Extent RenderPass::size() const { return recording_.pass_size; }

}  // namespace fenceline
