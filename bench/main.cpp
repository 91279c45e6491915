#include <CLI/CLI.hpp>
#include <cstdio>
#include <fenceline/vulkan.hpp>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "suites.hpp"

namespace fenceline::bench {
namespace {

void add_spread(nlohmann::json& row, const std::string& name, const Spread& spread) {
  row[name] = spread.median;
  row[name + "_min"] = spread.least;
  row[name + "_max"] = spread.most;
}

void write_json(const std::string& path, const std::string& device, const Report& report) {
  nlohmann::json results = nlohmann::json::array();
  for (const Measurement& row : report.rows()) {
    results.push_back({{"workload", row.workload},
                       {"subject", row.subject},
                       {"median_ns", row.median_ns},
                       {"p99_ns", row.p99_ns},
                       {"wait_ns", row.wait_ns},
                       {"whole_ns", row.whole_ns},
                       {"note", row.note}});
    if (!row.ratios) continue;
    add_spread(results.back(), "cpu_ratio", row.ratios->cpu);
    add_spread(results.back(), "whole_ratio", row.ratios->whole);
  }
  std::ofstream file(path);
  if (!(file << nlohmann::json{{"device", device}, {"results", results}}.dump(2) << std::flush))
    fail("cannot write " + path);
}

}  // namespace
}  // namespace fenceline::bench

int main(int argc, char** argv) {
  using namespace fenceline::bench;
  const std::map<std::string, Suite*> suites{{"compare", compare}, {"frames", frames}, {"scaling", scaling},
                                             {"calls", calls},     {"pacing", pacing}, {"pipelines", pipelines}};
  std::vector<std::string> chosen{"compare", "frames"};
  Settings settings;
  std::string json_path;
  CLI::App app("Measures what Fenceline costs the CPU. CPU and whole are ratios to hand-written Vulkan.");
  app.add_option("suites", chosen, "What to measure")->check(CLI::IsMember(suites))->capture_default_str();
  app.add_option("--device", settings.device, "Part of a device's name");
  app.add_option("--workloads", settings.workloads, "Compare only these")->delimiter(',');
  app.add_option("--subjects", settings.subjects, "Compare only these")->delimiter(',');
  app.add_option("--frames", settings.frames, "Frames to time")->check(CLI::Range(1, 4000))->capture_default_str();
  app.add_option("--warm-up", settings.warm_up, "Frames before those")->check(CLI::Range(0, 90))->capture_default_str();
  app.add_option("--runs", settings.runs, "Runs of each comparison; the median is shown")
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
  Report report;
  for (const std::string& name : chosen) {
    report.start_table();
    suites.at(name)(settings, report);
  }
  if (!json_path.empty()) write_json(json_path, settings.device, report);
  return report.has_faults() ? 1 : 0;
}
