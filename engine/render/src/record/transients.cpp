#include "record/transients.hpp"

#include <algorithm>

namespace fenceline::detail {

template <class Allocate>
auto Transients::with_reserve(Lock& lock, std::uint64_t size, Allocate allocate) {
  const std::uint64_t bytes = round_up(size, binding_alignment);
  services_.allocator.frame_reserve(lock).ask(bytes);
  state_.asked_bytes += bytes;
  auto result = allocate();
  if (!result) services_.allocator.frame_reserve(lock).note_refusal();
  return result;
}

Result<BufferHandle> Transients::add_buffer(Lock& lock, PoolId pool, const BufferDesc& desc, const Origin& origin) {
  StorageRequest request = services_.buffers.request_for(desc);
  request.pool = pool;
  return with_reserve(lock, request.size, [&] { return services_.buffers.add(lock, request, desc.usage, origin); });
}

[[gnu::flatten]] Result<BufferHandle> Transients::add_buffer(Lock& lock, Usage usage, std::uint64_t size,
                                                             const Call& call) {
  auto buffer =
      add_buffer(lock, PoolId::dynamic, {.name = name, .usage = usage, .size = size}, {name, call.where, true});
  if (buffer) state_.buffers.push_back(*buffer);
  return buffer;
}

Result<GroupHandle> Transients::add_group(Lock& lock, std::span<const Binding> bindings, seam::CommandList& list,
                                          const Call& call) {
  auto group = services_.groups.add(lock, {name, call.where, true}, bindings, call, &list);
  if (group) state_.groups.push_back(*group);
  return group;
}

[[gnu::flatten]] Result<BufferHandle> Transients::add_readback(Lock& lock, std::uint64_t size, const Call& call) {
  constexpr std::string_view title = "read-back";
  auto buffer = add_buffer(lock, PoolId::readback, {.name = title, .size = size}, {title, call.where});
  if (buffer) state_.readbacks.push_back(*buffer);
  return buffer;
}

Result<Storage> Transients::allocate_scratch(Lock& lock, std::uint64_t size) {
  Storage storage;
  FENCELINE_TRY(with_reserve(lock, size, [&] {
    return services_.allocator.allocate(lock, {PoolId::dynamic, "scratch", size, binding_alignment}, storage);
  }));
  return state_.scratch.emplace_back(storage);
}

Result<seam::BufferAt> Transients::stage(Lock& lock, Bytes data) {
  const auto storage = allocate_scratch(lock, data.size());
  FENCELINE_TRY(storage);
  services_.direct_writes.write(lock, storage->mapped(), data);
  return storage->at;
}

Result<MipFilter> Transients::mip_filter(Lock& lock, const Call& call) {
  if (!state_.mip_loan) {
    auto loan = with_reserve(lock, services_.mips.buffer_bytes(), [&] { return services_.mips.lend(lock, call); });
    FENCELINE_TRY(loan);
    state_.mip_loan = std::move(*loan);
  }
  return state_.mip_loan->filter;
}

std::uint64_t Transients::block_size_after(std::uint64_t bytes) const {
  return std::clamp(3 * bytes, block_bytes, round_down(services_.context.within_limit(512 << 10, 128), block_bytes));
}

seam::Scratch Transients::next_block() {
  if (failure_) return {};
  state_.last_block = std::exchange(state_.unused_scratch, {});
  if (state_.last_block.size >= block_bytes) return state_.last_block;

  const std::uint64_t size = block_size_after(state_.bytes_in_blocks);
  Lock lock(services_.context.mutex());
  const auto storage = allocate_scratch(lock, size);
  if (!storage) {
    failure_ = storage.error();
    return {};
  }
  state_.bytes_in_blocks += size;
  return state_.last_block = {storage->at, size};
}

void Transients::give_back(std::uint64_t bytes) {
  const auto& [at, size] = state_.last_block;
  bytes = round_down(bytes, binding_alignment);
  state_.unused_scratch = {{at.buffer, at.offset + size - bytes}, bytes};
}

void Transients::close(const Held& held, std::optional<Ticket> ticket, Where where) {
  Resources& resources = services_.resources;
  for (const GroupHandle group : state_.groups) resources.destroy(held, group, where);
  for (const BufferHandle buffer : state_.buffers) resources.destroy(held, buffer, where);
  for (const BufferHandle buffer : state_.readbacks) {
    resources.guarded(held, buffer).delivery =
        ticket ? Delivery{Delivery::Stage::submitted, Queue(ticket->queue), ticket->value}
               : Delivery{Delivery::Stage::abandoned};
  }
  for (const Storage& storage : state_.scratch) services_.allocator.retire(held, storage.footprint());
  services_.mips.take_back(held, state_.mip_loan);
  services_.allocator.frame_reserve(held).ask(state_.spared_bytes);
  services_.allocator.frame_reserve(held).close(state_.asked_bytes + state_.spared_bytes);
}

void Transients::reset(Lock& lock) {
  for (const Storage& storage : state_.scratch) services_.allocator.free(lock, storage, Account::retired);
  reset_keeping_capacity(state_);
}

}  // namespace fenceline::detail
