#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

// Makes a buffer of any size in a pool, with no data and no owner yet. May let go of the lock.
Result<BufferHandle> add_buffer(Core& core, Lock& lock, BufferPool& pool, const BufferDesc& desc, const Call& call,
                                std::uint64_t largest_pooled = 1 << 20);

Result<> check_buffer_usage(const Call& call, std::string_view name, Usage usage);

// Writes to mapped memory that the GPU has not been told of. May let go of the lock.
void write_directly(Core& core, Lock& lock, std::byte* target, Bytes data);

}  // namespace fenceline::detail
