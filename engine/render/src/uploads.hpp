// Data on its way to the GPU outside any recording. It is staged, and waits in its queue's pending set, which goes
// ahead of the next submit, or by itself once it has grown.
#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

// The queue's pending set, which is opened if there is none. It will have the value Queue::next_value.
UploadSet& pending_uploads(Core& core, Lock& lock, seam::Queue queue);

inline seam::Queue background_queue(const Core& core) {
  return core.info.transfer_queue ? seam::transfer_queue : seam::graphics_queue;
}

struct UploadTo {
  seam::Queue queue = seam::graphics_queue;
  bool first_write = false;  // of a new resource, so nothing else can have touched these bytes
  bool repeats = false;      // the data is a pattern, as long as a piece, for every piece
};

// A later write goes as one piece if it fits the staging limit, so that no submit sees a part of it.
// These may let go of the lock. On success they return with the last piece still in the pending set.
Result<> upload(Core& core, Lock& lock, UploadTo to, BufferSlice target, Bytes data, const Call& call);
Result<> upload(Core& core, Lock& lock, UploadTo to, TextureHandle target, const TextureRegion& region, Bytes data,
                const Call& call);

// Names a texture in the first writes of the pending set, once, so that it gets its barriers.
CopyBatch& first_writes_to(Core& core, Lock& lock, seam::Queue queue, TextureSlot& slot);

// Has the graphics queue set a new texture to zeros.
void zero_texture(Core& core, Lock& lock, TextureSlot& slot);

// Has the graphics queue fill a new texture's mips, once the data of its first is in place.
void generate_first_mips(Core& core, Lock& lock, TextureSlot& slot);
// Blits need the graphics queue, so a background texture's mips join the first graphics submit that can have its data.
void add_awaited_mips(Core& core, Lock& lock, std::uint64_t after_transfer);

// Runs without the lock.
Result<> record_uploads(Core& core, seam::Queue queue, UploadSet& uploads);

// Frees the staging of sets that have run. No recording names it, so no recording holds it back.
void recycle_finished_uploads(Core& core, Lock& lock);
// At shutdown, drops the sets that have not been submitted.
void discard_uploads(Core& core, Lock& lock);

}  // namespace fenceline::detail
