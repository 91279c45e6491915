// Submitting, and following the queues' timelines. All of these run without the lock.
#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

// Submits the queue's pending uploads, then the recording if there is one, which is closed whatever happens.
// Returns the timeline value. Uploads that could not be submitted go with the next submit.
Result<std::uint64_t> submit(Core& core, seam::Queue queue, Recording* recording, seam::Swapchain* swapchain);

// Submits a queue's pending uploads, if it has any.
Result<> flush_uploads(Core& core, seam::Queue queue);
// For housekeeping, which has nobody to tell of a failure: the next submit meets it again.
void flush_all_uploads(Core& core);
// For a frame, which must not wait for another thread's submit.
void flush_uploads_unless_busy(Core& core, seam::Queue queue);

// Brings Queue::completed up to date.
void poll_queue(Core& core, seam::Queue queue);
void poll_queues(Core& core);

// Waits for a value that has been submitted, or that the pending uploads will have.
Result<> wait_for(Core& core, seam::Queue queue, std::uint64_t value);

// For a destructor, which cannot fail: waits until the value is reached or the device is lost.
void wait_before_freeing(Core& core, seam::Queue queue, std::uint64_t value);

// Outside the frame loop nothing else keeps the CPU from running ahead without end.
void limit_submissions_in_flight(Core& core);

}  // namespace fenceline::detail
