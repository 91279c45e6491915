#pragma once

#include "transfer/uploader.hpp"

namespace fenceline::detail {

// Sees to it that a buffer holds what it should as it is made or resized.
class BufferContents {
 public:
  BufferContents(Context& context, Timelines& timelines, Resources& resources, Buffers& buffers,
                 DirectWrites& direct_writes, UploadSets& sets, Uploader& uploader)
      : context_(context),
        timelines_(timelines),
        resources_(resources),
        buffers_(buffers),
        direct_writes_(direct_writes),
        sets_(sets),
        uploader_(uploader) {}

  // Makes a buffer with its data, and no owner yet. It sets `ticket` if the data travels by the queue.
  [[gnu::always_inline]] Result<BufferHandle> create(Lock& lock, const BufferDesc& desc, Queue queue, Ticket& ticket,
                                                     const Call& call) {
    auto buffer = buffers_.add(lock, desc, call);
    FENCELINE_TRY(buffer);
    Result<> filled = write_first(lock, *buffer, desc.data, queue, ticket);
    if (const auto filler = filler_for(desc.usage); filled && filler && desc.data.size() < desc.size)
      filled = fill_rest(lock, {*buffer, desc.data.size()}, *filler, queue, ticket);
    if (filled) return buffer;
    resources_.destroy(lock, *buffer, call.where);
    return filled.error();
  }

  // The GPU carries the contents over before the next submission.
  Result<> resize(Lock& lock, BufferHandle buffer, std::uint64_t size, const Call& call);

 private:
  [[gnu::always_inline]] Result<> write_first(Lock& lock, BufferSlice target, Bytes data, Queue queue, Ticket& ticket) {
    if (data.empty()) return {};
    const Storage& storage = resources_.at(target.buffer).first_storage;
    if (context_.info().direct_writes) {
      direct_writes_.write(lock, storage.mapped() + target.offset, data);
      return {};
    }
    FENCELINE_TRY(uploader_.upload_first(lock, queue, storage.plus(target.offset), data));
    ticket = timelines_.next(lock, queue);
    resources_.of(target.buffer).edit(lock, target.buffer).arrival.set(ticket);
    if (queue != seam::graphics_queue) resources_.ready_buffers().remove(lock, target.buffer);
    return {};
  }
  Result<> fill_rest(Lock& lock, BufferSlice rest, std::uint8_t filler, Queue queue, Ticket& ticket);
  void carry_over(const Held& held, BufferHandle buffer, const StorageMove& move);
  // What bytes hold before they are written, where that is not left undefined.
  [[nodiscard]] std::optional<std::uint8_t> filler_for(Usage usage) const {
    constexpr std::uint8_t loud = 0xCD;
    if (has(usage, Usage::storage | Usage::indirect)) return 0;
    return context_.desc().validate ? std::optional(loud) : std::nullopt;
  }

  Context& context_;
  Timelines& timelines_;
  Resources& resources_;
  Buffers& buffers_;
  DirectWrites& direct_writes_;
  UploadSets& sets_;
  Uploader& uploader_;
};

}  // namespace fenceline::detail
