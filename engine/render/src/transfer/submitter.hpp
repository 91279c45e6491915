#pragma once

#include "transfer/direct_writes.hpp"
#include "transfer/first_mips.hpp"

namespace fenceline::detail {

// Lists that have been ended, and what they depend on.
struct Work {
  Queue queue{};
  std::span<seam::CommandList* const> lists{};
  SyncPoint after{};
  seam::Swapchain* swapchain = nullptr;
  std::span<const BufferWrite> writes{};
  Where recorded_at{};
  std::size_t lists_without_swapchain = 0;
};

// The only caller of Backend::submit. A queue's unsent uploads go ahead of whatever is submitted to it.
class Submitter {
 public:
  Submitter(Context& context, Timelines& timelines, Buffers& buffers, DirectWrites& direct_writes, UploadSets& sets,
            FirstMips& first_mips)
      : context_(context),
        timelines_(timelines),
        buffers_(buffers),
        direct_writes_(direct_writes),
        sets_(sets),
        first_mips_(first_mips) {}

  // Uploads that could not be submitted go with the next submission.
  Result<Ticket> submit(Lock& lock, const Work& work);

  // Submits a queue's unsent uploads, if it has any.
  Result<> flush(Lock& lock, Queue queue);
  // These two are housekeeping, which has nobody to tell of a failure: the next submit meets it again.
  void flush_all(Lock& lock);
  // Call once a frame. It never waits for another thread's submit.
  void flush_forgotten(Lock& lock);

  // These take a ticket that has been submitted, or that of unsent uploads.
  Result<> wait(Lock& lock, Ticket ticket);
  [[nodiscard]] bool is_complete(Lock& lock, Ticket ticket);
  // Sends every upload, and waits for all that has been submitted.
  Result<> wait_idle(Lock& lock);

 private:
  // It belongs to whoever has the turn.
  struct Lane {
    Job submitting;
    std::vector<seam::CommandList*> lists;
    SyncPoint waited_for;
  };

  Result<Ticket> submit(Lock& lock, const Turn& turn, const Work& work);
  Result<> order_after_other_queues(Lock& lock, seam::Submission& submission);
  Result<> send(seam::Submission& submission, std::span<const std::unique_ptr<UploadSet>> uploads);

  Context& context_;
  Timelines& timelines_;
  Buffers& buffers_;
  DirectWrites& direct_writes_;
  UploadSets& sets_;
  FirstMips& first_mips_;
  ForEachQueue<Lane> lanes_;
};

}  // namespace fenceline::detail
