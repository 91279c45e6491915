#pragma once

#include "record/stream.hpp"
#include "transfer/copy_queue.hpp"

namespace fenceline::detail {

// Checks the commands of a copy pass, and hands them to the open list in batches as the pass ends. It takes the lock
// for itself where it needs memory.
class CopyEncoder {
 public:
  explicit CopyEncoder(Stream& stream) : stream_(stream), resources_(stream.uses.resources()) {}

  Result<> write(BufferSlice target, Bytes data, const Call& call);
  Result<> write(TextureHandle target, const TextureRegion& region, Bytes data, const Call& call);
  Result<> copy(BufferSlice source, BufferSlice target, std::uint64_t size, const Call& call);
  Result<> copy(BufferSlice source, TextureHandle target, const TextureRegion& region, const Call& call);
  Result<> copy(TextureHandle source, const TextureRegion& region, BufferSlice target, const Call& call);
  Result<> copy(TextureHandle source, const TextureRegion& from, TextureHandle target, const TextureRegion& to,
                const Call& call);
  Result<> generate_mips(TextureHandle texture, const Call& call);
  // These return the buffer that the bytes will arrive in, with no owner yet. A size of 0 means the rest.
  Result<BufferHandle> read(BufferSlice source, std::uint64_t size, const Call& call);
  Result<BufferHandle> read(TextureHandle source, const TextureRegion& region, const Call& call);

  void end();

 private:
  // The ends of a copy.
  struct BufferEnd {
    seam::BufferAt at;
    Touch touch;  // empty for memory that only this copy names
  };
  struct TextureEnd {
    seam::Texture* texture;
    TextureRegion region;

    [[nodiscard]] std::uint64_t bytes() const { return packed_bytes(texture->shape.format, region.size); }
  };

  Result<BufferEnd> source_range(BufferSlice slice, std::optional<std::uint64_t> size, const Call& call);
  Result<BufferEnd> target_range(BufferSlice slice, std::uint64_t size, const Call& call);
  Result<BufferEnd> staged(Bytes data);
  template <class... Data>
  Result<TextureEnd> texels(const Call& call, TextureHandle handle, const TextureRegion& region, Data... data);
  Result<BufferHandle> add_readback(std::uint64_t size, const Call& call);

  void add(const BufferEnd& from, const BufferEnd& to, std::uint64_t size);
  void add(const BufferEnd& from, const TextureEnd& to);
  void add(const TextureEnd& from, const BufferEnd& to);

  Stream& stream_;
  Resources& resources_;
  CopyQueue copies_;
};

}  // namespace fenceline::detail
