#pragma once

#include "transfer/submitter.hpp"

namespace fenceline::detail {

// The memory that uploads pass through. The queues share one pool, of which a background queue may hold half, so that
// it does not make a frame's uploads wait.
class Staging {
 public:
  Staging(Timelines& timelines, Allocator& allocator, UploadSets& sets, Submitter& submitter)
      : timelines_(timelines), allocator_(allocator), sets_(sets), submitter_(submitter) {}

  [[nodiscard]] std::uint64_t limit() const { return allocator_.staging_limit(); }
  // What data is cut into, where it need not arrive whole. Several pieces are in flight while the next is being filled.
  [[nodiscard]] std::uint64_t piece_bytes() const { return std::min(limit() / 16, 4 * mebibyte); }

  // Copies up to `limit` bytes to memory of the queue's pending set.
  Result<seam::BufferAt> stage(Lock& lock, Queue queue, Bytes data);

 private:
  [[nodiscard]] std::uint64_t bytes_held_by(const Held& held, Queue queue) const {
    return sets_.staged_bytes(held, queue) + being_filled_[queue];
  }
  Result<> wait_for_some(Lock& lock, Queue queue);
  Result<> free_some(Lock& lock, Queue own);
  Result<Storage> make_room(Lock& lock, Queue own, const StorageRequest& request);
  Result<Storage> allocate(Lock& lock, Queue queue, std::uint64_t size);
  UploadSet& hand_to_pending_set(const Held& held, Queue queue, const Storage& staging);

  Timelines& timelines_;
  Allocator& allocator_;
  UploadSets& sets_;
  Submitter& submitter_;
  ForEachQueue<std::uint64_t> being_filled_{};  // allocated, and in no set yet
  bool making_room_ = false;
  Condition changed_;
};

}  // namespace fenceline::detail
