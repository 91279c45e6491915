// What is particular to the Metal backend. The rendering suite covers what it shares with Vulkan.
#include <gmock/gmock.h>

#include <fenceline/metal.hpp>
#include <lengths.comp.hpp>
#include <slots.frag.hpp>
#include <slots.vert.hpp>
#include <src/cocoa.hpp>
#include <src/timeline.hpp>

#include "model.hpp"

namespace fenceline::metal {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::uint32_t scene_color = 0xff'66'40'10;  // as rgba8

// A triangle that covers its target, and takes each channel from another binding.
struct Scene {
  Result<> create(Device& device, Format format = Format::rgba8_unorm, Winding front = Winding::counter_clockwise) {
    const auto keep = [](auto& owner, auto created) -> Result<> {
      FENCELINE_TRY(created);
      owner = *std::move(created);
      return {};
    };
    const auto texture = [&](std::uint8_t value) {
      const std::array texels{value, value, value, value, value};
      return device.create_texture({.format = Format::r8_unorm, .size = {2, 2}, .mips = 2, .data = texels});
    };
    FENCELINE_TRY(keep(red, texture(0x10)));
    FENCELINE_TRY(keep(green, texture(0x40)));
    FENCELINE_TRY(keep(scale, device.create_buffer({.usage = Usage::uniform, .data = std::array{2.F, 2.F}})));
    FENCELINE_TRY(keep(blue, device.create_buffer({.usage = Usage::uniform, .data = 0.4F})));
    FENCELINE_TRY(keep(vertices, device.create_buffer({.usage = Usage::vertex,
                                                       .data = std::array{-.5F, -.5F, 1.5F, -.5F, -.5F, 1.5F}})));
    FENCELINE_TRY(keep(uniforms, device.create_group({.bindings = {uniform(scale), uniform(blue)}})));
    FENCELINE_TRY(
        keep(textures, device.create_group({.bindings = {sampled(red), sampled(red), sampled(green, {}, {1, 1})}})));
    return keep(pipeline, device.create_pipeline({.vertex = shaders::slots_vert,
                                                  .fragment = shaders::slots_frag,
                                                  .streams = {{.stride = 8, .attributes = {{Format::rg32_float}}}},
                                                  .cull = Cull::back,
                                                  .front = front,
                                                  .color = {{format}}}));
  }

  void draw(Commands& commands, TextureHandle target) const {
    commands.render({.name = "scene", .color = {{.target = target, .clear = Color{0, 0, 0, 0}}}},
                    [&](RenderPass& pass) {
                      pass.draw({.pipeline = pipeline,
                                 .groups = {uniforms, textures},
                                 .vertices = vertices,
                                 .constants = std::array{1.F, 1.F, 1.F, 1.F, 1.F},
                                 .count = 3});
                    });
  }

  Texture red, green;
  Buffer scale, blue, vertices;
  Group uniforms, textures;
  Pipeline pipeline;
};

Result<Readback> render(Device& device, Winding front = Winding::counter_clockwise) {
  Scene scene;
  FENCELINE_TRY(scene.create(device, Format::rgba8_unorm, front));
  const auto target = device.create_texture({.usage = Usage::target, .format = Format::rgba8_unorm, .size = {2, 2}});
  FENCELINE_TRY(target);
  auto commands = device.begin_commands();
  FENCELINE_TRY(commands);
  scene.draw(*commands, *target);
  FENCELINE_TRY(commands->submit());
  return device.read(*target);
}

std::vector<std::uint32_t> words(const Result<Readback>& readback) {
  return readback->wait_as<std::uint32_t>().value();
}

Ref<CA::MetalLayer> make_layer() {
  const AutoreleasePool pool;
  return NS::RetainPtr(CA::MetalLayer::layer());
}

class Metal : public testing::Test {
 protected:
  ~Metal() override { model::mac = {}; }

  Device open(DeviceDesc desc = {}) {
    desc.on_message = [this](const Message& message) { messages.emplace_back(message.text); };
    return create_device(desc).value();
  }

  void TearDown() override {
    EXPECT_THAT(messages, testing::IsEmpty());
    EXPECT_EQ(model::live_objects(), 0U);
  }

  std::vector<std::string> messages;
};

TEST_F(Metal, DrawsFromTheSlotsThatEachStageHas) {
  Device device = open({.validate = true});
  EXPECT_THAT(words(render(device)), Each(scene_color));
}

TEST_F(Metal, DrawsFrontFacesOnly) {
  Device device = open();
  EXPECT_THAT(words(render(device, Winding::clockwise)), Each(0U));
}

TEST_F(Metal, KeepsWhatAHeldGpuStillNeeds) {
  Device device = open({.pooling = false});
  const std::size_t at_start = model::live_objects();
  std::optional<model::HeldGpu> held(std::in_place);
  const auto readback = render(device);  // drops all that it made
  device.reclaim();
  device.trim();
  EXPECT_FALSE(readback->ready());
  const std::size_t in_flight = model::live_objects();
  EXPECT_GT(in_flight, at_start);

  held.reset();
  EXPECT_THAT(words(readback), Each(scene_color));
  device.wait_idle().value();
  EXPECT_LT(model::live_objects(), in_flight);
}

TEST_F(Metal, FillsBuffersInPlaceOnlyOnUnifiedMemory) {
  for (const bool apple_silicon : {true, false}) {
    model::mac.apple_silicon = apple_silicon;
    Device device = open();
    const Buffer buffer = device.create_buffer({.usage = Usage::vertex, .data = 7U}).value();
    const NativeBuffer at = native(device, buffer).value();
    EXPECT_EQ(at.buffer->storageMode(), apple_silicon ? MTL::StorageModeShared : MTL::StorageModePrivate);
    if (apple_silicon) {  // before anything has been submitted
      EXPECT_EQ(static_cast<const std::uint32_t*>(at.buffer->contents())[at.offset / 4], 7U);
    }
    EXPECT_THAT(words(render(device)), Each(scene_color));
  }
}

TEST_F(Metal, TimesPassesWhereTheGpuSamplesAtStageBoundaries) {
  for (const bool apple_silicon : {true, false}) {
    model::mac.apple_silicon = apple_silicon;
    Device device = open({.time_passes = true});
    Scene scene;
    scene.create(device, Format::rgba8_srgb).value();
    Surface surface = device.create_surface({.size = {64, 64}}).value();
    Frame frame = device.begin_frame(surface).value();
    scene.draw(frame, frame.backbuffer());
    frame.present().value();
    device.wait_idle().value();
    ASSERT_EQ(device.pass_times().size(), 1U);
    EXPECT_EQ(device.pass_times()[0].duration.count() != 0, apple_silicon);
  }
}

TEST_F(Metal, CopiesBytesAtAnyAlignment) {
  Device device = open();
  std::vector<std::uint8_t> bytes(600'000);  // more than twice what the byte texture holds
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(i % 251);
  const Buffer source = device.create_buffer({.usage = Usage::storage, .data = bytes}).value();
  for (const auto [from, to, size] : {std::array{0, 0, 1}, {4, 8, 7}, {1, 0, 4}, {0, 3, 513}, {5, 2, 599'990}}) {
    std::vector<std::uint8_t> expected(bytes.size(), 255);
    const Buffer target = device.create_buffer({.usage = Usage::storage, .data = expected}).value();
    Commands commands = device.begin_commands().value();
    commands.copy([&](CopyPass& pass) { pass.copy(BufferSlice(source, from), BufferSlice(target, to), size); });
    commands.submit().value();
    std::copy_n(bytes.begin() + from, size, expected.begin() + to);
    EXPECT_TRUE(device.read(target)->wait_as<std::uint8_t>().value() == expected)
        << size << " from " << from << " to " << to;
  }
}

TEST_F(Metal, TellsShadersTheLengthsOfTheirBuffers) {
  Device device = open();
  const Pipeline pipeline = device.create_pipeline(ComputePipelineDesc{.compute = shaders::lengths_comp}).value();
  const Buffer lengths = device.create_buffer({.usage = Usage::storage, .size = 8}).value();
  const Buffer list = device.create_buffer({.usage = Usage::storage, .data = std::array<std::byte, 64>{}}).value();
  const Buffer data = device.create_buffer({.usage = Usage::storage, .data = std::array<std::byte, 1024>{}}).value();
  Commands commands = device.begin_commands().value();
  const GroupHandle first = commands.transient_group({storage(lengths), storage(list, 20)});
  commands.compute("lengths", [&](ComputePass& pass) {
    pass.dispatch({.pipeline = pipeline, .groups = {first, commands.transient_group({storage(data)})}});
    pass.dispatch({.pipeline = pipeline, .groups = {first, commands.transient_group({storage({data, 512})})}});
  });
  commands.submit().value();
  EXPECT_THAT(words(device.read(lengths)), ElementsAre(5, 31));
}

TEST_F(Metal, StaysWithinTheWorkingSet) {
  model::mac.working_set = 32 << 20;
  Device device = open();
  const BufferDesc large{.usage = Usage::storage, .size = 20 << 20};
  Buffer first = device.create_buffer(large).value();
  const HeapReport heap = device.memory().heaps.at(0);
  EXPECT_EQ(heap.budget, 32U << 20);
  EXPECT_EQ(heap.reserved, 20U << 20);
  EXPECT_EQ(heap.used, native(device).device->currentAllocatedSize());
  EXPECT_THAT(device.allocator_json(), HasSubstr("\"recommendedMaxWorkingSetSize\": 33554432"));
  EXPECT_EQ(device.create_buffer(large).error().code, ErrorCode::out_of_memory);
  EXPECT_EQ(device.create_texture({.size = {2048, 2048}}).error().code, ErrorCode::out_of_memory);
  first.reset();
  EXPECT_TRUE(device.create_buffer(large));
}

TEST_F(Metal, SurvivesNilFromEachCallInTurn) {
  int errors = 0;
  for (int successes = 0;; ++successes) {
    {
      model::fail_allocation_after(successes);
      auto device = create_device({.time_passes = true, .on_message = [](const Message&) {}, .pooling = false});
      const auto readback = device ? render(*device) : device.error();
      errors += readback ? 0 : 1;
      const bool reached = model::fail_allocation_after(-1);
      if (device) {
        EXPECT_THAT(readback ? words(readback) : words(render(*device)), Each(scene_color)) << successes;
      }
      if (!reached) break;
    }
    ASSERT_EQ(model::live_objects(), 0U) << successes;
  }
  EXPECT_GE(errors, 10);
}

TEST_F(Metal, LosesTheDeviceWhenACommandBufferFails) {
  Device device = open();
  std::optional<model::HeldGpu> held(std::in_place);
  model::fail_next_command_buffer();
  const auto readback = render(device);
  held.reset();
  EXPECT_EQ(device.wait_idle().error().code, ErrorCode::device_lost);
  EXPECT_EQ(device.begin_frame().error().code, ErrorCode::device_lost);
  EXPECT_THAT(std::exchange(messages, {}), ElementsAre(HasSubstr("the GPU timed out")));
}

TEST_F(Metal, RefusesOneRecordingTooManyRatherThanBlock) {
  Device device = open();
  const auto open_one = [&] {
    Commands commands = device.begin_commands().value();
    commands.compute("empty", [](ComputePass&) {});
    return commands;
  };
  std::vector<Commands> open_ones;
  while (open_ones.size() < Timeline::max_command_buffers) open_ones.push_back(open_one());
  EXPECT_EQ(open_one().submit().error().code, ErrorCode::out_of_memory);
  open_ones.clear();
  EXPECT_THAT(words(render(device)), Each(scene_color));
}

TEST_F(Metal, PresentsThroughALayer) {
  const auto layer = make_layer();
  Device device = open({.frames_in_flight = 4});  // more than the layer has drawables
  Scene scene;
  scene.create(device, Format::bgra8_srgb).value();
  {
    Surface surface = create_surface(device, layer.get(), {.size = {4, 4}}).value();
    EXPECT_EQ(layer->retainCount(), 2U);
    const auto show = [&] {
      Frame frame = device.begin_frame(surface).value();
      if (!frame.skipped()) scene.draw(frame, frame.backbuffer());
      const bool skipped = frame.skipped();
      frame.present().value();
      return !skipped;
    };
    for (int i = 0; i < 10; ++i) EXPECT_TRUE(show());
    EXPECT_EQ(model::screen(layer.get()).frames, 10);
    EXPECT_THAT(model::screen(layer.get()).pixels, Each(0xff'47'89'aaU));  // the scene's colour in sRGB
    EXPECT_TRUE(model::screen(layer.get()).display_sync);

    model::withhold_drawables(layer.get(), 1);
    EXPECT_FALSE(show());
    device.begin_frame(surface).value();  // abandoned, with a drawable
    surface.resize({0, 4});
    EXPECT_FALSE(show());

    {
      const model::HeldGpu held;  // each resize frees the layer's textures, with a frame still to draw to one
      for (const std::uint32_t width : {5, 6}) {
        surface.resize({width, 3});
        EXPECT_TRUE(show());
      }
      EXPECT_EQ(model::screen(layer.get()).frames, 10);
    }
    surface.set_present_mode(PresentMode::immediate);
    EXPECT_TRUE(show());
    layer->setDrawableSize({9, 9});  // behind the engine's back
    EXPECT_TRUE(show());
    EXPECT_EQ(model::screen(layer.get()).size, (Extent{6, 3}));
    EXPECT_FALSE(model::screen(layer.get()).display_sync);
  }
  EXPECT_EQ(model::screen(layer.get()).frames, 14);
  EXPECT_EQ(layer->retainCount(), 1U);
}

TEST_F(Metal, GivesAViewALayer) {
  const auto view = make<model::View>();
  const CA::MetalLayer* layer = add_layer(view.get());
  EXPECT_EQ(view->layer.get(), layer);
  EXPECT_TRUE(view->hosts_layer);
  EXPECT_EQ(layer->retainCount(), 1U);
}

TEST_F(Metal, SharesItsNativeObjects) {
  Device first = open();
  Device device = create_device({}, {.adopt = native(first).device}).value();
  EXPECT_EQ(native(device).device, native(first).device);
  EXPECT_NE(native(device).queue, native(first).queue);

  const Buffer buffer = device.create_buffer({.usage = Usage::storage, .data = 42U}).value();
  const Texture texture = device.create_texture({.format = Format::r32_uint, .size = {1, 1}}).value();
  Commands commands = device.begin_commands().value();
  {
    const AutoreleasePool pool;
    const NativeBuffer at = native(device, buffer).value();
    auto* blit = native(commands).value()->blitCommandEncoder();
    blit->copyFromBuffer(at.buffer, at.offset, 4, 0, {1, 1, 1}, native(device, texture).value(), 0, 0, {0, 0, 0},
                         MTL::BlitOptionNone);
    blit->endEncoding();
  }
  commands.submit().value();
  EXPECT_THAT(words(device.read(texture)), ElementsAre(42));
}

TEST_F(Metal, SaysWhatIsMissing) {
  EXPECT_THAT(list_adapters().value().at(0).name, HasSubstr("Metal model"));
  EXPECT_TRUE(create_device({.adapter = "MODEL"}));
  EXPECT_THAT(create_device({.adapter = "M9"}).error().message, HasSubstr("Metal model"));

  Device device = open();
  EXPECT_THAT(create_surface(device, nullptr, {}).error().message, HasSubstr("needs a CAMetalLayer"));

  model::mac.supported = false;
  EXPECT_THAT(create_device().error().message, HasSubstr("Mac2"));
}

}  // namespace
}  // namespace fenceline::metal
