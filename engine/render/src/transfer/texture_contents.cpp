#include "transfer/texture_contents.hpp"

namespace fenceline::detail {
namespace {

// A background queue cannot copy depth, and knows nothing of the states that targets rest in.
bool needs_graphics_queue(const TextureDesc& desc) {
  return desc.data.empty() || has(desc.usage, Usage::target) || desc.format > last_format ||
         format_info(desc.format).depth;
}

}  // namespace

Result<TextureHandle> TextureContents::create(Lock& lock, const TextureDesc& desc, Queue queue, Ticket& ticket,
                                              const Call& call) {
  if (needs_graphics_queue(desc)) queue = seam::graphics_queue;
  auto texture = textures_.add(lock, desc, queue != seam::graphics_queue, call);
  FENCELINE_TRY(texture);
  const Result<> filled = desc.data.empty() ? fill_without_data(lock, *texture, call)
                                            : fill(lock, *texture, desc.data, queue, ticket, call);
  if (filled) return texture;
  resources_.destroy(lock, *texture, call.where);
  return filled.error();
}

Result<> TextureContents::upload_mips(Lock& lock, TextureHandle texture, UploadTo to, std::uint32_t mips,
                                      const std::byte* next, const Call& call) {
  const TextureShape& shape = resources_.at(texture).native->shape;
  for (std::uint32_t mip = 0; mip < mips; ++mip) {
    const Extent size = mip_size(shape.size, mip);
    const std::uint64_t bytes = packed_bytes(shape.format, size);
    for (std::uint32_t layer = 0; layer < shape.layers; ++layer, next += to.repeats ? 0 : bytes) {
      FENCELINE_TRY(uploader_.upload(lock, to, texture, {mip, layer, {}, size}, {next, bytes}, call));
    }
  }
  return {};
}

Result<> TextureContents::fill(Lock& lock, TextureHandle texture, Bytes data, Queue queue, Ticket& ticket,
                               const Call& call) {
  const TextureShape& shape = resources_.at(texture).native->shape;
  const bool generates = data.size() != packed_bytes(shape);
  auto loan = generates && !halves_evenly(shape) ? mips_.lend(lock, call) : MipLoan();
  FENCELINE_TRY(loan);
  if (const Result<> sent = upload_mips(lock, texture, {queue, true}, generates ? 1 : shape.mips, data.data(), call);
      !sent) {
    mips_.take_back(lock, *loan);
    return sent.error();
  }
  ticket = timelines_.next(lock, queue);
  resources_.of(texture).edit(lock, texture).arrival.set(ticket);
  if (generates) first_mips_.add(lock, texture, ticket, std::move(*loan));
  return {};
}

Result<> TextureContents::fill_without_data(Lock& lock, TextureHandle texture, const Call& call) {
  const Shared<TextureKind>& shared = resources_.at(texture);
  Guarded<TextureKind>& state = resources_.guarded(lock, texture);
  const TextureShape& shape = shared.native->shape;
  if (has(shape.usage, Usage::storage | Usage::target)) {
    sets_.pending(lock, seam::graphics_queue).first_writes_to(shared, state).zeroed.push_back(shared.native);
    state.written_in = state.named_in;
  } else if (context_.desc().validate) {
    // Magenta in 8 bits, and no number in floats. A depth has to stay between 0 and 1.
    const std::uint32_t loud = format_info(shape.format).depth ? 0x3eff00ff : 0xffff00ff;
    const std::vector pattern(std::min(packed_bytes(shape), uploader_.piece_bytes()) / 4 + 1, loud);
    FENCELINE_TRY(
        upload_mips(lock, texture, {seam::graphics_queue, true, true}, shape.mips, Bytes(pattern).data(), call));
  } else if (!state.at_rest) {
    sets_.pending(lock, seam::graphics_queue).first_writes_to(shared, state);
  }
  return {};
}

}  // namespace fenceline::detail
