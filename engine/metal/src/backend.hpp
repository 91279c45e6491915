// Metal behind the seam. Command buffers retain nothing, so the engine's deletion queue is what keeps resources alive,
// as on Vulkan. Resources come straight from the device, and so Metal tracks their hazards: there are no barriers here.
#pragma once

#include <atomic>
#include <fenceline/seam/backend.hpp>
#include <fenceline/seam/sampler_cache.hpp>

#include "timeline.hpp"

namespace fenceline::metal {

class Backend final : public seam::Backend {
 public:
  Backend(const Ref<MTL::Device>& adapter, const DeviceDesc& desc);
  ~Backend() override { teardown_pool.emplace(); }

  [[nodiscard]] bool supports(Format format, Usage usage, std::uint32_t samples) const override;
  [[nodiscard]] seam::FormatAbilities abilities(Format format) const override;

  Result<std::unique_ptr<seam::Buffer>> create_buffer(const seam::BufferRequest& request) override;
  Result<std::unique_ptr<seam::Texture>> create_texture(const seam::TextureRequest& request) override;
  std::unique_ptr<seam::Group> create_group() override;
  Result<std::unique_ptr<seam::Pipeline>> create_pipeline(const RenderPipelineDesc& desc,
                                                          const seam::Program& program) override;
  Result<std::unique_ptr<seam::Pipeline>> create_pipeline(const ComputePipelineDesc& desc,
                                                          const seam::Program& program) override;
  Result<std::unique_ptr<seam::CommandList>> create_command_list(seam::Queue queue) override;

  Result<> submit(const seam::Submission& submission) override;
  Result<std::uint64_t> completed(seam::Queue queue) override;
  Result<> wait(seam::Queue queue, std::uint64_t value) override;

  [[nodiscard]] std::vector<HeapReport> heaps() override;
  [[nodiscard]] std::string allocator_json() override;

  /// Whether so many more bytes stay within the recommended working set, beyond which Metal pages rather than fails.
  [[nodiscard]] bool fits_budget(std::uint64_t bytes) const;

  std::optional<AutoreleasePool> teardown_pool;  ///< first, so that the others are released inside it
  const Ref<MTL::Device> device;
  const bool debug_names;
  seam::SamplerCache<Ref<MTL::SamplerState>> samplers;
  Ref<MTL::Texture> byte_texture;  ///< see CommandList::copy_bytes
  Ref<MTL::Buffer> zeros;          ///< see CommandList::zero_by_copies
  std::atomic<std::uint64_t> reserved_bytes = 0;
  Timeline timeline;  ///< last, so that it waits for the GPU before the others go
};

/// The error for an allocation that the budget or Metal refused.
Error out_of_memory(std::uint64_t bytes);

// Fails for a device of another backend.
Result<Backend*> backend_of(const Device& device);

}  // namespace fenceline::metal
