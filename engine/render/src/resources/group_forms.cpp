#include "resources/group_forms.hpp"

namespace fenceline::detail {

[[gnu::flatten]] Result<GroupForm*> GroupForms::make(Lock& lock, const Turn&, const seam::Pipeline& pipeline,
                                                     std::uint32_t set, std::span<seam::Binding> bindings,
                                                     seam::CommandList* transient_in) {
  std::unique_ptr<GroupForm> form = spares_.take(lock);
  const Result<> filled = lock.without([&] {
    seam::Backend& backend = context_.backend();
    for (seam::Binding& binding : bindings) {
      Sampler& sampler = binding.sampler;
      const bool filters = binding.texture != nullptr && !binding.only_fetched && !sampler.compare;
      if (!filters || backend.abilities(binding.texture->shape.format).filter) continue;
      sampler.magnify = sampler.minify = sampler.mip = Filter::nearest;
      sampler.anisotropy = 1;
    }
    if (!form->native) form->native = backend.create_group();
    return form->native->fill(pipeline, set, bindings, transient_in);
  });
  if (!filled) {
    spares_.give(lock, std::move(form));
    return filled.error();
  }
  form->next = nullptr;
  form->watched.clear();
  if (context_.merges_draws()) form->units = static_cast<seam::MergingGroup&>(*form->native).units;
  return form.release();
}

void GroupForms::reclaim(const Held&, Item item, Garbage&) {
  for (auto* form = static_cast<GroupForm*>(item.object); form != nullptr; form = form->next)
    reclaimed_.push_back(form);
}

void GroupForms::clear_reclaimed(Lock& lock) {
  if (reclaimed_.empty()) return;
  const Turn turn(filling_, lock);
  std::swap(reclaimed_, being_cleared_);
  lock.without([&] {
    for (const GroupForm* form : being_cleared_) form->native->clear();
  });
  for (GroupForm* form : being_cleared_) spares_.give(lock, std::unique_ptr<GroupForm>(form));
  being_cleared_.clear();
}

void GroupForms::sweep_pools(Lock& lock, Sweep which) {
  const Turn turn(filling_, lock);
  lock.without([&] { context_.backend().free_idle_pools(patience_of(which)); });
}

}  // namespace fenceline::detail
