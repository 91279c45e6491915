#include "objects.hpp"

namespace fenceline::metal {
namespace {

MTL::ResourceOptions options_for(seam::Memory memory, bool direct_writes) {
  if (memory == seam::Memory::device)
    return direct_writes ? MTL::ResourceStorageModeShared : MTL::ResourceStorageModePrivate;
  if (memory != seam::Memory::dynamic) return MTL::ResourceStorageModeShared;
  return MTL::ResourceStorageModeShared | MTL::ResourceCPUCacheModeWriteCombined;
}

}  // namespace

Buffer::Buffer(Backend& owner, Ref<MTL::Buffer> buffer) : backend(owner), native(std::move(buffer)) {
  if (native->storageMode() == MTL::StorageModeShared) mapped = static_cast<std::byte*>(native->contents());
  allocated_bytes = native->allocatedSize();
  backend.reserved_bytes += allocated_bytes;
}

Buffer::~Buffer() {
  const AutoreleasePool pool;
  native.reset();
  backend.reserved_bytes -= allocated_bytes;
}

Result<std::unique_ptr<seam::Buffer>> Backend::create_buffer(const seam::BufferRequest& request) {
  const AutoreleasePool pool;
  const std::uint64_t length = padded_for_msl(request.size);
  if (length > info.limits.buffer_bytes || !fits_budget(length + request.headroom)) return out_of_memory(length);
  auto native = NS::TransferPtr(device->newBuffer(length, options_for(request.memory, info.direct_writes)));
  if (!native) return out_of_memory(length);
  if (debug_names) native->setLabel(to_metal(request.name));
  return std::make_unique<Buffer>(*this, std::move(native));
}

}  // namespace fenceline::metal
