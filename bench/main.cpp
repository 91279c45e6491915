#include <CLI/CLI.hpp>
#include <cstdio>
#include <fenceline/vulkan.hpp>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "suites.hpp"

namespace fenceline::bench {
namespace {

// The row of `raw` that a row is compared with, if there is one.
const Measurement* baseline_of(const Report& report, const Measurement& row) {
  const std::string workload = row.workload == "draw_list"        ? "draws"
                               : row.workload == "buffers_staged" ? "buffers"
                                                                  : row.workload;
  const auto found = std::ranges::find_if(
      report, [&](const auto& other) { return other.workload == workload && other.subject == "raw"; });
  return found == report.end() ? nullptr : &*found;
}

void print(const Report& rows) {
  std::printf("\n%-46s %-10s %12s %12s %12s %7s %7s\n", "ns for each item", "", "median", "p99", "wait", "CPU",
              "whole");
  for (const Measurement& row : rows) {
    std::printf("%-46s %-10s %12.1f %12.1f %12.1f", row.workload.c_str(), row.subject.c_str(), row.median_ns,
                row.p99_ns, row.wait_ns);
    if (const Measurement* raw = baseline_of(rows, row))
      std::printf(" %6.2fx %6.2fx", row.median_ns / raw->median_ns, row.whole_ns / raw->whole_ns);
    std::printf("%s%s\n", row.note.empty() ? "" : "  ", row.note.c_str());
  }
  std::fflush(stdout);
}

void write_json(const std::string& path, const std::string& device, const Report& report) {
  nlohmann::json results = nlohmann::json::array();
  for (const Measurement& row : report) {
    results.push_back({{"workload", row.workload},
                       {"subject", row.subject},
                       {"median_ns", row.median_ns},
                       {"p99_ns", row.p99_ns},
                       {"wait_ns", row.wait_ns},
                       {"whole_ns", row.whole_ns},
                       {"note", row.note}});
  }
  std::ofstream file(path);
  if (!(file << nlohmann::json{{"device", device}, {"results", results}}.dump(2) << std::flush))
    fail("cannot write " + path);
}

}  // namespace

void fail(const std::string& message) {
  std::fprintf(stderr, "engine_bench: %s\n", message.c_str());
  std::exit(1);
}

}  // namespace fenceline::bench

int main(int argc, char** argv) {
  using namespace fenceline::bench;
  const std::map<std::string, Suite*> suites{
      {"compare", compare}, {"scaling", scaling}, {"calls", calls}, {"pacing", pacing}, {"pipelines", pipelines}};
  std::vector<std::string> chosen{"compare"};
  Settings settings;
  std::string json_path;
  CLI::App app("Measures what Fenceline costs the CPU. CPU and whole are ratios to hand-written Vulkan.");
  app.add_option("suites", chosen, "What to measure")->check(CLI::IsMember(suites))->capture_default_str();
  app.add_option("--device", settings.device, "Part of a device's name");
  app.add_option("--workloads", settings.workloads, "Compare only these")->delimiter(',');
  app.add_option("--subjects", settings.subjects, "Compare only these")->delimiter(',');
  app.add_option("--frames", settings.frames, "Frames to time")->check(CLI::Range(1, 4000))->capture_default_str();
  app.add_option("--warm-up", settings.warm_up, "Frames before those")->check(CLI::Range(0, 90))->capture_default_str();
  app.add_option("--runs", settings.runs, "Runs of each comparison; the median one is shown")
      ->check(CLI::Range(1, 99))
      ->capture_default_str();
  app.add_option("--json", json_path, "Also write the results to this file");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  // Kept open, and with it the driver: NVIDIA's cannot be loaded and unloaded more than a few dozen times.
  const auto device = fenceline::vulkan::create_device({.adapter = settings.device});
  if (!device) fail(device.error().message);
  const fenceline::AdapterInfo& adapter = device->info().adapter;
  settings.device = adapter.name;
  std::printf("%s%s\n", adapter.name.c_str(),
              adapter.software ? ", a software driver: these figures say nothing about GPUs" : "");
  Report all;
  for (const std::string& name : chosen) {
    Report rows;
    suites.at(name)(settings, rows);
    print(rows);
    all.insert(all.end(), rows.begin(), rows.end());
  }
  if (!json_path.empty()) write_json(json_path, settings.device, all);
}
