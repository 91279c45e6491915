#include "memory/allocator.hpp"

#include <algorithm>

namespace fenceline::detail {
namespace {

using seam::Memory;

constexpr std::uint64_t largest_block = 1ULL << 31;  // that RangeAllocator can divide

std::uint64_t device_budget_of(seam::Backend& backend) {
  std::uint64_t budget = 0;
  for (const HeapReport& heap : backend.heaps()) budget = std::max(budget, heap.device_local ? heap.budget : 0);
  return budget;
}

Category category_of(const TextureShape& shape) {
  return has(shape.usage, Usage::target) ? Category::target : Category::texture;
}

Footprint footprint_of(const seam::Texture& texture, std::uint64_t texel_bytes = UINT64_MAX) {
  const std::uint64_t bytes = texture.allocated_bytes;
  return {category_of(texture.shape), bytes, bytes - std::min(bytes, texel_bytes)};
}

}  // namespace

Allocator::Allocator(Context& context, Ledger& ledger, Relief& relief)
    : Allocator(context, ledger, relief, device_budget_of(context.backend())) {}

Allocator::Allocator(Context& context, Ledger& ledger, Relief& relief, std::uint64_t device_budget)
    : context_(context),
      ledger_(ledger),
      relief_(relief),
      // In the order of PoolId.
      pools_{{{Memory::device, Category::mesh},
              {Memory::device, Category::uniform},
              {Memory::dynamic, Category::transient},
              {Memory::readback, Category::transient},
              {Memory::staging, Category::transient,
               context.within_limit(std::min(context.desc().staging_limit, largest_block), 4)},
              {Memory::device, Category::transient}}},
      most_cached_(context.desc().pooling ? context.within_limit(std::min(256 * mebibyte, device_budget / 32), 8) : 0),
      frame_reserve_(context.within_limit(device_budget, 1)) {}

// What must stay free beside an allocation, so that frames have their room.
std::uint64_t Allocator::headroom_for(const Held& held, Category category) const {
  const std::uint64_t reserve = frame_reserve_.bytes();
  return category == Category::transient ? 0 : reserve - std::min(reserve, ledger_.allocated_for_frames(held));
}

// Makes a native buffer or texture, which is left in Account::being_made. An estimate is booked meanwhile, so that
// threads which allocate at the same time cannot pass the limit together.
template <class Request, class Create>
auto Allocator::create_within_limit(Lock& lock, Request request, std::uint64_t estimate, Create create) {
  using Created = decltype(create(request));
  request.headroom = headroom_for(lock, request.category);
  const auto refusal = [&] {
    return Created(
        Error{ErrorCode::out_of_memory,
              text("the memory limit is ", format_bytes(context_.desc().memory_limit),
                   request.headroom > 0 ? ", frames need " + format_bytes(request.headroom) + " of it" : "")});
  };
  if (!ledger_.book(lock, {request.category, estimate}, request.headroom)) return refusal();
  Created native = lock.without([&] { return create(request); });
  ledger_.move(lock, {request.category, estimate}, Account::being_made, Account::driver);
  if (!native || ledger_.book(lock, {request.category, (*native)->allocated_bytes}, request.headroom)) return native;
  lock.free(std::move(*native));
  return refusal();
}

Result<std::unique_ptr<seam::Buffer>> Allocator::create_buffer(Lock& lock, const BufferPool& pool,
                                                               std::string_view name, std::uint64_t size,
                                                               bool is_block) {
  return create_within_limit(lock, seam::BufferRequest{name, pool.category(), pool.memory(), size, 0, is_block}, size,
                             [&](const auto& request) { return context_.backend().create_buffer(request); });
}

bool Allocator::may_add_block_for(const Held&, const StorageRequest& request) {
  return BufferPool::least_block(request.size, request.alignment) <= pool(request.pool).room_to_grow();
}

// Each new block at least doubles the pool, up to a point: few blocks, and little slack.
Result<Storage> Allocator::grow(Lock& lock, const StorageRequest& request) {
  BufferPool& blocks = pool(request.pool);
  const Turn turn(blocks.growing(), lock);
  if (Storage storage = allocate_in_blocks(lock, request); storage || !may_add_block_for(lock, request)) return storage;

  const std::uint64_t least = BufferPool::least_block(request.size, request.alignment);
  const auto usable = [&](std::uint64_t size) {
    return std::clamp(round_up(size, BufferPool::block_step), least, blocks.room_to_grow());
  };
  // Draws merge only within a block, so meshes get large ones sooner.
  const std::uint64_t wanted = request.pool == PoolId::mesh ? std::max(3 * blocks.size(), 8 * mebibyte) : blocks.size();
  std::uint64_t size = usable(context_.within_limit(std::clamp(wanted, mebibyte, 64 * mebibyte), 16));
  auto buffer = create_buffer(lock, blocks, "pool block", size, true);
  while (!buffer && buffer.error().code == ErrorCode::out_of_memory && size > least) {
    size = usable(size / 8);
    buffer = create_buffer(lock, blocks, "pool block", size, true);
  }
  FENCELINE_TRY(buffer);
  ledger_.move(lock, {blocks.category(), (*buffer)->allocated_bytes}, Account::being_made, Account::pool_slack);
  blocks.add_block(std::move(*buffer), size);
  return allocate_in_blocks(lock, request);
}

Result<Storage> Allocator::allocate_in_new_block(Lock& lock, const StorageRequest& request) {
  return relief_.retry(lock, {"buffer", request.name, request.size}, [&] { return grow(lock, request); });
}

Result<Storage> Allocator::allocate_alone(Lock& lock, const StorageRequest& request) {
  // Fills go by whole words, and not even an empty buffer can be bound without bytes.
  const std::uint64_t size = request.size == 0 ? binding_alignment : round_up(request.size, 4);
  const BufferPool& like = pool(request.pool);
  auto buffer = relief_.retry(lock, {"buffer", request.name, request.size},
                              [&] { return create_buffer(lock, like, request.name, size, false); });
  FENCELINE_TRY(buffer);
  const std::uint64_t bytes = (*buffer)->allocated_bytes;
  const Storage storage{.at = {buffer->release()}, .size = request.size, .bytes = bytes, .category = like.category()};
  ledger_.move(lock, storage.footprint(), Account::being_made, Account::live);
  return storage;
}

Result<NewTexture> Allocator::allocate(Lock& lock, std::string_view name, seam::TextureRequest request) {
  request.category = category_of(request.shape);
  const std::uint64_t estimate = packed_bytes(request.shape);
  const auto make_live = [&](std::unique_ptr<seam::Texture> texture, Account from) {
    const Footprint footprint = footprint_of(*texture, estimate);
    ledger_.move(lock, footprint, from, Account::live);
    return NewTexture{std::move(texture), footprint, from == Account::cached};
  };
  if (auto cached = texture_cache_.take(request)) return make_live(std::move(cached), Account::cached);
  auto made = relief_.retry(lock, {"texture", name, estimate}, [&] {
    return create_within_limit(lock, request, estimate,
                               [&](const auto& whole) { return context_.backend().create_texture(whole); });
  });
  FENCELINE_TRY(made);
  return make_live(std::move(*made), Account::being_made);
}

void Allocator::free(Lock& lock, const Storage& storage, Account from) {
  Garbage garbage;
  release(lock, storage, from, garbage);
  garbage.free(lock);
}

void Allocator::free(Lock& lock, NewTexture texture) {
  ledger_.move(lock, texture.footprint, Account::live, Account::driver);
  lock.free(std::move(texture));
}

void Allocator::reclaim(const Held& held, std::unique_ptr<seam::Texture> texture, bool shared_by_queues, bool at_rest,
                        Garbage& garbage) {
  const Footprint footprint = footprint_of(*texture);
  if (at_rest && ledger_.cached(held) + footprint.bytes <= most_cached_)
    texture_cache_.offer(texture, shared_by_queues);
  ledger_.move(held, footprint, Account::retired, texture ? Account::driver : Account::cached);
  garbage.add(std::move(texture));
}

std::size_t Allocator::free_idle_blocks(Lock& lock, BufferPool& pool, std::uint32_t patience, std::size_t most) {
  std::vector<std::unique_ptr<seam::Buffer>> blocks;
  pool.remove_idle(patience, most, blocks);
  for (const auto& block : blocks)
    ledger_.move(lock, {pool.category(), block->allocated_bytes}, Account::pool_slack, Account::driver);
  const std::size_t count = blocks.size();
  if (count > 0) lock.free(std::move(blocks));
  return count;
}

void Allocator::sweep(Lock& lock, Sweep which) {
  std::size_t most_blocks = which == Sweep::all ? SIZE_MAX : 1;
  const std::size_t most_textures = which == Sweep::all ? SIZE_MAX : 32;
  for (BufferPool& blocks : pools_) most_blocks -= free_idle_blocks(lock, blocks, patience_of(which), most_blocks);

  std::vector<std::unique_ptr<seam::Texture>> textures;
  texture_cache_.remove_idle(patience_of(which), most_textures, textures);
  for (const auto& texture : textures) ledger_.move(lock, footprint_of(*texture), Account::cached, Account::driver);
  if (!textures.empty()) lock.free(std::move(textures));
}

}  // namespace fenceline::detail
