#include <gmock/gmock.h>

#include <fenceline/lifetime.hpp>
#include <map>
#include <random>
#include <set>

namespace fenceline {
namespace {

TEST(DeletionQueue, WaitsForTheOpenRecordingAndThenForItsSubmission) {
  DeletionQueue<> queue;
  int freed = 0;
  const RecordingId recording = queue.open();
  queue.retire([&] { ++freed; });
  EXPECT_EQ(queue.reclaim(100), 0U);
  EXPECT_EQ(queue.blocker(), recording);

  const RecordingId later = queue.open();
  queue.submit(recording, 5);
  EXPECT_EQ(queue.blocker(), std::nullopt);
  EXPECT_EQ(queue.reclaim(4), 0U);
  EXPECT_EQ(queue.reclaim(5), 1U);
  EXPECT_EQ(freed, 1);
  queue.abandon(later);
}

TEST(DeletionQueue, ADeleterMayRetireMoreInReclaimAndInDrain) {
  DeletionQueue<> queue;
  int freed = 0;
  std::function<void(int)> retire_chain = [&](int length) {
    queue.retire([&, length, owned = std::make_unique<int>(1)] {
      freed += *owned;
      if (length > 1) retire_chain(length - 1);
    });
  };
  retire_chain(1000);
  queue.reclaim(0);
  EXPECT_EQ(freed, 1000);

  queue.submit(queue.open(), 9);
  (void)queue.open();
  retire_chain(1000);
  queue.drain();
  EXPECT_EQ(freed, 2000);
  EXPECT_EQ(queue.size(), 0U);
}

TEST(DeletionQueue, ReclaimsInOrderAndInSlices) {
  DeletionQueue<int> queue;
  std::vector<int> freed;
  for (int record = 0; record < 5; ++record) queue.retire(record);
  EXPECT_EQ(queue.reclaim({0}, [&](int record) { freed.push_back(record); }, 3), 3U);
  EXPECT_THAT(freed, testing::ElementsAre(0, 1, 2));
  EXPECT_TRUE(queue.has_due({0}));
}

TEST(DeletionQueueDeathTest, ASubmitThatWouldFreeThingsEarlyAbortsWithASentence) {
  DeletionQueue<> queue;
  const RecordingId recording = queue.open();
  EXPECT_DEATH(queue.submit(recording, 0), "number submissions from 1");
  EXPECT_DEATH(queue.submit(recording, 1, 1), "no such queue");
  queue.abandon(recording);
  EXPECT_DEATH(queue.submit(recording, 1), "not open");
}

TEST(RecordingGuard, AbandonsOnlyARecordingThatWasNotSubmitted) {
  DeletionQueue<> queue;
  {
    const RecordingGuard forgotten(queue);
    queue.retire([] {});
    EXPECT_EQ(queue.reclaim(0), 0U);
  }
  EXPECT_EQ(queue.reclaim(0), 1U);

  std::optional<RecordingGuard<DeletionQueue<>>> first(queue);
  queue.retire([] {});
  RecordingGuard second(std::move(*first));
  first.reset();
  EXPECT_EQ(queue.reclaim(0), 0U);
  second.submit(3);
  EXPECT_EQ(queue.reclaim(2), 0U);
  EXPECT_EQ(queue.reclaim(3), 1U);
}

// The rule, word for word, beside the queue. After each step both must have freed exactly the same.
class RuleChecker {
 public:
  // Returns whether they agree.
  bool step(unsigned kind) {
    if (kind == 0) open_.push_back(queue_.open());
    if (kind == 1) {
      queue_.retire(next_record_);
      waiting_[next_record_++] = {{open_.begin(), open_.end()}, submitted_};
    }
    if (kind >= 2 && kind <= 5 && !open_.empty()) close(kind);
    if (kind >= 6) completed_[kind - 6] = std::min(completed_[kind - 6] + 1, submitted_[kind - 6]);

    std::vector<int> due;
    std::erase_if(waiting_, [&](const auto& entry) {
      const auto& [recordings, stamp] = entry.second;
      const bool is_due = recordings.empty() && stamp[0] <= completed_[0] && stamp[1] <= completed_[1];
      if (is_due) due.push_back(entry.first);
      return is_due;
    });
    std::vector<int> freed;
    queue_.reclaim(completed_, [&](int record) { freed.push_back(record); });
    return freed == due;
  }

 private:
  using Queue = DeletionQueue<int, 2>;
  struct Waiting {
    std::set<RecordingId> recordings;
    Queue::Timelines stamp;
  };

  // Submits the oldest or the newest recording to the first queue, the oldest to the second, or abandons the newest.
  void close(unsigned kind) {
    const auto chosen = kind % 2 == 0 ? open_.begin() : open_.end() - 1;
    const RecordingId recording = *chosen;
    open_.erase(chosen);
    if (const std::size_t gpu_queue = kind == 4 ? 1 : 0; kind != 5) {
      queue_.submit(recording, ++submitted_[gpu_queue], gpu_queue);
    } else {
      queue_.abandon(recording);
    }
    for (auto& [_, waiting] : waiting_) {
      if (waiting.recordings.erase(recording) > 0) waiting.stamp = submitted_;
    }
  }

  Queue queue_;
  std::vector<RecordingId> open_;
  std::map<int, Waiting> waiting_;
  Queue::Timelines submitted_{};
  Queue::Timelines completed_{};
  int next_record_ = 0;
};

TEST(DeletionQueue, KeepsTheRuleInEverySequenceOfFiveStepsAfterAnOpening) {
  for (unsigned sequence = 0; sequence < 0100000; ++sequence) {
    RuleChecker checker;
    checker.step(0);
    for (unsigned step = 0; step < 5; ++step)
      ASSERT_TRUE(checker.step(sequence >> 3 * step & 7)) << std::oct << sequence;
  }
}

TEST(DeletionQueue, KeepsTheRuleInLongRandomSequences) {
  std::mt19937 random(1);
  std::discrete_distribution<unsigned> kinds{7, 8, 2, 2, 2, 2, 5, 3};
  RuleChecker checker;
  for (int step = 0; step < 100'000; ++step) ASSERT_TRUE(checker.step(kinds(random))) << step;
}

}  // namespace
}  // namespace fenceline
