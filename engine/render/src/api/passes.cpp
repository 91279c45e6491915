// The calls of passes, apart from draws.
#include "api/core.hpp"
#include "record/dispatches.hpp"

namespace fenceline {

using detail::Call;
using detail::PassKind;
using detail::Recording;

namespace {

template <class... Arguments>
void copy_in(Recording& recording, Where where, const Arguments&... arguments) {
  const Call call{"copy", where};
  recording.in_pass(PassKind::copy, call, [&] { return recording.copies().copy(arguments..., call); });
}

template <class... Arguments>
void write_in(Recording& recording, Where where, const Arguments&... arguments) {
  const Call call{"write", where};
  recording.in_pass(PassKind::copy, call, [&] { return recording.copies().write(arguments..., call); });
}

template <class... Arguments>
Readback read_in(Recording& recording, Where where, const Arguments&... arguments) {
  const Call call{"read", where};
  Readback readback;
  recording.in_pass(PassKind::copy, call, [&]() -> Result<> {
    const auto buffer = recording.copies().read(arguments..., call);
    FENCELINE_TRY(buffer);
    detail::Core& core = recording.device();
    const detail::Lock lock(core.context.mutex());
    readback = Readback(core.shared_from_this(), core.own(lock, *buffer));
    return {};
  });
  return readback;
}

}  // namespace

void RenderPass::set_viewport(Rect viewport, Where where) {
  const Call call{"set_viewport", where};
  recording_.in_pass(PassKind::render, call, [&] { return recording_.render().set_viewport(viewport, call); });
}

void RenderPass::set_scissor(Rect scissor, Where where) {
  recording_.in_pass(PassKind::render, {"set_scissor", where}, [&] {
    recording_.render().set_scissor(scissor);
    return Result<>();
  });
}

void RenderPass::set_stencil_reference(std::uint8_t reference, Where where) {
  recording_.in_pass(PassKind::render, {"set_stencil_reference", where}, [&] {
    recording_.render().set_stencil_reference(reference);
    return Result<>();
  });
}

Extent RenderPass::size() const { return recording_.render().size(); }

void ComputePass::dispatch(const Dispatch& dispatch, Where where) {
  const Call call{"dispatch", where};
  recording_.in_pass(PassKind::compute, call, [&] { return encode_dispatch(recording_.stream(), dispatch, call); });
}

void CopyPass::write(BufferSlice target, Bytes data, Where where) { write_in(recording_, where, target, data); }

void CopyPass::write(TextureHandle target, const TextureRegion& region, Bytes data, Where where) {
  write_in(recording_, where, target, region, data);
}

void CopyPass::copy(BufferSlice source, BufferSlice target, std::uint64_t size, Where where) {
  copy_in(recording_, where, source, target, size);
}

void CopyPass::copy(BufferSlice source, TextureHandle target, const TextureRegion& region, Where where) {
  copy_in(recording_, where, source, target, region);
}

void CopyPass::copy(TextureHandle source, const TextureRegion& region, BufferSlice target, Where where) {
  copy_in(recording_, where, source, region, target);
}

void CopyPass::copy(TextureHandle source, const TextureRegion& from, TextureHandle target, const TextureRegion& to,
                    Where where) {
  copy_in(recording_, where, source, from, target, to);
}

void CopyPass::generate_mips(TextureHandle texture, Where where) {
  const Call call{"generate_mips", where};
  recording_.in_pass(PassKind::copy, call, [&] { return recording_.copies().generate_mips(texture, call); });
}

Readback CopyPass::read(BufferSlice source, std::uint64_t size, Where where) {
  return read_in(recording_, where, source, size);
}

Readback CopyPass::read(TextureHandle source, const TextureRegion& region, Where where) {
  return read_in(recording_, where, source, region);
}

}  // namespace fenceline
