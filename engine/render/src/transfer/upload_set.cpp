#include "transfer/upload_set.hpp"

namespace fenceline::detail {
namespace {

// Neither copies nor the mip filter ask for any.
struct NoScratch final : seam::ScratchSource {
  seam::Scratch next_block() override { return {}; }
};

}  // namespace

CopyBatch& UploadSet::first_writes_to(const Shared<TextureKind>& texture, Guarded<TextureKind>& state) {
  if (state.named_in == recording) return first_writes;
  (state.at_rest ? first_writes.written : first_writes.created).push_back(texture.native);
  state.named_in = recording;
  state.at_rest = true;
  return first_writes;
}

Result<seam::CommandList*> UploadSet::record(seam::Backend& backend, Queue queue) {
  if (!list_) {
    auto list = backend.create_command_list(queue);
    FENCELINE_TRY(list);
    list_ = std::move(*list);
  }
  NoScratch scratch;
  FENCELINE_TRY(list_->begin(scratch));
  first_writes.record(*list_);
  later_writes_.record(*list_);
  FENCELINE_TRY(list_->end());
  return list_.get();
}

void UploadSet::reset() {
  high_water_.note_use(first_writes.size() + later_writes_.size());
  reset_keeping_capacity<UploadContents>(*this);
  later_writes_.clear();
}

}  // namespace fenceline::detail
