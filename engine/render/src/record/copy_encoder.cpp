#include "record/copy_encoder.hpp"

#include "resources/checks.hpp"

namespace fenceline::detail {
namespace {

constexpr std::uint32_t texel_alignment = 16;  // a multiple of every texel's size

}  // namespace

// Without a size, the rest of the buffer.
Result<CopyEncoder::BufferEnd> CopyEncoder::source_range(BufferSlice slice, std::optional<std::uint64_t> size,
                                                         const Call& call) {
  const auto buffer = stream_.uses.find(slice.buffer, call);
  FENCELINE_TRY(buffer);
  const Storage& storage = (*buffer)->current();
  if (!size) size = slice.offset < storage.size || slice.offset == 0 ? storage.size - slice.offset : 1;
  FENCELINE_TRY(check_range(resources_, call, slice.buffer, storage, slice.offset, *size));
  return BufferEnd{storage.plus(slice.offset), Touch::reading(storage, slice.offset, *size)};
}

Result<CopyEncoder::BufferEnd> CopyEncoder::target_range(BufferSlice slice, std::uint64_t size, const Call& call) {
  const std::uint64_t resize_count = stream_.services.buffers.resize_count();
  auto end = source_range(slice, size, call);
  if (!end) return end;
  end->touch.writes = true;
  stream_.uses.note_write(slice.buffer, resize_count);
  return end;
}

Result<CopyEncoder::BufferEnd> CopyEncoder::staged(Bytes data) {
  if (data.empty()) return BufferEnd{};
  Lock lock(stream_.services.context.mutex());
  const auto at = stream_.transients.stage(lock, data);
  FENCELINE_TRY(at);
  return BufferEnd{*at, {}};
}

template <class... Data>
Result<CopyEncoder::TextureEnd> CopyEncoder::texels(const Call& call, TextureHandle handle, const TextureRegion& region,
                                                    Data... data) {
  const auto texture = stream_.uses.find_texture(handle, call);
  FENCELINE_TRY(texture);
  const auto resolved = resolve_region(resources_, call, handle, region, data...);
  FENCELINE_TRY(resolved);
  return TextureEnd{*texture, *resolved};
}

Result<BufferHandle> CopyEncoder::add_readback(std::uint64_t size, const Call& call) {
  Lock lock(stream_.services.context.mutex());
  return stream_.transients.add_readback(lock, size, call);
}

void CopyEncoder::add(const BufferEnd& from, const BufferEnd& to, std::uint64_t size) {
  if (size > 0) copies_.batch_for(from.touch, to.touch).buffers.push_back({from.at, to.at, size});
}

void CopyEncoder::add(const BufferEnd& from, const TextureEnd& to) {
  if (to.bytes() == 0) return;
  CopyBatch& batch = copies_.batch_for(from.touch, Touch::of(to.texture));
  batch.written.push_back(to.texture);
  batch.to_textures.push_back({from.at, to.texture, to.region});
}

void CopyEncoder::add(const TextureEnd& from, const BufferEnd& to) {
  if (from.bytes() == 0) return;
  CopyBatch& batch = copies_.batch_for(Touch::of(from.texture), to.touch);
  batch.read.push_back(from.texture);
  batch.from_textures.push_back({to.at, from.texture, from.region});
}

Result<> CopyEncoder::write(BufferSlice target, Bytes data, const Call& call) {
  const auto to = target_range(target, data.size(), call);
  FENCELINE_TRY(to);
  const auto from = staged(data);
  FENCELINE_TRY(from);
  add(*from, *to, data.size());
  return {};
}

Result<> CopyEncoder::write(TextureHandle target, const TextureRegion& region, Bytes data, const Call& call) {
  const auto to = texels(call, target, region, data);
  FENCELINE_TRY(to);
  const auto from = staged(data);
  FENCELINE_TRY(from);
  add(*from, *to);
  return {};
}

Result<> CopyEncoder::copy(BufferSlice source, BufferSlice target, std::uint64_t size, const Call& call) {
  const auto from = source_range(source, size, call);
  FENCELINE_TRY(from);
  const auto to = target_range(target, size, call);
  FENCELINE_TRY(to);
  if (source.buffer == target.buffer && source.offset < target.offset + size && target.offset < source.offset + size)
    return misuse(call, "the two ranges of ", resources_.describe(source.buffer), " overlap");
  add(*from, *to, size);
  return {};
}

Result<> CopyEncoder::copy(BufferSlice source, TextureHandle target, const TextureRegion& region, const Call& call) {
  const auto to = texels(call, target, region);
  FENCELINE_TRY(to);
  const auto from = source_range(source, to->bytes(), call);
  FENCELINE_TRY(from);
  FENCELINE_TRY(check_alignment(resources_, call, source, texel_alignment));
  add(*from, *to);
  return {};
}

Result<> CopyEncoder::copy(TextureHandle source, const TextureRegion& region, BufferSlice target, const Call& call) {
  const auto from = texels(call, source, region);
  FENCELINE_TRY(from);
  const auto to = target_range(target, from->bytes(), call);
  FENCELINE_TRY(to);
  FENCELINE_TRY(check_alignment(resources_, call, target, texel_alignment));
  add(*from, *to);
  return {};
}

Result<> CopyEncoder::copy(TextureHandle source, const TextureRegion& from, TextureHandle target,
                           const TextureRegion& to, const Call& call) {
  const auto read = texels(call, source, from);
  FENCELINE_TRY(read);
  const auto written = texels(call, target, {to.mip, to.layer, to.offset, read->region.size});
  FENCELINE_TRY(written);
  const TextureShape& a = read->texture->shape;
  const TextureShape& b = written->texture->shape;
  if (source == target || a.format != b.format || (a.type == TextureType::volume) != (b.type == TextureType::volume)) {
    return misuse(call, resources_.describe(source), " cannot be copied to ", resources_.describe(target),
                  ": that takes two textures of one format, both volumes or neither");
  }
  if (read->bytes() == 0) return {};
  CopyBatch& batch = copies_.batch_for(Touch::of(read->texture), Touch::of(written->texture));
  batch.read.push_back(read->texture);
  batch.written.push_back(written->texture);
  batch.textures.push_back({read->texture, read->region, written->texture, written->region});
  return {};
}

Result<> CopyEncoder::generate_mips(TextureHandle texture, const Call& call) {
  const auto whole = texels(call, texture, {});
  FENCELINE_TRY(whole);
  const TextureShape& shape = whole->texture->shape;
  if (shape.mips == 1) return {};
  if (!stream_.services.context.backend().abilities(shape.format).generate_mips)
    return misuse(call, resources_.describe(texture), " is ", format_info(shape.format).name,
                  ", which cannot be filtered down");
  CopyBatch& batch = copies_.batch_for(Touch::of(whole->texture));
  if (halves_evenly(shape)) {
    batch.written.push_back(whole->texture);
    batch.generate_mips.push_back(whole->texture);
    return {};
  }
  Lock lock(stream_.services.context.mutex());
  const auto filter = stream_.transients.mip_filter(lock, call);
  FENCELINE_TRY(filter);
  batch.filter_mips.emplace_back(whole->texture, *filter);
  return {};
}

Result<BufferHandle> CopyEncoder::read(BufferSlice source, std::uint64_t size, const Call& call) {
  const auto from = source_range(source, size == 0 ? std::nullopt : std::optional(size), call);
  FENCELINE_TRY(from);
  const std::uint64_t bytes = from->touch.end - from->touch.begin;
  auto readback = add_readback(bytes, call);
  if (readback) add(*from, {resources_.at(*readback).first_storage.at, {}}, bytes);
  return readback;
}

Result<BufferHandle> CopyEncoder::read(TextureHandle source, const TextureRegion& region, const Call& call) {
  const auto from = texels(call, source, region);
  FENCELINE_TRY(from);
  auto readback = add_readback(from->bytes(), call);
  if (readback) add(*from, {resources_.at(*readback).first_storage.at, {}});
  return readback;
}

void CopyEncoder::end() {
  if (!stream_.failure) copies_.record(*stream_.lists.open());
  stream_.counts.copies += copies_.size();
  copies_.clear();
}

}  // namespace fenceline::detail
