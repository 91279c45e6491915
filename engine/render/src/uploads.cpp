#include "uploads.hpp"

#include <algorithm>

#include "checks.hpp"
#include "memory.hpp"
#include "mips.hpp"
#include "registry.hpp"
#include "staging.hpp"

namespace fenceline::detail {
namespace {

std::uint64_t largest_piece(const Core& core, UploadTo to, std::uint64_t size) {
  return !to.first_write && size <= core.staging_pool.most_bytes ? size : piece_bytes(core);
}

std::uint64_t serial(const UploadSet& uploads) { return static_cast<std::uint64_t>(uploads.recording); }

void recycle(Core& core, Lock& lock, Queue& queue, std::unique_ptr<UploadSet> uploads) {
  for (const Storage& staging : uploads->staging) free_storage(core, lock, staging);
  for (MipWork& work : uploads->mip_work) return_mip_work(core, lock, std::move(work));
  queue.staged_bytes -= uploads->staged_bytes;
  uploads->high_water.note_use(uploads->first_writes.size() + uploads->later_writes.size());
  if (uploads->high_water.is_oversized()) {
    const Unlocked unlocked(lock);
    return uploads.reset();
  }
  uploads->staging.clear();
  uploads->mip_work.clear();
  uploads->first_writes.clear();
  uploads->later_writes.clear();
  uploads->shared_staging = {};
  uploads->staged_bytes = uploads->after_transfer = 0;
  const bool large = uploads->high_water.is_large();
  queue.spare.give(std::move(uploads), large);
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

// Hands out the scratch memory that came with a set's mips.
class MipScratch final : public seam::ScratchSource {
 public:
  explicit MipScratch(std::span<const MipWork> work) : rest_(work) {}

  seam::Scratch next_block() override {
    const Storage& storage = rest_.front().scratch;
    rest_ = rest_.subspan(1);
    return {storage.at, storage.size};
  }

 private:
  std::span<const MipWork> rest_;
};

}  // namespace

UploadSet& pending_uploads(Core& core, Lock&, seam::Queue index) {
  Queue& queue = core.queues[index];
  if (!queue.pending) {
    queue.pending = queue.spare.empty() ? std::make_unique<UploadSet>() : queue.spare.take();
    queue.pending->recording = core.deletions.open();
    queue.pending_since_last_frame = false;
  }
  return *queue.pending;
}

[[gnu::flatten]] Result<> upload(Core& core, Lock& lock, UploadTo to, BufferSlice target, Bytes data,
                                 const Call& call) {
  const std::uint64_t most = largest_piece(core, to, data.size());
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
  const std::uint64_t bytes = packed_bytes(format, region.size);
  if (bytes == 0) return {};
  const std::uint64_t most = largest_piece(core, to, bytes);
  const std::uint32_t block = format_info(format).block;
  const Extent whole = region.size;

  // A piece is whole slices if one fits, or else whole rows, or else part of a row: always adjacent bytes.
  const auto fitting = [&](Extent unit, std::uint32_t step, std::uint32_t all) {
    return static_cast<std::uint32_t>(
        std::clamp<std::uint64_t>(most / packed_bytes(format, unit) * step, step, std::max(all, step)));
  };
  const Extent step = bytes <= most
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
        if (!to.repeats) next += size;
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

void zero_texture(Core& core, Lock& lock, TextureSlot& slot) {
  first_writes_to(core, lock, seam::graphics_queue, slot).zeroed.push_back(slot.native);
  slot.written_in = slot.named_in;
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
  CopyBatch& batch = first_writes_to(core, lock, seam::graphics_queue, slot);
  if (slot.mip_work.shared) {
    batch.filter_mips.emplace_back(slot.native, slot.mip_work.shared->filter);
    uploads.mip_work.push_back(std::exchange(slot.mip_work, {}));
  } else {
    batch.generate_mips.push_back(slot.native);
  }
  slot.written_in = serial(uploads);
  slot.awaits_mips = false;
}

Result<> record_uploads(Core& core, seam::Queue queue, UploadSet& uploads) {
  if (!uploads.list) {
    auto list = core.backend->create_command_list(queue);
    FENCELINE_TRY(list);
    uploads.list = std::move(*list);
  }
  MipScratch scratch(uploads.mip_work);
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
