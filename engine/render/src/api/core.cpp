#include "api/core.hpp"

namespace fenceline::detail {

template <class Kind>
Result<> Core::destroy_for_user(const Held& held, Handle<Kind> handle, Where where) {
  const Registry<Kind>& registry = resources.of(handle);
  if (registry.find(handle) == nullptr) return misuse({"destroy", where}, registry.explain_unusable(held, handle));
  if (registry.provenance(held, handle).engines_own)
    return misuse({"destroy", where}, resources.describe(handle), " belongs to its recording, which will destroy it");
  if constexpr (std::is_same_v<Kind, TextureKind>) {
    if (resources.guarded(held, handle).awaits_mips) first_mips.schedule(held, handle);
  }
  resources.destroy(held, handle, where);
  return {};
}

Result<> Core::destroy_for_user(const Held& held, AnyHandle handle, Where where) {
  Result<> result;
  if (!leaks_destroyed_)
    Resources::with_kind(handle, [&](auto typed) { result = destroy_for_user(held, typed, where); });
  return result;
}

[[gnu::flatten]] void drop(Core& core, AnyHandle handle, Where where) {
  std::shared_ptr<Core> last;
  Lock lock(core.context.mutex());
  if (const Result<> destroyed = core.destroy_for_user(lock, handle, where); !destroyed) [[unlikely]]
    core.context.report(lock, MessageKind::misuse, destroyed.error().message);
  last = core.remove_owner(lock);
}

void disown(Core& core) {
  std::shared_ptr<Core> last;
  const Lock lock(core.context.mutex());
  last = core.remove_owner(lock);
}

void Core::shut_down() {
  Lock lock(context.mutex());
  if (context.gate().holds_this_thread(lock))
    abort_with({ErrorCode::misuse, "the device was dropped inside a pass, or inside one of its own callbacks"});
  context.gate().close(lock);

  // From here on, other threads can only drop owners, and wait for their surfaces.
  const std::vector<Recording*> open = recordings.list_open(lock);
  for (Recording* recording : open) recording->discard(lock);  // before the images that they name go
  surfaces.close_all(lock);
  for (Recording* recording : open) frames.abandon(lock, *recording);
  first_mips.schedule_all(lock);
  reclaimer.drain(lock);  // first, since the user's deleters may own resources

  const std::string leaks = resources.destroy_leaks(lock);
  leaks_destroyed_ = true;
  if (!leaks.empty()) context.report(lock, MessageKind::leak, leaks);
  reclaimer.drain(lock);
  reclaimer.trim(lock);
  mips.free_pipeline(lock);
  context.drop_backend(lock);
  if (owner_count_ > 0) kept_for_owners_ = shared_from_this();
}

}  // namespace fenceline::detail
