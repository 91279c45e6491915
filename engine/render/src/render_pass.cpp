#include "render_pass.hpp"

#include <algorithm>
#include <cmath>

#include "checks.hpp"

namespace fenceline {
namespace detail {
namespace {

// The greatest value of a channel of an integer format.
double greatest_of(Format format) {
  return format == Format::rgba8_uint ? UINT8_MAX : format == Format::rgba16_uint ? UINT16_MAX : UINT32_MAX;
}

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
    seam::ColorTarget resolved{.target = *target, .store = color.store};
    FENCELINE_TRY(add_clear(color, shape.format, resolved.clear));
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
    if (depth.clear_stencil && (depth.keep_stencil || (!depth.clear && !format_info(shape.format).stencil)))
      return fault(depth.target, " is given clear_stencil, but ",
                   depth.keep_stencil ? "also keep_stencil" : "has no stencil");
    std::optional<std::uint8_t> stencil = depth.clear_stencil;
    if (!stencil && depth.clear && !depth.keep_stencil) stencil = 0;
    return seam::DepthTarget{*target, depth.clear, stencil, depth.store};
  }

 private:
  template <class... Parts>
  Error fault(TextureHandle texture, const Parts&... parts) {
    return misuse(call_, describe(core_, texture), parts...);
  }

  Result<> add_clear(const ColorTarget& color, Format format, std::optional<std::array<double, 4>>& clear) {
    const bool integer = format_info(format).integer;
    if (color.clear_integers) {
      if (color.clear || !integer || std::ranges::max(*color.clear_integers) > greatest_of(format)) {
        return fault(color.target, " is ", format_info(format).name,
                     "; clear_integers takes the place of clear, for an integer format that can hold its values");
      }
      std::ranges::copy(*color.clear_integers, clear.emplace().begin());
    } else if (color.clear) {
      clear = {color.clear->r, color.clear->g, color.clear->b, color.clear->a};
      for (double& channel : *clear) {
        if (integer) channel = channel > 0 ? std::min(std::floor(channel), greatest_of(format)) : 0;
      }
    }
    return {};
  }

  Result<seam::Subresource> find(TextureHandle texture, std::uint32_t mip, std::uint32_t layer) {
    if (!texture)
      return misuse(call_, "a target is null, as is the backbuffer of a frame that is skipped or has no surface");
    const auto found = recording_.find_texture(texture, call_);
    FENCELINE_TRY(found);
    const TextureSlot* slot = *found;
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

// The list, once the draws that were added under the old state have been issued.
seam::CommandList& list_for_new_state(Recording& recording) {
  recording.issue_deferred_draws();
  return *recording.list;
}

Result<> set_viewport(Recording& recording, Rect viewport, const Call& call) {
  const std::int64_t most = recording.core.info.limits.texture_size;
  const auto reasonable = [&](std::int64_t from, std::int64_t size) {
    return size <= most && from >= -most && from < most;
  };
  const bool empty = viewport.width == 0 || viewport.height == 0;
  if (!empty && !(reasonable(viewport.x, viewport.width) && reasonable(viewport.y, viewport.height))) {
    return misuse(call, "a viewport of ", viewport.width, "x", viewport.height, " at (", viewport.x, ", ", viewport.y,
                  ") is beyond the device's limit of ", most);
  }
  seam::CommandList& list = list_for_new_state(recording);
  recording.viewport_is_empty = empty;
  if (!empty) list.set_viewport(viewport);
  return {};
}

Result<> set_scissor(Recording& recording, Rect scissor) {
  const auto clip = [](std::int64_t value, std::uint32_t side) {
    return static_cast<std::uint32_t>(std::clamp<std::int64_t>(value, 0, side));
  };
  const Extent target = recording.pass_size;
  const std::uint32_t left = clip(scissor.x, target.width);
  const std::uint32_t top = clip(scissor.y, target.height);
  const Rect clipped{static_cast<std::int32_t>(left), static_cast<std::int32_t>(top),
                     clip(std::int64_t{scissor.x} + scissor.width, target.width) - left,
                     clip(std::int64_t{scissor.y} + scissor.height, target.height) - top};
  seam::CommandList& list = list_for_new_state(recording);
  recording.scissor_is_empty = clipped.width == 0 || clipped.height == 0;
  if (!recording.scissor_is_empty) list.set_scissor(clipped);
  return {};
}

}  // namespace

Result<> begin_render_pass(Recording& recording, const RenderPassDesc& desc, const Call& call) {
  if (desc.color.size() > max_color_targets || (desc.color.empty() && !desc.depth.target)) {
    return misuse(call, "a pass takes up to ", max_color_targets, " colour targets, and needs one or a depth target");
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

  recording.checked_pipeline = nullptr;
  recording.scissor_is_empty = recording.viewport_is_empty = false;
  recording.list->begin_render({recording.label_pass(desc.name), recording.pass_size, color, *depth});
  return {};
}

}  // namespace detail

using detail::PassKind;

void RenderPass::set_viewport(Rect viewport, Where where) {
  const detail::Call call{"set_viewport", where};
  recording_.in_pass(PassKind::render, call, [&] { return detail::set_viewport(recording_, viewport, call); });
}

void RenderPass::set_scissor(Rect scissor, Where where) {
  recording_.in_pass(PassKind::render, {"set_scissor", where},
                     [&] { return detail::set_scissor(recording_, scissor); });
}

void RenderPass::set_stencil_reference(std::uint8_t reference, Where where) {
  recording_.in_pass(PassKind::render, {"set_stencil_reference", where}, [&] {
    detail::list_for_new_state(recording_).set_stencil_reference(reference);
    return Result<>();
  });
}

Extent RenderPass::size() const { return recording_.pass_size; }

}  // namespace fenceline
