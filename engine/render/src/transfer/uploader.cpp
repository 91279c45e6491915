#include "transfer/uploader.hpp"

#include <algorithm>

#include "resources/checks.hpp"

namespace fenceline::detail {

[[gnu::flatten]] Result<> Uploader::upload(Lock& lock, BufferSlice target, Bytes data, const Call& call) {
  const std::uint64_t most = largest_piece({}, data.size());
  for (std::uint64_t done = 0; done < data.size(); done += most) {
    const std::uint64_t size = std::min<std::uint64_t>(most, data.size() - done);
    const std::uint64_t offset = target.offset + done;
    const auto staging = staging_.stage(lock, seam::graphics_queue, {data.data() + done, size});
    FENCELINE_TRY(staging);
    const auto buffer = resources_.find(lock, target.buffer, call);
    FENCELINE_TRY(buffer);
    const Storage& storage = (*buffer)->current();
    FENCELINE_TRY(check_range(resources_, call, target.buffer, storage, offset, size));
    UploadSet& set = sets_.pending(lock, seam::graphics_queue);
    (*buffer)->arrival.add_to(set.after);
    CopyBatch& batch = set.later_writes(Touch::writing(storage, offset, size));
    batch.buffers.push_back({*staging, storage.plus(offset), size});
  }
  return {};
}

Result<> Uploader::upload_piece(Lock& lock, UploadTo to, TextureHandle target, const TextureRegion& region, Bytes piece,
                                const Call& call) {
  const auto staging = staging_.stage(lock, to.queue, piece);
  FENCELINE_TRY(staging);
  const auto found = resources_.find(lock, target, call);
  FENCELINE_TRY(found);
  const Shared<TextureKind>& texture = **found;
  Guarded<TextureKind>& state = resources_.guarded(lock, target);
  UploadSet& set = sets_.pending(lock, to.queue);
  texture.arrival.add_to(set.after);
  const bool depends_on_nothing = to.first_write || (state.written_in != set.recording && !state.awaits_mips);
  state.written_in = set.recording;

  CopyBatch& batch =
      depends_on_nothing ? set.first_writes_to(texture, state) : set.later_writes(Touch::of(texture.native));
  if (!depends_on_nothing) batch.written.push_back(texture.native);
  batch.to_textures.push_back({*staging, texture.native, region});
  return {};
}

Result<> Uploader::upload(Lock& lock, UploadTo to, TextureHandle target, const TextureRegion& region, Bytes data,
                          const Call& call) {
  const Format format = resources_.at(target).native->shape.format;
  const std::uint64_t bytes = packed_bytes(format, region.size);
  if (bytes == 0) return {};
  const std::uint64_t most = largest_piece(to, bytes);
  const std::uint32_t block = format_info(format).block;
  const Extent whole = region.size;

  // A piece is whole slices if one fits, or else whole rows, or else part of a row: always adjacent bytes.
  const auto fitting = [&](Extent unit, std::uint32_t step, std::uint32_t all) {
    return static_cast<std::uint32_t>(
        std::clamp<std::uint64_t>(most / packed_bytes(format, unit) * step, step, std::max(all, step)));
  };
  const Extent step = bytes <= most
                          ? whole
                          : Extent{fitting({1, 1}, block, whole.width), fitting({whole.width, 1}, block, whole.height),
                                   fitting({whole.width, whole.height}, 1, whole.depth)};
  const std::byte* next = data.data();
  for (std::uint32_t z = 0; z < whole.depth; z += step.depth) {
    for (std::uint32_t y = 0; y < whole.height; y += step.height) {
      for (std::uint32_t x = 0; x < whole.width; x += step.width) {
        TextureRegion piece = region;
        piece.offset = {region.offset.x + x, region.offset.y + y, region.offset.z + z};
        piece.size = {std::min(step.width, whole.width - x), std::min(step.height, whole.height - y),
                      std::min(step.depth, whole.depth - z)};
        const std::uint64_t size = packed_bytes(format, piece.size);
        FENCELINE_TRY(upload_piece(lock, to, target, piece, {next, size}, call));
        if (!to.repeats) next += size;
      }
    }
  }
  return {};
}

}  // namespace fenceline::detail
