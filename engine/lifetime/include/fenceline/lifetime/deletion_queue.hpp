// The lifetime rule:
//
//   A resource is freed once every recording that was open when it was retired has been submitted or abandoned,
//   and every queue has finished all that had been submitted when the last of those recordings closed.
//
// A recording that opens later cannot name the resource, so nothing is tracked per use. Recordings are numbered as
// they open. Records retired between two openings form a batch, which waits twice: for the recordings numbered below
// its horizon to close, when it is stamped with each queue's last submitted value; then for the queues to reach that
// stamp. Horizons and stamps only rise, so batches come due in order.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fenceline/lifetime/deleter.hpp>
#include <fenceline/lifetime/fifo.hpp>
#include <functional>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace fenceline {

/// Names a stretch of command recording, from DeletionQueue::open until it is submitted or abandoned.
enum class RecordingId : std::uint64_t {};

/// Holds what has been retired until the GPU cannot be using it. Each of the `queue_count` GPU queues has a timeline
/// whose values start at 1 and rise with each submission: a timeline semaphore's value, or a frame number.
/// Call drain before it goes; its destructor drops records without calling them.
/// Thread safety: none; guard it with one lock. The function that frees a record may retire more.
template <class Record = Deleter, std::size_t queue_count = 1>
class DeletionQueue {
 public:
  /// A value on each queue's timeline.
  using Timelines = std::array<std::uint64_t, queue_count>;

  /// Call before recording commands that may name resources. A RecordingGuard does that, and cannot forget to close.
  [[nodiscard]] RecordingId open() { return open_.emplace_back(RecordingId{next_recording_++}); }

  /// Closes a recording whose commands are finished when `queue` reaches `value`. A mistake here would free things
  /// early, so it aborts with a sentence.
  void submit(RecordingId recording, std::uint64_t value, std::size_t queue = 0) {
    require(value != 0, "0 counts as finished from the start; number submissions from 1");
    require(queue < queue_count, "there is no such queue");
    submitted_[queue] = std::max(submitted_[queue], value);
    require(close(recording), "the recording is not open, so what it names may have been freed");
  }

  /// Closes a recording whose commands will never run.
  void abandon(RecordingId recording) { close(recording); }

  /// Enqueues a record. Recordings that open from now on must not name its resource.
  template <class From = Record>
  void retire(From&& record) {
    records_.push(std::forward<From>(record));
    if (!waiting_.empty() && waiting_.back().horizon == next_recording_) {
      ++waiting_.back().count;
    } else if (open_.empty()) {
      stamp(1);
    } else {
      waiting_.push({.horizon = next_recording_, .count = 1});
    }
  }

  /// Hands up to `most` of the records that are due to `free`, oldest first, and returns how many.
  template <class Free>
  std::size_t reclaim(const Timelines& completed, Free&& free,
                      std::size_t most = std::numeric_limits<std::size_t>::max()) {
    std::size_t freed = 0;
    for (; freed < most && has_due(completed); ++freed) {
      if (--stamped_.front().count == 0) stamped_.pop();
      free(records_.pop());
    }
    return freed;
  }

  /// Calls each record that is due, given the value that the only queue has finished.
  std::size_t reclaim(std::uint64_t completed)
    requires(queue_count == 1)
  {
    return reclaim({completed}, Call{});
  }

  /// Hands every record to `free`, those retired meanwhile included. The GPU must be idle, and no open recording may
  /// be submitted afterwards.
  template <class Free>
  void drain(Free&& free) {
    open_.clear();
    stamp_closed_batches();
    reclaim(submitted_, free);
  }

  /// Calls every record. The GPU must be idle.
  void drain() { drain(Call{}); }

  /// Whether reclaim would free anything.
  [[nodiscard]] bool has_due(const Timelines& completed) const {
    if (stamped_.empty()) return false;
    const Timelines& stamp = stamped_.front().stamp;
    return std::equal(stamp.begin(), stamp.end(), completed.begin(), std::less_equal{});
  }

  /// The values that the oldest record waits for; none if there is no record, or if a recording holds it back.
  [[nodiscard]] std::optional<Timelines> next_due() const {
    return stamped_.empty() ? std::nullopt : std::optional(stamped_.front().stamp);
  }

  /// The oldest open recording that holds records back.
  [[nodiscard]] std::optional<RecordingId> blocker() const {
    return waiting_.empty() ? std::nullopt : std::optional(open_.front());
  }

  /// How many records have been retired and not yet reclaimed.
  [[nodiscard]] std::size_t size() const { return records_.size(); }

  /// Gives back the memory that a burst of records has left unused.
  void shrink() {
    records_.shrink();
    stamped_.shrink();
    waiting_.shrink();
  }

 private:
  struct WaitingBatch {
    std::uint64_t horizon;
    std::size_t count;
  };
  struct StampedBatch {
    Timelines stamp;
    std::size_t count;
  };
  struct Call {
    void operator()(Record&& record) const { record(); }
  };

  static void require(bool holds, const char* problem) {
    if (holds) return;
    std::fprintf(stderr, "fenceline: DeletionQueue::submit: %s\n", problem);
    std::abort();
  }

  // Returns whether it was open.
  bool close(RecordingId recording) {
    const bool was_open = std::erase(open_, recording) > 0;
    stamp_closed_batches();
    return was_open;
  }

  void stamp_closed_batches() {
    const std::uint64_t oldest_open = open_.empty() ? next_recording_ : static_cast<std::uint64_t>(open_.front());
    while (!waiting_.empty() && waiting_.front().horizon <= oldest_open) stamp(waiting_.pop().count);
  }

  void stamp(std::size_t count) {
    if (!stamped_.empty() && stamped_.back().stamp == submitted_) {
      stamped_.back().count += count;
    } else {
      stamped_.push({.stamp = submitted_, .count = count});
    }
  }

  detail::Fifo<Record> records_;
  detail::Fifo<StampedBatch, 32> stamped_;  // these count off the oldest records,
  detail::Fifo<WaitingBatch, 32> waiting_;  // and these the rest
  std::vector<RecordingId> open_;           // ascending
  std::uint64_t next_recording_ = 1;
  Timelines submitted_{};
};

/// Opens a recording, and abandons it on any way out of its scope that has not submitted it. One that was left open
/// would hold back every later free. Thread safety: that of the queue, which its destructor uses too.
template <class Queue>
class RecordingGuard {
 public:
  explicit RecordingGuard(Queue& queue) : queue_(queue), id_(queue.open()) {}
  RecordingGuard(RecordingGuard&& other) noexcept : queue_(other.queue_), id_(std::exchange(other.id_, closed)) {}
  ~RecordingGuard() {
    if (id_ != closed) queue_.abandon(id_);
  }

  /// As DeletionQueue::submit.
  void submit(std::uint64_t value, std::size_t queue = 0) { queue_.submit(std::exchange(id_, closed), value, queue); }

 private:
  static constexpr RecordingId closed{0};

  Queue& queue_;
  RecordingId id_;
};

}  // namespace fenceline
