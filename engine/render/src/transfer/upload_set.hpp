#pragma once

#include "transfer/copy_queue.hpp"
#include "transfer/mip_lender.hpp"

namespace fenceline::detail {

// The part of an UploadSet that starts afresh with each use.
struct UploadContents {
  RecordingId recording{};  // until it is submitted, it counts as an open recording
  CopyBatch first_writes;   // to new resources, so they depend on nothing
  std::vector<Storage> staging;
  std::uint64_t staged_bytes = 0;
  Storage shared_staging;  // what is left of the range that small pieces are cut from
  std::vector<MipLoan> mip_loans;
  SyncPoint after;          // the arrival of all that it names
  std::uint64_t value = 0;  // once it has been submitted
};

// Uploads that are submitted together.
class UploadSet : public UploadContents {
 public:
  [[nodiscard]] CopyBatch& later_writes(Touch first, Touch second = {}) {
    return later_writes_.batch_for(first, second);
  }

  // Names a texture in the first writes, once, so that it gets its barriers.
  CopyBatch& first_writes_to(const Shared<TextureKind>& texture, Guarded<TextureKind>& state);

  // Call it with the lock let go.
  Result<seam::CommandList*> record(seam::Backend& backend, Queue queue);
  void reset();
  [[nodiscard]] const HighWater& high_water() const { return high_water_; }

 private:
  CopyQueue later_writes_;
  std::unique_ptr<seam::CommandList> list_;
  HighWater high_water_;
};

}  // namespace fenceline::detail
