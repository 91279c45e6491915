#pragma once

#include "resources/buffers.hpp"
#include "transfer/mip_filter.hpp"

namespace fenceline::detail {

// What a MipFilter points into.
struct MipBuffer {
  MipFilter filter;
  BufferHandle buffer;
  GroupForm* group;
};
using MipLoan = std::shared_ptr<const MipBuffer>;

// Lends out the pipeline and the work buffer that MipFilter needs. All who filter at one time share a buffer, which is
// safe because only the graphics queue filters, and it is destroyed with the last of them.
class MipLender {
 public:
  MipLender(Context& context, Relief& relief, Resources& resources, Buffers& buffers, GroupForms& forms)
      : context_(context), relief_(relief), resources_(resources), buffers_(buffers), forms_(forms) {}

  [[nodiscard]] std::uint64_t buffer_bytes() const {
    return round_down(context_.within_limit(4 * mebibyte, 32), binding_alignment);
  }

  Result<MipLoan> lend(Lock& lock, const Call& call);
  // It may be empty.
  void take_back(const Held& held, MipLoan& loan);

  void free_pipeline(Lock& lock) { lock.free(std::move(pipeline_)); }

 private:
  Result<> make_pipeline(Lock& lock);

  Context& context_;
  Relief& relief_;
  Resources& resources_;
  Buffers& buffers_;
  GroupForms& forms_;
  std::unique_ptr<seam::Pipeline> pipeline_;
  std::weak_ptr<const MipBuffer> on_loan_;
};

}  // namespace fenceline::detail
