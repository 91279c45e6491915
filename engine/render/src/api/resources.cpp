// The calls that make, change and destroy resources.
#include "api/core.hpp"
#include "resources/checks.hpp"
#include "resources/pipeline_cache.hpp"

namespace fenceline {

using detail::Call;
using detail::Core;
using detail::Lock;

namespace {

seam::Queue background_queue(const Core& core) {
  return core.context.info().transfer_queue ? seam::transfer_queue : seam::graphics_queue;
}

// Gives what `add(lock)` makes to the user.
template <class Kind, class Add>
[[gnu::always_inline]] inline Result<Owner<Kind>> create(Core& core, Add add) {
  return serve(core, [&](Lock& lock) -> Result<Owner<Kind>> {
    core.reclaimer.catch_up_if_behind(lock);
    const Result<Handle<Kind>> handle = add(lock);
    FENCELINE_TRY(handle);
    return core.own(lock, *handle);
  });
}

template <class Resource>
Result<Upload<Resource>> with_ticket(Result<Resource> resource, Ticket ticket) {
  FENCELINE_TRY(resource);
  return Upload<Resource>{std::move(*resource), ticket};
}

}  // namespace

[[gnu::flatten]] Result<Buffer> Device::create_buffer(const BufferDesc& desc, Where where) {
  return create<BufferKind>(core(), [&](Lock& lock) {
    Ticket unused;
    return core_->buffer_contents.create(lock, desc, seam::graphics_queue, unused, {"create_buffer", where});
  });
}

Result<Upload<Buffer>> Device::upload_buffer(const BufferDesc& desc, Where where) {
  Ticket ticket;
  auto buffer = create<BufferKind>(core(), [&](Lock& lock) {
    return core_->buffer_contents.create(lock, desc, background_queue(*core_), ticket, {"upload_buffer", where});
  });
  return with_ticket(std::move(buffer), ticket);
}

Result<Texture> Device::create_texture(const TextureDesc& desc, Where where) {
  return create<TextureKind>(core(), [&](Lock& lock) {
    Ticket unused;
    return core_->texture_contents.create(lock, desc, seam::graphics_queue, unused, {"create_texture", where});
  });
}

Result<Upload<Texture>> Device::upload_texture(const TextureDesc& desc, Where where) {
  Ticket ticket;
  auto texture = create<TextureKind>(core(), [&](Lock& lock) {
    return core_->texture_contents.create(lock, desc, background_queue(*core_), ticket, {"upload_texture", where});
  });
  return with_ticket(std::move(texture), ticket);
}

Result<Group> Device::create_group(const GroupDesc& desc, Where where) {
  return create<GroupKind>(core(), [&](Lock& lock) {
    const Call call{"create_group", where};
    if (!desc.bindings.overflowed()) return core_->groups.add(lock, {desc.name, where}, desc.bindings, call);
    return Result<GroupHandle>(misuse(call, detail::named("group", desc.name), " has ", desc.bindings.size(),
                                      " bindings, but a braced list holds ", max_braced_items, "; use a vector"));
  });
}

Result<Pipeline> Device::create_pipeline(const RenderPipelineDesc& desc, Where where) {
  return create<PipelineKind>(core(),
                              [&](Lock& lock) { return core_->pipelines.add(lock, desc, {"create_pipeline", where}); });
}

Result<Pipeline> Device::create_pipeline(const ComputePipelineDesc& desc, Where where) {
  return create<PipelineKind>(core(),
                              [&](Lock& lock) { return core_->pipelines.add(lock, desc, {"create_pipeline", where}); });
}

Result<std::vector<std::byte>> Device::pipeline_cache() const {
  return serve(core(), [&](Lock& lock) -> Result<std::vector<std::byte>> {
    FENCELINE_TRY(core_->context.check_not_lost(lock));
    auto cache = lock.without([&] { return detail::save_pipeline_cache(core_->context.backend()); });
    if (!cache) return core_->context.note(lock, cache.error());
    return cache;
  });
}

Result<> Device::write(BufferSlice target, Bytes data, Where where) {
  return serve(core(), [&](Lock& lock) -> Result<> {
    const Call call{"write", where};
    FENCELINE_TRY(core_->context.check_not_lost(lock));
    const auto buffer = core_->resources.find(lock, target.buffer, call);
    FENCELINE_TRY(buffer);
    FENCELINE_TRY(check_range(core_->resources, call, target.buffer, (*buffer)->current(), target.offset, data.size()));
    return core_->uploader.upload(lock, target, data, call);
  });
}

Result<> Device::write(TextureHandle target, const TextureRegion& region, Bytes data, Where where) {
  return serve(core(), [&](Lock& lock) -> Result<> {
    const Call call{"write", where};
    FENCELINE_TRY(core_->context.check_not_lost(lock));
    const auto texture = core_->resources.find(lock, target, call);
    FENCELINE_TRY(texture);
    if ((*texture)->backbuffer) return misuse(call, "a backbuffer is written only in its frame; use Frame::copy");
    const auto resolved = resolve_region(core_->resources, call, target, region, data);
    FENCELINE_TRY(resolved);
    return core_->uploader.upload(lock, {}, target, *resolved, data, call);
  });
}

Result<> Device::resize(BufferHandle buffer, std::uint64_t size, Where where) {
  return serve(core(), [&](Lock& lock) {
    core_->reclaimer.catch_up_if_behind(lock);
    return core_->buffer_contents.resize(lock, buffer, size, {"resize", where});
  });
}

void Device::destroy_any(detail::AnyHandle handle, Where where) {
  detail::Visit visit(core().context);  // also as the device goes, so that a deleter can destroy what it owns
  if (const Result<> destroyed = core_->destroy_for_user(visit.lock, handle, where); !destroyed)
    visit.lock.without([&] { core_->context.announce(destroyed.error()); });
}

bool Device::is_any_alive(detail::AnyHandle handle) const {
  const Lock lock(core().context.mutex());
  bool alive = false;
  detail::Resources::with_kind(handle, [&](auto typed) { alive = core_->resources.of(typed).is_usable(lock, typed); });
  return alive;
}

Result<std::uint64_t> Device::size_of(BufferHandle buffer, Where where) const {
  return serve(core(), [&](Lock& lock) -> Result<std::uint64_t> {
    const auto found = core_->resources.find(lock, buffer, {"size_of", where});
    FENCELINE_TRY(found);
    return (*found)->current().size;
  });
}

Result<TextureShape> Device::shape_of(TextureHandle texture, Where where) const {
  return serve(core(), [&](Lock& lock) -> Result<TextureShape> {
    const auto found = core_->resources.find(lock, texture, {"shape_of", where});
    FENCELINE_TRY(found);
    return (*found)->native->shape;
  });
}

}  // namespace fenceline
