#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace fenceline::bench {

using Clock = std::chrono::steady_clock;
using Nanoseconds = std::chrono::duration<double, std::nano>;

inline constexpr std::uint32_t frames_in_flight = 2;

struct Settings {
  std::string device;
  std::vector<std::string> workloads;  // of the comparisons; none means all
  std::vector<std::string> subjects;
  std::uint32_t warm_up = 30;
  std::uint32_t frames = 300;
  std::uint32_t runs = 3;
};

inline bool is_chosen(const std::vector<std::string>& chosen, const std::string& name) {
  return chosen.empty() || std::ranges::find(chosen, name) != chosen.end();
}

// How a figure varies from run to run.
struct Spread {
  double median = 0;
  double least = 0;
  double most = 0;
};

// Times over those of hand-written Vulkan.
struct Ratios {
  Spread cpu;
  Spread whole;
};

// One row of the report. Times are for each item of the workload.
struct Measurement {
  std::string workload;
  std::string subject;
  double median_ns = 0;
  double p99_ns = 0;
  double wait_ns = 0;
  double whole_ns = 0;  // the median of whole frames, fence wait included
  std::string note{};
  std::optional<Ratios> ratios{};
};

template <class Work>
Nanoseconds time(Work&& work) {
  const Clock::time_point start = Clock::now();
  work();
  return Clock::now() - start;
}

inline double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

// Each frame's time, split into the CPU's own and its wait for the GPU.
class Samples {
 public:
  void add(Nanoseconds whole, Nanoseconds wait = {}) {
    whole_.push_back(whole.count());
    wait_.push_back(wait.count());
    work_.push_back((whole - wait).count());
  }

  [[nodiscard]] Measurement summary(std::string workload, std::string subject, double items = 1) const {
    return {std::move(workload),           std::move(subject),           quantile(work_, 0.5) / items,
            quantile(work_, 0.99) / items, quantile(wait_, 0.5) / items, quantile(whole_, 0.5) / items};
  }

 private:
  std::vector<double> whole_;
  std::vector<double> wait_;
  std::vector<double> work_;
};

// Graphics APIs count in 32 bits.
std::uint32_t count_of(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

// Ends the program with a message.
[[noreturn]] void fail(const std::string& message);

}  // namespace fenceline::bench
