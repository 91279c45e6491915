#include "memory.hpp"

#include <algorithm>

#include "groups.hpp"
#include "pressure.hpp"
#include "recording.hpp"
#include "visit.hpp"

namespace fenceline {
namespace detail {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;
constexpr std::uint32_t idle_patience = 120;  // rounds, which is a second or two

// What must stay free beside an allocation, so that frames have their room.
std::uint64_t headroom_for(const Core& core, Lock&, Category category) {
  const std::uint64_t reserve = core.frame_reserve.bytes();
  return category == Category::transient ? 0 : reserve - std::min(reserve, core.transient_bytes.load());
}

// Makes a native buffer or texture, and books it against the user's limit. The estimate keeps threads that allocate
// at the same time from passing the limit together. Lets go of the lock.
template <class Request, class Create>
auto create_within_limit(Core& core, Lock& lock, Request request, std::uint64_t estimate, Create create)
    -> decltype(create(request)) {
  request.headroom = headroom_for(core, lock, request.category);
  const Unlocked unlocked(lock);
  const auto book = [&](std::uint64_t bytes) {
    for (std::uint64_t total = core.allocated_bytes;
         core.desc.memory_limit == 0 || total + bytes + request.headroom <= core.desc.memory_limit;) {
      if (core.allocated_bytes.compare_exchange_weak(total, total + bytes)) return true;
    }
    return false;
  };
  const auto refusal = [&] {
    return Error{ErrorCode::out_of_memory,
                 text("the memory limit is ", describe_bytes(core.desc.memory_limit),
                      request.headroom > 0 ? ", frames need " + describe_bytes(request.headroom) + " of it" : "")};
  };
  if (!book(estimate)) return refusal();
  auto native = create(request);
  if (native && book((*native)->allocated_bytes - estimate)) {  // wraps around if the estimate was high
    if (request.category == Category::transient) core.transient_bytes += (*native)->allocated_bytes;
    return native;
  }
  core.allocated_bytes -= estimate;
  return native ? refusal() : native.error();
}

Result<std::unique_ptr<seam::Buffer>> create_buffer(Core& core, Lock& lock, const seam::BufferRequest& request) {
  return create_within_limit(core, lock, request, request.size,
                             [&](const auto& whole) { return core.backend->create_buffer(whole); });
}

// Each new block doubles the pool, up to a point: few blocks, and little slack. Lets go of the lock.
Result<Storage> grow(Core& core, Lock& lock, BufferPool& pool, const StorageRequest& request) {
  lock.unlock();
  const std::lock_guard one_at_a_time(pool.growing);
  lock.lock();
  if (auto storage = pool.allocate(request.size, request.alignment)) return storage;

  const auto round_up = [](std::uint64_t size) { return (size + 255) / 256 * 256; };
  const std::uint64_t least = BufferPool::least_block(request.size, request.alignment);
  if (!pool.can_grow_by(least)) return Storage();
  const std::uint64_t room = pool.most_bytes - pool.block_bytes();
  const std::uint64_t doubled = within_limit(core, std::clamp(pool.block_bytes(), mebibyte, 64 * mebibyte), 16);
  std::uint64_t size = std::min(std::max(round_up(doubled), least), room / 256 * 256);

  auto buffer = create_buffer(core, lock, {"pool block", pool.category, pool.memory, size});
  while (!buffer && buffer.error().code == ErrorCode::out_of_memory && size > least) {
    size = std::max(round_up(size / 8), least);
    buffer = create_buffer(core, lock, {"pool block", pool.category, pool.memory, size});
  }
  FENCELINE_TRY(buffer);
  pool.add_block(std::move(*buffer), size);
  return pool.allocate(request.size, request.alignment);
}

template <class T>
void free_without_lock(Lock& lock, std::vector<std::unique_ptr<T>>& objects) {
  if (objects.empty()) return;
  const Unlocked unlocked(lock);
  objects.clear();
}

std::size_t free_idle_blocks(Core& core, Lock& lock, BufferPool& pool, std::uint32_t patience, std::size_t most) {
  std::vector<std::unique_ptr<seam::Buffer>> blocks;
  pool.remove_idle(patience, most, blocks);
  for (const auto& block : blocks) count_as_freed(core, pool.category, block->allocated_bytes);
  const std::size_t count = blocks.size();
  free_without_lock(lock, blocks);
  return count;
}

void remove_idle(Core& core, Lock& lock, std::uint32_t patience, std::size_t most_blocks, std::size_t most_textures) {
  for (BufferPool* pool : core.pools()) most_blocks -= free_idle_blocks(core, lock, *pool, patience, most_blocks);
  std::vector<std::unique_ptr<seam::Texture>> textures;
  core.texture_cache.remove_idle(patience, most_textures, textures);
  for (const auto& texture : textures) core.allocated_bytes -= texture->allocated_bytes;
  free_without_lock(lock, textures);
  free_idle_descriptor_pools(core, lock, patience);
}

void free_spares(Core& core, Lock& lock, bool all) {
  const auto free = [&]<class T>(Spares<T>& spares) {
    std::vector<std::unique_ptr<T>> removed;
    all ? spares.remove_all(removed) : spares.remove_idle(removed);
    if (!removed.empty()) core.deletions.shrink();
    free_without_lock(lock, removed);
  };
  free(core.spare_recordings);
  free(core.spare_groups);
  free(core.spare_storages);
  for (Queue& queue : core.queues) free(queue.spare);
}

}  // namespace

std::uint64_t within_limit(const Core& core, std::uint64_t size, std::uint64_t divisor) {
  return core.desc.memory_limit == 0 ? size : std::min(size, core.desc.memory_limit / divisor);
}

void set_memory_limits(Core& core) {
  std::uint64_t budget = 0;
  for (const HeapReport& heap : core.backend->heaps()) budget = std::max(budget, heap.device_local ? heap.budget : 0);
  core.texture_cache.most_bytes = core.desc.pooling ? within_limit(core, std::min(256 * mebibyte, budget / 32), 8) : 0;
  constexpr std::uint64_t largest_block = 1ULL << 31;
  core.staging_pool.most_bytes = within_limit(core, std::min(core.desc.staging_limit, largest_block), 4) / 256 * 256;
  core.frame_reserve.set_budget(within_limit(core, budget, 1));
}

Result<Storage> allocate_in_new_block(Core& core, Lock& lock, BufferPool& pool, const StorageRequest& request) {
  return with_relief(core, lock, {"buffer", request.name, request.size},
                     [&] { return grow(core, lock, pool, request); });
}

Result<Storage> allocate_alone(Core& core, Lock& lock, const BufferPool& pool, const StorageRequest& request) {
  // Fills go by whole words, and not even an empty buffer can be bound without bytes.
  const std::uint64_t size = request.size == 0 ? binding_alignment : (request.size + 3) / 4 * 4;
  auto buffer = with_relief(core, lock, {"buffer", request.name, request.size}, [&] {
    return create_buffer(core, lock, {request.name, pool.category, pool.memory, size});
  });
  FENCELINE_TRY(buffer);
  const std::uint64_t bytes = (*buffer)->allocated_bytes;
  return Storage{.at = {buffer->release()}, .size = request.size, .bytes = bytes, .category = pool.category};
}

Result<std::unique_ptr<seam::Texture>> allocate_texture(Core& core, Lock& lock, std::string_view name,
                                                        const seam::TextureRequest& request) {
  const std::uint64_t estimate = packed_bytes(request.shape);
  return with_relief(core, lock, {"texture", name, estimate}, [&] {
    return create_within_limit(core, lock, request, estimate,
                               [&](const auto& whole) { return core.backend->create_texture(whole); });
  });
}

void keep_room_for_frames(Core& core, Lock& lock) {
  if (!core.frame_reserve.next_frame() || core.desc.memory_limit == 0) return;
  const auto shortfall = [&] {
    const std::uint64_t wanted = core.allocated_bytes + headroom_for(core, lock, Category::texture);
    return wanted - std::min(wanted, core.desc.memory_limit);
  };
  // If there is no room to be had, the frame that needs it will say so.
  (void)with_relief(core, lock, {"frame", "", shortfall()},
                    [&] { return shortfall() == 0 ? Result<>() : Error{ErrorCode::out_of_memory}; });
}

std::unique_ptr<seam::Object> free_retired(Core& core, Lock&, TextureSlot& slot) {
  if (slot.backbuffer) return nullptr;
  std::unique_ptr<seam::Texture> texture(slot.native);
  core.retired_bytes -= texture->allocated_bytes;
  if (slot.at_rest) core.texture_cache.offer(texture, slot.on_both_queues);
  if (texture) core.allocated_bytes -= texture->allocated_bytes;
  return texture;
}

void free_storage(Core& core, Lock& lock, const Storage& storage) {
  count_as_gone(core, lock, storage);
  if (auto native = release(core, lock, storage)) {
    const Unlocked unlocked(lock);
    native.reset();
  }
}

void free_idle_memory(Core& core, Lock& lock) {
  constexpr std::size_t textures_a_round = 32;  // so that emptying the cache slows no one frame
  remove_idle(core, lock, idle_patience, 1, textures_a_round);
}

void free_idle_spares(Core& core, Lock& lock) { free_spares(core, lock, false); }

void free_empty_blocks(Core& core, Lock& lock, BufferPool& pool) { free_idle_blocks(core, lock, pool, 0, SIZE_MAX); }

void trim(Core& core, Lock& lock) {
  remove_idle(core, lock, 0, SIZE_MAX, SIZE_MAX);
  free_spares(core, lock, true);
}

}  // namespace detail

void Device::trim() {
  if (detail::Visit visit(core()); visit) detail::trim(*core_, visit.lock);
}

}  // namespace fenceline
