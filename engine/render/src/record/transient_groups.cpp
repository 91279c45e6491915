#include "record/transient_groups.hpp"

namespace fenceline::detail {

// An entry can slide only if it would pass every check: it is the start of a live buffer that is for uniforms alone.
[[gnu::always_inline]] inline TransientGroups::Block TransientGroups::block_of(const Binding& binding) const {
  const Shared<BufferKind>* buffer =
      binding.type == BindingType::uniform_buffer ? buffers_.find_own(binding.buffer.buffer) : nullptr;
  if (buffer == nullptr || buffer->usage != Usage::uniform) return {};
  const Storage& storage = buffer->first_storage;
  if (binding.buffer.offset != 0 || binding.size > storage.size) return {};
  return {storage.at, binding.size != 0 ? binding.size : storage.size};
}

// Equal for groups that are alike.
std::uint64_t TransientGroups::hash_of(std::span<const Binding> bindings) const {
  std::uint64_t hash = 0;
  for (const Binding& binding : bindings) {
    const Block block = block_of(binding);
    hash = block.at.buffer != nullptr
               ? seam::mix(hash + block.size, block.at.buffer)
               : seam::mix(hash, binding.buffer.buffer.bits() + binding.buffer.offset + binding.texture.bits() +
                                     (std::uint64_t{binding.mips.first} << 20));
  }
  return hash;
}

[[gnu::always_inline]] inline bool TransientGroups::is_like(const Model& model, std::span<const Binding> bindings,
                                                            seam::Slides& slides) const {
  if (bindings.size() != model.entry_count) return false;
  const Entry* entry = &entries_[model.first_entry];
  for (const Binding& a : bindings) {
    const auto& [b, block, rank] = *entry++;
    if (a.number != b.number) return false;
    if (block.at.buffer != nullptr) {
      const Block given = block_of(a);
      if (given.at.buffer != block.at.buffer || given.size != block.size) return false;
      const auto slide = static_cast<std::int32_t>(given.at.offset - block.at.offset);  // within one block of a pool
      slides = {rank == 0 ? slide : slides[0], rank == 0 ? slides[1] : slide};  // an index would put them in memory
    } else if (a.texture != b.texture || a.type != b.type || a.buffer.buffer != b.buffer.buffer ||
               a.buffer.offset != b.buffer.offset || a.size != b.size || a.mips != b.mips || a.sampler != b.sampler) {
      return false;
    }
  }
  return Traits<GroupKind>::is_whole(*model.shared);
}

[[gnu::always_inline]] inline GroupHandle TransientGroups::add_like_last(seam::Slides slides) {
  if (slides[0] == 0 && slides[1] == 0) return last_.handle;
  if (page_ != nullptr && !page_->is_full()) [[likely]]
    return page_->add([&](const Part&) { return Part{last_.shared, last_.handle, slides}; });
  wants_page_ = true;
  return {};
}

[[gnu::noinline]] GroupHandle TransientGroups::try_other_models(std::span<const Binding> bindings) {
  const std::optional<std::uint32_t> number = index_.find(hash_of(bindings));
  seam::Slides slides{};
  if (!number || !is_like(models_[*number], bindings, slides)) return {};
  last_ = models_[*number];
  return add_like_last(slides);
}

GroupHandle TransientGroups::try_add(std::span<const Binding> bindings) {
  seam::Slides slides{};
  return is_like(last_, bindings, slides) ? add_like_last(slides) : try_other_models(bindings);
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
  bool has_array = false;  // of blocks, in which case none can slide
  for (const Binding& binding : bindings) {
    const std::uint32_t number = binding.number.value_or(next);
    has_array |= number < next && binding.type == BindingType::uniform_buffer;
    next = number + 1;
  }
  last_ = {group, &resources_.at(group), entries_.size(), bindings.size()};
  std::size_t rank = 0;
  for (const Binding& binding : bindings) {
    entries_.push_back({binding, !has_array && rank < seam::Slides().size() ? block_of(binding) : Block{}, rank});
    if (binding.type == BindingType::uniform_buffer) ++rank;
  }
  const std::uint32_t number = index_.add(hash_of(bindings));
  (number < models_.size() ? models_[number] : models_.emplace_back()) = last_;
}

void TransientGroups::close(const Held& held, Where where) {
  for (Page* page : pages_) resources_.destroy<GroupKind>(held, *page, where);
  page_ = nullptr;
  last_ = {};
  [](auto&... containers) { (containers.clear(), ...); }(index_, models_, entries_, pages_);
}

}  // namespace fenceline::detail
