#include <fenceline/vulkan.hpp>
#include <lit.frag.hpp>
#include <lit.vert.hpp>
#include <random>

#include "suites.hpp"

namespace fenceline::bench {
namespace {

Measurement make_each(Device& device, std::span<const float> salts, std::string name, std::string subject) {
  Samples samples;
  for (const float salt : salts) {
    Pipeline made;
    samples.add(time([&] {
      made = device
                 .create_pipeline({.vertex = shaders::lit_vert,
                                   .fragment = shaders::lit_frag,
                                   .streams = {{24, {{Format::rgb32_float, 0}, {Format::rgb32_float, 12}}}},
                                   .color = {{Format::rgba8_srgb}},
                                   .depth = {Format::depth32_float},
                                   .specialization = {{0, salt}}})
                 .value();
    }));
  }
  return samples.summary("create_pipeline, " + std::move(name), std::move(subject));
}

}  // namespace

void pipelines(const Settings& settings, Report& report) {
  std::random_device entropy;  // a seed would find the last run's pipelines in the driver's cache on disk
  for (const bool both_forms : {true, false}) {
    std::vector<float> salts(std::min(settings.frames, 20U));
    std::ranges::generate(salts, [&] { return std::uniform_real_distribution<float>(1, 2)(entropy); });
    const std::string subject = both_forms ? "both forms" : "as written";
    DeviceDesc desc{.adapter = settings.device, .fast_paths = both_forms};

    Device device = vulkan::create_device(desc).value();
    report.push_back(make_each(device, salts, "new to the driver", subject));
    const std::vector<std::byte> saved = device.pipeline_cache().value();
    desc.pipeline_cache = saved;
    Device later = vulkan::create_device(desc).value();
    report.push_back(make_each(later, salts, "from a saved cache", subject));
  }
}

}  // namespace fenceline::bench
