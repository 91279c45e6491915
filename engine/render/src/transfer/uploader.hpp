#pragma once

#include "transfer/staging.hpp"

namespace fenceline::detail {

struct UploadTo {
  Queue queue = seam::graphics_queue;
  bool first_write = false;  // of a new resource, so nothing else can have touched these bytes
  bool repeats = false;      // the data is a pattern, as long as a piece, for every piece
};

// Sends data to the GPU outside any recording. It is staged, and waits in its queue's pending set, which goes ahead of
// the next submission, or by itself once it has grown.
class Uploader {
 public:
  Uploader(Resources& resources, UploadSets& sets, Staging& staging)
      : resources_(resources), sets_(sets), staging_(staging) {}

  // A later write goes as one piece if it fits the staging limit, so that no submission sees a part of it. On success
  // the last piece is still in the pending set.
  Result<> upload(Lock& lock, BufferSlice target, Bytes data, const Call& call);
  Result<> upload(Lock& lock, UploadTo to, TextureHandle target, const TextureRegion& region, Bytes data,
                  const Call& call);

  // For a new buffer, which cannot move or go since nobody has its handle.
  Result<> upload_first(Lock& lock, Queue queue, seam::BufferAt target, Bytes data) {
    for (std::uint64_t done = 0, size = 0; done < data.size(); done += size) {
      size = std::min<std::uint64_t>(piece_bytes(), data.size() - done);
      const auto staging = staging_.stage(lock, queue, {data.data() + done, size});
      FENCELINE_TRY(staging);
      sets_.pending(lock, queue)
          .first_writes.buffers.push_back({*staging, {target.buffer, target.offset + done}, size});
    }
    return {};
  }

  [[nodiscard]] std::uint64_t piece_bytes() const { return staging_.piece_bytes(); }

 private:
  [[nodiscard]] std::uint64_t largest_piece(UploadTo to, std::uint64_t size) const {
    return !to.first_write && size <= staging_.limit() ? size : piece_bytes();
  }
  Result<> upload_piece(Lock& lock, UploadTo to, TextureHandle target, const TextureRegion& region, Bytes piece,
                        const Call& call);

  Resources& resources_;
  UploadSets& sets_;
  Staging& staging_;
};

}  // namespace fenceline::detail
