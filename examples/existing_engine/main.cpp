// A plain Vulkan engine, in a style of its own, that has gained safe destruction from the lines marked "added".
// With --destroy-early it frees a uniform buffer as it once did, and validation ends it. It has no window, so
// --headless changes nothing.
#include <algorithm>
#include <cstdio>
#include <fenceline/lifetime.hpp>  // added
#include <string_view>
#include <utility>

#include "gpu.hpp"

using Deletions = fenceline::DeletionQueue<>;  // added

class Buffer {
 public:
  Buffer(const Gpu& gpu, Deletions& deletions, VkDeviceSize size) : gpu_(gpu), deletions_(deletions) { Create(size); }
  Buffer(const Buffer&) = delete;
  ~Buffer() { Clear(); }

  // Frees the memory once the GPU has finished with it.
  void Clear() {
    if (handle() == VK_NULL_HANDLE) return;
    deletions_.retire([device = gpu_.device, old = storage_] { old.Destroy(device); });  // added
    storage_ = {};
  }

  // What Clear was: right only if the GPU is idle.
  void ClearAtOnce() { std::exchange(storage_, {}).Destroy(gpu_.device); }

  // The copy reads the old storage long after this returns, which is safe because Clear defers.
  void Resize(VkCommandBuffer commands, VkDeviceSize size) {
    const VkBufferCopy region{0, 0, std::min(size, size_)};
    VkBuffer old = handle();
    Clear();
    Create(size);
    vkCmdCopyBuffer(commands, old, handle(), 1, &region);
  }

  [[nodiscard]] VkBuffer handle() const { return storage_.buffer; }
  [[nodiscard]] std::uint32_t* words() const { return static_cast<std::uint32_t*>(mapped_); }

 private:
  struct Storage {
    void Destroy(VkDevice device) const {
      vkDestroyBuffer(device, buffer, nullptr);
      vkFreeMemory(device, memory, nullptr);
    }
    VkBuffer buffer;
    VkDeviceMemory memory;
  };

  void Create(VkDeviceSize size) {
    constexpr VkBufferUsageFlags kUsage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                          VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size_ = size, kUsage};
    Check(vkCreateBuffer(gpu_.device, &info, nullptr, &storage_.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu_.device, storage_.buffer, &needs);
    const VkMemoryAllocateInfo memory{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                      gpu_.HostMemoryType(needs.memoryTypeBits)};
    Check(vkAllocateMemory(gpu_.device, &memory, nullptr, &storage_.memory));
    Check(vkBindBufferMemory(gpu_.device, storage_.buffer, storage_.memory, 0));
    Check(vkMapMemory(gpu_.device, storage_.memory, 0, size, 0, &mapped_));
  }

  const Gpu& gpu_;
  Deletions& deletions_;  // added
  Storage storage_{};
  VkDeviceSize size_ = 0;
  void* mapped_ = nullptr;
};

int main(int argc, char** argv) {
  constexpr std::uint32_t kFrames = 20;
  const bool destroy_early = std::find(argv, argv + argc, std::string_view("--destroy-early")) != argv + argc;
  Gpu gpu;
  Deletions deletions;  // added
  Buffer log(gpu, deletions, sizeof(std::uint32_t));

  // Frames count from 1, and a frame's number is its value on the queue's timeline.
  for (std::uint32_t frame = 1; frame <= kFrames; ++frame) {
    VkCommandBuffer commands = gpu.BeginFrame(frame);
    if (frame > kFramesInFlight) deletions.reclaim(frame - kFramesInFlight);  // added
    fenceline::RecordingGuard recording(deletions);                           // added

    Buffer uniform(gpu, deletions, 16);  // scratch: it goes out of scope while the GPU still reads it
    uniform.words()[0] = frame;
    log.Resize(commands, frame * sizeof(std::uint32_t));
    gpu.Dispatch(uniform.handle(), log.handle());

    gpu.Submit();
    recording.submit(frame);  // added
    if (destroy_early && frame == 5) uniform.ClearAtOnce();
  }

  Check(vkDeviceWaitIdle(gpu.device));
  std::uint32_t intact = 0;
  while (intact < kFrames && log.words()[intact] == intact + 1) ++intact;
  log.Clear();
  deletions.drain();  // added
  std::printf("%u of %u entries survived their resizes.\n", intact, kFrames);
  return intact == kFrames ? 0 : 1;
}
