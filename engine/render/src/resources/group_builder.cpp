#include "resources/group_builder.hpp"

#include <fenceline/seam/merging.hpp>

namespace fenceline::detail {

[[gnu::flatten]] Result<GroupHandle> GroupBuilder::add(Lock& lock, const Origin& origin,
                                                       std::span<const Binding> bindings, const Call& call,
                                                       seam::CommandList* transient_in) {
  FENCELINE_TRY(context_.check_not_lost(lock));
  if (bindings.empty() || bindings.size() > max_bindings)
    return misuse(call, named("group", origin.name), " has ", bindings.size(), " bindings, but takes 1 to ",
                  max_bindings);
  return relief_.retry(lock, {"group", origin.name},
                       [&] { return try_add(lock, origin, bindings, call, transient_in); });
}

// Adds to resolved_ and named_.
Result<> GroupBuilder::resolve_all(const Held& held, std::span<const Binding> bindings, Moving moving,
                                   const Call& call) {
  for (const Binding& binding : bindings) {
    FENCELINE_TRY(resolve(held, resources_, context_.info().limits, binding, moving, call, resolved_.emplace_back(),
                          named_.emplace_back()));
  }
  return {};
}

Result<> GroupBuilder::check_named_are_alive(const Held& held, const Call& call) {
  Result<> alive;
  for (const NamedResource& named : named_) {
    Resources::with_kind(named.handle, [&](auto handle) {
      if (const auto found = resources_.find(held, handle, call); alive && !found) alive = found.error();
    });
  }
  return alive;
}

Result<GroupHandle> GroupBuilder::try_add(Lock& lock, const Origin& origin, std::span<const Binding> bindings,
                                          const Call& call, seam::CommandList* transient_in) {
  const Turn turn = stores_.native_groups.take_turn(lock);
  FENCELINE_TRY(resources_.check_room<GroupKind>(lock));  // only whoever has the turn adds groups
  resolved_.clear();
  named_.clear();
  FENCELINE_TRY(resolve_all(lock, bindings, {}, call));

  const std::uint64_t destroyed_before = resources_.destroy_count(lock);
  // A transient group's open recording already keeps things from being freed.
  const auto hold = transient_in == nullptr ? std::optional(stores_.deletions.hold(lock)) : std::nullopt;
  const auto native = stores_.native_groups.make(lock, turn, resolved_, transient_in);
  FENCELINE_TRY(native);
  const Result<> alive =
      resources_.destroy_count(lock) == destroyed_before ? Result<>() : check_named_are_alive(lock, call);
  if (alive) return add_slot(lock, origin, bindings, *native);
  stores_.native_groups.retire(lock, *native);
  return alive.error();
}

GroupHandle GroupBuilder::add_slot(const Held& held, const Origin& origin, std::span<const Binding> bindings,
                                   NativeGroup* native) {
  seam::GroupLayout layout{};
  SyncPoint arrival;
  bool names_targets = false;
  for (std::size_t index = 0; index < bindings.size(); ++index) {
    const seam::Binding& resolved = resolved_[index];
    layout[index] = shape_of(resolved);
    names_targets |= resolved.texture != nullptr && has(resolved.texture->shape.usage, Usage::target);
    named_[index].arrival->add_to(arrival);
  }

  const auto entry =
      context_.merges_draws() ? static_cast<seam::MergingGroup&>(*native->native).table_entry : std::nullopt;
  const GroupHandle handle = resources_.of<GroupKind>().add(held, origin, [&](const auto&, Guarded<GroupKind>& state) {
    for (std::size_t index = 0; index < bindings.size(); ++index) {
      state.bindings.emplace_back(bindings[index]).mips = resolved_[index].mips;
      state.links.emplace_back();
    }
    return Shared<GroupKind>{.layout = layout,
                             .run_entry = entry && !names_targets ? *entry : Shared<GroupKind>::no_entry,
                             .names_targets = names_targets,
                             .arrival = Arrival(arrival),
                             .native = native,
                             .bindings = state.bindings};
  });
  std::vector<Dependents::Link>& links = resources_.guarded(held, handle).links;
  for (std::size_t index = 0; index < links.size(); ++index) named_[index].dependents->add(links[index], handle);
  return handle;
}

Result<> GroupBuilder::make_rebuilt(Lock& lock, const Turn& turn, BufferHandle buffer, const Call& call) {
  std::span rest(resolved_);
  for (Rebuilt& group : rebuilt_) {
    const std::size_t count = resources_.at(group.handle).bindings.size();
    // Never from the pools of a transient group's list, which another thread may be recording.
    const auto native = stores_.native_groups.make(lock, turn, rest.first(count), nullptr);
    FENCELINE_TRY(native);
    group.native = *native;
    rest = rest.subspan(count);
  }
  FENCELINE_TRY(resources_.find(lock, buffer, call));
  return {};
}

Result<> GroupBuilder::rebuild(Lock& lock, const Turn& turn, BufferHandle buffer, const Storage& to, const Call& call) {
  FENCELINE_TRY(resources_.find(lock, buffer, call));
  rebuilt_.clear();
  named_.clear();
  resolved_.clear();
  resources_.of(buffer).dependents(lock, buffer).for_each([&](GroupHandle group) { rebuilt_.push_back({group}); });
  if (rebuilt_.empty()) return {};
  for (const Rebuilt& group : rebuilt_)
    FENCELINE_TRY(resolve_all(lock, resources_.at(group.handle).bindings, {buffer, &to}, call));

  const auto hold = stores_.deletions.hold(lock);
  Result<> made = make_rebuilt(lock, turn, buffer, call);
  for (const auto& [handle, native] : rebuilt_) {
    Shared<GroupKind>& group = resources_.of(handle).edit(lock, handle);
    const bool switches = made && Traits<GroupKind>::is_whole(group);
    if (NativeGroup* unused = switches ? group.native.exchange(native) : native)
      stores_.native_groups.retire(lock, unused);
  }
  return made;
}

}  // namespace fenceline::detail
