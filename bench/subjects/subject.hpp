#pragma once

#include <memory>
#include <optional>

#include "measure.hpp"
#include "workload.hpp"

namespace fenceline::bench {

// One way to draw a Scene: a library, or a style of plain Vulkan.
class Subject {
 public:
  virtual ~Subject() = default;
  // Waits, reclaims, creates, uploads, records and submits. Returns how long it waited.
  virtual Nanoseconds frame() = 0;
  // Where the time of the last frame went, if the subject can tell.
  virtual std::string note() { return {}; }
  // The target, after the last frame.
  virtual std::vector<Pixel> picture() = 0;
};

// Each gives null if it cannot run on the device with this name.
using MakeSubject = std::unique_ptr<Subject>(Scene& scene, const std::string& device);
MakeSubject make_fenceline, make_raw, make_tutorial, make_sdl3, make_wgpu;

// Times a workload on one subject, and ends the program if its picture is wrong.
std::optional<Measurement> run_subject(const Settings& settings, const Workload& workload, const std::string& name,
                                       MakeSubject* make);

}  // namespace fenceline::bench
