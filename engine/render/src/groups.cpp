#include "groups.hpp"

#include <algorithm>

#include "checks.hpp"
#include "memory.hpp"
#include "reclaim.hpp"
#include "visit.hpp"

namespace fenceline {
namespace detail {
namespace {

bool is_buffer(const Binding& binding) {
  return binding.type == BindingType::uniform_buffer || binding.type == BindingType::storage_buffer;
}

Result<seam::Binding> resolve_buffer(Core& core, const Binding& binding, const Storage& storage, const Call& call) {
  const auto& [buffer, offset] = binding.buffer;
  const bool uniform = binding.type == BindingType::uniform_buffer;
  const std::uint64_t most = uniform ? core.info.limits.uniform_binding_bytes : core.info.limits.storage_binding_bytes;
  FENCELINE_TRY(
      check_usage(core, call, buffer, core.buffers.at(buffer).usage, uniform ? Usage::uniform : Usage::storage));
  FENCELINE_TRY(check_alignment(core, call, binding.buffer, binding_alignment));
  FENCELINE_TRY(
      check_range(core, call, buffer, storage, offset, binding.size != 0 || storage.size == 0 ? binding.size : 1));

  std::uint64_t size = binding.size != 0 ? binding.size : storage.size - offset;
  if (uniform && binding.size == 0) size = std::min(size, most);  // no uniform block can reach further
  if (size > most) {
    return misuse(call, size, " bytes of ", describe(core, buffer), " are more than the ", most,
                  " that this device can bind at once");
  }
  // No API can bind an empty range, but a single byte holds no element either.
  return seam::Binding{.type = binding.type, .buffer = storage.plus(offset), .size = std::max<std::uint64_t>(size, 1)};
}

Result<seam::Binding> resolve_texture(Core& core, const Binding& binding, const TextureSlot& slot, const Call& call) {
  const TextureShape& shape = slot.native->shape;
  const bool sampled = binding.type == BindingType::sampled_texture;
  FENCELINE_TRY(check_usage(core, call, binding.texture, shape.usage, sampled ? Usage::sampled : Usage::storage));
  MipRange mips = binding.mips;
  FENCELINE_TRY(check_subresource(core, call, binding.texture, mips.first, 0));
  if (mips.count == all_mips) mips.count = shape.mips - mips.first;
  if (!fits(mips.first, mips.count, shape.mips)) {
    return misuse(call, describe(core, binding.texture), " has ", shape.mips, " mips, too few for ", mips.count,
                  " from mip ", mips.first);
  }

  const FormatInfo& format = format_info(shape.format);
  Sampler sampler = binding.sampler;
  const std::string bad =
      bad_enumerator("Filter", std::max({sampler.magnify, sampler.minify, sampler.mip}), Filter::linear,  //
                     "Wrap", std::max({sampler.wrap_u, sampler.wrap_v, sampler.wrap_w}), Wrap::clamp,     //
                     "Compare", sampler.compare.value_or(Compare::never), Compare::always);
  if (!bad.empty()) return misuse(call, "the sampler of ", describe(core, binding.texture), " is wrong: ", bad);
  if (sampler.compare && !format.depth) {
    return misuse(call, describe(core, binding.texture), " has no depth format, so its sampler cannot compare");
  }
  sampler.anisotropy = std::clamp<std::uint8_t>(sampler.anisotropy, 1, 16);
  return seam::Binding{.type = binding.type, .texture = slot.native, .mips = mips, .sampler = sampler};
}

// A buffer whose storage is about to change.
struct Moving {
  BufferHandle buffer{};
  const Storage* storage = nullptr;
};

Result<seam::Binding> resolve(Core& core, Lock& lock, const Binding& binding, Moving moving, const Call& call) {
  if (is_buffer(binding)) {
    const auto slot = find(core, lock, binding.buffer.buffer, call);
    FENCELINE_TRY(slot);
    return resolve_buffer(core, binding, binding.buffer.buffer == moving.buffer ? *moving.storage : *(*slot)->storage,
                          call);
  }
  if (binding.type == BindingType::none || binding.type > BindingType::storage_texture)
    return misuse(call, "a binding has no type; make it with uniform, storage or sampled");
  const auto slot = find(core, lock, binding.texture, call);
  FENCELINE_TRY(slot);
  return resolve_texture(core, binding, **slot, call);
}

// Adds to Core::resolved_bindings.
Result<> resolve_all(Core& core, Lock& lock, std::span<const Binding> bindings, Moving moving, const Call& call) {
  for (const Binding& binding : bindings) {
    const auto resolved = resolve(core, lock, binding, moving, call);
    FENCELINE_TRY(resolved);
    core.resolved_bindings.push_back(*resolved);
  }
  return {};
}

// The caller keeps what the bindings name from being freed, since this lets go of the lock.
Result<seam::Group*> make_native(Core& core, Lock& lock, std::span<seam::Binding> bindings,
                                 seam::CommandList* transient_in) {
  std::unique_ptr<seam::Group> native = core.spare_groups.take();
  const Unlocked unlocked(lock);
  if (!native) native = core.backend->create_group();
  native->details = {};
  for (std::size_t index = 0; index < bindings.size(); ++index) {
    seam::Binding& binding = bindings[index];
    native->details.bytes[index] = static_cast<std::uint32_t>(std::min<std::uint64_t>(binding.size, UINT32_MAX));
    if (binding.texture == nullptr) continue;
    const Format format = native->details.formats[index] = binding.texture->shape.format;
    if (Sampler& sampler = binding.sampler; !sampler.compare && !core.backend->abilities(format).filter) {
      sampler.magnify = sampler.minify = sampler.mip = Filter::nearest;
      sampler.anisotropy = 1;
    }
  }
  const Result<> filled = native->fill(bindings, transient_in);
  if (filled) return native.release();
  native.reset();
  return filled.error();
}

seam::BindingShape shape_of(const Binding& binding, const TextureShape& texture) {
  const bool sampled = binding.type == BindingType::sampled_texture;
  seam::BindingShape shape(binding.type);
  shape.texture = !sampled && texture.type == TextureType::cube ? TextureType::array : texture.type;
  shape.multisampled = texture.samples > 1;
  shape.integer = format_info(texture.format).integer;
  shape.shadow = sampled && binding.sampler.compare.has_value();
  return shape;
}

void link(GroupLink& link, GroupHandle group, GroupLink*& head) {
  link = {.group = group, .next = head, .from = &head};
  if (head != nullptr) head->from = &link.next;
  head = &link;
}

Result<> check_still_alive(Core& core, Lock& lock, std::span<const Binding> bindings, const Call& call) {
  for (const Binding& binding : bindings) {
    if (is_buffer(binding)) {
      FENCELINE_TRY(find(core, lock, binding.buffer.buffer, call));
    } else {
      FENCELINE_TRY(find(core, lock, binding.texture, call));
    }
  }
  return {};
}

void fill_slot(Core& core, GroupHandle handle, GroupSlot& slot, std::span<const Binding> bindings, seam::Group* native,
               bool transient) {
  slot.after_transfer = 0;
  slot.layout = {};
  slot.names_targets = false;
  slot.transient = transient;
  slot.bindings.assign(bindings.begin(), bindings.end());
  slot.links.resize(slot.bindings.size());
  for (std::size_t index = 0; index < slot.bindings.size(); ++index) {
    Binding& binding = slot.bindings[index];
    const auto join = [&](auto& resource) {
      link(slot.links[index], handle, resource.groups);
      slot.after_transfer = std::max(slot.after_transfer, resource.after_transfer);
    };
    if (is_buffer(binding)) {
      join(core.buffers.at(binding.buffer.buffer));
      slot.layout[index] = binding.type;
      binding.texture = {};
      continue;
    }
    TextureSlot& texture = core.textures.at(binding.texture);
    join(texture);
    binding.mips = core.resolved_bindings[index].mips;
    slot.layout[index] = shape_of(binding, texture.native->shape);
    slot.names_targets |= has(texture.native->shape.usage, Usage::target);
  }
  slot.table_entry.store(slot.names_targets ? no_table_entry : native->table_entry.value_or(no_table_entry),
                         std::memory_order_relaxed);
  slot.native.store(native, std::memory_order_relaxed);
}

Result<GroupHandle> try_add_group(Core& core, Lock& lock, std::string_view name, std::span<const Binding> bindings,
                                  seam::CommandList* transient_in, const Call& call) {
  const FillingTurn turn(core, lock);
  core.resolved_bindings.clear();
  FENCELINE_TRY(resolve_all(core, lock, bindings, {}, call));
  const std::uint64_t destroyed_before = core.destroy_count;
  const RecordingGuard holds_back_frees(core.deletions);
  const auto native = make_native(core, lock, core.resolved_bindings, transient_in);
  FENCELINE_TRY(native);

  const auto add = [&]() -> Result<GroupHandle> {
    if (core.destroy_count != destroyed_before) FENCELINE_TRY(check_still_alive(core, lock, bindings, call));
    return try_add_resource<GroupKind>(core, lock, name, call.where, [&](GroupHandle handle, GroupSlot& slot) {
      fill_slot(core, handle, slot, bindings, *native, transient_in != nullptr);
    });
  };
  auto handle = add();
  if (!handle) retire(core, lock, *native);
  return handle;
}

}  // namespace

Result<GroupHandle> add_group(Core& core, Lock& lock, std::string_view name, std::span<const Binding> bindings,
                              seam::CommandList* transient_in, const Call& call) {
  FENCELINE_TRY(check_device(core));
  if (bindings.empty() || bindings.size() > max_bindings) {
    return misuse(call, named("group", name), " has ", bindings.size(), " bindings, but takes 1 to ", max_bindings);
  }
  reclaim_if_overdue(core, lock);
  return with_relief(core, lock, {"group", name},
                     [&] { return try_add_group(core, lock, name, bindings, transient_in, call); });
}

void empty_group(Core& core, Lock& lock, GroupSlot& slot) {
  seam::Group* native = slot.native.load(std::memory_order_relaxed);
  if (native == nullptr) return;
  slot.native.store(nullptr, std::memory_order_release);
  slot.table_entry.store(no_table_entry, std::memory_order_release);
  retire(core, lock, native);
  for (const GroupLink& link : slot.links) {
    *link.from = link.next;
    if (link.next != nullptr) link.next->from = link.from;
  }
}

void kill_group(Core& core, Lock& lock, GroupHandle handle, std::string_view lost_kind, const Provenance& lost) {
  GroupSlot& slot = core.groups.at(handle);
  slot.lost_kind = lost_kind;
  slot.lost = lost;
  empty_group(core, lock, slot);
}

Result<> rebuild_groups(Core& core, Lock& lock, const FillingTurn&, BufferHandle buffer, const Storage& storage,
                        const Call& call) {
  auto& rebuilt = core.rebuilt_groups;
  rebuilt.clear();
  core.resolved_bindings.clear();
  for (const GroupLink* link = core.buffers.at(buffer).groups; link != nullptr; link = link->next) {
    if (!rebuilt.empty() && rebuilt.back().handle == link->group) continue;  // it names the buffer twice
    const std::vector<Binding>& bindings = core.groups.at(link->group).bindings;
    FENCELINE_TRY(resolve_all(core, lock, bindings, {buffer, &storage}, call));
    rebuilt.push_back({link->group, bindings.size()});
  }
  if (rebuilt.empty()) return {};

  const RecordingGuard holds_back_frees(core.deletions);
  const auto make_all = [&]() -> Result<> {
    std::span rest(core.resolved_bindings);
    for (RebuiltGroup& group : rebuilt) {
      // Never from the pools of a transient group's list, which another thread may be recording.
      const auto native = make_native(core, lock, rest.first(group.binding_count), nullptr);
      FENCELINE_TRY(native);
      group.native = *native;
      rest = rest.subspan(group.binding_count);
    }
    FENCELINE_TRY(find(core, lock, buffer, call));
    return {};
  };
  Result<> made = make_all();
  for (const RebuiltGroup& group : rebuilt) {
    std::atomic<seam::Group*>& current = core.groups.at(group.handle).native;
    seam::Group* unused = made && current != nullptr ? current.exchange(group.native) : group.native;
    if (unused != nullptr) retire(core, lock, unused);
  }
  return made;
}

void recycle_native_groups(Core& core, Lock& lock, std::span<seam::Group* const> natives) {
  {
    const Unlocked unlocked(lock);
    const std::lock_guard turn(core.filling);
    for (seam::Group* native : natives) native->clear();
  }
  for (seam::Group* native : natives) core.spare_groups.give(std::unique_ptr<seam::Group>(native));
}

void free_idle_descriptor_pools(Core& core, Lock& lock, std::uint32_t patience) {
  const Unlocked unlocked(lock);
  const std::lock_guard turn(core.filling);
  core.backend->free_idle_pools(patience);
}

}  // namespace detail

Result<Group> Device::create_group(const GroupDesc& desc, Where where) {
  return serve(core(), [&](detail::Lock& lock) -> Result<Group> {
    const auto handle = add_group(*core_, lock, desc.name, desc.bindings, nullptr, {"create_group", where});
    FENCELINE_TRY(handle);
    return own(*core_, lock, *handle);
  });
}

}  // namespace fenceline
