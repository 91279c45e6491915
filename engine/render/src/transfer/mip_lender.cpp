#include "transfer/mip_lender.hpp"

namespace fenceline::detail {

Result<> MipLender::make_pipeline(Lock& lock) {
  if (pipeline_) return {};
  auto made = relief_.retry(lock, {"pipeline", "mips"}, [&] {
    return lock.without([&] {
      return context_.backend().create_pipeline(ComputePipelineDesc{"mips", MipFilter::shader()},
                                                *seam::reflect({MipFilter::shader()}));
    });
  });
  FENCELINE_TRY(made);
  if (pipeline_) {
    lock.free(std::move(*made));  // another thread was quicker
  } else {
    pipeline_ = std::move(*made);
  }
  return {};
}

Result<MipLoan> MipLender::lend(Lock& lock, const Call& call) {
  if (MipLoan loan = on_loan_.lock()) return loan;
  FENCELINE_TRY(make_pipeline(lock));
  const Origin origin{"mips", call.where, true};
  StorageRequest request = buffers_.request_for({.name = origin.name, .usage = Usage::storage, .size = buffer_bytes()});
  request.pool = PoolId::work;
  if (context_.desc().pooling) request.largest_pooled = StorageRequest::always_pooled;
  const auto buffer = buffers_.add(lock, request, Usage::storage, origin);
  FENCELINE_TRY(buffer);
  const auto group = groups_.add(lock, origin, std::array{storage(*buffer)}, call);
  if (!group) {
    resources_.destroy(lock, *buffer, call.where);
    return group.error();
  }
  const MipFilter filter{pipeline_.get(), resources_.at(*group).native.load()->native.get(),
                         resources_.at(*buffer).first_storage.at, request.size};
  MipLoan loan = std::make_shared<MipBuffer>(MipBuffer{filter, *buffer, *group});
  on_loan_ = loan;
  return loan;
}

void MipLender::take_back(const Held& held, MipLoan& loan) {
  if (loan.use_count() == 1) {
    resources_.destroy(held, loan->group, Where());
    resources_.destroy(held, loan->buffer, Where());
  }
  loan.reset();
}

Result<MipJob> MipLender::lend_job(Lock& lock, const TextureShape& shape, const Call& call) {
  auto loan = lend(lock, call);
  FENCELINE_TRY(loan);
  MipJob job{std::move(*loan), {}};
  const StorageRequest request{PoolId::dynamic, "scratch", job.loan->filter.scratch_bytes(shape), binding_alignment,
                               StorageRequest::always_pooled};
  const Result<> allocated = allocator_.allocate(lock, request, job.scratch);
  if (allocated) return job;
  take_back(lock, job.loan);
  return allocated.error();
}

void MipLender::take_back(Lock& lock, MipJob& job) {
  if (job.scratch) allocator_.free(lock, std::exchange(job.scratch, {}));
  take_back(lock, job.loan);
}

}  // namespace fenceline::detail
