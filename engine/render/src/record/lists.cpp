#include "record/lists.hpp"

#include <algorithm>

namespace fenceline::detail {

Result<> Lists::begin(Lock& lock, seam::Backend& backend, Queue queue, seam::ScratchSource& scratch) {
  auto& own = own_[queue];
  FENCELINE_TRY(lock.without([&]() -> Result<> {
    if (use_.own_count == own.size()) {
      auto created = backend.create_command_list(queue);
      FENCELINE_TRY(created);
      own.push_back(std::move(*created));
    }
    return own[use_.own_count]->begin(scratch);
  }));
  use_.queue = queue;
  use_.open = use_.sequence.emplace_back(own[use_.own_count++].get());
  use_.timers_in_open_list = 0;
  return {};
}

Result<> Lists::end() { return use_.open != nullptr ? std::exchange(use_.open, nullptr)->end() : Result<>(); }

void Lists::abandon() {
  for (const auto& list : std::span(own_[use_.queue]).first(use_.own_count)) list->abandon();
}

void Lists::append(const Lists& part) {
  std::ranges::copy(part.use_.sequence, std::back_inserter(use_.sequence));
  std::ranges::copy(part.use_.timed_passes, std::back_inserter(use_.timed_passes));
}

seam::PassLabel Lists::time_pass(std::string_view name) {
  if (use_.timers_in_open_list == seam::max_timed_passes) return {name};
  use_.timed_passes.push_back({use_.open, {std::string(name)}});
  return {name, use_.timers_in_open_list++};
}

void Lists::read_timers() {
  std::vector<TimedPass>& passes = use_.timed_passes;
  if (passes.size() > seam::max_timed_passes) passes.resize(seam::max_timed_passes);
  for (std::size_t first = 0, end = 0; first < passes.size(); first = end) {
    while (end < passes.size() && passes[end].list == passes[first].list) ++end;
    std::array<std::chrono::nanoseconds, seam::max_timed_passes> durations{};
    passes[first].list->read_timers(std::span(durations).first(end - first));
    for (std::size_t pass = first; pass < end; ++pass) passes[pass].time.duration = durations[pass - first];
  }
}

void Lists::report_times(std::vector<PassTime>& times) const {
  times.resize(use_.timed_passes.size());
  for (std::size_t pass = 0; pass < times.size(); ++pass) times[pass] = use_.timed_passes[pass].time;
}

}  // namespace fenceline::detail
