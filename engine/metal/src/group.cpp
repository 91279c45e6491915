#include "objects.hpp"
#include "samplers.hpp"

namespace fenceline::metal {
namespace {

// The texture itself where the binding sees all of it, else a view that is added to `views`.
MTL::Texture* view_for(const seam::Binding& binding, std::vector<Ref<MTL::Texture>>& views) {
  MTL::Texture* texture = to_metal(binding.texture);
  const TextureShape& shape = binding.texture->shape;
  const bool as_array = binding.seen_as != shape.type;
  if (binding.mips.count == shape.mips && !as_array) return texture;

  const AutoreleasePool pool;
  views.push_back(NS::TransferPtr(
      texture->newTextureView(texture->pixelFormat(), as_array ? MTL::TextureType2DArray : texture->textureType(),
                              NS::Range(binding.mips.first, binding.mips.count), NS::Range(0, shape.layers))));
  return views.back().get();
}

// With a sampler, or a texture, or both.
Result<Group::Entry> texture_entry(Group& group, const seam::Binding& binding) {
  MTL::Texture* texture = binding.texture != nullptr ? view_for(binding, group.views) : nullptr;
  if (binding.texture != nullptr && texture == nullptr)
    return Error{ErrorCode::out_of_memory, "Metal has no memory for a texture view"};
  if (binding.type == BindingType::storage_texture) return Group::Entry{.texture = texture};
  Backend& backend = group.backend;
  const auto sampler =
      backend.samplers.get(binding.sampler, [&] { return create_sampler(*backend.device.get(), binding.sampler); });
  FENCELINE_TRY(sampler);
  return Group::Entry{.texture = texture, .sampler = sampler->get()};
}

Result<Group::Entry> entry_for(Group& group, const seam::Binding& binding) {
  switch (binding.type) {
    case BindingType::uniform_buffer:
    case BindingType::storage_buffer:
      return Group::Entry{to_metal(binding.buffer.buffer), binding.buffer.offset,
                          static_cast<std::uint32_t>(binding.size)};
    case BindingType::sampler:
    case BindingType::sampled_texture:
    case BindingType::storage_texture: return texture_entry(group, binding);
    case BindingType::none: break;
  }
  return Group::Entry{};
}

}  // namespace

Result<> Group::fill(const seam::Pipeline& /*pipeline*/, std::uint32_t /*set*/, std::span<const seam::Binding> bindings,
                     seam::CommandList* /*transient_in*/) {
  std::uint8_t blocks = 0;
  for (const seam::Binding& binding : bindings) {
    const auto entry = entry_for(*this, binding);
    if (!entry) {
      clear();
      return entry.error();
    }
    entries.push_back(*entry);
    if (binding.type == BindingType::uniform_buffer && blocks < seam::Slides().size()) entries.back().slide = blocks++;
  }
  return {};
}

void Group::clear() {
  entries.clear();
  if (views.empty()) return;
  const AutoreleasePool pool;
  views.clear();
}

std::unique_ptr<seam::Group> Backend::create_group() { return std::make_unique<Group>(*this); }

}  // namespace fenceline::metal
