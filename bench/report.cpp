#include "report.hpp"

#include <cstdio>
#include <utility>

namespace fenceline::bench {
namespace {

// The row of `raw` that a row is compared with, if there is one.
const Measurement* baseline_of(const std::vector<Measurement>& rows, const Measurement& row) {
  const std::string workload = row.workload == "draw_list"        ? "draws"
                               : row.workload == "buffers_staged" ? "buffers"
                                                                  : row.workload;
  const auto found = std::find_if(rows.rbegin(), rows.rend(), [&](const auto& other) {
    return other.workload == workload && other.subject == "raw";
  });
  return found == rows.rend() ? nullptr : &*found;
}

void complain(const std::string& message) { std::fprintf(stderr, "engine_bench: %s\n", message.c_str()); }

}  // namespace

void Report::push_back(Measurement row) {
  const Measurement& added = rows_.emplace_back(std::move(row));
  if (std::exchange(needs_heading_, false)) {
    std::printf("\n%-46s %-10s %12s %12s %12s %12s %7s %7s%s\n", "ns for each item", "", "median", "p99", "wait",
                "with wait", "CPU", "whole", added.ratios ? "    CPU range  whole range" : "");
  }
  std::printf("%-46s %-10s %12.1f %12.1f %12.1f %12.1f", added.workload.c_str(), added.subject.c_str(), added.median_ns,
              added.p99_ns, added.wait_ns, added.whole_ns);
  if (added.ratios) {
    const auto& [cpu, whole] = *added.ratios;
    std::printf(" %6.2fx %6.2fx %6.2f-%-5.2f %6.2f-%-5.2f", cpu.median, whole.median, cpu.least, cpu.most, whole.least,
                whole.most);
  } else if (const Measurement* raw = baseline_of(rows_, added)) {
    std::printf(" %6.2fx %6.2fx", added.median_ns / raw->median_ns, added.whole_ns / raw->whole_ns);
  }
  std::printf("%s%s\n", added.note.empty() ? "" : "  ", added.note.c_str());
  std::fflush(stdout);
}

void Report::add_fault(const std::string& message) {
  complain(message);
  has_faults_ = true;
}

void fail(const std::string& message) {
  complain(message);
  std::exit(1);
}

}  // namespace fenceline::bench
