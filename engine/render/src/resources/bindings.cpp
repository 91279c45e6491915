#include "resources/bindings.hpp"

#include <algorithm>

#include "resources/checks.hpp"

namespace fenceline::detail {
namespace {

struct Resolver {
  template <class Kind>
  Result<const Shared<Kind>*> find(Handle<Kind> handle) const {
    auto found = resources.find(held, handle, call);
    if (found) named = {&resources.of(handle).dependents(held, handle), &(*found)->arrival};
    return found;
  }

  Result<> operator()(BufferHandle buffer) const {
    const auto found = find(buffer);
    FENCELINE_TRY(found);
    const Storage& storage = buffer == moving.buffer ? *moving.to : (*found)->current();
    const std::uint64_t offset = binding.buffer.offset;
    const bool uniform = binding.type == BindingType::uniform_buffer;
    const std::uint64_t most = uniform ? limits.uniform_binding_bytes : limits.storage_binding_bytes;
    const std::uint64_t least = binding.size != 0 || storage.size == 0 ? binding.size : 1;
    FENCELINE_TRY(check_usage(resources, call, buffer, (*found)->usage, uniform ? Usage::uniform : Usage::storage));
    FENCELINE_TRY(check_alignment(resources, call, binding.buffer, binding_alignment));
    FENCELINE_TRY(check_range(resources, call, buffer, storage, offset, least));

    std::uint64_t size = binding.size != 0 ? binding.size : storage.size - offset;
    if (uniform && binding.size == 0) size = std::min(size, most);  // no uniform block can reach further
    if (size > most) {
      return misuse(call, size, " bytes of ", resources.describe(buffer), " are more than the ", most,
                    " that this device can bind at once");
    }
    // No API can bind an empty range, but a single byte holds no element either.
    resolved = {.type = binding.type, .buffer = storage.plus(offset), .size = std::max<std::uint64_t>(size, 1)};
    return {};
  }

  Result<> operator()(TextureHandle texture) const {
    const auto found = find(texture);
    FENCELINE_TRY(found);
    const TextureShape& shape = (*found)->native->shape;
    const bool sampled = binding.type == BindingType::sampled_texture;
    FENCELINE_TRY(check_usage(resources, call, texture, shape.usage, sampled ? Usage::sampled : Usage::storage));
    MipRange mips = binding.mips;
    FENCELINE_TRY(check_subresource(resources, call, texture, mips.first, 0));
    if (mips.count == all_mips) mips.count = shape.mips - mips.first;
    if (!fits(mips.first, mips.count, shape.mips)) {
      return misuse(call, resources.describe(texture), " has ", shape.mips, " mips, too few for ", mips.count,
                    " from mip ", mips.first);
    }

    resolved = {.type = binding.type, .texture = (*found)->native, .mips = mips};
    FENCELINE_TRY((*this)(binding.sampler, texture));
    if (!binding.sampler.compare || format_info(shape.format).depth) return {};
    return misuse(call, resources.describe(texture), " has no depth format, so its sampler cannot compare");
  }

  Result<> operator()(const Sampler& sampler, TextureHandle of = {}) const {
    const std::string bad =
        bad_enumerator("Filter", std::max({sampler.magnify, sampler.minify, sampler.mip}), Filter::linear,  //
                       "Wrap", std::max({sampler.wrap_u, sampler.wrap_v, sampler.wrap_w}), Wrap::clamp,     //
                       "Compare", sampler.compare.value_or(Compare::never), Compare::always);
    if (!bad.empty())
      return misuse(call, of ? "the sampler of " + resources.describe(of) : "a sampler", " is wrong: ", bad);
    resolved.type = binding.type;
    resolved.sampler = sampler;
    resolved.sampler.anisotropy = std::clamp<std::uint8_t>(sampler.anisotropy, 1, 16);
    return {};
  }

  const Held& held;
  Resources& resources;
  const Limits& limits;
  const Binding& binding;
  Moving moving;
  const Call& call;
  seam::Binding& resolved;
  NamedResource& named;
};

}  // namespace

Result<> resolve(const Held& held, Resources& resources, const Limits& limits, const Binding& binding, Moving moving,
                 const Call& call, seam::Binding& resolved, NamedResource& named) {
  const Resolver resolver{held, resources, limits, binding, moving, call, resolved, named};
  switch (binding.type) {
    case BindingType::uniform_buffer:
    case BindingType::storage_buffer: return resolver(binding.buffer.buffer);
    case BindingType::sampled_texture:
    case BindingType::storage_texture: return resolver(binding.texture);
    case BindingType::sampler: return resolver(binding.sampler);
    case BindingType::none: break;
  }
  return misuse(call,
                "a binding has no type; make it with uniform, storage, sampled or sampler, and leave a gap with at");
}

}  // namespace fenceline::detail
