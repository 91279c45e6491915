#include "transfer/mip_lender.hpp"

#include "shader/reflection.hpp"

namespace fenceline::detail {

Result<> MipLender::make_pipeline(Lock& lock) {
  if (pipeline_) return {};
  auto made = relief_.retry(lock, {"pipeline", "mips"}, [&] {
    return lock.without([&] {
      const ComputePipelineDesc desc{"mips", MipFilter::shader()};
      return context_.backend().create_pipeline(desc, *reflect(desc, context_.info().limits));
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
  const seam::BufferAt work = resources_.at(*buffer).first_storage.at;
  std::array bindings{seam::Binding{.type = BindingType::storage_buffer, .buffer = work, .size = request.size}};
  const auto group = relief_.retry(lock, {"group", origin.name}, [&] {
    return forms_.make(lock, forms_.take_turn(lock), *pipeline_, 0, bindings, nullptr);
  });
  if (!group) {
    resources_.destroy(lock, *buffer, call.where);
    return group.error();
  }
  const MipFilter filter{pipeline_.get(), (*group)->native.get(), work, request.size};
  MipLoan loan = std::make_shared<MipBuffer>(MipBuffer{filter, *buffer, *group});
  on_loan_ = loan;
  return loan;
}

void MipLender::take_back(const Held& held, MipLoan& loan) {
  if (loan.use_count() == 1) {
    forms_.retire(held, loan->group);
    resources_.destroy(held, loan->buffer, Where());
  }
  loan.reset();
}

}  // namespace fenceline::detail
