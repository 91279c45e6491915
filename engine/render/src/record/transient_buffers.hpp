#pragma once

#include "record/transients.hpp"

namespace fenceline::detail {

// Cuts a recording's small transient buffers from larger ones. Each costs a bump of a pointer, and needs no lock.
class TransientBuffers {
 public:
  TransientBuffers(const RecordingServices& services, Transients& transients)
      : services_(services), transients_(transients) {}

  // Takes any, and says what is wrong with one.
  Result<BufferHandle> add(Lock& lock, Usage usage, Bytes data, const Call& call);

  // For use inside a pass, which ends with `publish`. Null if it needs the lock.
  [[gnu::always_inline]] BufferHandle try_add(Usage usage, const Bytes& data) {
    std::byte* target = nullptr;
    const BufferHandle buffer = cut(usage, data, target);
    if (buffer && !data.empty()) std::memcpy(target, data.data(), data.size());
    unpublished_ = true;
    return buffer;
  }
  void publish() {
    if (std::exchange(unpublished_, false)) seam::publish_mapped_writes();
  }

  // Null unless it is a live one of these.
  [[nodiscard, gnu::always_inline]] const Shared<BufferKind>* find_own(BufferHandle buffer) const {
    const Part* part = page_ != nullptr ? page_->find(buffer) : nullptr;
    if (part == nullptr) part = parts_.find(buffer, this);
    return part != nullptr ? &part->own : nullptr;
  }

  void close(const Held& held, Where where);

 private:
  using Part = Traits<BufferKind>::Part;
  using Page = PartsOf<BufferKind>::Page;

  static constexpr std::uint64_t largest = seam::ScratchSource::block_bytes;

  // What is left of the buffer that is being cut up.
  struct Rest {
    BufferHandle whole;
    seam::BufferAt at;
    std::uint64_t end = 0;
  };

  [[gnu::always_inline]] BufferHandle cut(Usage usage, const Bytes& data, std::byte*& target) {
    if (page_ == nullptr || page_->is_full() || data.size() > largest || !is_some_of(usage, buffer_usages)) [[unlikely]]
      return {};
    const std::uint64_t offset =
        has(usage, Usage::uniform | Usage::storage)
            ? round_up(rest_.at.offset, binding_alignment)
            : round_up(rest_.at.offset, Buffers::alignment_for({.usage = usage, .data = data}));
    const std::uint64_t bytes = std::max<std::uint64_t>(data.size(), 1);  // not even an empty one can be bound without
    if (offset + bytes > rest_.end) [[unlikely]]
      return {};
    rest_.at.offset = offset + bytes;
    target = rest_.at.buffer->mapped + offset;
    return page_->add([&](const Part& place) {
      return Part{{.storage = &place.own.first_storage,
                   .usage = usage,
                   .first_storage = {.at = {rest_.at.buffer, offset}, .size = data.size(), .bytes = bytes}},
                  rest_.whole};
    });
  }

  const RecordingServices& services_;
  PartsOf<BufferKind>& parts_ = services_.resources.of<BufferKind>().parts();
  Transients& transients_;
  Page* page_ = nullptr;  // the last of pages_
  Rest rest_;
  bool unpublished_ = false;
  std::uint64_t bytes_in_wholes_ = 0;
  std::vector<Page*> pages_;
};

}  // namespace fenceline::detail
