#pragma once

#include <atomic>
#include <deque>
#include <fenceline/render/result.hpp>
#include <mutex>
#include <optional>

#include "cocoa.hpp"

namespace fenceline::metal {

/// A command queue as a timeline: a value is reached when every command buffer committed before it has completed.
/// It reads their status, rather than add completion handlers, so none of the engine runs on Metal's threads.
/// Thread safety: any thread.
class Timeline {
 public:
  /// Metal blocks the thread that asks for one more than this, which is for ever if none has been committed.
  static constexpr std::uint32_t max_command_buffers = 4096;

  explicit Timeline(MTL::Device& device) : queue_(NS::TransferPtr(device.newCommandQueue(max_command_buffers))) {}
  ~Timeline();

  [[nodiscard]] MTL::CommandQueue* queue() const { return queue_.get(); }

  /// A command buffer that retains nothing. Give it back to commit or abandon.
  Result<Ref<MTL::CommandBuffer>> open();
  void commit(Ref<MTL::CommandBuffer>& commands);
  void abandon(Ref<MTL::CommandBuffer>& commands);
  /// Follows all that has been committed with a value, and keeps `image` alive until that is reached.
  void signal(std::uint64_t value, const Ref<MTL::Texture>& image);

  Result<std::uint64_t> completed() { return reach(0); }
  Result<> wait(std::uint64_t value);

 private:
  struct Step {
    Ref<MTL::CommandBuffer> commands{};
    std::uint64_t value = 0;
    Ref<MTL::Texture> image{};
  };

  Result<std::uint64_t> reach(std::uint64_t value);
  void advance();

  Ref<MTL::CommandQueue> queue_;
  std::atomic<std::uint32_t> open_ = 0;
  std::mutex mutex_;
  std::deque<Step> steps_;
  std::uint64_t completed_ = 0;
  std::optional<Error> lost_;
};

}  // namespace fenceline::metal
