// The pipeline and the work buffer that MipFilter needs. All who filter at one time share a buffer, since the graphics
// queue takes them in turn, and it is destroyed with the last of them.
#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

std::uint64_t mip_work_bytes(const Core& core);

// May let go of the lock.
Result<MipWork> borrow_mip_work(Core& core, Lock& lock, const Call& call);
// For an upload set, which has no scratch memory of its own. May let go of the lock.
Result<MipWork> borrow_mip_work(Core& core, Lock& lock, const TextureShape& shape, const Call& call);
void return_mip_work(Core& core, Lock& lock, MipWork work);

}  // namespace fenceline::detail
