#include "app/figures.hpp"

#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace viewer {

using namespace fenceline;

namespace {

using Json = nlohmann::ordered_json;

double microseconds(std::chrono::nanoseconds time) { return std::chrono::duration<double, std::micro>(time).count(); }

std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

Json scene_json(const LoadedScene& shown) {
  const GpuScene* scene = shown.scene.get();
  return {{"file", display_name(shown.path)},
          {"triangles", scene ? scene->triangles() : 0},
          {"load_ms", shown.duration.count()},
          {"asset_bytes", scene ? scene->asset_bytes() : 0},
          {"replaced_resources", scene ? scene->replaced_resources() : 0}};
}

std::uint64_t reserved_bytes(const MemoryReport& memory) {
  std::uint64_t reserved = 0;
  for (const HeapReport& heap : memory.heaps) reserved += heap.reserved;
  return reserved;
}

Json memory_json(const MemoryReport& memory) {
  Json categories;
  for (std::size_t index = 0; index < category_names.size(); ++index)
    categories[category_names[index]] = memory.categories[index];
  Json heaps = Json::array();
  for (const HeapReport& heap : memory.heaps) {
    heaps.push_back({{"used", heap.used},
                     {"budget", heap.budget},
                     {"reserved", heap.reserved},
                     {"device_local", heap.device_local},
                     {"estimated", heap.estimated}});
  }
  return {{"categories", categories},
          {"retired_bytes", memory.retired},
          {"allocated_bytes", memory.allocated},
          {"reserved_bytes", reserved_bytes(memory)},
          {"limit_bytes", memory.limit},
          {"heaps", heaps}};
}

/// Items that add up to what the engine has reserved.
Json account_json(const MemoryReport& memory, std::uint64_t assets) {
  const auto minus = [](std::uint64_t a, std::uint64_t b) { return static_cast<std::int64_t>(a - b); };
  return {{"assets", assets},
          {"asset_alignment_and_hud", minus(memory[Category::mesh] + memory[Category::texture], assets)},
          {"uniforms", memory[Category::uniform]},
          {"rings_and_staging", memory[Category::transient]},
          {"depth_and_other_targets", memory[Category::target]},
          {"retired", memory.retired},
          {"texture_cache", memory.cached},
          {"pool_slack", memory.pool_slack},
          {"block_slack", minus(reserved_bytes(memory), memory.allocated)}};
}

}  // namespace

void FrameTotals::add(const FrameReport& frame) {
  ++frames;
  for (std::size_t zone = 0; zone < zones.size(); ++zone) zones[zone] += frame.zones[zone];
}

std::string stats_json(const Device& device, const LoadedScene& shown, const FrameTotals& totals,
                       const Controls& controls, std::uint64_t validation_messages) {
  Json zones;
  for (std::size_t zone = 0; zone < zone_names.size(); ++zone) {
    zones[zone_names[zone]] =
        microseconds(totals.zones[zone]) / static_cast<double>(std::max<std::uint64_t>(totals.frames, 1));
  }
  Json passes = Json::object();
  for (const PassTime& pass : device.pass_times()) passes[pass.name] = microseconds(pass.duration);
  const FrameReport last = device.last_frame();
  return to_text({{"backend", device.info().backend},
                  {"device", device.info().adapter.name},
                  {"frames", totals.frames},
                  {"frames_in_flight", device.frames_in_flight()},
                  {"present_mode", present_mode_names[static_cast<std::size_t>(controls.present_mode)]},
                  {"validation_messages", validation_messages},
                  {"scene", scene_json(shown)},
                  {"last_frame", {{"passes", last.passes}, {"draws", last.draws}}},
                  {"memory", memory_json(device.memory())},
                  {"zones_us", zones},
                  {"gpu_us", passes}});
}

std::string memory_dump_json(const Device& device, const LoadedScene& shown) {
  const MemoryReport memory = device.memory();
  Json dump = memory_json(memory);
  dump["account"] = account_json(memory, shown.scene ? shown.scene->asset_bytes() : 0);
  dump["alignment_bytes"] = memory.padding;
  dump["swapchain_bytes"] = memory.swapchains;
  Json& resources = dump["resources"] = Json::array();
  for (const ResourceReport& resource : device.largest_resources(1000)) {
    resources.push_back({{"name", resource.name},
                         {"category", category_names[static_cast<std::size_t>(resource.category)]},
                         {"bytes", resource.bytes}});
  }
  dump["allocator"] = Json::parse(device.allocator_json());
  return to_text(dump);
}

}  // namespace viewer
