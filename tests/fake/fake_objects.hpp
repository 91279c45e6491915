#pragma once

#include "fake_gpu.hpp"

namespace fenceline::test {

// Counts an object while it lives. Commands hold a Watch, which tells them if it has gone.
class Life {
 public:
  using Watch = std::weak_ptr<int>;

  explicit Life(FakeGpu& gpu, std::uint64_t bytes = 0, bool staging = false)
      : gpu_(gpu), bytes_(bytes), staging_(staging ? bytes : 0) {
    const std::lock_guard lock(gpu.mutex);
    ++gpu.live_objects;
    gpu.allocations += bytes > 0 ? 1 : 0;
    gpu.peak_bytes = std::max(gpu.peak_bytes, gpu.live_bytes += bytes);
    gpu.peak_staging_bytes = std::max(gpu.peak_staging_bytes, gpu.staging_bytes += staging_);
  }
  Life(const Life&) = delete;
  ~Life() {
    const std::lock_guard lock(gpu_.mutex);
    token_.reset();
    --gpu_.live_objects;
    gpu_.live_bytes -= bytes_;
    gpu_.staging_bytes -= staging_;
  }

  [[nodiscard]] Watch watch() const { return token_; }

 private:
  FakeGpu& gpu_;
  std::uint64_t bytes_;
  std::uint64_t staging_;
  std::shared_ptr<int> token_ = std::make_shared<int>();
};

// Left untouched, so that large amounts cost nothing.
using FakeMemory = std::unique_ptr<std::byte[]>;

struct FakeBuffer final : seam::Buffer {
  FakeBuffer(FakeGpu& gpu, const seam::BufferRequest& request, bool is_mapped)
      : memory(new std::byte[request.size]), life(gpu, request.size, request.memory == seam::Memory::staging) {
    allocated_bytes = request.size;
    if (is_mapped) mapped = memory.get();
  }

  FakeMemory memory;
  Life life;
};

// Holds the first mip of the first layer, which is all that these tests use.
struct FakeTexture final : seam::Texture {
  FakeTexture(FakeGpu& gpu, const TextureShape& texture_shape)
      : memory(new std::byte[packed_bytes(texture_shape)]), life(gpu, packed_bytes(texture_shape)) {
    shape = texture_shape;
    allocated_bytes = packed_bytes(shape);
  }
  void set_name(std::string_view) override {}

  [[nodiscard]] std::byte* texel(Offset at) const {
    return memory.get() + (std::uint64_t{at.y} * shape.size.width + at.x) * format_info(shape.format).bytes;
  }

  FakeMemory memory;
  Life life;
};

struct FakePipeline final : seam::Pipeline {
  explicit FakePipeline(FakeGpu& gpu) : life(gpu) {}
  Life life;
};

inline FakeBuffer& fake(seam::BufferAt at) { return *static_cast<FakeBuffer*>(at.buffer); }
inline FakeTexture& fake(seam::Texture* texture) { return *static_cast<FakeTexture*>(texture); }
inline std::byte* bytes_at(seam::BufferAt at) { return fake(at).memory.get() + at.offset; }

struct FakeGroup final : seam::Group {
  explicit FakeGroup(FakeGpu& fake_gpu) : gpu(fake_gpu) {}

  Result<> fill(const seam::Pipeline&, std::uint32_t, std::span<const seam::Binding> filled,
                seam::CommandList*) override {
    bindings.assign(filled.begin(), filled.end());
    watches = {life.emplace(gpu).watch()};
    for (const seam::Binding& binding : bindings) {
      watches.push_back(binding.texture != nullptr ? fake(binding.texture).life.watch()
                                                   : fake(binding.buffer).life.watch());
    }
    return {};
  }
  void clear() override { life.reset(); }

  FakeGpu& gpu;
  std::vector<seam::Binding> bindings;
  std::vector<Life::Watch> watches;
  std::optional<Life> life;
};

}  // namespace fenceline::test
