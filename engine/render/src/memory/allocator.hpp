#pragma once

#include <cstring>

#include "base/spares.hpp"
#include "memory/buffer_pool.hpp"
#include "memory/frame_reserve.hpp"
#include "memory/relief.hpp"
#include "memory/texture_cache.hpp"
#include "timeline/deletions.hpp"

namespace fenceline::detail {

inline constexpr std::uint32_t binding_alignment = 256;  // the largest that Vulkan or Metal may ask for

// What a buffer's storage is for, which picks its memory and its category.
enum class PoolId : std::uint8_t {
  mesh,
  uniform,
  dynamic,  // what the CPU writes for one recording
  readback,
  staging,  // the only one with a cap, which is the staging limit
  work,     // the engine's own, on the device
};

struct StorageRequest {
  static constexpr std::uint64_t never_pooled = 0;
  static constexpr std::uint64_t always_pooled = UINT64_MAX;

  PoolId pool{};
  std::string_view name{};
  std::uint64_t size = 0;
  std::uint32_t alignment = RangeAllocator::granule;
  std::uint64_t largest_pooled = mebibyte;

  [[nodiscard]] bool is_pooled() const { return largest_pooled != never_pooled && size <= largest_pooled; }
};

struct NewTexture {
  std::unique_ptr<seam::Texture> native;
  Footprint footprint;
  bool recycled = false;
};

// Gives out storage and textures inside the budget, and tells the ledger of every byte. What it gives out is live, and
// comes back through `free`, or through `retire` and then `reclaim`.
class Allocator {
 public:
  Allocator(Context& context, Ledger& ledger, Relief& relief);

  // A pool that has reached its own cap gives storage of no bytes, rather than an error.
  [[gnu::always_inline]] Result<> allocate(Lock& lock, const StorageRequest& request, Storage& storage) {
    const bool pooled = request.is_pooled();
    if (pooled) storage = allocate_in_blocks(lock, request);
    if (pooled && storage) [[likely]]
      return {};
    const auto allocated = pooled ? allocate_in_new_block(lock, request) : allocate_alone(lock, request);
    FENCELINE_TRY(allocated);
    storage = *allocated;
    return {};
  }
  // These two give storage of no bytes if there is no room.
  [[gnu::always_inline]] Storage allocate_in_current_block(const Held& held, const StorageRequest& request) {
    return count_as_live(held, pool(request.pool).allocate_in_current(request.size, request.alignment));
  }
  Storage allocate_in_blocks(const Held& held, const StorageRequest& request) {
    if (const Storage storage = allocate_in_current_block(held, request)) return storage;
    return count_as_live(held, pool(request.pool).allocate_in_any(request.size, request.alignment));
  }
  [[nodiscard]] bool may_add_block_for(const Held& held, const StorageRequest& request);
  [[nodiscard]] std::uint64_t staging_limit() const {
    return pools_[static_cast<std::size_t>(PoolId::staging)].most_bytes();
  }

  Result<NewTexture> allocate(Lock& lock, std::string_view name, seam::TextureRequest request);

  // For what the GPU is not using.
  void free(Lock& lock, const Storage& storage, Account from = Account::live);
  void free(Lock& lock, NewTexture texture);

  void retire(const Held& held, const Footprint& footprint) {
    ledger_.move(held, footprint, Account::live, Account::retired);
  }
  void reclaim(const Held& held, const Storage& storage, Garbage& garbage) {
    release(held, storage, Account::retired, garbage);
  }
  // Only a texture that is in its resting state can be used again.
  void reclaim(const Held& held, std::unique_ptr<seam::Texture> texture, bool shared_by_queues, bool at_rest,
               Garbage& garbage);

  // Frees empty blocks and cached textures.
  void sweep(Lock& lock, Sweep which);
  void free_empty_blocks(Lock& lock, PoolId id) { free_idle_blocks(lock, pool(id), 0, SIZE_MAX); }

  [[nodiscard]] FrameReserve& frame_reserve(const Held&) { return frame_reserve_; }
  // How much must be freed before frames have their reserve within the user's limit.
  [[nodiscard]] std::uint64_t reserve_shortfall(const Held& held) const {
    return ledger_.shortfall(held, headroom_for(held, Category::texture));
  }

 private:
  Allocator(Context& context, Ledger& ledger, Relief& relief, std::uint64_t device_budget);

  BufferPool& pool(PoolId id) { return pools_[static_cast<std::size_t>(id)]; }
  [[gnu::always_inline]] Storage count_as_live(const Held& held, const Storage& storage) {
    if (storage) ledger_.move(held, storage.footprint(), Account::pool_slack, Account::live);
    return storage;
  }
  [[nodiscard]] std::uint64_t headroom_for(const Held& held, Category category) const;
  template <class Request, class Create>
  auto create_within_limit(Lock& lock, Request request, std::uint64_t estimate, Create create);
  Result<std::unique_ptr<seam::Buffer>> create_buffer(Lock& lock, const BufferPool& pool, std::string_view name,
                                                      std::uint64_t size, bool is_block);
  Result<Storage> grow(Lock& lock, const StorageRequest& request);
  Result<Storage> allocate_in_new_block(Lock& lock, const StorageRequest& request);
  Result<Storage> allocate_alone(Lock& lock, const StorageRequest& request);
  std::size_t free_idle_blocks(Lock& lock, BufferPool& pool, std::uint32_t patience, std::size_t most);

  [[gnu::always_inline]] void release(const Held& held, const Storage& storage, Account from, Garbage& garbage) {
    if (context_.desc().poison && storage.mapped() != nullptr) std::memset(storage.mapped(), 0xDD, storage.size);
    if (storage.block != nullptr) {
      BufferPool::free(storage);
      ledger_.move(held, storage.footprint(), from, Account::pool_slack);
    } else {
      garbage.add(std::unique_ptr<seam::Object>(storage.at.buffer));
      ledger_.move(held, storage.footprint(), from, Account::driver);
    }
  }

  Context& context_;
  Ledger& ledger_;
  Relief& relief_;
  std::array<BufferPool, static_cast<std::size_t>(PoolId::work) + 1> pools_;
  TextureCache texture_cache_;
  const std::uint64_t most_cached_;
  FrameReserve frame_reserve_;
};

// In rounds of reclaiming, which is a second or two: how long blocks, cached textures and descriptor pools may be idle.
constexpr std::uint32_t patience_of(Sweep which) { return which == Sweep::all ? 0 : 120; }

}  // namespace fenceline::detail
