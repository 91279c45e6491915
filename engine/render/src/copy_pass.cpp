#include "buffers.hpp"
#include "checks.hpp"
#include "mips.hpp"
#include "recording.hpp"

namespace fenceline {
namespace detail {
namespace {

constexpr std::uint32_t texel_alignment = 16;  // a multiple of every texel's size

// One end of a copy.
struct BufferEnd {
  seam::BufferAt at;
  Touch touch;  // empty for memory that only this copy names
};
struct TextureEnd {
  seam::Texture* texture;
  TextureRegion region;

  [[nodiscard]] std::uint64_t bytes() const { return packed_bytes(texture->shape.format, region.size); }
};

// The steps of one call.
class Copier {
 public:
  Copier(Recording& recording, Call call) : recording_(recording), core_(recording.core), call_(call) {}

  // Runs the steps unless the recording has failed, and fails it if they do.
  template <class Steps>
  void run(Steps steps) {
    recording_.in_pass(PassKind::copy, call_, steps);
  }

  Result<BufferEnd> source(BufferSlice slice, std::optional<std::uint64_t> size) {
    return buffer(slice, size, Touch::reading);
  }

  Result<BufferEnd> target(BufferSlice slice, std::uint64_t size) {
    const std::uint64_t resize_count = core_.resize_count;
    auto end = buffer(slice, size, Touch::writing);
    if (end) recording_.note_write(slice.buffer, resize_count);
    return end;
  }

  Result<BufferEnd> staged(Bytes data) {
    if (data.empty()) return BufferEnd{};
    Lock lock(core_.mutex);
    const auto storage = recording_.allocate_scratch(lock, data.size());
    FENCELINE_TRY(storage);
    write_directly(core_, lock, storage->mapped(), data);
    return BufferEnd{storage->at, {}};
  }

  Result<BufferEnd> readback(std::uint64_t size, Readback& result) {
    Lock lock(core_.mutex);
    const auto handle = recording_.take_memory(lock, size, [&] {
      return add_buffer(core_, lock, core_.readback_pool, {.name = "read-back", .size = size}, call_);
    });
    FENCELINE_TRY(handle);
    result = Readback(core_.shared_from_this(), own(core_, lock, *handle));
    return BufferEnd{core_.buffers.at(recording_.readbacks.emplace_back(*handle)).first_storage.at, {}};
  }

  template <class... Data>
  Result<TextureEnd> texture(TextureHandle handle, const TextureRegion& region, Data... data) {
    const auto slot = recording_.find_texture(handle, call_);
    FENCELINE_TRY(slot);
    const auto resolved = resolve_region(core_, call_, handle, region, data...);
    FENCELINE_TRY(resolved);
    return TextureEnd{(*slot)->native, *resolved};
  }

  Result<MipFilter> mip_filter() {
    if (!recording_.mip_work.shared) {
      Lock lock(core_.mutex);
      auto work =
          recording_.take_memory(lock, mip_work_bytes(core_), [&] { return borrow_mip_work(core_, lock, call_); });
      FENCELINE_TRY(work);
      recording_.mip_work = std::move(*work);
    }
    return recording_.mip_work.shared->filter;
  }

  Result<> aligned_for_texels(BufferSlice slice) { return check_alignment(core_, call_, slice, texel_alignment); }

  template <class... Parts>
  Error fault(const Parts&... parts) {
    return misuse(call_, parts...);
  }

  Result<> copy(const BufferEnd& from, const Result<BufferEnd>& to, std::uint64_t size) {
    FENCELINE_TRY(to);
    if (size > 0) recording_.copies.batch_for(from.touch, to->touch).buffers.push_back({from.at, to->at, size});
    return {};
  }

  Result<> copy(const Result<BufferEnd>& from, const TextureEnd& to) {
    FENCELINE_TRY(from);
    if (to.bytes() == 0) return {};
    CopyBatch& batch = recording_.copies.batch_for(from->touch, Touch::of(to.texture));
    batch.written.push_back(to.texture);
    batch.to_textures.push_back({from->at, to.texture, to.region});
    return {};
  }

  Result<> copy(const TextureEnd& from, const Result<BufferEnd>& to) {
    FENCELINE_TRY(to);
    if (from.bytes() == 0) return {};
    CopyBatch& batch = recording_.copies.batch_for(Touch::of(from.texture), to->touch);
    batch.read.push_back(from.texture);
    batch.from_textures.push_back({to->at, from.texture, from.region});
    return {};
  }

 private:
  // Without a size, the rest of the buffer.
  Result<BufferEnd> buffer(BufferSlice slice, std::optional<std::uint64_t> size, decltype(Touch::reading) touch) {
    const auto slot = recording_.find(slice.buffer, call_);
    FENCELINE_TRY(slot);
    const Storage& storage = *(*slot)->storage;
    if (!size) size = slice.offset < storage.size || slice.offset == 0 ? storage.size - slice.offset : 1;
    FENCELINE_TRY(check_range(core_, call_, slice.buffer, storage, slice.offset, *size));
    return BufferEnd{storage.plus(slice.offset), touch(storage, slice.offset, *size)};
  }

  Recording& recording_;
  Core& core_;
  Call call_;
};

}  // namespace
}  // namespace detail

using detail::Copier;

void CopyPass::write(BufferSlice target, Bytes data, Where where) {
  Copier copier(recording_, {"write", where});
  copier.run([&]() -> Result<> {
    const auto to = copier.target(target, data.size());
    FENCELINE_TRY(to);
    const auto from = copier.staged(data);
    FENCELINE_TRY(from);
    return copier.copy(*from, to, data.size());
  });
}

void CopyPass::write(TextureHandle target, const TextureRegion& region, Bytes data, Where where) {
  Copier copier(recording_, {"write", where});
  copier.run([&]() -> Result<> {
    const auto to = copier.texture(target, region, data);
    FENCELINE_TRY(to);
    return copier.copy(copier.staged(data), *to);
  });
}

void CopyPass::copy(BufferSlice source, BufferSlice target, std::uint64_t size, Where where) {
  Copier copier(recording_, {"copy", where});
  copier.run([&]() -> Result<> {
    const auto from = copier.source(source, size);
    FENCELINE_TRY(from);
    const auto to = copier.target(target, size);
    if (to && source.buffer == target.buffer && source.offset < target.offset + size &&
        target.offset < source.offset + size) {
      return copier.fault("the two ranges of ", describe(recording_.core, source.buffer), " overlap");
    }
    return copier.copy(*from, to, size);
  });
}

void CopyPass::copy(BufferSlice source, TextureHandle target, const TextureRegion& region, Where where) {
  Copier copier(recording_, {"copy", where});
  copier.run([&]() -> Result<> {
    const auto to = copier.texture(target, region);
    FENCELINE_TRY(to);
    const auto from = copier.source(source, to->bytes());
    if (from) FENCELINE_TRY(copier.aligned_for_texels(source));
    return copier.copy(from, *to);
  });
}

void CopyPass::copy(TextureHandle source, const TextureRegion& region, BufferSlice target, Where where) {
  Copier copier(recording_, {"copy", where});
  copier.run([&]() -> Result<> {
    const auto from = copier.texture(source, region);
    FENCELINE_TRY(from);
    const auto to = copier.target(target, from->bytes());
    if (to) FENCELINE_TRY(copier.aligned_for_texels(target));
    return copier.copy(*from, to);
  });
}

void CopyPass::copy(TextureHandle source, const TextureRegion& from, TextureHandle target, const TextureRegion& to,
                    Where where) {
  Copier copier(recording_, {"copy", where});
  copier.run([&]() -> Result<> {
    const auto read = copier.texture(source, from);
    FENCELINE_TRY(read);
    const auto written = copier.texture(target, {to.mip, to.layer, to.offset, read->region.size});
    FENCELINE_TRY(written);
    const TextureShape& a = read->texture->shape;
    const TextureShape& b = written->texture->shape;
    if (source == target || a.format != b.format ||
        (a.type == TextureType::volume) != (b.type == TextureType::volume)) {
      return copier.fault(describe(recording_.core, source), " cannot be copied to ", describe(recording_.core, target),
                          ": that takes two textures of one format, both volumes or neither");
    }
    if (read->bytes() == 0) return {};
    auto& batch = recording_.copies.batch_for(detail::Touch::of(read->texture), detail::Touch::of(written->texture));
    batch.read.push_back(read->texture);
    batch.written.push_back(written->texture);
    batch.textures.push_back({read->texture, read->region, written->texture, written->region});
    return {};
  });
}

void CopyPass::generate_mips(TextureHandle texture, Where where) {
  Copier copier(recording_, {"generate_mips", where});
  copier.run([&]() -> Result<> {
    const auto whole = copier.texture(texture, {});
    FENCELINE_TRY(whole);
    const TextureShape& shape = whole->texture->shape;
    if (shape.mips == 1) return {};
    if (!recording_.core.backend->abilities(shape.format).generate_mips) {
      return copier.fault(describe(recording_.core, texture), " is ", format_info(shape.format).name,
                          ", which cannot be filtered down");
    }
    auto& batch = recording_.copies.batch_for(detail::Touch::of(whole->texture));
    if (detail::halves_evenly(shape)) {
      batch.written.push_back(whole->texture);
      batch.generate_mips.push_back(whole->texture);
      return {};
    }
    const auto filter = copier.mip_filter();
    FENCELINE_TRY(filter);
    batch.filter_mips.emplace_back(whole->texture, *filter);
    return {};
  });
}

Readback CopyPass::read(BufferSlice source, std::uint64_t size, Where where) {
  Readback result;
  Copier copier(recording_, {"read", where});
  copier.run([&]() -> Result<> {
    const auto from = copier.source(source, size == 0 ? std::nullopt : std::optional(size));
    FENCELINE_TRY(from);
    const std::uint64_t bytes = from->touch.end - from->touch.begin;
    return copier.copy(*from, copier.readback(bytes, result), bytes);
  });
  return result;
}

Readback CopyPass::read(TextureHandle source, const TextureRegion& region, Where where) {
  Readback result;
  Copier copier(recording_, {"read", where});
  copier.run([&]() -> Result<> {
    const auto from = copier.texture(source, region);
    FENCELINE_TRY(from);
    return copier.copy(*from, copier.readback(from->bytes(), result));
  });
  return result;
}

}  // namespace fenceline
