// The point of churn: each assignment below drops a resource that earlier frames are still drawing with, and that this
// frame is about to copy from. Nothing here waits, counts frames or keeps a list.
#include "render/gpu_scene.hpp"

namespace viewer {

using namespace fenceline;

void GpuScene::replace(CopyPass& pass, GpuBuffer& old) {
  Buffer fresh = check(device_.create_buffer({.name = old.name, .usage = old.usage, .size = old.size}));
  pass.copy(BufferSlice(old.buffer), BufferSlice(fresh), old.size);
  old.buffer = std::move(fresh);
  ++replaced_;
}

void GpuScene::replace(CopyPass& pass, GpuTexture& old) {
  const TextureShape& shape = old.shape;
  Texture fresh =
      check(device_.create_texture({.name = old.name, .format = shape.format, .size = shape.size, .mips = shape.mips}));
  for (std::uint32_t mip = 0; mip < shape.mips; ++mip) pass.copy(old.texture, {.mip = mip}, fresh, {.mip = mip});
  old.texture = std::move(fresh);
  for (const std::uint32_t group : old.groups) make_group(groups_[group]);
  ++replaced_;
}

void GpuScene::churn(Commands& commands, std::uint32_t count) {
  const std::size_t batches = opaque_.size() + blended_.size();
  if (count == 0 || batches == 0) return;
  commands.copy([&](CopyPass& pass) {
    for (const std::uint64_t end = churn_turn_ + count; churn_turn_ < end; ++churn_turn_) {
      const std::size_t index = churn_turn_ % batches;
      const Batch& batch = index < opaque_.size() ? opaque_[index] : blended_[index - opaque_.size()];
      replace(pass, buffers_[batch.vertices]);
      if (batch.indices) replace(pass, buffers_[*batch.indices]);
      // The white texel takes a turn only in a scene without images.
      replace(pass, textures_[churn_turn_ % std::max<std::size_t>(textures_.size() - 1, 1)]);
    }
  });
}

}  // namespace viewer
