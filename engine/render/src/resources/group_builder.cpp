#include "resources/group_builder.hpp"

#include <utility>

#include "resources/group_fit.hpp"

namespace fenceline::detail {
namespace {

Result<> check_numbers(const Origin& origin, std::span<const Binding> bindings, const Call& call) {
  if (bindings.empty() || bindings.size() > max_bindings)
    return misuse(call, named("group", origin.name), " has ", bindings.size(), " bindings, but takes 1 to ",
                  max_bindings);
  std::uint32_t next = 0;
  BindingType last{};
  for (const Binding& binding : bindings) {
    const std::uint32_t number = binding.number.value_or(next);
    if (number > max_binding_number || number + 1 < next) {
      return misuse(call, named("group", origin.name), " has binding ", number,
                    " out of place; list them in order, from 0 to ", max_binding_number);
    }
    if (std::exchange(last, binding.type) != binding.type && number + 1 == next) {
      return misuse(call, named("group", origin.name), " has two kinds of entry at binding ", number,
                    "; for a texture and a sampler there, give both to sampled");
    }
    next = number + 1;
  }
  return {};
}

// A merged shader keeps a wild index inside an array by taking the last element, so there has to be one.
bool can_be_clamped(const seam::SetLayout& layout, std::span<const seam::Binding> fitted) {
  std::size_t index = 0;
  return std::ranges::all_of(layout, [&](const seam::Declaration& declaration) {
    const std::uint64_t size = fitted[std::exchange(index, index + declaration.count)].size;
    return size >= std::uint64_t{declaration.bytes} + declaration.element_bytes && size <= UINT32_MAX;
  });
}

bool has_stale_form(const Shared<GroupKind>& group) {
  const GroupForm* form = group.forms.load(std::memory_order_relaxed);
  while (form != nullptr && form->layout->users > 0) form = form->next;
  return form != nullptr;
}

}  // namespace

[[gnu::flatten]] Result<GroupHandle> GroupBuilder::add(Lock& lock, const Origin& origin,
                                                       std::span<const Binding> bindings, const Call& call,
                                                       seam::CommandList* transient_in) {
  FENCELINE_TRY(context_.check_not_lost(lock));
  FENCELINE_TRY(check_numbers(origin, bindings, call));
  FENCELINE_TRY(resources_.make_room<GroupKind>(lock, origin.name));
  resolved_.clear();
  FENCELINE_TRY(resolve_all(lock, bindings, {}, call));
  return add_slot(lock, origin, bindings, transient_in);
}

// Adds to resolved_, and replaces named_.
Result<> GroupBuilder::resolve_all(const Held& held, std::span<const Binding> bindings, Moving moving,
                                   const Call& call) {
  named_.clear();
  for (const Binding& binding : bindings) {
    FENCELINE_TRY(resolve(held, resources_, context_.info().limits, binding, moving, call, resolved_.emplace_back(),
                          named_.emplace_back()));
  }
  return {};
}

GroupHandle GroupBuilder::add_slot(const Held& held, const Origin& origin, std::span<const Binding> bindings,
                                   seam::CommandList* transient_in) {
  SyncPoint arrival;
  for (const NamedResource& named : named_) {
    if (named.arrival != nullptr) named.arrival->add_to(arrival);
  }
  const GroupHandle handle = resources_.of<GroupKind>().add(held, origin, [&](const auto&, Guarded<GroupKind>& state) {
    for (std::size_t index = 0; index < bindings.size(); ++index) {
      const std::uint32_t next = index == 0 ? 0 : *state.bindings.back().number + 1;
      Binding& kept = state.bindings.emplace_back(bindings[index]);
      kept.number = kept.number.value_or(next);
      kept.mips = state.resolved.emplace_back(resolved_[index]).mips;
      state.links.emplace_back();
    }
    state.transient_in = transient_in;
    return Shared<GroupKind>{.arrival = Arrival(arrival), .whole = true};
  });
  std::vector<Dependents::Link>& links = resources_.guarded(held, handle).links;
  for (std::size_t index = 0; index < links.size(); ++index) {
    if (Dependents* dependents = named_[index].dependents) dependents->add(links[index], handle);
  }
  return handle;
}

Result<const GroupForm*> GroupBuilder::add_form(Lock& lock, const FormRequest& request, const Call& call) {
  return relief_.retry(lock, {"group", resources_.of(request.group).name(request.group)},
                       [&] { return try_add_form(lock, request, call); });
}

Result<const GroupForm*> GroupBuilder::try_add_form(Lock& lock, const FormRequest& request, const Call& call) {
  const Turn turn = stores_.group_forms.take_turn(lock);
  Registry<GroupKind>& groups = resources_.of(request.group);
  if (!groups.is_usable(lock, request.group)) return misuse(call, groups.explain_unusable(lock, request.group));
  const GroupHandle handle = groups.whole_of(request.group);
  Shared<GroupKind>& group = groups.edit(lock, handle);
  const FormLayout* layout = request.form.sets[request.set];
  if (const GroupForm* known = group.form_for(layout)) return known;  // another thread was quicker
  // Or each edit of a shader would leave one more behind. Those in use are made again.
  if (has_stale_form(group)) retire_forms(lock, handle);

  Guarded<GroupKind>& state = groups.guarded(lock, handle);
  fitted_.clear();
  places_.clear();
  if (const std::string misfit = fit(resources_, handle, state, layout->declarations, request.set, fitted_, places_);
      !misfit.empty())
    return misuse(call, resources_.describe(request.pipeline), " declares ", misfit);
  if (layout->in_record && !can_be_clamped(layout->declarations, fitted_))
    return Error{ErrorCode::unavailable, "a merged draw cannot read an empty array, nor one of 4 GiB"};

  // Another list's pools could be reset while the group lives, and its own are for the thread that records it.
  seam::CommandList* own_list = state.transient_in == request.list ? request.list : nullptr;
  const auto made = stores_.group_forms.make(lock, turn, *request.form.native, request.set, fitted_, own_list);
  FENCELINE_TRY(made);
  GroupForm& form = **made;
  form.layout = layout;
  watch(form, state);
  rank_blocks(form, state);
  if (Traits<GroupKind>::is_whole(group)) {
    form.next = group.forms.load(std::memory_order_relaxed);
    group.forms.store(&form, std::memory_order_release);
    SyncPoint arrival;
    group.arrival.add_to(arrival);
    if (form.watched.empty() && arrival.is_start() && !std::exchange(state.was_ready[layout->in_record], true))
      resources_.ready_groups()[layout->in_record].add(lock, handle,
                                                       {layout, form.units, form.native.get(), form.ranks});
  } else {
    stores_.group_forms.retire(lock, &form);  // it broke meanwhile, so this use is its last
  }
  return &form;
}

void GroupBuilder::retire_forms(const Held& held, GroupHandle group) {
  resources_.ready_groups().remove(held, group);
  Traits<GroupKind>::retire_forms(held, stores_, resources_.of(group).edit(held, group));
}

void GroupBuilder::watch(GroupForm& form, const Guarded<GroupKind>& state) const {
  std::size_t index = 0;
  for (const seam::Declaration& declaration : form.layout->declarations) {
    for (const std::size_t end = index + declaration.count; index < end; ++index) {
      const Binding& binding = state.bindings[places_[index]];
      const seam::Binding& entry = fitted_[index];
      const seam::Phases phases = declaration.phases;
      if (entry.texture != nullptr && has(entry.texture->shape.usage, Usage::target | Usage::storage)) {
        form.watched.push_back({&binding, seam::Use::of(*entry.texture, entry.mips, phases, declaration.written)});
      } else if (entry.buffer.buffer != nullptr && has(resources_.at(binding.buffer.buffer).usage, Usage::storage)) {
        const std::uint64_t offset = binding.buffer.offset;
        form.watched.push_back({&binding, seam::Use::of({entry.buffer.buffer, entry.buffer.offset - offset}, offset,
                                                        entry.size, phases, declaration.written)});
      }
    }
  }
}

void GroupBuilder::rank_blocks(GroupForm& form, const Guarded<GroupKind>& state) const {
  constexpr std::ptrdiff_t none = seam::Slides().size();
  form.ranks.fill(none);
  for (std::size_t index = 0, block = 0; index < fitted_.size() && block < form.ranks.size(); ++index) {
    if (fitted_[index].type != BindingType::uniform_buffer) continue;
    const auto before = std::span(state.bindings).first(places_[index]);
    form.ranks[block++] = std::min(std::ranges::count(before, BindingType::uniform_buffer, &Binding::type), none);
  }
}

Result<> GroupBuilder::follow_move(const Held& held, const Turn&, BufferHandle buffer, const Storage& to,
                                   const Call& call) {
  const Dependents& dependents = resources_.of(buffer).dependents(held, buffer);
  resolved_.clear();
  Result<> fits;
  dependents.for_each([&](GroupHandle group) {
    if (fits) fits = resolve_all(held, resources_.guarded(held, group).bindings, {buffer, &to}, call);
  });
  FENCELINE_TRY(fits);

  auto next = resolved_.begin();
  dependents.for_each([&](GroupHandle group) {
    for (seam::Binding& binding : resources_.guarded(held, group).resolved) binding = *next++;
    retire_forms(held, group);
  });
  return {};
}

}  // namespace fenceline::detail
