#pragma once

#include "transfer/upload_set.hpp"

namespace fenceline::detail {

// Each queue's upload sets, on their way round: pending, outgoing, in flight, spare.
class UploadSets {
 public:
  UploadSets(Timelines& timelines, Deletions& deletions, Allocator& allocator, MipLender& mips)
      : timelines_(timelines), deletions_(deletions), allocator_(allocator), mips_(mips) {}

  // The set that will go with the queue's next submission. It is opened if there is none.
  UploadSet& pending(const Held& held, Queue queue) {
    return lanes_[queue].pending ? *lanes_[queue].pending : open(held, queue);
  }
  // Null if there is none.
  [[nodiscard]] UploadSet* find_pending(const Held&, Queue queue) const { return lanes_[queue].pending.get(); }

  // The pending set frees it, once it has run.
  UploadSet& add_staging(const Held& held, Queue queue, const Storage& staging);
  [[nodiscard]] std::uint64_t staged_bytes(const Held&, Queue queue) const { return lanes_[queue].staged_bytes; }
  // The value of the oldest set in flight.
  [[nodiscard]] std::optional<std::uint64_t> oldest_in_flight(const Held& held, Queue queue) const;

  [[nodiscard]] bool has_unsent(const Held&, Queue queue) const {
    return lanes_[queue].pending || !lanes_[queue].outgoing.empty();
  }
  // Call once a frame. Returns whether uploads have waited since the call before, or their submit has failed.
  [[nodiscard]] bool age_unsent(const Held& held, Queue queue);

  // Makes the pending set outgoing, and returns all that are: those of a failed submit come first. They are the
  // business of whoever has the turn to submit.
  std::span<const std::unique_ptr<UploadSet>> take_outgoing(const Held& held, const Turn& turn, Queue queue);
  void note_submitted(const Held& held, const Turn& turn, Ticket ticket);

  // Frees the staging of sets that have run. No recording names it, so no recording holds it back.
  void recycle_finished(Lock& lock);
  // At shutdown.
  void discard_unsent(Lock& lock);
  void sweep(Lock& lock, Sweep which);

 private:
  struct Lane {
    std::unique_ptr<UploadSet> pending;
    bool pending_since_last_frame = false;
    std::vector<std::unique_ptr<UploadSet>> outgoing;
    Fifo<std::unique_ptr<UploadSet>, 16> in_flight;
    Spares<UploadSet> spares;
    std::uint64_t staged_bytes = 0;
  };

  UploadSet& open(const Held& held, Queue queue);
  void recycle(Lock& lock, Lane& lane, std::unique_ptr<UploadSet> set);

  Timelines& timelines_;
  Deletions& deletions_;
  Allocator& allocator_;
  MipLender& mips_;
  ForEachQueue<Lane> lanes_;
};

}  // namespace fenceline::detail
