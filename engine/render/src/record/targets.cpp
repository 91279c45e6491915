#include "record/targets.hpp"

#include <algorithm>
#include <cmath>

#include "resources/checks.hpp"

namespace fenceline::detail {
namespace {

// The greatest value of a channel of an integer format.
double greatest_of(Format format) {
  return format == Format::rgba8_uint ? UINT8_MAX : format == Format::rgba16_uint ? UINT16_MAX : UINT32_MAX;
}

}  // namespace

[[gnu::flatten]] Result<seam::RenderPass> Targets::resolve(const RenderPassDesc& desc, const Call& call) {
  if (desc.color.size() > max_color_targets || (desc.color.empty() && !desc.depth.target)) {
    return misuse(call, "a pass takes up to ", max_color_targets, " colour targets, and needs one or a depth target");
  }
  reset_keeping_capacity(pass_);
  for (const ColorTarget& color : desc.color) FENCELINE_TRY(add(color, call));
  const auto depth = desc.depth.target ? add(desc.depth, call) : seam::DepthTarget{};
  FENCELINE_TRY(depth);
  return seam::RenderPass{.size = pass_.size, .color = pass_.color, .depth = *depth};
}

Result<> Targets::add(const ColorTarget& color, const Call& call) {
  // A multisampled texture has one mip and one layer, so those fields are left to its resolve target.
  const auto target = color.resolve ? find(color.target, 0, 0, call) : find(color.target, color.mip, color.layer, call);
  FENCELINE_TRY(target);
  const TextureShape& shape = target->texture->shape;
  if (format_info(shape.format).depth)
    return fault(call, color.target, " has a depth format, but is given as a colour target");
  FENCELINE_TRY(agree_on_samples(color.target, shape, call));
  pass_.layout.color[pass_.color.size()] = color.plain ? plain_format(shape.format) : shape.format;
  seam::ColorTarget& resolved = pass_.color.emplace_back(seam::ColorTarget{
      .target = *target, .store = color.store, .plain = color.plain && format_info(shape.format).srgb});
  FENCELINE_TRY(resolve_clear(color, shape.format, resolved, call));
  if (!color.resolve) return {};

  const auto resolve = find(color.resolve, color.mip, color.layer, call);
  FENCELINE_TRY(resolve);
  const TextureShape& into = resolve->texture->shape;
  if (shape.samples == 1 || into.samples != 1 || into.format != shape.format || format_info(shape.format).integer) {
    return fault(call, color.target, " cannot be resolved into ", uses_.resources().describe(color.resolve),
                 ": that takes several samples, then one, of the same format, which is not an integer one");
  }
  resolved.resolve = *resolve;
  return {};
}

Result<seam::DepthTarget> Targets::add(const DepthTarget& depth, const Call& call) {
  const auto target = find(depth.target, depth.mip, depth.layer, call);
  FENCELINE_TRY(target);
  const TextureShape& shape = target->texture->shape;
  if (!format_info(shape.format).depth)
    return fault(call, depth.target, " is given as a depth target, but has no depth format");
  if (depth.clear && !(*depth.clear >= 0 && *depth.clear <= 1))
    return fault(call, depth.target, " must be cleared to a depth from 0 to 1");
  FENCELINE_TRY(agree_on_samples(depth.target, shape, call));
  pass_.layout.depth = shape.format;
  if (depth.clear_stencil && (depth.keep_stencil || (!depth.clear && !format_info(shape.format).stencil)))
    return fault(call, depth.target, " is given clear_stencil, but ",
                 depth.keep_stencil ? "also keep_stencil" : "has no stencil");
  std::optional<std::uint8_t> stencil = depth.clear_stencil;
  if (!stencil && depth.clear && !depth.keep_stencil) stencil = 0;
  return seam::DepthTarget{*target, depth.clear, stencil, depth.store};
}

Result<> Targets::resolve_clear(const ColorTarget& color, Format format, seam::ColorTarget& resolved,
                                const Call& call) {
  const bool integer = format_info(format).integer;
  if (color.clear_integers) {
    if (color.clear || !integer || std::ranges::max(*color.clear_integers) > greatest_of(format)) {
      return fault(call, color.target, " is ", format_info(format).name,
                   "; clear_integers takes the place of clear, for an integer format that can hold its values");
    }
    std::ranges::copy(*color.clear_integers, resolved.clear.emplace().begin());
  } else if (color.clear) {
    resolved.clear = {color.clear->r, color.clear->g, color.clear->b, color.clear->a};
    for (double& channel : *resolved.clear) {
      if (integer) channel = channel > 0 ? std::min(std::floor(channel), greatest_of(format)) : 0;
    }
  }
  return {};
}

Result<seam::Subresource> Targets::find(TextureHandle texture, std::uint32_t mip, std::uint32_t layer,
                                        const Call& call) {
  if (!texture)
    return misuse(call, "a target is null, as is the backbuffer of a frame that is skipped or has no surface");
  const auto found = uses_.find_texture(texture, call);
  FENCELINE_TRY(found);
  seam::Texture* native = *found;
  FENCELINE_TRY(check_usage(uses_.resources(), call, texture, native->shape.usage, Usage::target));
  FENCELINE_TRY(check_subresource(uses_.resources(), call, texture, mip, layer));

  const Extent size = mip_size(native->shape.size, mip);
  if (pass_.all.empty()) pass_.size = size;
  if (size != pass_.size)
    return fault(call, texture, " is ", describe(size), ", but the pass's first target is ", describe(pass_.size));
  for (const seam::Subresource& other : pass_.all) {
    if (other.texture == native && other.mip == mip && other.layer == layer)
      return fault(call, texture, " is given twice");
  }
  return pass_.all.emplace_back(seam::Subresource{native, mip, layer});
}

// For the target that was found last.
Result<> Targets::agree_on_samples(TextureHandle texture, const TextureShape& shape, const Call& call) {
  std::uint8_t& samples = pass_.layout.samples;
  if (pass_.all.size() == 1) samples = static_cast<std::uint8_t>(shape.samples);
  if (samples == shape.samples) return {};
  return fault(call, texture, " has ", shape.samples, " samples, but the pass's first target has ", samples);
}

}  // namespace fenceline::detail
