#include "transfer/buffer_contents.hpp"

#include <algorithm>

namespace fenceline::detail {
namespace {

constexpr std::uint64_t word = 4;  // the GPU fills whole ones

}  // namespace

// The CPU writes what is little or is no whole word, and the GPU fills the rest.
Result<> BufferContents::fill_rest(Lock& lock, BufferSlice rest, std::uint8_t filler, Queue queue, Ticket& ticket) {
  const Storage& storage = resources_.at(rest.buffer).first_storage;
  const bool little = context_.info().direct_writes && storage.size - rest.offset <= DirectWrites::largest;
  const std::uint64_t end = little ? storage.size : std::min(storage.size, round_up(rest.offset, word));
  std::array<std::uint8_t, DirectWrites::largest> bytes;
  const std::size_t count = std::min<std::uint64_t>(end - rest.offset, bytes.size());
  std::fill_n(bytes.begin(), count, filler);
  FENCELINE_TRY(write_first(lock, rest, {bytes.data(), count}, queue, ticket));
  if (end == storage.size) return {};
  sets_.pending(lock, seam::graphics_queue)
      .first_writes.fills.push_back({storage.plus(end), round_up(storage.size, word) - end, filler});
  return {};
}

Result<> BufferContents::resize(Lock& lock, BufferHandle buffer, std::uint64_t size, const Call& call) {
  return buffers_.resize(lock, buffer, size, call,
                         [this, buffer](const Held& held, const StorageMove& move) { carry_over(held, buffer, move); });
}

void BufferContents::carry_over(const Held& held, BufferHandle buffer, const StorageMove& move) {
  const Shared<BufferKind>& shared = resources_.at(buffer);
  const auto& [from, to] = move;
  const std::uint64_t kept = std::min(from->size, to->size);
  UploadSet& set = sets_.pending(held, seam::graphics_queue);
  shared.arrival.add_to(set.after);
  if (const auto filler = filler_for(shared.usage); filler && kept < to->size) {
    const std::uint64_t start = round_down(kept, word);  // the copy then overwrites the part of a word that is kept
    const std::uint64_t size = round_up(to->size, word) - start;
    set.later_writes(Touch::writing(*to, start, size)).fills.push_back({to->plus(start), size, *filler});
  }
  set.later_writes(Touch::reading(*from, 0, kept), Touch::writing(*to, 0, kept))
      .buffers.push_back({from->at, to->at, kept});
}

}  // namespace fenceline::detail
