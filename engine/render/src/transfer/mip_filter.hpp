// Mips of textures with odd sides. A GPU's own blit takes two texels along each axis, and so drops some of an odd
// side's. Here, piece by piece, texels are copied to a work buffer, filtered by mips.comp, and copied back.
#pragma once

#include <fenceline/seam/command_list.hpp>

namespace fenceline::detail {

// Whether every mip is exactly half of the one before, so that the backend can make them.
[[nodiscard]] bool halves_evenly(const TextureShape& shape);

struct MipFilter {
  [[nodiscard]] static const Shader& shader();
  void record(seam::CommandList& list, seam::Texture& texture) const;

  const seam::Pipeline* pipeline = nullptr;
  const seam::Group* group = nullptr;  // of the work buffer
  seam::BufferAt work{};
  std::uint64_t work_bytes = 0;
};

}  // namespace fenceline::detail
