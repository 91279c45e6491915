#include "timeline.hpp"

#include <limits>

namespace fenceline::metal {

Timeline::~Timeline() { (void)wait(std::numeric_limits<std::uint64_t>::max()); }

Result<Ref<MTL::CommandBuffer>> Timeline::open() {
  Ref<MTL::CommandBuffer> commands;
  if (open_++ < max_command_buffers) commands = NS::RetainPtr(queue_->commandBufferWithUnretainedReferences());
  if (commands) return commands;
  --open_;
  return Error{ErrorCode::out_of_memory, "Metal has no command buffer left; submit or drop some recordings"};
}

void Timeline::commit(Ref<MTL::CommandBuffer>& commands) {
  const std::scoped_lock lock(mutex_);
  if (lost_) return abandon(commands);
  commands->commit();
  steps_.push_back({.commands = std::move(commands)});
  --open_;
}

void Timeline::abandon(Ref<MTL::CommandBuffer>& commands) {
  if (!commands) return;
  commands.reset();
  --open_;
}

void Timeline::signal(std::uint64_t value, const Ref<MTL::Texture>& image) {
  const std::scoped_lock lock(mutex_);
  steps_.push_back({.value = value, .image = image});
}

Result<> Timeline::wait(std::uint64_t value) {
  FENCELINE_TRY(reach(value));
  return {};
}

// Command buffers may still run after one has failed, and the engine frees everything once it hears of that. So a
// failure is reported only when all have finished.
Result<std::uint64_t> Timeline::reach(std::uint64_t value) {
  const AutoreleasePool pool;
  std::unique_lock lock(mutex_);
  for (advance(); !steps_.empty() && (completed_ < value || lost_); advance()) {
    const Ref<MTL::CommandBuffer> oldest = steps_.front().commands;
    lock.unlock();
    oldest->waitUntilCompleted();
    lock.lock();
  }
  if (lost_) return *lost_;
  return completed_;
}

void Timeline::advance() {
  for (; !steps_.empty(); steps_.pop_front()) {
    const Step& step = steps_.front();
    if (!step.commands) {
      completed_ = step.value;
      continue;
    }
    const MTL::CommandBufferStatus status = step.commands->status();
    if (status != MTL::CommandBufferStatusCompleted && status != MTL::CommandBufferStatusError) return;
    if (status == MTL::CommandBufferStatusError && !lost_) {
      lost_ = Error{ErrorCode::device_lost, "a Metal command buffer failed: " + describe(step.commands->error())};
    }
  }
}

}  // namespace fenceline::metal
