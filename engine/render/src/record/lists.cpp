#include "record/lists.hpp"

#include <algorithm>

namespace fenceline::detail {

Result<> Lists::begin(Lock& lock, seam::Backend& backend, Queue queue, seam::ScratchSource& scratch) {
  auto& own = own_[queue];
  FENCELINE_TRY(lock.without([&]() -> Result<> {
    if (state_.own_count == own.size()) {
      auto created = backend.create_command_list(queue);
      FENCELINE_TRY(created);
      own.push_back(std::move(*created));
    }
    return own[state_.own_count]->begin(scratch);
  }));
  state_.queue = queue;
  state_.open = state_.sequence.emplace_back(own[state_.own_count++].get());
  state_.timers_in_open_list = 0;
  state_.has_passes = false;
  return {};
}

Result<> Lists::end() { return state_.open != nullptr ? std::exchange(state_.open, nullptr)->end() : Result<>(); }

void Lists::abandon() {
  for (const auto& list : std::span(own_[state_.queue]).first(state_.own_count)) list->abandon();
}

void Lists::append(const Lists& part) {
  if (!state_.first_with_swapchain && part.state_.first_with_swapchain)
    state_.first_with_swapchain = state_.sequence.size() + *part.state_.first_with_swapchain;
  std::ranges::copy(part.state_.sequence, std::back_inserter(state_.sequence));
  std::ranges::copy(part.state_.timed_passes, std::back_inserter(state_.timed_passes));
}

seam::PassLabel Lists::time_pass(std::string_view name) {
  if (state_.timers_in_open_list == seam::max_timed_passes) return {name};
  state_.timed_passes.push_back({state_.open, {std::string(name)}});
  return {name, state_.timers_in_open_list++};
}

void Lists::read_timers() {
  std::vector<TimedPass>& passes = state_.timed_passes;
  if (passes.size() > seam::max_timed_passes) passes.resize(seam::max_timed_passes);
  for (std::size_t first = 0, end = 0; first < passes.size(); first = end) {
    while (end < passes.size() && passes[end].list == passes[first].list) ++end;
    std::array<std::chrono::nanoseconds, seam::max_timed_passes> durations{};
    passes[first].list->read_timers(std::span(durations).first(end - first));
    for (std::size_t pass = first; pass < end; ++pass) passes[pass].time.duration = durations[pass - first];
  }
}

void Lists::report_times(std::vector<PassTime>& times) const {
  times.resize(state_.timed_passes.size());
  for (std::size_t pass = 0; pass < times.size(); ++pass) times[pass] = state_.timed_passes[pass].time;
}

}  // namespace fenceline::detail
