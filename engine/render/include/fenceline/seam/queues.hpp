// The GPU's queues. Everything that is kept for each is an array of queue_count, so this is the only list of them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace fenceline::seam {

enum Queue : std::uint8_t {
  graphics_queue,  ///< every device has it, and it can do all
  transfer_queue,  ///< where DeviceInfo::transfer_queue is set; it only fills new resources
};
inline constexpr std::array all_queues{graphics_queue, transfer_queue};
inline constexpr std::size_t queue_count = all_queues.size();

template <class T>
using ForEachQueue = std::array<T, queue_count>;

/// A value on each queue's timeline. A value of 0 has always been reached.
struct SyncPoint : ForEachQueue<std::uint64_t> {
  constexpr SyncPoint() : ForEachQueue<std::uint64_t>{} {}
  constexpr SyncPoint(const ForEachQueue<std::uint64_t>& values) : ForEachQueue<std::uint64_t>(values) {}

  /// Becomes the first point that is not before this one, nor before the other.
  constexpr void include(const SyncPoint& other) {
    for (const Queue queue : all_queues) (*this)[queue] = std::max((*this)[queue], other[queue]);
  }
  [[nodiscard]] constexpr bool is_start() const { return SyncPoint().includes(*this); }
  [[nodiscard]] constexpr bool includes(const SyncPoint& other) const {
    return std::ranges::all_of(all_queues, [&](Queue queue) { return (*this)[queue] >= other[queue]; });
  }
};

}  // namespace fenceline::seam
