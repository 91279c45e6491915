#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

// Checks a description, and makes its buffer in a pool, with no data and no owner yet. May let go of the lock.
Result<BufferHandle> add_buffer(Core& core, Lock& lock, BufferPool& pool, const BufferDesc& desc, const Call& call);

// Writes to mapped storage that the GPU has not been told of. May let go of the lock.
void write_directly(Core& core, Lock& lock, const Storage& storage, Bytes data);

}  // namespace fenceline::detail
