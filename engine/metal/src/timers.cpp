#include "timers.hpp"

#include <algorithm>

namespace fenceline::metal {
namespace {

// MTLCounterDontSample and MTLCounterErrorValue, which older versions of metal-cpp lack.
constexpr NS::UInteger dont_sample = ~NS::UInteger{0};
constexpr std::uint64_t failed_sample = ~std::uint64_t{0};

}  // namespace

// Sample buffers are scarce, so only a list that times a pass gets one.
bool Timers::prepare() {
  if (samples_) return true;
  if (!device_.supportsCounterSampling(MTL::CounterSamplingPointAtStageBoundary)) return false;
  const NS::Array* sets = device_.counterSets();
  for (NS::UInteger i = 0; i < sets->count(); ++i) {
    const auto* set = sets->object<MTL::CounterSet>(i);
    if (!set->name()->isEqualToString(MTL::CommonCounterSetTimestamp)) continue;
    const auto descriptor = make<MTL::CounterSampleBufferDescriptor>();
    descriptor->setCounterSet(set);
    descriptor->setStorageMode(MTL::StorageModeShared);
    descriptor->setSampleCount(2 * seam::max_timed_passes);
    samples_ = NS::TransferPtr(device_.newCounterSampleBuffer(descriptor.get(), nullptr));
    device_.sampleTimestamps(&cpu_origin_, &gpu_origin_);
  }
  return static_cast<bool>(samples_);
}

void Timers::attach(MTL::RenderPassDescriptor& pass, std::uint32_t timer) {
  if (!prepare()) return;
  auto* attachment = pass.sampleBufferAttachments()->object(0);
  attachment->setSampleBuffer(samples_.get());
  attachment->setStartOfVertexSampleIndex(2 * timer);
  attachment->setEndOfVertexSampleIndex(dont_sample);
  attachment->setStartOfFragmentSampleIndex(dont_sample);
  attachment->setEndOfFragmentSampleIndex(2 * timer + 1);
}

void Timers::attach(MTL::ComputePassDescriptor& pass, std::uint32_t timer) {
  if (!prepare()) return;
  auto* attachment = pass.sampleBufferAttachments()->object(0);
  attachment->setSampleBuffer(samples_.get());
  attachment->setStartOfEncoderSampleIndex(2 * timer);
  attachment->setEndOfEncoderSampleIndex(2 * timer + 1);
}

void Timers::read(std::span<std::chrono::nanoseconds> durations) {
  std::ranges::fill(durations, std::chrono::nanoseconds{});
  if (!samples_ || durations.empty()) return;
  const AutoreleasePool pool;
  const NS::Data* data = samples_->resolveCounterRange(NS::Range(0, 2 * durations.size()));
  // The GPU's clock has a unit of its own, which two joint readings of both clocks give in nanoseconds.
  MTL::Timestamp cpu = 0;
  MTL::Timestamp gpu = 0;
  device_.sampleTimestamps(&cpu, &gpu);
  if (data == nullptr || gpu == gpu_origin_) return;
  const double tick = static_cast<double>(cpu - cpu_origin_) / static_cast<double>(gpu - gpu_origin_);

  const auto* stamps = static_cast<const MTL::CounterResultTimestamp*>(data->mutableBytes());
  for (std::size_t i = 0; i < durations.size(); ++i) {
    const std::uint64_t start = stamps[2 * i].timestamp;
    const std::uint64_t end = stamps[2 * i + 1].timestamp;
    if (start == 0 || end == failed_sample || end < start) continue;
    durations[i] = std::chrono::nanoseconds(static_cast<std::int64_t>(static_cast<double>(end - start) * tick));
  }
}

}  // namespace fenceline::metal
