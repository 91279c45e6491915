#include "transfer/staging.hpp"

namespace fenceline::detail {
namespace {

constexpr std::uint32_t cache_line = 64;  // and a multiple of every texel

}  // namespace

// Takes one step towards freeing what a queue holds.
Result<> Staging::wait_for_some(Lock& lock, Queue queue) {
  if (sets_.staged_bytes(lock, queue) == 0) {
    changed_.wait(lock);  // other threads are still filling all of it
    return {};
  }
  const std::optional<std::uint64_t> oldest = sets_.oldest_in_flight(lock, queue);
  FENCELINE_TRY(oldest ? timelines_.wait(lock, queue, *oldest) : submitter_.flush(lock, queue));
  sets_.recycle_finished(lock);
  return {};
}

// Frees some of a full pool, the queue's own part first.
Result<> Staging::free_some(Lock& lock, Queue own) {
  if (bytes_held_by(lock, own) > 0) return wait_for_some(lock, own);
  for (const Queue queue : all_queues) {
    if (bytes_held_by(lock, queue) > 0) return wait_for_some(lock, queue);
  }
  allocator_.free_empty_blocks(lock, PoolId::staging);  // they are too small, and make way for a larger one
  return {};
}

// Goes on until the pool has the range, or may grow by it. Meanwhile no other thread takes any, or a large write could
// wait for ever.
Result<Storage> Staging::make_room(Lock& lock, Queue own, const StorageRequest& request) {
  making_room_ = true;
  Result<> freed;
  Storage storage;
  while (freed && !storage && !allocator_.may_add_block_for(lock, request)) {
    freed = free_some(lock, own);
    if (freed) storage = allocator_.allocate_in_blocks(lock, request);
  }
  making_room_ = false;
  changed_.notify(lock);
  FENCELINE_TRY(freed);
  return storage;
}

[[gnu::noinline]] Result<Storage> Staging::allocate(Lock& lock, Queue queue, std::uint64_t size) {
  if (const UploadSet* set = sets_.find_pending(lock, queue);
      set != nullptr && set->staged_bytes >= 2 * piece_bytes()) {
    FENCELINE_TRY(submitter_.flush(lock, queue));
    timelines_.poll(lock);
    sets_.recycle_finished(lock);
  }
  while (queue != seam::graphics_queue && bytes_held_by(lock, queue) + size > limit() / 2)
    FENCELINE_TRY(wait_for_some(lock, queue));

  // Padding would keep a write as large as the limit from fitting.
  const std::uint32_t alignment = size > piece_bytes() ? RangeAllocator::granule : cache_line;
  const StorageRequest request{PoolId::staging, "staging", size, alignment, StorageRequest::always_pooled};
  Storage staging;
  while (!staging) {
    while (making_room_) changed_.wait(lock);
    FENCELINE_TRY(allocator_.allocate(lock, request, staging));
    if (staging || making_room_) continue;
    const auto made = make_room(lock, queue, request);
    FENCELINE_TRY(made);
    staging = *made;
  }
  being_filled_[queue] += staging.bytes;
  return staging;
}

UploadSet& Staging::hand_to_pending_set(const Held& held, Queue queue, const Storage& staging) {
  being_filled_[queue] -= staging.bytes;
  changed_.notify(held);
  return sets_.add_staging(held, queue, staging);
}

Result<seam::BufferAt> Staging::stage(Lock& lock, Queue queue, Bytes data) {
  constexpr std::uint64_t shared_bytes = 64 << 10;
  if (data.size() > shared_bytes / 4 || piece_bytes() < shared_bytes) {
    const auto staging = allocate(lock, queue, data.size());
    FENCELINE_TRY(staging);
    lock.without([&] { write_mapped(staging->mapped(), data); });
    hand_to_pending_set(lock, queue, *staging);
    return staging->at;
  }

  const std::uint64_t size = round_up(data.size(), cache_line);
  UploadSet* set = sets_.find_pending(lock, queue);
  if (set == nullptr || set->shared_staging.size < size) {
    const auto staging = allocate(lock, queue, shared_bytes);
    FENCELINE_TRY(staging);
    set = &hand_to_pending_set(lock, queue, *staging);
    set->shared_staging = *staging;
  }
  Storage& rest = set->shared_staging;
  std::memcpy(rest.mapped(), data.data(), data.size());
  rest.size -= size;
  return std::exchange(rest.at, rest.plus(size));
}

}  // namespace fenceline::detail
