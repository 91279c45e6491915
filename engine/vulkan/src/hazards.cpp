#include "hazards.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace fenceline::vulkan {
namespace {

// Calls `visit(index)` for each phase of a mask.
template <class Visit>
void for_each(unsigned phases, Visit visit) {
  for (; phases != 0; phases &= phases - 1) visit(std::countr_zero(phases));
}

}  // namespace

void Hazards::Range::include(const Range& other) {
  *this = {std::min(begin, other.begin), std::max(end, other.end), std::max(epoch, other.epoch),
           static_cast<Phases>(phases | other.phases), writes || other.writes};
}

void Hazards::Resource::add(const Range& range) {
  const bool full = count == ranges.size();
  for (Range& known : std::span(ranges).first(count) | std::views::reverse) {
    if (known.phases != range.phases || known.writes != range.writes) continue;
    const bool covered = range.begin <= known.begin && known.end <= range.end;
    const bool adjoins = range.begin <= known.end && known.begin <= range.end;
    if (covered || (known.epoch == range.epoch && (adjoins || full))) return known.include(range);
  }
  if (full) {
    ranges[1].include(ranges[0]);
    std::shift_left(ranges.begin(), ranges.end(), 1);
    --count;
  }
  ranges[count++] = range;
}

void Hazards::forget() {
  if (has_history_) {
    epoch_ = 1;
    waited_ = {};
    anywhere_ = unknown_ = {};
  }
  has_history_ = has_unknown_ = false;
  index_.clear();
  resources_.clear();
  next_.clear();
  next_anything_ = {};
}

// Two resources with one hash count as one.
inline std::uint32_t Hazards::resource_of(const seam::Use& use) {
  const std::uint32_t number = index_.add(seam::mix(seam::mix(0, use.object), use.origin));
  if (number == resources_.size()) resources_.emplace_back();
  return number;
}

[[gnu::flatten]] void Hazards::note(const seam::Use& use) {
  constexpr std::size_t most_in_a_command = 512;
  constexpr std::size_t recent = 4;  // draws in a row mostly read the same few buffers
  for (const Noted& noted : std::span(next_).last(std::min(next_.size(), recent))) {
    if (noted.use == use) return;
  }
  if (next_.size() == most_in_a_command) return note_anything(use.phases, use.writes);
  next_.push_back({use, resource_of(use)});
}

inline void Hazards::add_wait(Wait& wait, Phases earlier, Epoch epoch, Phases later) const {
  for_each(earlier, [&](int first) {
    for_each(later, [&](int second) {
      if (waited_[first][second] >= epoch) return;
      wait.earlier |= 1U << first;
      wait.later |= 1U << second;
    });
  });
}

void Hazards::add_wait(Wait& wait, const Epochs& earlier, Phases later) const {
  for (std::size_t first = 0; first < earlier.size(); ++first) {
    if (earlier[first] != 0) add_wait(wait, 1U << first, earlier[first], later);
  }
}

Wait Hazards::record(Wait wait) {
  if (wait.earlier == 0) return wait;
  for_each(wait.earlier,
           [&](int first) { for_each(wait.later, [&](int second) { waited_[first][second] = epoch_; }); });
  ++epoch_;
  return wait;
}

Wait Hazards::wait_for_noted(Phases later) {
  Wait wait;
  Phases written = next_anything_[true];
  for (const auto& [use, number] : next_) {
    if (use.writes) written |= use.phases;
    const Resource& resource = resources_[number];
    for (const Range& range : std::span(resource.ranges).first(resource.count)) {
      if ((range.writes || use.writes) && range.begin < use.end && use.begin < range.end)
        add_wait(wait, range.phases, range.epoch, use.phases);
    }
  }
  const auto add_conflicts = [&](const std::array<Epochs, 2>& earlier, std::array<Phases, 2> next) {
    add_wait(wait, earlier[true], next[false] | next[true]);
    add_wait(wait, earlier[false], next[true]);
  };
  // An address may lead to a buffer whose reads are not noted.
  if (has_unknown_) add_conflicts(unknown_, {later, written});
  if ((next_anything_[false] | next_anything_[true]) != 0) add_conflicts(anywhere_, next_anything_);
  return record(wait);
}

Wait Hazards::wait_for_all(Phases later) {
  Wait wait;
  for (const Epochs& earlier : anywhere_) add_wait(wait, earlier, later);
  return record(wait);
}

Phases Hazards::phases_of(const seam::Use& use) {
  Phases phases = 0;
  const Resource& resource = resources_[resource_of(use)];
  for (const Range& range : std::span(resource.ranges).first(resource.count)) {
    if (range.begin < use.end && use.begin < range.end) phases |= range.phases;
  }
  for (std::size_t phase = 0; has_unknown_ && phase < seam::phase::count; ++phase) {
    if (unknown_[false][phase] != 0 || unknown_[true][phase] != 0) phases |= 1U << phase;
  }
  return phases;
}

[[gnu::flatten]] void Hazards::finish_command() {
  has_history_ |= !next_.empty();
  for (const auto& [use, number] : next_) {
    resources_[number].add({use.begin, use.end, epoch_, use.phases, use.writes});
    for_each(use.phases, [&](int phase) { anywhere_[use.writes][phase] = epoch_; });
  }
  next_.clear();
  if ((next_anything_[false] | next_anything_[true]) == 0) return;
  has_history_ = has_unknown_ = true;
  for (const bool writes : {false, true}) {
    for_each(std::exchange(next_anything_[writes], 0),
             [&](int phase) { anywhere_[writes][phase] = unknown_[writes][phase] = epoch_; });
  }
}

}  // namespace fenceline::vulkan
