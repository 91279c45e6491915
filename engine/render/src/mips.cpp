#include "mips.hpp"

#include "buffers.hpp"
#include "groups.hpp"
#include "memory.hpp"
#include "pressure.hpp"
#include "registry.hpp"

namespace fenceline::detail {
namespace {

Result<> make_pipeline(Core& core, Lock& lock) {
  if (core.mip_pipeline) return {};
  auto made = with_relief(core, lock, {"pipeline", "mips"}, [&] {
    const Unlocked unlocked(lock);
    return core.backend->create_pipeline(ComputePipelineDesc{"mips", MipFilter::shader()},
                                         *seam::reflect({MipFilter::shader()}));
  });
  FENCELINE_TRY(made);
  if (!core.mip_pipeline) std::swap(core.mip_pipeline, *made);
  const Unlocked unlocked(lock);  // another thread may have been quicker
  made->reset();
  return {};
}

}  // namespace

std::uint64_t mip_work_bytes(const Core& core) {
  return within_limit(core, 4 << 20, 32) / binding_alignment * binding_alignment;
}

Result<MipWork> borrow_mip_work(Core& core, Lock& lock, const Call& call) {
  if (auto shared = core.mip_buffer.lock()) return MipWork{std::move(shared)};
  FENCELINE_TRY(make_pipeline(core, lock));
  const std::uint64_t size = mip_work_bytes(core);
  const auto buffer =
      add_buffer(core, lock, core.work_pool, {.name = "mips", .usage = Usage::storage, .size = size}, call, size);
  FENCELINE_TRY(buffer);
  const auto group = add_group(core, lock, "mips", std::array{storage(*buffer)}, nullptr, call);
  if (!group) {
    destroy(core, lock, *buffer, call.where);
    return group.error();
  }
  const MipFilter filter{core.mip_pipeline.get(), core.groups.at(*group).native,
                         core.buffers.at(*buffer).first_storage.at, size};
  MipWork work{std::make_shared<MipBuffer>(MipBuffer{filter, *buffer, *group})};
  core.mip_buffer = work.shared;
  return work;
}

Result<MipWork> borrow_mip_work(Core& core, Lock& lock, const TextureShape& shape, const Call& call) {
  auto work = borrow_mip_work(core, lock, call);
  FENCELINE_TRY(work);
  const StorageRequest request{"scratch", work->shared->filter.scratch_bytes(shape), binding_alignment, UINT64_MAX};
  const Result<> allocated = allocate_storage(core, lock, core.dynamic_pool, request, work->scratch);
  if (allocated) return work;
  return_mip_work(core, lock, std::move(*work));
  return allocated.error();
}

void return_mip_work(Core& core, Lock& lock, MipWork work) {
  if (work.scratch) free_storage(core, lock, work.scratch);
  if (work.shared.use_count() != 1) return;
  destroy(core, lock, work.shared->group, Where());
  destroy(core, lock, work.shared->buffer, Where());
  work.shared.reset();
}

}  // namespace fenceline::detail
