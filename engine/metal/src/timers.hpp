#pragma once

#include <fenceline/seam/command_list.hpp>

#include "cocoa.hpp"

namespace fenceline::metal {

/// The GPU timestamps of one list, sampled where its passes start and end. Apple silicon can do that; other GPUs get
/// zeros.
class Timers {
 public:
  explicit Timers(MTL::Device& device) : device_(device) {}

  void attach(MTL::RenderPassDescriptor& pass, std::uint32_t timer);
  void attach(MTL::ComputePassDescriptor& pass, std::uint32_t timer);
  void read(std::span<std::chrono::nanoseconds> durations);

 private:
  bool prepare();

  MTL::Device& device_;
  Ref<MTL::CounterSampleBuffer> samples_;
  MTL::Timestamp cpu_origin_ = 0;
  MTL::Timestamp gpu_origin_ = 0;
};

}  // namespace fenceline::metal
