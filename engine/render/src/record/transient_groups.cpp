#include "record/transient_groups.hpp"

namespace fenceline::detail {

// An entry slides only if it would pass every check: it is the start of a live buffer that is for uniforms alone.
[[gnu::always_inline]] inline TransientGroups::Key TransientGroups::key_of(std::span<const Binding> bindings) const {
  Key key;
  std::size_t rank = 0;
  for (std::uint32_t entry = 0; entry < bindings.size(); ++entry) {
    const Binding& binding = bindings[entry];
    const bool is_early_block = binding.type == BindingType::uniform_buffer && rank++ < key.blocks.size();
    const Shared<BufferKind>* buffer = is_early_block ? buffers_.find_own(binding.buffer.buffer) : nullptr;
    if (buffer != nullptr && buffer->usage == Usage::uniform && binding.buffer.offset == 0 &&
        binding.size <= buffer->first_storage.size) {
      const auto size = static_cast<std::uint32_t>(binding.size != 0 ? binding.size : buffer->first_storage.size);
      key.blocks[rank - 1] = {entry, size, buffer->first_storage.at};
      key.hash = seam::mix(key.hash + size, buffer->first_storage.at.buffer);
    } else {
      key.hash = seam::mix(key.hash, binding.buffer.buffer.bits() + binding.buffer.offset + binding.texture.bits() +
                                         (std::uint64_t{binding.mips.first} << 20));
    }
  }
  return key;
}

[[gnu::always_inline]] inline bool TransientGroups::is_like(const Model& model, const Key& key,
                                                            std::span<const Binding> bindings) const {
  const auto is_same_block = [](const Block& a, const Block& b) {
    return a.entry == b.entry && a.size == b.size && a.at.buffer == b.at.buffer;
  };
  if (bindings.size() != model.binding_count || !is_same_block(key.blocks[0], model.key.blocks[0]) ||
      !is_same_block(key.blocks[1], model.key.blocks[1])) {
    return false;
  }
  for (std::uint32_t entry = 0; entry < bindings.size(); ++entry) {
    const Binding& a = bindings[entry];
    const Binding& b = bindings_[model.first_binding + entry];
    if (a.number != b.number) return false;
    if (entry == key.blocks[0].entry || entry == key.blocks[1].entry) continue;
    if (a.type != b.type || a.buffer.buffer != b.buffer.buffer || a.buffer.offset != b.buffer.offset ||
        a.size != b.size || a.texture != b.texture || a.mips != b.mips || a.sampler != b.sampler) {
      return false;
    }
  }
  return Traits<GroupKind>::is_whole(*model.shared);
}

GroupHandle TransientGroups::try_add(std::span<const Binding> bindings) {
  const Key key = key_of(bindings);
  const std::optional<std::uint32_t> number = index_.find(key.hash);
  if (!number || !is_like(models_[*number], key, bindings)) return {};

  const Model& model = models_[*number];
  const auto slide = [&](std::size_t block) {  // within one block of a pool
    return static_cast<std::int32_t>(key.blocks[block].at.offset - model.key.blocks[block].at.offset);
  };
  const seam::Slides slides{slide(0), slide(1)};
  if (slides[0] == 0 && slides[1] == 0) return model.handle;
  if (page_ != nullptr && !page_->is_full()) [[likely]]
    return page_->add([&](const Part&) { return Part{model.shared, model.handle, slides}; });
  wants_page_ = true;
  return {};
}

GroupHandle TransientGroups::try_add(const Held& held, std::span<const Binding> bindings) {
  wants_page_ = false;
  if (const GroupHandle group = try_add(bindings); group || !wants_page_) return group;
  page_ = resources_.of<GroupKind>().parts().lend(held, this);
  if (page_ != nullptr) pages_.push_back(page_);
  return try_add(bindings);
}

void TransientGroups::remember(GroupHandle group, std::span<const Binding> bindings) {
  std::uint32_t next = 0;
  for (const Binding& binding : bindings) {
    const std::uint32_t number = binding.number.value_or(next);
    if (number < next && binding.type == BindingType::uniform_buffer) return;  // an array of blocks cannot slide
    next = number + 1;
  }
  const Key key = key_of(bindings);
  const std::uint32_t number = index_.add(key.hash);
  if (number == models_.size()) models_.emplace_back();
  models_[number] = {key, group, &resources_.at(group), bindings_.size(), bindings.size()};
  bindings_.insert(bindings_.end(), bindings.begin(), bindings.end());
}

void TransientGroups::close(const Held& held, Where where) {
  for (Page* page : pages_) resources_.destroy<GroupKind>(held, *page, where);
  page_ = nullptr;
  [](auto&... containers) { (containers.clear(), ...); }(index_, models_, bindings_, pages_);
}

}  // namespace fenceline::detail
