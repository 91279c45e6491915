#include <bit>
#include <count.comp.hpp>
#include <deque>
#include <fenceline/lifetime.hpp>

#include "stage.hpp"
#include "suites.hpp"

namespace fenceline::bench {
namespace {

std::string describe_size(std::uint64_t bytes) {
  return bytes >= 1 << 20 ? std::to_string(bytes >> 20) + " MiB" : std::to_string(bytes) + " B";
}

Settings shortened(Settings settings) {
  settings.warm_up = std::min(settings.warm_up, 5U);
  settings.frames = std::min(settings.frames, 20U);
  return settings;
}

// Times a call that stands alone.
template <class Call>
Measurement repeat(const Settings& settings, std::string name, std::string subject, double items, Call call) {
  Samples samples;
  for (std::uint32_t round = 0; round < settings.warm_up + settings.frames; ++round) {
    const Nanoseconds whole = time(call);
    if (round >= settings.warm_up) samples.add(whole);
  }
  return samples.summary(std::move(name), std::move(subject), items);
}

void time_draws(const Settings& settings, std::uint32_t count, Report& report) {
  Scene scene({"", Kind::draws, count});
  Stage stage(scene, {.adapter = settings.device});
  const std::array pipelines{stage.make_pipeline(Cull::back), stage.make_pipeline(Cull::front)};
  std::vector<Buffer> indices(lasting_count);
  for (Buffer& buffer : indices)
    buffer = stage.device.create_buffer({.usage = Usage::index, .data = std::array{0U, 1U, 2U}}).value();

  const auto measure = [&](const std::string& name, bool as_list, auto change) {
    report.push_back(stage.measure(settings, std::to_string(count) + " " + name, count, [&](Frame& frame) {
      const auto changed = [&](std::uint32_t item) {
        Draw draw = stage.draw_of(item);
        change(frame, draw, item);
        return draw;
      };
      stage.render(frame, [&](RenderPass& pass) {
        pass.draw_list([&](DrawList& list) {
          for (std::uint32_t item = 0; item < count; ++item)
            as_list ? list.add(changed(item)) : pass.draw(changed(item));
        });
      });
    }));
  };
  const auto alternate = [&](Frame&, Draw& draw, std::uint32_t item) { draw.pipeline = pipelines[item % 2]; };
  measure("indexed draws", false,
          [&](Frame&, Draw& draw, std::uint32_t item) { draw.indices = indices[scene.items[item].mesh]; });
  measure("instanced draws", false, [](Frame&, Draw& draw, std::uint32_t) { draw.instances = 4; });
  measure("pipeline changes", false, alternate);
  measure("pipeline changes in a draw list", true, alternate);
  measure("draws with a transient group", false, [&](Frame& frame, Draw& draw, std::uint32_t item) {
    draw.groups[0] = frame.transient_group({sampled(stage.textures[scene.items[item].texture])});
  });
  measure("draws with a transient buffer", false, [&](Frame& frame, Draw& draw, std::uint32_t) {
    draw.vertices = frame.transient_buffer(Usage::vertex, scene.lasting_mesh(0));
  });

  const Pipeline counter = stage.device.create_pipeline({.compute = shaders::count_comp}).value();
  const Buffer counters = stage.device.create_buffer({.usage = Usage::storage, .size = 256}).value();
  const Group lasting = stage.device.create_group({.bindings = {storage(counters)}}).value();
  for (const bool transient : {false, true}) {
    const std::string name = std::to_string(count) + (transient ? " dispatches with a transient group" : " dispatches");
    report.push_back(stage.measure(shortened(settings), name, count, [&](Frame& frame) {
      frame.compute("count", [&](ComputePass& pass) {
        for (std::uint32_t item = 0; item < count; ++item) {
          pass.dispatch({counter, {transient ? frame.transient_group({storage(counters)}) : lasting}, 0U});
        }
      });
    }));
  }
}

void time_transfers(const Settings& settings, std::uint32_t bytes, std::uint32_t count, Report& report) {
  Scene scene({});
  Stage stage(scene, {.adapter = settings.device});
  Device& device = stage.device;
  const std::vector<std::byte> data(bytes, std::byte{1});
  const BufferDesc buffer_desc{.usage = Usage::storage, .data = data};
  const std::uint32_t side = 1U << (std::bit_width(bytes / 4) / 2);
  std::vector<Buffer> buffers(count);
  for (Buffer& buffer : buffers) buffer = device.create_buffer(buffer_desc).value();

  const auto measure = [&](const std::string& name, auto call) {
    report.push_back(stage.measure(settings, name + ", " + describe_size(bytes), count, [&](Frame&) {
      for (const Buffer& buffer : buffers) call(buffer);
    }));
  };
  measure("Device::write", [&](const Buffer& buffer) { device.write(buffer, data).value(); });
  measure("create_buffer", [&](const Buffer&) { device.create_buffer(buffer_desc).value(); });
  measure("upload_buffer", [&](const Buffer&) { device.upload_buffer(buffer_desc).value(); });
  const TextureDesc texture_desc{.size = {side, side}, .mips = all_mips, .data = data};
  measure("create_texture with mips", [&](const Buffer&) { device.create_texture(texture_desc).value(); });
  measure("upload_texture with mips", [&](const Buffer&) { device.upload_texture(texture_desc).value(); });
  const auto in_pass = [&](const std::string& name, auto call) {
    report.push_back(stage.measure(settings, name + ", " + describe_size(bytes), count, [&](Frame& frame) {
      frame.copy([&](CopyPass& pass) {
        for (const Buffer& buffer : buffers) call(pass, buffer);
      });
    }));
  };
  in_pass("CopyPass::write", [&](CopyPass& pass, const Buffer& buffer) { pass.write(buffer, data); });
  in_pass("CopyPass::read", [&](CopyPass& pass, const Buffer& buffer) { (void)pass.read(buffer); });
  report.push_back(repeat(settings, "Device::read and wait, " + describe_size(bytes), "fenceline", 1,
                          [&] { device.read(buffers[0])->wait().value(); }));
  measure("resize", [&](const Buffer& buffer) { device.resize(buffer, device.size_of(buffer).value() ^ 16).value(); });
}

void time_start_up(const Settings& settings, Report& report) {
  report.push_back(repeat(settings, "create and drop a device", "fenceline", 1,
                          [&] { vulkan::create_device({.adapter = settings.device}).value(); }));
}

// Frames of closures with three captures, as a VMA buffer needs, through the queue and through the usual deque.
void time_deletion_queue(const Settings& settings, std::uint32_t count, Report& report) {
  const std::string name = "retire and reclaim " + std::to_string(count) + " closures";
  std::uint64_t freed = 0;
  std::uint64_t frame = 0;
  const auto deleter = [&](std::uint64_t item) {
    return [total = &freed, item, stamp = frame] { *total += item + stamp; };
  };

  DeletionQueue<> queue;
  report.push_back(repeat(settings, name, "fenceline", count, [&] {
    queue.reclaim(++frame > frames_in_flight ? frame - frames_in_flight : 0);
    const RecordingId recording = queue.open();
    for (std::uint32_t item = 0; item < count; ++item) queue.retire(deleter(item));
    queue.submit(recording, frame);
  }));
  std::array<std::deque<std::function<void()>>, frames_in_flight> slots;
  report.push_back(repeat(settings, name, "deque", count, [&] {
    auto& slot = slots[++frame % frames_in_flight];
    for (const auto& function : slot) function();
    slot.clear();
    for (std::uint32_t item = 0; item < count; ++item) slot.emplace_back(deleter(item));
  }));
}

}  // namespace

void calls(const Settings& settings, Report& report) {
  for (const std::uint32_t count : {100, 10'000}) time_draws(settings, count, report);
  time_transfers(settings, 256, 1'000, report);
  time_transfers(shortened(settings), 16 << 20, 1, report);
  time_start_up(shortened(settings), report);
  for (const std::uint32_t count : {100, 100'000}) time_deletion_queue(settings, count, report);
}

}  // namespace fenceline::bench
