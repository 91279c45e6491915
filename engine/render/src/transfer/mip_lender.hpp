#pragma once

#include "resources/buffers.hpp"
#include "transfer/mip_filter.hpp"

namespace fenceline::detail {

// What a MipFilter points into.
struct MipBuffer {
  MipFilter filter;
  BufferHandle buffer;
  GroupHandle group;
};
using MipLoan = std::shared_ptr<const MipBuffer>;

// A loan for an upload set, which has no scratch memory of its own. Empty for a texture that halves evenly.
struct MipJob {
  MipLoan loan;
  Storage scratch;
};

// Lends out the pipeline and the work buffer that MipFilter needs. All who filter at one time share a buffer, which is
// safe because only the graphics queue filters, and it is destroyed with the last of them.
class MipLender {
 public:
  MipLender(Context& context, Relief& relief, Allocator& allocator, Resources& resources, Buffers& buffers,
            GroupBuilder& groups)
      : context_(context),
        relief_(relief),
        allocator_(allocator),
        resources_(resources),
        buffers_(buffers),
        groups_(groups) {}

  [[nodiscard]] std::uint64_t buffer_bytes() const {
    return round_down(context_.within_limit(4 * mebibyte, 32), binding_alignment);
  }

  Result<MipLoan> lend(Lock& lock, const Call& call);
  void take_back(const Held& held, MipLoan& loan);

  Result<MipJob> lend_job(Lock& lock, const TextureShape& shape, const Call& call);
  // For a job that has run, or never will.
  void take_back(Lock& lock, MipJob& job);

  void free_pipeline(Lock& lock) { lock.free(std::move(pipeline_)); }

 private:
  Result<> make_pipeline(Lock& lock);

  Context& context_;
  Relief& relief_;
  Allocator& allocator_;
  Resources& resources_;
  Buffers& buffers_;
  GroupBuilder& groups_;
  std::unique_ptr<seam::Pipeline> pipeline_;
  std::weak_ptr<const MipBuffer> on_loan_;
};

}  // namespace fenceline::detail
