#include "memory.hpp"

#include <algorithm>

#include "pressure.hpp"

namespace fenceline {
namespace detail {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;
constexpr std::uint32_t idle_patience = 120;  // rounds, which is a second or two

// A size, or a share of the user's limit if that is less.
std::uint64_t within_limit(const Core& core, std::uint64_t size, std::uint64_t divisor) {
  return core.desc.memory_limit == 0 ? size : std::min(size, core.desc.memory_limit / divisor);
}

// Makes a native buffer or texture, and books it against the user's limit. The estimate keeps threads that allocate
// at the same time from passing the limit together.
template <class Create>
auto create_within_limit(Core& core, std::uint64_t estimate, Create create) -> decltype(create()) {
  const auto book = [&](std::uint64_t bytes) {
    for (std::uint64_t total = core.allocated_bytes;
         core.desc.memory_limit == 0 || total + bytes <= core.desc.memory_limit;) {
      if (core.allocated_bytes.compare_exchange_weak(total, total + bytes)) return true;
    }
    return false;
  };
  const auto refusal = [&] {
    return Error{ErrorCode::out_of_memory, text("the memory limit is ", describe_bytes(core.desc.memory_limit))};
  };
  if (!book(estimate)) return refusal();
  auto native = create();
  if (!native) {
    core.allocated_bytes -= estimate;
    return from_backend(core, native.error());
  }
  if (book((*native)->allocated_bytes - estimate)) return native;  // wraps around if the estimate was high
  core.allocated_bytes -= estimate;
  return refusal();
}

Result<std::unique_ptr<seam::Buffer>> create_buffer(Core& core, const seam::BufferRequest& request) {
  return create_within_limit(core, request.size, [&] { return core.backend->create_buffer(request); });
}

Need need_of(const BufferPool& pool, const StorageRequest& request) {
  return {"buffer", request.name, request.size,
          pool.memory == seam::Memory::dynamic || pool.memory == seam::Memory::readback};
}

// Each new block doubles the pool, up to a point: few blocks, and little slack. Runs without the lock.
Result<Storage> grow(Core& core, BufferPool& pool, const StorageRequest& request) {
  const std::lock_guard one_at_a_time(pool.growing);
  Lock lock(core.mutex);
  if (auto storage = pool.allocate(request.size, request.alignment)) return storage;

  const auto round_up = [](std::uint64_t size) { return (size + 255) / 256 * 256; };
  const std::uint64_t least = round_up(request.size + request.alignment);
  const std::uint64_t room = pool.most_bytes - pool.block_bytes();
  if (least > room) return Storage();
  const std::uint64_t doubled = within_limit(core, std::clamp(pool.block_bytes(), mebibyte, 64 * mebibyte), 16);
  std::uint64_t size = std::min(std::max(round_up(doubled), least), room / 256 * 256);
  lock.unlock();

  auto buffer = create_buffer(core, {"pool block", pool.category, pool.memory, size});
  while (!buffer && buffer.error().code == ErrorCode::out_of_memory && size > least) {
    size = std::max(round_up(size / 8), least);
    buffer = create_buffer(core, {"pool block", pool.category, pool.memory, size});
  }
  FENCELINE_TRY(buffer);
  lock.lock();
  pool.add_block(std::move(*buffer), size);
  return pool.allocate(request.size, request.alignment);
}

void remove_idle(Core& core, Lock& lock, std::uint32_t patience, std::size_t most_blocks, std::size_t most_textures) {
  std::vector<std::unique_ptr<seam::Buffer>> blocks;
  std::vector<std::unique_ptr<seam::Texture>> textures;
  for (BufferPool* pool : core.pools()) pool->remove_idle(patience, most_blocks, blocks);
  core.texture_cache.remove_idle(patience, most_textures, textures);
  if (blocks.empty() && textures.empty()) return;

  for (const auto& block : blocks) core.allocated_bytes -= block->allocated_bytes;
  for (const auto& texture : textures) core.allocated_bytes -= texture->allocated_bytes;
  const Unlocked unlocked(lock);
  blocks.clear();
  textures.clear();
}

}  // namespace

void set_memory_limits(Core& core) {
  std::uint64_t budget = 0;
  for (const HeapReport& heap : core.backend->heaps()) budget = std::max(budget, heap.device_local ? heap.budget : 0);
  core.texture_cache.most_bytes = core.desc.pooling ? within_limit(core, std::min(256 * mebibyte, budget / 32), 8) : 0;
  // Each queue has its own share, so that background uploads never make a frame's uploads wait.
  const std::uint64_t staging = within_limit(core, core.desc.staging_limit, 4);
  for (Queue& queue : core.queues) queue.staging.most_bytes = staging / (core.info.transfer_queue ? 2 : 1);
}

Result<Storage> allocate_in_new_block(Core& core, Lock& lock, BufferPool& pool, const StorageRequest& request) {
  const Unlocked unlocked(lock);
  return with_relief(core, need_of(pool, request), [&] { return grow(core, pool, request); });
}

Result<Storage> allocate_alone(Core& core, Lock& lock, const BufferPool& pool, const StorageRequest& request) {
  auto buffer = [&] {
    const Unlocked unlocked(lock);
    return with_relief(core, need_of(pool, request),
                       [&] { return create_buffer(core, {request.name, pool.category, pool.memory, request.size}); });
  }();
  FENCELINE_TRY(buffer);
  const std::uint64_t bytes = (*buffer)->allocated_bytes;
  return Storage{.at = {buffer->release()}, .size = request.size, .bytes = bytes, .category = pool.category};
}

Result<std::unique_ptr<seam::Texture>> allocate_texture(Core& core, Lock& lock, std::string_view name,
                                                        const seam::TextureRequest& request) {
  const Unlocked unlocked(lock);
  const std::uint64_t estimate = packed_bytes(request.shape);
  return with_relief(core, {"texture", name, estimate}, [&] {
    return create_within_limit(core, estimate, [&] { return core.backend->create_texture(request); });
  });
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

void trim(Core& core, Lock& lock) { remove_idle(core, lock, 0, SIZE_MAX, SIZE_MAX); }

}  // namespace detail

void Device::trim() {
  detail::Lock lock(core_->mutex);
  detail::trim(*core_, lock);
}

}  // namespace fenceline
