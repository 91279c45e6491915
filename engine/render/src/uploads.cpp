#include "uploads.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

#include "checks.hpp"
#include "memory.hpp"
#include "queues.hpp"
#include "registry.hpp"

namespace fenceline::detail {
namespace {

constexpr std::uint32_t piece_alignment = 64;  // a cache line, and a multiple of every texel

// Several pieces are in flight while the next is being filled.
std::uint64_t piece_bytes(const Queue& queue) { return std::min<std::uint64_t>(queue.staging.most_bytes / 8, 4 << 20); }

std::uint64_t serial(const UploadSet& uploads) { return static_cast<std::uint64_t>(uploads.recording); }

void recycle(Core& core, Lock& lock, Queue& queue, std::unique_ptr<UploadSet> uploads) {
  for (const Storage& staging : uploads->staging) free_storage(core, lock, staging);
  uploads->staging.clear();
  uploads->first_writes.clear();
  uploads->later_writes.clear();
  uploads->shared_staging = {};
  uploads->staged_bytes = uploads->after_transfer = 0;
  queue.spare.push_back(std::move(uploads));
}

// Makes room in a full staging pool. Lets go of the lock.
Result<> wait_for_staging(Core& core, Lock& lock, seam::Queue index) {
  Queue& queue = core.queues[index];
  const std::uint64_t oldest = queue.in_flight.empty() ? 0 : queue.in_flight.front()->value;
  {
    const Unlocked unlocked(lock);
    FENCELINE_TRY(oldest != 0 ? wait_for(core, index, oldest) : flush_uploads(core, index));
    if (oldest == 0) std::this_thread::yield();  // other threads may be filling the rest
  }
  recycle_finished_uploads(core, lock);
  if (oldest == 0 && queue.in_flight.empty()) trim(core, lock);  // blocks that are too small make way for a larger one
  return {};
}

// Takes a range of staging memory. May let go of the lock.
[[gnu::noinline]] Result<Storage> allocate_staging(Core& core, Lock& lock, seam::Queue index, std::uint64_t size) {
  Queue& queue = core.queues[index];
  if (queue.pending && queue.pending->staged_bytes >= 2 * piece_bytes(queue)) {
    {
      const Unlocked unlocked(lock);
      FENCELINE_TRY(flush_uploads(core, index));
      poll_queues(core);
    }
    recycle_finished_uploads(core, lock);
  }
  for (;;) {
    Storage staging;
    FENCELINE_TRY(allocate_storage(core, lock, queue.staging, {"staging", size, piece_alignment, UINT64_MAX}, staging));
    if (staging) return staging;
    FENCELINE_TRY(wait_for_staging(core, lock, index));
  }
}

UploadSet& pending_with(Core& core, Lock& lock, seam::Queue queue, const Storage& staging) {
  UploadSet& uploads = pending_uploads(core, lock, queue);
  uploads.staging.push_back(staging);
  uploads.staged_bytes += staging.bytes;
  return uploads;
}

// Copies a piece to staging memory of the pending set. May let go of the lock, so the target is looked up afterwards.
Result<seam::BufferAt> stage(Core& core, Lock& lock, seam::Queue index, Bytes piece) {
  constexpr std::uint64_t shared_bytes = 64 << 10;
  const Queue& queue = core.queues[index];
  if (piece.size() > shared_bytes / 4 || piece_bytes(queue) < shared_bytes) {
    const auto staging = allocate_staging(core, lock, index, piece.size());
    FENCELINE_TRY(staging);
    {
      const Unlocked unlocked(lock);
      write_mapped(staging->mapped(), piece);
    }
    pending_with(core, lock, index, *staging);
    return staging->at;
  }

  const std::uint64_t size = (piece.size() + piece_alignment - 1) / piece_alignment * piece_alignment;
  if (!queue.pending || queue.pending->shared_staging.size < size) {
    const auto staging = allocate_staging(core, lock, index, shared_bytes);
    FENCELINE_TRY(staging);
    pending_with(core, lock, index, *staging).shared_staging = *staging;
  }
  Storage& rest = queue.pending->shared_staging;
  std::memcpy(rest.mapped(), piece.data(), piece.size());
  rest.size -= size;
  return std::exchange(rest.at, rest.plus(size));
}

Result<> upload_piece(Core& core, Lock& lock, UploadTo to, TextureHandle target, const TextureRegion& region,
                      Bytes piece, const Call& call) {
  const auto staging = stage(core, lock, to.queue, piece);
  FENCELINE_TRY(staging);
  UploadSet& uploads = *core.queues[to.queue].pending;
  const auto found = find(core, lock, target, call);
  FENCELINE_TRY(found);
  TextureSlot& slot = **found;
  const seam::TexelCopy copy{*staging, slot.native, region};
  uploads.after_transfer = std::max(uploads.after_transfer, slot.after_transfer);
  const bool first_in_set = std::exchange(slot.written_in, serial(uploads)) != serial(uploads);
  if (to.first_write || (first_in_set && !slot.awaits_mips)) {
    first_writes_to(core, lock, to.queue, slot).to_textures.push_back(copy);
    return {};
  }
  CopyBatch& batch = uploads.later_writes.batch_for(Touch::of(slot.native));
  batch.written.push_back(slot.native);
  batch.to_textures.push_back(copy);
  return {};
}

// Uploads need no scratch memory.
struct NoScratch final : seam::ScratchSource {
  seam::Scratch next_block() override { return {}; }
};

}  // namespace

UploadSet& pending_uploads(Core& core, Lock&, seam::Queue index) {
  Queue& queue = core.queues[index];
  if (!queue.pending) {
    if (queue.spare.empty()) queue.spare.push_back(std::make_unique<UploadSet>());
    queue.pending = std::move(queue.spare.back());
    queue.spare.pop_back();
    queue.pending->recording = core.deletions.open();
    queue.pending_since_last_frame = false;
  }
  return *queue.pending;
}

[[gnu::flatten]] Result<> upload(Core& core, Lock& lock, UploadTo to, BufferSlice target, Bytes data,
                                 const Call& call) {
  const std::uint64_t most = piece_bytes(core.queues[to.queue]);
  for (std::uint64_t done = 0; done < data.size(); done += most) {
    const std::uint64_t size = std::min<std::uint64_t>(most, data.size() - done);
    const std::uint64_t offset = target.offset + done;
    const auto staging = stage(core, lock, to.queue, {data.data() + done, size});
    FENCELINE_TRY(staging);
    UploadSet& uploads = *core.queues[to.queue].pending;
    const auto slot = find(core, lock, target.buffer, call);
    FENCELINE_TRY(slot);
    const Storage& storage = *(*slot)->storage;
    FENCELINE_TRY(check_range(core, call, target.buffer, storage, offset, size));
    uploads.after_transfer = std::max(uploads.after_transfer, (*slot)->after_transfer);
    CopyBatch& batch =
        to.first_write ? uploads.first_writes : uploads.later_writes.batch_for(Touch::writing(storage, offset, size));
    batch.buffers.push_back({*staging, storage.plus(offset), size});
  }
  return {};
}

Result<> upload(Core& core, Lock& lock, UploadTo to, TextureHandle target, const TextureRegion& region, Bytes data,
                const Call& call) {
  const Format format = core.textures.at(target).native->shape.format;
  const std::uint64_t most = piece_bytes(core.queues[to.queue]);
  const std::uint32_t block = format_info(format).block;
  const Extent whole = region.size;

  // A piece is whole slices if one fits, or else whole rows, or else part of a row: always adjacent bytes.
  const auto fitting = [&](Extent unit, std::uint32_t step, std::uint32_t all) {
    return static_cast<std::uint32_t>(
        std::clamp<std::uint64_t>(most / packed_bytes(format, unit) * step, step, std::max(all, step)));
  };
  const Extent step = data.size() <= most
                          ? whole
                          : Extent{fitting({1, 1}, block, whole.width), fitting({whole.width, 1}, block, whole.height),
                                   fitting({whole.width, whole.height}, 1, whole.depth)};
  const std::byte* next = data.data();
  for (std::uint32_t z = 0; z < whole.depth; z += step.depth) {
    for (std::uint32_t y = 0; y < whole.height; y += step.height) {
      for (std::uint32_t x = 0; x < whole.width; x += step.width) {
        TextureRegion piece = region;
        piece.offset = {region.offset.x + x, region.offset.y + y, region.offset.z + z};
        piece.size = {std::min(step.width, whole.width - x), std::min(step.height, whole.height - y),
                      std::min(step.depth, whole.depth - z)};
        const std::uint64_t size = packed_bytes(format, piece.size);
        FENCELINE_TRY(upload_piece(core, lock, to, target, piece, {next, size}, call));
        next += size;
      }
    }
  }
  return {};
}

CopyBatch& first_writes_to(Core& core, Lock& lock, seam::Queue queue, TextureSlot& slot) {
  UploadSet& uploads = pending_uploads(core, lock, queue);
  CopyBatch& batch = uploads.first_writes;
  if (std::exchange(slot.named_in, serial(uploads)) != serial(uploads)) {
    (std::exchange(slot.at_rest, true) ? batch.written : batch.created).push_back(slot.native);
  }
  return batch;
}

void add_awaited_mips(Core& core, Lock& lock, std::uint64_t after_transfer) {
  if (core.awaited_mips.empty()) return;
  const auto& pending = core.queues[seam::graphics_queue].pending;
  const std::uint64_t reach = std::max(
      {after_transfer, core.queues[seam::transfer_queue].completed.load(), pending ? pending->after_transfer : 0});
  for (; !core.awaited_mips.empty(); core.awaited_mips.pop()) {
    TextureSlot* slot = core.textures.find(core.awaited_mips.front());
    if (slot == nullptr) continue;
    if (slot->after_transfer > reach) break;
    generate_first_mips(core, lock, *slot);
  }
}

void generate_first_mips(Core& core, Lock& lock, TextureSlot& slot) {
  UploadSet& uploads = pending_uploads(core, lock, seam::graphics_queue);
  uploads.after_transfer = std::max(uploads.after_transfer, slot.after_transfer);
  first_writes_to(core, lock, seam::graphics_queue, slot).generate_mips.push_back(slot.native);
  slot.written_in = serial(uploads);
  slot.awaits_mips = false;
}

Result<> record_uploads(Core& core, seam::Queue queue, UploadSet& uploads) {
  if (!uploads.list) {
    auto list = core.backend->create_command_list(queue);
    FENCELINE_TRY(list);
    uploads.list = std::move(*list);
  }
  NoScratch scratch;
  FENCELINE_TRY(uploads.list->begin(scratch));
  uploads.first_writes.record(*uploads.list);
  uploads.later_writes.record(*uploads.list);
  return uploads.list->end();
}

void recycle_finished_uploads(Core& core, Lock& lock) {
  for (Queue& queue : core.queues) {
    while (!queue.in_flight.empty() && queue.in_flight.front()->value <= queue.completed) {
      recycle(core, lock, queue, queue.in_flight.pop());
    }
  }
}

void discard_uploads(Core& core, Lock& lock) {
  for (Queue& queue : core.queues) {
    if (queue.pending) queue.outgoing.push_back(std::move(queue.pending));
    for (auto& uploads : std::exchange(queue.outgoing, {})) {
      core.deletions.abandon(uploads->recording);
      recycle(core, lock, queue, std::move(uploads));
    }
  }
}

}  // namespace fenceline::detail
