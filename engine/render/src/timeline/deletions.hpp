#pragma once

#include <fenceline/lifetime.hpp>

#include "base/spares.hpp"
#include "timeline/timelines.hpp"

namespace fenceline::detail {

// Native objects that have come due, kept until the lock can be let go to free them.
class Garbage {
 public:
  static constexpr std::size_t capacity = 32;

  Garbage() = default;
  Garbage(const Garbage&) = delete;

  void add(std::unique_ptr<seam::Object> object) {
    if (object) objects_[count_++] = object.release();
  }
  void free(Lock& lock);

 private:
  std::array<seam::Object*, capacity> objects_;
  std::size_t count_ = 0;
};

// Whatever retires things, and is handed each back once the GPU has finished with it.
class Retirer {
 public:
  // Only the retirer knows which of these it gave.
  union Item {
    std::uint64_t handle_bits;
    void* object;
  };

  // It may add one object to the garbage.
  virtual void reclaim(const Held& held, Item item, Garbage& garbage) = 0;

 protected:
  ~Retirer() = default;
};

// The device's deletion queue. <fenceline/lifetime/deletion_queue.hpp> has the rule.
class Deletions final : Retirer {
 public:
  // What has happened since it was last taken, which says how much reclaiming is owed.
  struct Activity {
    std::size_t created = 0;
    std::size_t retired = 0;
  };

  // A recording holds back everything that is retired until it closes: with the ticket of its submission, or with none.
  [[nodiscard]] RecordingId open(const Held&) { return queue_.open(); }
  void close(const Held& held, RecordingId recording, std::optional<Ticket> ticket);
  // Holds everything back in the same way for its own lifetime, which must end under the lock.
  [[nodiscard]] auto hold(const Held&) { return RecordingGuard(queue_); }

  void retire(const Held&, Retirer& retirer, Item item) {
    queue_.retire(Record{&retirer, item});
    ++activity_.retired;
  }
  void retire(const Held& held, Deleter deleter);

  // Reclaims up to Garbage::capacity of the things that are due.
  void reclaim_some(Lock& lock, SyncPoint completed);
  [[nodiscard]] bool has_due(const Held&, const SyncPoint& completed) const { return queue_.has_due(completed); }
  // What the oldest thing waits for, unless a recording holds it back.
  [[nodiscard]] std::optional<SyncPoint> next_due(const Held&) const { return queue_.next_due(); }
  [[nodiscard]] std::optional<RecordingId> blocker(const Held&) const { return queue_.blocker(); }
  // Gives back the memory of a burst of records.
  void sweep(const Held& held, Sweep which);

  void note_creation(const Held&) { ++activity_.created; }
  [[nodiscard]] const Activity& activity(const Held&) const { return activity_; }
  Activity take_activity(const Held&) { return std::exchange(activity_, {}); }

 private:
  struct Record {
    Retirer* retirer;
    Item item;
  };

  void reclaim(const Held& held, Item item, Garbage& garbage) override;  // the user's deleters

  DeletionQueue<Record, seam::queue_count> queue_;
  Activity activity_;
  std::size_t records_in_round_ = 0;  // at most
  HighWater high_water_;
};

}  // namespace fenceline::detail
