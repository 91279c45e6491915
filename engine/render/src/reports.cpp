#include <algorithm>

#include "memory.hpp"
#include "visit.hpp"

namespace fenceline {
namespace {

// Calls visit(footprint, provenance) for each live buffer and texture.
template <class Visit>
void for_each_allocation(detail::Core& core, detail::Lock&, Visit visit) {
  core.buffers.for_each(
      [&](BufferHandle handle, detail::BufferSlot& slot) { visit(*slot.storage, slot.history.of(handle)); });
  core.textures.for_each([&](TextureHandle handle, detail::TextureSlot& slot) {
    if (!slot.backbuffer) visit(*slot.native, slot.history.of(handle));
  });
}

}  // namespace

MemoryReport Device::memory() const {
  detail::Core& core = this->core();
  const detail::Visit visit(core, detail::Visit::unlocked);
  MemoryReport report{.heaps = visit ? core.backend->heaps() : std::vector<HeapReport>(),
                      .limit = core.desc.memory_limit,
                      .swapchains = core.swapchain_bytes};
  const detail::Lock lock(core.mutex);
  report.categories = core.category_bytes;
  report.padding = core.padding_bytes;
  report.retired = core.retired_bytes;
  report.cached = core.texture_cache.bytes();
  report.allocated = core.allocated_bytes;
  for (const detail::BufferPool* pool : core.pools()) report.pool_slack += pool->slack();
  return report;
}

std::vector<ResourceReport> Device::largest_resources(std::size_t count) const {
  std::vector<ResourceReport> largest;  // a heap, with its smallest on top
  constexpr auto by_size = [](const ResourceReport& a, const ResourceReport& b) { return a.bytes > b.bytes; };
  if (count == 0) return largest;
  detail::Lock lock(core().mutex);
  for_each_allocation(*core_, lock, [&](detail::Footprint footprint, const detail::Provenance& provenance) {
    if (largest.size() == count) {
      if (footprint.bytes <= largest.front().bytes) return;
      std::ranges::pop_heap(largest, by_size);
      largest.pop_back();
    }
    largest.push_back({provenance.name, footprint.category, footprint.bytes, provenance.created});
    std::ranges::push_heap(largest, by_size);
  });
  std::ranges::sort_heap(largest, by_size);
  return largest;
}

std::string Device::allocator_json() const {
  const detail::Visit visit(core(), detail::Visit::unlocked);
  return visit ? core_->backend->allocator_json() : "{}";
}

FrameReport Device::last_frame() const {
  const detail::Lock lock(core().mutex);
  return core_->last_frame;
}

std::vector<PassTime> Device::pass_times() const {
  const detail::Lock lock(core().mutex);
  return core_->pass_times;
}

}  // namespace fenceline
