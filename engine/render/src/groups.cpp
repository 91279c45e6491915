#include "groups.hpp"

#include <algorithm>

#include "checks.hpp"
#include "memory.hpp"
#include "reclaim.hpp"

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
  FENCELINE_TRY(check_range(core, call, buffer, storage, offset, std::max<std::uint64_t>(binding.size, 1)));

  std::uint64_t size = binding.size != 0 ? binding.size : storage.size - offset;
  if (uniform && binding.size == 0) size = std::min(size, most);  // no uniform block can reach further
  if (size > most) {
    return misuse(core, call, size, " bytes of ", describe(core, buffer), " are more than the ", most,
                  " that this device can bind at once");
  }
  return seam::Binding{.type = binding.type, .buffer = storage.plus(offset), .size = size};
}

Result<seam::Binding> resolve_texture(Core& core, const Binding& binding, const TextureSlot& slot, const Call& call) {
  const TextureShape& shape = slot.native->shape;
  const bool sampled = binding.type == BindingType::sampled_texture;
  FENCELINE_TRY(check_usage(core, call, binding.texture, shape.usage, sampled ? Usage::sampled : Usage::storage));
  MipRange mips = binding.mips;
  FENCELINE_TRY(check_subresource(core, call, binding.texture, mips.first, 0));
  if (mips.count == all_mips) mips.count = shape.mips - mips.first;
  if (!fits(mips.first, mips.count, shape.mips)) {
    return misuse(core, call, describe(core, binding.texture), " has ", shape.mips, " mips, too few for ", mips.count,
                  " from mip ", mips.first);
  }

  const FormatInfo& format = format_info(shape.format);
  Sampler sampler = binding.sampler;
  if (sampler.compare && !format.depth) {
    return misuse(core, call, describe(core, binding.texture), " has no depth format, so its sampler cannot compare");
  }
  sampler.anisotropy = std::clamp<std::uint8_t>(sampler.anisotropy, 1, 16);
  if (!sampler.compare && !core.backend->abilities(shape.format).filter) {
    sampler.magnify = sampler.minify = sampler.mip = Filter::nearest;
    sampler.anisotropy = 1;
  }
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
  if (binding.type == BindingType::none)
    return misuse(core, call, "a binding is empty; make it with uniform, storage or sampled");
  const auto slot = find(core, lock, binding.texture, call);
  FENCELINE_TRY(slot);
  return resolve_texture(core, binding, **slot, call);
}

Result<seam::Group*> make_native(Core& core, Lock& lock, std::span<const Binding> bindings, Moving moving,
                                 seam::CommandList* transient_in, const Call& call) {
  core.resolved_bindings.clear();
  for (const Binding& binding : bindings) {
    const auto resolved = resolve(core, lock, binding, moving, call);
    FENCELINE_TRY(resolved);
    core.resolved_bindings.push_back(*resolved);
  }
  if (core.spare_groups.empty()) core.spare_groups.push_back(core.backend->create_group());
  if (const auto filled = core.spare_groups.back()->fill(core.resolved_bindings, transient_in); !filled) {
    return from_backend(core, filled.error());
  }
  seam::Group* native = core.spare_groups.back().release();
  core.spare_groups.pop_back();
  native->details = {};
  for (std::size_t index = 0; index < bindings.size(); ++index) {
    const seam::Binding& binding = core.resolved_bindings[index];
    native->details.bytes[index] = static_cast<std::uint32_t>(std::min<std::uint64_t>(binding.size, UINT32_MAX));
    if (binding.texture != nullptr) native->details.formats[index] = binding.texture->shape.format;
  }
  return native;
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

}  // namespace

Result<GroupHandle> add_group(Core& core, Lock& lock, std::string_view name, std::span<const Binding> bindings,
                              seam::CommandList* transient_in, const Call& call) {
  FENCELINE_TRY(check_device(core));
  if (bindings.empty() || bindings.size() > max_bindings) {
    return misuse(core, call, named("group", name), " has ", bindings.size(), " bindings, but takes 1 to ",
                  max_bindings);
  }
  reclaim_if_overdue(core, lock);
  const auto native = make_native(core, lock, bindings, {}, transient_in, call);
  FENCELINE_TRY(native);
  auto handle = add_resource<GroupKind>(core, lock, name, call.where);
  if (!handle) {
    recycle_native_group(core, lock, *native);
    return handle;
  }

  GroupSlot& slot = core.groups.at(*handle);
  slot.after_transfer = 0;
  slot.layout = {};
  slot.names_targets = false;
  slot.transient = transient_in != nullptr;
  slot.bindings.assign(bindings.begin(), bindings.end());
  slot.links.resize(slot.bindings.size());
  for (std::size_t index = 0; index < slot.bindings.size(); ++index) {
    Binding& binding = slot.bindings[index];
    const auto join = [&](auto& resource) {
      link(slot.links[index], *handle, resource.groups);
      slot.after_transfer = std::max(slot.after_transfer, resource.after_transfer);
    };
    if (is_buffer(binding)) {
      join(core.buffers.at(binding.buffer.buffer));
      slot.layout[index] = binding.type;
      continue;
    }
    TextureSlot& texture = core.textures.at(binding.texture);
    join(texture);
    binding.mips = core.resolved_bindings[index].mips;
    slot.layout[index] = shape_of(binding, texture.native->shape);
    slot.names_targets |= has(texture.native->shape.usage, Usage::target);
  }
  slot.table_entry.store(slot.names_targets ? no_table_entry : (*native)->table_entry.value_or(no_table_entry),
                         std::memory_order_release);
  slot.native.store(*native, std::memory_order_release);
  return handle;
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

Result<> rebuild_groups(Core& core, Lock& lock, BufferHandle buffer, const Storage& storage, const Call& call) {
  auto& rebuilt = core.rebuilt_groups;
  rebuilt.clear();
  for (const GroupLink* link = core.buffers.at(buffer).groups; link != nullptr; link = link->next) {
    GroupSlot& slot = core.groups.at(link->group);
    if (!rebuilt.empty() && rebuilt.back().first == &slot) continue;  // it names the buffer twice
    // Never from the pools of a transient group's list, which another thread may be recording.
    const auto native = make_native(core, lock, slot.bindings, {buffer, &storage}, nullptr, call);
    if (!native) {
      for (const auto& [_, unused] : rebuilt) recycle_native_group(core, lock, unused);
      return native.error();
    }
    rebuilt.emplace_back(&slot, *native);
  }
  for (const auto& [slot, native] : rebuilt) retire(core, lock, slot->native.exchange(native));
  return {};
}

void recycle_native_group(Core& core, Lock&, seam::Group* native) {
  native->clear();
  core.spare_groups.emplace_back(native);
}

}  // namespace detail

Result<Group> Device::create_group(const GroupDesc& desc, Where where) {
  detail::Lock lock(core_->mutex);
  const auto handle = add_group(*core_, lock, desc.name, desc.bindings, nullptr, {"create_group", where});
  FENCELINE_TRY(handle);
  return own(*core_, lock, *handle);
}

}  // namespace fenceline
