#include "record/transient_buffers.hpp"

namespace fenceline::detail {

Result<BufferHandle> TransientBuffers::add(Lock& lock, Usage usage, Bytes data, const Call& call) {
  FENCELINE_TRY(Buffers::check_usage(Transients::name, usage, call));
  std::byte* target = nullptr;
  BufferHandle buffer = cut(usage, data, target);

  const bool small = data.size() <= largest && services_.context.desc().pooling;
  if (!buffer && small && (page_ == nullptr || page_->is_full())) {
    page_ = parts_.lend(lock, this);
    if (page_ != nullptr) pages_.push_back(page_);
    buffer = cut(usage, data, target);
  }
  if (!buffer && small && page_ != nullptr) {
    const std::uint64_t size = transients_.block_size_after(bytes_in_wholes_);
    const auto whole = transients_.add_buffer(lock, Usage::uniform, size, call);
    FENCELINE_TRY(whole);
    bytes_in_wholes_ += size;
    const seam::BufferAt at = services_.resources.at(*whole).first_storage.at;
    rest_ = {*whole, at, at.offset + size};
    buffer = cut(usage, data, target);
  }
  if (!buffer) {
    const auto alone = transients_.add_buffer(lock, usage, data.size(), call);
    FENCELINE_TRY(alone);
    buffer = *alone;
    target = services_.resources.at(buffer).first_storage.mapped();
  }
  services_.direct_writes.write(lock, target, data);
  return buffer;
}

void TransientBuffers::close(const Held& held, Where where) {
  for (Page* page : pages_) services_.resources.destroy<BufferKind>(held, *page, where);
  pages_.clear();
  page_ = nullptr;
  rest_ = {};
  bytes_in_wholes_ = 0;
}

}  // namespace fenceline::detail
