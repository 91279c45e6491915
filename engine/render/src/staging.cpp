#include "staging.hpp"

#include <cstring>

#include "memory.hpp"
#include "queues.hpp"
#include "uploads.hpp"

namespace fenceline::detail {
namespace {

constexpr std::uint32_t cache_line = 64;  // and a multiple of every texel

// Takes one step towards freeing staging memory that a queue holds. Lets go of the lock.
Result<> wait_for_staging(Core& core, Lock& lock, seam::Queue index) {
  Queue& queue = core.queues[index];
  if (queue.staged_bytes == queue.filling_bytes) {
    core.staging_changed.wait(lock);
    return {};
  }
  const std::uint64_t oldest = queue.in_flight.empty() ? 0 : queue.in_flight.front()->value;
  {
    const Unlocked unlocked(lock);
    FENCELINE_TRY(oldest != 0 ? wait_for(core, index, oldest) : flush_uploads(core, index));
  }
  recycle_finished_uploads(core, lock);
  return {};
}

// Frees some of a full pool, the queue's own part first. Lets go of the lock.
Result<> free_some(Core& core, Lock& lock, seam::Queue own) {
  for (const seam::Queue index : {own, seam::graphics_queue, seam::transfer_queue}) {
    if (core.queues[index].staged_bytes > 0) return wait_for_staging(core, lock, index);
  }
  free_empty_blocks(core, lock, core.staging_pool);  // they are too small, and make way for a larger one
  return {};
}

// Goes on until the pool has the range, or may grow by it. Meanwhile no other thread takes any, or a large write could
// wait for ever. Lets go of the lock.
Result<Storage> make_room(Core& core, Lock& lock, seam::Queue own, const StorageRequest& request) {
  BufferPool& pool = core.staging_pool;
  core.making_staging_room = true;
  Result<> freed;
  Storage storage;
  while (freed && !storage && !pool.can_grow_by(BufferPool::least_block(request.size, request.alignment))) {
    freed = free_some(core, lock, own);
    if (freed) storage = pool.allocate(request.size, request.alignment);
  }
  core.making_staging_room = false;
  core.staging_changed.notify_all();
  FENCELINE_TRY(freed);
  if (storage) count_as_live(core, lock, storage);
  return storage;
}

// Takes a range, which counts as being filled. May let go of the lock.
[[gnu::noinline]] Result<Storage> allocate_staging(Core& core, Lock& lock, seam::Queue index, std::uint64_t size) {
  Queue& queue = core.queues[index];
  if (queue.pending && queue.pending->staged_bytes >= 2 * piece_bytes(core)) {
    {
      const Unlocked unlocked(lock);
      FENCELINE_TRY(flush_uploads(core, index));
      poll_queues(core);
    }
    recycle_finished_uploads(core, lock);
  }
  while (index == seam::transfer_queue && queue.staged_bytes + size > core.staging_pool.most_bytes / 2)
    FENCELINE_TRY(wait_for_staging(core, lock, index));

  // Padding would keep a write as large as the limit from fitting.
  const std::uint32_t alignment = size > piece_bytes(core) ? RangeAllocator::granule : cache_line;
  const StorageRequest request{"staging", size, alignment, UINT64_MAX};
  Storage staging;
  while (!staging) {
    core.staging_changed.wait(lock, [&] { return !core.making_staging_room; });
    FENCELINE_TRY(allocate_storage(core, lock, core.staging_pool, request, staging));
    if (staging || core.making_staging_room) continue;
    const auto made = make_room(core, lock, index, request);
    FENCELINE_TRY(made);
    staging = *made;
  }
  queue.staged_bytes += staging.bytes;
  queue.filling_bytes += staging.bytes;
  return staging;
}

UploadSet& add_to_pending(Core& core, Lock& lock, seam::Queue queue, const Storage& staging) {
  UploadSet& uploads = pending_uploads(core, lock, queue);
  uploads.staging.push_back(staging);
  uploads.staged_bytes += staging.bytes;
  core.queues[queue].filling_bytes -= staging.bytes;
  core.staging_changed.notify_all();
  return uploads;
}

}  // namespace

std::uint64_t piece_bytes(const Core& core) {
  return std::min<std::uint64_t>(core.staging_pool.most_bytes / 16, 4 << 20);
}

Result<seam::BufferAt> stage(Core& core, Lock& lock, seam::Queue index, Bytes data) {
  constexpr std::uint64_t shared_bytes = 64 << 10;
  const Queue& queue = core.queues[index];
  if (data.size() > shared_bytes / 4 || piece_bytes(core) < shared_bytes) {
    const auto staging = allocate_staging(core, lock, index, data.size());
    FENCELINE_TRY(staging);
    {
      const Unlocked unlocked(lock);
      write_mapped(staging->mapped(), data);
    }
    add_to_pending(core, lock, index, *staging);
    return staging->at;
  }

  const std::uint64_t size = (data.size() + cache_line - 1) / cache_line * cache_line;
  if (!queue.pending || queue.pending->shared_staging.size < size) {
    const auto staging = allocate_staging(core, lock, index, shared_bytes);
    FENCELINE_TRY(staging);
    add_to_pending(core, lock, index, *staging).shared_staging = *staging;
  }
  Storage& rest = queue.pending->shared_staging;
  std::memcpy(rest.mapped(), data.data(), data.size());
  rest.size -= size;
  return std::exchange(rest.at, rest.plus(size));
}

}  // namespace fenceline::detail
