#include "resources/native_groups.hpp"

#include <algorithm>

namespace fenceline::detail {

Result<> NativeGroups::fill(NativeGroup& group, std::span<seam::Binding> bindings,
                            seam::CommandList* transient_in) const {
  seam::Backend& backend = context_.backend();
  if (!group.native) group.native = backend.create_group();
  group.details = {};
  for (std::size_t index = 0; index < bindings.size(); ++index) {
    seam::Binding& binding = bindings[index];
    group.details.bytes[index] = static_cast<std::uint32_t>(std::min<std::uint64_t>(binding.size, UINT32_MAX));
    if (binding.texture == nullptr) continue;
    const Format format = binding.texture->shape.format;
    group.details.formats[index] = format;
    if (Sampler& sampler = binding.sampler; !sampler.compare && !backend.abilities(format).filter) {
      sampler.magnify = sampler.minify = sampler.mip = Filter::nearest;
      sampler.anisotropy = 1;
    }
  }
  return group.native->fill(bindings, transient_in);
}

[[gnu::flatten]] Result<NativeGroup*> NativeGroups::make(Lock& lock, const Turn&, std::span<seam::Binding> bindings,
                                                         seam::CommandList* transient_in) {
  std::unique_ptr<NativeGroup> group = spare_groups_.take(lock);
  const Result<> filled = lock.without([&] { return fill(*group, bindings, transient_in); });
  if (filled) return group.release();
  spare_groups_.give(lock, std::move(group));
  return filled.error();
}

void NativeGroups::clear_reclaimed(Lock& lock) {
  if (reclaimed_.empty()) return;
  const Turn turn(filling_, lock);
  std::swap(reclaimed_, being_cleared_);
  lock.without([&] {
    for (const NativeGroup* group : being_cleared_) group->native->clear();
  });
  for (NativeGroup* group : being_cleared_) spare_groups_.give(lock, std::unique_ptr<NativeGroup>(group));
  being_cleared_.clear();
}

void NativeGroups::sweep_pools(Lock& lock, Sweep which) {
  const Turn turn(filling_, lock);
  lock.without([&] { context_.backend().free_idle_pools(patience_of(which)); });
}

}  // namespace fenceline::detail
