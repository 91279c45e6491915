// What a Device tells about itself. Thread safety: all of these are plain values.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <fenceline/render/handles.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace fenceline {

/// A GPU, or a driver that stands in for one.
struct AdapterInfo {
  std::string name{};
  bool software = false;
};

/// The largest things that a device can do.
struct Limits {
  std::uint32_t texture_size = 0;
  std::uint32_t volume_size = 0;
  std::uint32_t texture_layers = 0;
  std::uint32_t workgroups = 0;  ///< along each axis
  std::uint64_t buffer_bytes = 0;
  std::uint64_t uniform_binding_bytes = 0;
  std::uint64_t storage_binding_bytes = 0;
  std::uint32_t workgroup_invocations = 0;
  std::array<std::uint32_t, 3> workgroup_size{};
  std::uint32_t shared_bytes = 0;         ///< of one workgroup
  std::uint32_t attribute_locations = 0;  ///< of a vertex shader's inputs
  std::uint32_t stage_locations = 0;      ///< of the values between stages
  bool cube_arrays = false;
};

/// Facts about a device that never change.
struct DeviceInfo {
  std::string_view backend{};  ///< "vulkan" or "metal"
  AdapterInfo adapter{};
  Limits limits{};
  bool direct_writes = false;   ///< whether a buffer's first data needs no staging
  bool transfer_queue = false;  ///< whether background uploads have a queue of their own
};

/// What memory is for. It follows from a resource's usage.
enum class Category : std::uint8_t {
  mesh,       ///< buffers that are not uniform
  texture,    ///< textures that are not targets
  uniform,    ///< uniform buffers
  transient,  ///< staging, read-backs, constants and transient buffers
  target,     ///< render targets
};
/// The names of the categories, in order.
inline constexpr std::array<std::string_view, 5> category_names{"mesh", "texture", "uniform", "transient", "target"};

/// One of the driver's memory heaps.
struct HeapReport {
  std::uint64_t used = 0;      ///< by this process, as the driver counts it
  std::uint64_t budget = 0;    ///< what this process may use; it can fall below `used`
  std::uint64_t reserved = 0;  ///< by the engine, in whole blocks
  bool device_local = false;
  bool estimated = false;  ///< the driver reports no budget, so `used` and `budget` are estimates
};

/// Where memory has gone, in bytes. The categories, `retired`, `cached` and `pool_slack` add up to `allocated`.
struct MemoryReport {
  std::vector<HeapReport> heaps{};
  std::array<std::uint64_t, category_names.size()> categories{};  ///< live resources, with their padding
  std::uint64_t padding = 0;                                      ///< the part of the categories that is alignment
  std::uint64_t retired = 0;                                      ///< destroyed, and waiting for the GPU
  std::uint64_t cached = 0;                                       ///< textures kept for reuse
  std::uint64_t pool_slack = 0;                                   ///< free ranges of the buffers that small ones share
  std::uint64_t allocated = 0;   ///< all native buffers and textures; this is what DeviceDesc::memory_limit bounds
  std::uint64_t limit = 0;       ///< DeviceDesc::memory_limit
  std::uint64_t swapchains = 0;  ///< an estimate of the windows' images, which the driver allocates

  /// The bytes of one category.
  [[nodiscard]] std::uint64_t operator[](Category category) const {
    return categories[static_cast<std::size_t>(category)];
  }
};

/// A count of bytes for people to read, such as "1.5 MiB".
[[nodiscard]] std::string format_bytes(std::uint64_t bytes);

/// A live buffer or texture.
struct ResourceReport {
  std::string name{};
  Category category{};
  std::uint64_t bytes = 0;
  Where created{};
};

/// The steps of a frame on the CPU, in order.
enum class Zone : std::uint8_t { wait_fence, flush_deletions, acquire, record, submit, present };
/// The names of the zones, in order.
inline constexpr std::array<const char*, 6> zone_names{"wait_fence", "flush_deletions", "acquire",
                                                       "record",     "submit",          "present"};

/// What one frame did on the CPU.
struct FrameReport {
  std::uint64_t number = 0;
  std::array<std::chrono::nanoseconds, zone_names.size()> zones{};
  std::uint32_t passes = 0;
  std::uint32_t draws = 0;
  std::uint32_t merged_draws = 0;  ///< those of them that ran the merged form of their pipeline
  std::uint32_t dispatches = 0;

  /// The time of one zone.
  [[nodiscard]] std::chrono::nanoseconds operator[](Zone zone) const { return zones[static_cast<std::size_t>(zone)]; }
};

/// How long the GPU took over one render or compute pass.
struct PassTime {
  std::string name{};
  std::chrono::nanoseconds duration{};
};

}  // namespace fenceline
