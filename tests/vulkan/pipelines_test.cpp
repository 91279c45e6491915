// What only Vulkan has of pipelines: features, the two forms, and the cache.
#include <clock.comp.hpp>
#include <corners.vert.hpp>
#include <doubles.comp.hpp>
#include <fetching.frag.hpp>
#include <first_textures.frag.hpp>
#include <halves.frag.hpp>
#include <reading/writing.vert.hpp>
#include <referring.frag.hpp>
#include <shaders/writing.vert.hpp>
#include <unbounded.frag.hpp>

#include "shim.hpp"

namespace fenceline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Pipelines : public OnShim {
 protected:
  void hide(VkBool32 VkPhysicalDeviceFeatures::* feature) {
    FENCELINE_REPLACE(shim, vkGetPhysicalDeviceFeatures2,
                      [=](auto real, auto device, VkPhysicalDeviceFeatures2* features) {
                        real(device, features);
                        features->features.*feature = VK_FALSE;
                      });
  }

  static std::string refusal(const Result<Pipeline>& made) {
    EXPECT_TRUE(made || made.error().code == ErrorCode::unavailable);
    return made ? "" : made.error().message;
  }

  // Draws so many like quads, with `between` before each, and returns how many were merged.
  static std::uint32_t merged_of(Device& device, std::uint32_t count,
                                 const std::function<void(RenderPass&, std::uint32_t)>& between) {
    Helpers helpers(device);
    const Pipeline flat = helpers.quad_pipeline(shader.color);
    const Texture canvas = helpers.target({1, 1});
    Frame frame = device.begin_frame().value();
    frame.render({.color = {{canvas}}}, [&](RenderPass& pass) {
      for (std::uint32_t index = 0; index < count; ++index) {
        between(pass, index);
        pass.draw({.pipeline = flat, .constants = Quad{}, .count = 6});
      }
    });
    frame.present().value();
    return device.last_frame().merged_draws;
  }
};

TEST_F(Pipelines, AFeatureIsEnabledWhereTheDeviceHasItAndOtherwiseNamed) {
  EXPECT_EQ(refusal(open().create_pipeline({.compute = shaders::doubles_comp})), "");
  hide(&VkPhysicalDeviceFeatures::shaderFloat64);
  EXPECT_THAT(refusal(open().create_pipeline({.compute = shaders::doubles_comp})),
              AllOf(HasSubstr("doubles.comp"), HasSubstr("needs shaderFloat64")));
}

TEST_F(Pipelines, WhatIsOnNoListNeverReachesTheDriver) {
  Device& device = open();
  EXPECT_THAT(refusal(device.create_pipeline({.compute = shaders::clock_comp})),
              AllOf(HasSubstr("ShaderClockKHR"), HasSubstr("adopt a device")));
  EXPECT_FALSE(device.create_pipeline(
      {.vertex = shader.quad, .fragment = shaders::unbounded_frag, .color = {{Format::rgba8_unorm}}}));
  EXPECT_THAT(messages.take(), testing::ElementsAre(AllOf(HasSubstr("\"everything\""), HasSubstr("without a length"))));
  EXPECT_EQ(shim.calls_to("vkCreateShaderModule"), 0U);
}

TEST_F(Pipelines, AStageStoresOnlyWhereTheDeviceLetsIt) {
  const auto with = [&](const Shader& vertex) {
    return refusal(opened->create_pipeline({.vertex = vertex, .depth = {Format::depth32_float}}));
  };
  open();
  EXPECT_EQ(with(shaders::writing_vert), "");
  hide(&VkPhysicalDeviceFeatures::vertexPipelineStoresAndAtomics);
  open();
  EXPECT_THAT(with(shaders::writing_vert),
              AllOf(HasSubstr("writes \"Log\""), HasSubstr("vertexPipelineStoresAndAtomics")));
  EXPECT_EQ(with(reading::writing_vert), "");
}

TEST_F(Pipelines, FollowBufferReferencesInEitherForm) {
  Helpers helpers(open());
  const Buffer nodes = helpers.device.create_buffer({.usage = Usage::storage, .size = 64}).value();
  const vulkan::NativeBuffer native = vulkan::native(helpers.device, nodes).value();
  const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, native.buffer};
  const VkDeviceAddress address =
      vkGetBufferDeviceAddress(vulkan::native(helpers.device).device, &info) + native.offset;
  helpers.device.write({nodes, 16}, address + 32).value();
  helpers.device.write({nodes, 32}, color_of(green)).value();
  const struct {
    Quad quad;
    std::array<VkDeviceAddress, 2> unused_and_first;
  } constants{{}, {0, address}};
  const Pipeline pipeline = helpers.quad_pipeline(shaders::referring_frag);
  for (const std::uint32_t count : {1U, long_run}) {
    const auto draw = [&](RenderPass& pass) {
      for (std::uint32_t index = 0; index < count; ++index)
        pass.draw({.pipeline = pipeline, .constants = constants, .count = 6});
    };
    EXPECT_EQ(helpers.paint({1, 1}, draw)[0], green);
  }
  EXPECT_EQ(shim.calls_to("vkCmdDrawIndirect"), 1U);
}

TEST_F(Pipelines, MergeLongRunsOnlyAndCompileNothingInADraw) {
  Device& device = open();
  std::size_t compiled = 0;
  EXPECT_EQ(merged_of(device, 100,
                      [&](RenderPass&, std::uint32_t) {
                        EXPECT_EQ(shim.calls_to("vkCreateGraphicsPipelines"), 2U);
                        compiled = shim.calls_to("vkCreateShaderModule");
                      }),
            84U);
  EXPECT_EQ(shim.calls_to("vkCreateShaderModule"), compiled);
  EXPECT_EQ(merged_of(device, 12, [](RenderPass&, std::uint32_t) {}), 0U);
  EXPECT_EQ(
      merged_of(device, 200, [](RenderPass& pass, std::uint32_t index) { pass.set_scissor({0, 0, 1 + index % 2, 1}); }),
      184U);
}

TEST_F(Pipelines, AShaderAsWrittenGetsRealPushConstantsUnlessItIndexesThem) {
  std::vector<std::uint32_t> sizes;
  FENCELINE_REPLACE(
      shim, vkCmdPushConstants,
      [&](auto real, auto commands, auto layout, auto stages, auto offset, std::uint32_t size, auto data) {
        sizes.push_back(size);
        real(commands, layout, stages, offset, size, data);
      });
  Helpers helpers(open());
  const Pipeline points = helpers.point_pipeline();
  const Buffer mesh = helpers.buffer(Usage::vertex, 1U);
  (void)helpers.plot(
      [&](RenderPass& pass) { pass.draw({.pipeline = points, .vertices = mesh, .constants = Point{}, .count = 1}); });
  const Pipeline indexing =
      helpers.device.create_pipeline({.vertex = shaders::corners_vert, .depth = {Format::depth32_float}}).value();
  const Texture depth = helpers.target({1, 1}, Format::depth32_float);
  helpers.run([&](Commands& commands) {
    commands.render({.depth = {depth}}, [&](RenderPass& pass) {
      pass.draw({.pipeline = indexing, .constants = std::array<float, 12>{}, .count = 3});
    });
  });
  EXPECT_THAT(sizes, testing::ElementsAre(sizeof(Point), sizeof(VkDeviceAddress)));
}

TEST_F(Pipelines, ABlockOfNumbersThatAreOnlyStoredStaysBound) {
  Helpers helpers(open());
  const Pipeline pipeline = helpers.quad_pipeline(shaders::halves_frag);
  const Buffer tint = helpers.buffer(Usage::uniform, std::array<std::uint16_t, 4>{0, 0x3c00, 0, 0x3c00});
  const Buffer exposure = helpers.buffer(Usage::uniform, 1.0F);
  const Group camera = helpers.group({uniform(exposure)});
  const Group material = helpers.group({uniform(tint)});
  const auto draw = [&](RenderPass& pass) {
    for (std::uint32_t index = 0; index < long_run; ++index)
      pass.draw({.pipeline = pipeline, .groups = {camera, material}, .constants = Quad{}, .count = 6});
  };
  EXPECT_EQ(helpers.paint({1, 1}, draw)[0], green);
}

// Without validation, which takes a sampler to be used on the texture at its binding.
TEST_F(Pipelines, ASharedSamplerFiltersThoughTheTextureAtItsBindingCannot) {
  Helpers helpers(open({}));
  const Pipeline pipeline = helpers.quad_pipeline(shaders::fetching_frag);
  const Texture numbers =
      helpers.device.create_texture({.format = Format::r32_uint, .size = {1, 1}, .data = 1U}).value();
  const Texture pair = helpers.texture({{100, 0, 0, 0}, {200, 0, 0, 0}}, {2, 1});
  const Group both = helpers.group({sampled(numbers), sampled(pair)});
  const auto draw = [&](RenderPass& pass) {
    pass.draw({.pipeline = pipeline, .groups = {{}, both}, .constants = Quad{}, .count = 6});
  };
  EXPECT_THAT(helpers.paint({1, 1}, draw)[0], is_near({150, 0, 0, 0}));
}

TEST_F(Pipelines, AGroupForgetsTheLayoutsOfThoseThatAreGone) {
  Helpers helpers(open({}, {}));
  Device& device = helpers.device;
  const Texture picture = helpers.texture({red}, {1, 1});
  const Texture canvas = helpers.target({1, 1});
  // The table holds the entries of all groups for two layouts, and no more.
  std::vector<Group> groups((device.info().adapter.software ? 1 << 16 : 1 << 18) / 32);
  for (Group& group : groups) group = helpers.group(std::vector(16, sampled(picture).at(0)));
  for (int count = 16; count > 12; --count) {
    const Pipeline edited = device
                                .create_pipeline({.vertex = shader.quad,
                                                  .fragment = shaders::first_textures_frag,
                                                  .color = {{Format::rgba8_unorm}},
                                                  .specialization = {{0, count}}})
                                .value();
    Frame frame = device.begin_frame().value();
    frame.render({.color = {{canvas}}}, [&](RenderPass& pass) {
      for (const Group& group : groups)
        pass.draw({.pipeline = edited, .groups = {{}, group}, .constants = Quad{}, .count = 1});
    });
    frame.present().value();
    EXPECT_GT(device.last_frame().merged_draws, groups.size() - long_run) << count;
    device.wait_idle().value();
  }
}

TEST_F(Pipelines, DrawsThatComeToBeMergedFindRoomBesideAFullCache) {
  Helpers helpers(open({.memory_limit = 16 << 20}, {}));
  Device& device = helpers.device;
  const RenderPipelineDesc desc{.color = {{Format::rgba16_float}}};  // where lavapipe too takes push constants
  const std::array pipelines{helpers.quad_pipeline(shader.color, desc), helpers.quad_pipeline(shader.color, desc)};
  const Texture canvas = helpers.target({1, 1}, Format::rgba16_float);
  const auto frame_of = [&](std::uint32_t kinds) {
    Frame frame = device.begin_frame().value();
    frame.render({.color = {{canvas}}}, [&](RenderPass& pass) {
      for (std::uint32_t index = 0; index < (3 << 20) / (sizeof(Quad) + 20); ++index)
        pass.draw({.pipeline = pipelines[index % kinds], .constants = Quad{}, .count = 1});
    });
    return frame.present();
  };
  for (int frame = 0; frame < 3; ++frame) ASSERT_TRUE(frame_of(2));
  device.wait_idle().value();
  std::vector<Buffer> cache;
  while (auto buffer = device.create_buffer({.usage = Usage::vertex, .size = 256 << 10}))
    cache.push_back(std::move(*buffer));
  EXPECT_TRUE(frame_of(1));
}

TEST_F(Pipelines, OnlyAWholeCacheOfThisDriverReachesIt) {
  std::size_t loaded = 0;
  FENCELINE_REPLACE(shim, vkCreatePipelineCache,
                    [&](auto real, auto device, const VkPipelineCacheCreateInfo* info, auto callbacks, auto cache) {
                      loaded = info->initialDataSize;
                      return real(device, info, callbacks, cache);
                    });
  FENCELINE_REPLACE(shim, vkCreateComputePipelines, [&](auto real, auto device, VkPipelineCache cache, auto... rest) {
    EXPECT_NE(cache, VK_NULL_HANDLE);
    return real(device, cache, rest...);
  });
  (void)Helpers(open({})).add_pipeline();
  const std::vector<std::byte> saved = opened->pipeline_cache().value();
  const auto is_taken = [&](Bytes cache) {
    open({.pipeline_cache = cache});
    return loaded > 0;
  };
  EXPECT_TRUE(is_taken(saved));
  for (const std::size_t at : {std::size_t{0}, std::size_t{9}, saved.size() / 2, saved.size() - 1}) {
    std::vector<std::byte> changed = saved;
    changed[at] ^= std::byte{1};
    EXPECT_FALSE(is_taken(changed)) << at;
    EXPECT_FALSE(is_taken(std::span(saved).first(at))) << at;
  }

  using Change = void (*)(VkPhysicalDeviceProperties&);
  for (const Change change :
       std::array<Change, 3>{[](auto& device) { ++device.deviceID; }, [](auto& device) { ++device.driverVersion; },
                             [](auto& device) { ++device.pipelineCacheUUID[3]; }}) {
    FENCELINE_REPLACE(shim, vkGetPhysicalDeviceProperties2,
                      [=](auto real, auto device, VkPhysicalDeviceProperties2* properties) {
                        real(device, properties);
                        change(properties->properties);
                      });
    EXPECT_FALSE(is_taken(saved));
  }
}

}  // namespace

}  // namespace fenceline::test
