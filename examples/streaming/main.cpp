// Four threads stream 256 MiB of tiles through a limit of 32 MiB, while the frame loop draws those that have arrived.
// When memory runs short, the oldest tile goes, whether or not the GPU is drawing it. It has no window, so --headless
// changes nothing.
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <deque>
#include <fenceline/vulkan.hpp>
#include <mutex>
#include <thread>
#include <tile.frag.hpp>
#include <tile.vert.hpp>

using namespace fenceline;

namespace {

constexpr std::uint32_t tile_count = 256;
constexpr Extent tile_size{512, 512};
constexpr std::uint64_t memory_limit = 32 << 20;

struct Tile {
  std::uint32_t place = 0;
  Upload<Texture> upload;
  Group group;
};

class Tiles {
 public:
  void load(Device& device, std::uint32_t place) {
    const std::vector<std::uint32_t> texels(tile_size.width * tile_size.height, 0xff000000 | place * 0x3d7a11);
    const auto try_upload = [&] { return device.upload_texture({.name = "tile", .size = tile_size, .data = texels}); };
    auto upload = try_upload();
    // The engine never waits for an open recording, so what was dropped may not be free until the frame has ended.
    while (!upload && upload.error().code == ErrorCode::out_of_memory) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      upload = try_upload();
    }
    Group group = device.create_group({.bindings = {sampled(upload->resource)}}).value();
    const std::lock_guard lock(mutex_);
    tiles_.push_back({place, *std::move(upload), std::move(group)});
  }

  void drop_oldest() {
    const std::lock_guard lock(mutex_);
    if (!tiles_.empty()) tiles_.pop_front();
  }

  // The lock keeps a tile from being dropped before its draw is recorded. After that it may go at any time.
  void draw(Device& device, RenderPass& pass, PipelineHandle pipeline) {
    const std::lock_guard lock(mutex_);
    for (const Tile& tile : tiles_) {
      if (!device.is_complete(tile.upload.ticket)) continue;
      pass.draw({.pipeline = pipeline, .groups = {tile.group}, .constants = tile.place, .count = 4});
    }
  }

  void clear() { tiles_.clear(); }

 private:
  std::mutex mutex_;
  std::deque<Tile> tiles_;
};

}  // namespace

int main() {
  Tiles tiles;
  Device device = vulkan::create_device(
                      {.memory_limit = memory_limit, .on_memory_pressure = [&](std::uint64_t) { tiles.drop_oldest(); }})
                      .value();
  Surface surface = device.create_surface({.size = {256, 256}}).value();
  const Pipeline pipeline = device
                                .create_pipeline({.vertex = shaders::tile_vert,
                                                  .fragment = shaders::tile_frag,
                                                  .topology = Topology::triangle_strip,
                                                  .color = {{surface.format()}}})
                                .value();

  std::atomic<std::uint32_t> started = 0;
  std::atomic<std::uint32_t> loaded = 0;
  std::vector<std::thread> loaders(4);
  for (std::thread& loader : loaders) {
    loader = std::thread([&] {
      for (std::uint32_t place = started++; place < tile_count; place = started++, ++loaded) tiles.load(device, place);
    });
  }

  std::uint64_t peak = 0;
  while (loaded < tile_count) {
    Frame frame = device.begin_frame(surface).value();
    frame.render({.color = {{frame.backbuffer(), Color{}}}},
                 [&](RenderPass& pass) { tiles.draw(device, pass, pipeline); });
    if (const auto shown = frame.present(); !shown && shown.error().code != ErrorCode::out_of_memory)
      abort_with(shown.error());
    peak = std::max(peak, device.memory().allocated);
  }
  for (std::thread& loader : loaders) loader.join();
  tiles.clear();

  std::printf("Streamed %u MiB with at most %u MiB allocated.\n", tile_count, static_cast<unsigned>(peak >> 20));
  return peak <= memory_limit ? 0 : 1;
}
