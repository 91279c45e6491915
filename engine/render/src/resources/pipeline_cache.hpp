// A driver checks little of a cache, and may crash on one that has been cut or changed. So it is saved with a checksum.
#pragma once

#include <fenceline/seam/backend.hpp>

namespace fenceline::detail {

// These two call the backend.
Result<std::vector<std::byte>> save_pipeline_cache(seam::Backend& backend);
void load_pipeline_cache(seam::Backend& backend, Bytes saved);

}  // namespace fenceline::detail
