#include "api/core.hpp"

namespace fenceline {

using detail::Lock;
using detail::Visit;

const DeviceInfo& Device::info() const { return core().context.info(); }

bool Device::supports(Format format, Usage usage, std::uint32_t samples) const {
  Visit visit(core().context);
  return visit && visit.lock.without([&] { return core_->context.backend().supports(format, usage, samples); });
}

MemoryReport Device::memory() const {
  Visit visit(core().context);
  MemoryReport report = core_->ledger.report(visit.lock);
  if (visit) report.heaps = visit.lock.without([&] { return core_->context.backend().heaps(); });
  return report;
}

std::vector<ResourceReport> Device::largest_resources(std::size_t count) const {
  const Lock lock(core().context.mutex());
  return core_->resources.largest(lock, count);
}

std::string Device::allocator_json() const {
  Visit visit(core().context);
  return visit ? visit.lock.without([&] { return core_->context.backend().allocator_json(); }) : "{}";
}

FrameReport Device::last_frame() const {
  const Lock lock(core().context.mutex());
  return core_->frames.last_report(lock);
}

std::vector<PassTime> Device::pass_times() const {
  const Lock lock(core().context.mutex());
  return core_->recordings.pass_times(lock);
}

}  // namespace fenceline
