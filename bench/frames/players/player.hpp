#pragma once

#include <functional>
#include <stdexcept>

#include "frames/plan.hpp"
#include "measure.hpp"

namespace fenceline::bench {

// Why a subject sits a plan out.
struct CannotPlay : std::runtime_error {
  using runtime_error::runtime_error;
};

// Plays one plan on one subject. All that lasts is made, and every index looked up, before the first frame.
class Player {
 public:
  virtual ~Player() = default;
  // Waits, sends the frame's data, records and submits. Returns how long it was blocked.
  virtual Nanoseconds frame() = 0;
  virtual void wait_idle() = 0;
  virtual std::string note() { return {}; }
  virtual void read_texture(Index texture, std::span<std::byte> into) = 0;
  virtual void read_buffer(Index buffer, std::span<std::byte> into) = 0;
};

// A device is slow to open, so this may hold one that serves every plan in turn. It may throw CannotPlay.
using MakePlayer = std::function<std::unique_ptr<Player>(const Plan& plan)>;
// Each gives an empty function if it cannot run on the device with this name.
using OpenSubject = MakePlayer(const std::string& device);
OpenSubject open_raw, open_fenceline, open_unmerged, open_sdl3, open_wgpu;

// The calls of every batch, by its number, with the subject's handles in place of indices.
template <class Buffer, class Group>
class ResolvedCalls {
 public:
  ResolvedCalls() = default;
  ResolvedCalls(const Plan& plan, const auto& buffer_of, const auto& group_of) {
    const auto buffer = [&](Index index) { return index == no_index ? Buffer{} : Buffer{buffer_of(index)}; };
    for (const PassPlan& pass : plan.passes) {
      for (const Batch& batch : pass.batches) {
        auto& calls = batches_.emplace_back();
        for (const PlannedCall& call : batch.calls) {
          calls.push_back({call.group == no_index ? Group{} : Group{group_of(call.group)},
                           {buffer(call.streams[0]), buffer(call.streams[1])},
                           buffer(call.indices),
                           call.count,
                           call.instances,
                           call.first,
                           call.base_vertex});
        }
      }
    }
  }

  std::span<const Call<Buffer, Group>> operator[](const Batch& batch) const { return batches_[batch.number]; }

 private:
  std::vector<std::vector<Call<Buffer, Group>>> batches_;
};

// Steps through one of a batch's arrays.
class Cursor {
 public:
  explicit Cursor(Bytes elements) : size(elements.stride()), at_(elements.data()) {}
  const std::byte* next() { return std::exchange(at_, at_ + size); }

  const std::uint32_t size;

 private:
  const std::byte* at_;
};

// Calls `draw.operator()<loop>()` for a batch of indexed draws, so that no loop tests for what it does not do.
template <class Draw>
void with_loop(Loop loop, const Draw& draw) {
  switch (loop) {
    case Loop::scissors: return draw.template operator()<Loop::scissors>();
    case Loop::draw_blocks: return draw.template operator()<Loop::draw_blocks>();
    case Loop::widgets: return draw.template operator()<Loop::widgets>();
    default: return draw.template operator()<Loop::meshes>();
  }
}

constexpr bool has_scissors(Loop loop) { return loop == Loop::scissors || loop == Loop::widgets; }

}  // namespace fenceline::bench
