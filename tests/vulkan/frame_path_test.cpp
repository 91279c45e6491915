// What a frame may not do: destroy outside reclaim, wait for idle, or, once warm, allocate.
#include <cstdlib>
#include <tagged_with_uniform.frag.hpp>

#include "render/tagged_points.hpp"
#include "shim.hpp"

// The sanitizers need their own allocator.
#ifndef FENCELINE_SANITIZED
namespace {
thread_local std::size_t heap_allocations = 0;
}

void* operator new(std::size_t size) {
  ++heap_allocations;
  return std::malloc(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
#endif

namespace fenceline::test {
namespace {

// Makes, uses, resizes and drops some of everything in each frame.
class Churn {
 public:
  explicit Churn(Device& device) : helpers_(device), device_(device) {}

  void record(Frame& frame) {
    device_.resize(tint_, frame.number() % 2 == 0 ? 512 : 256).value();
    frame.copy([&](CopyPass& pass) { pass.write(tint_, Color{}); });
    frame.render({.color = {{canvas_}}}, [&](RenderPass& pass) {
      pass.draw_list([&](DrawList& list) {
        for (std::uint32_t item = 0; item < 2 * long_run; ++item) {
          const Buffer mesh = device_
                                  .create_buffer({.name = "a mesh with rather a long name",
                                                  .usage = Usage::vertex,
                                                  .size = 100 + item * 999,
                                                  .data = item})
                                  .value();
          const Texture tag = helpers_.tag_texture(item);
          list.add({.pipeline = points_[item % 2],
                    .groups = {helpers_.group({sampled(tag)}),
                               frame.transient_group({uniform(frame.transient_buffer(Usage::uniform, intact_seal))})},
                    .vertices = mesh,
                    .constants = Point{},
                    .count = 1});
        }
      });
    });
    frame.copy([&](CopyPass& pass) { (void)pass.read(canvas_); });
  }

  void run(int frames) {
    for (int number = 0; number < frames; ++number) {
      Frame frame = device_.begin_frame(surface_).value();
      record(frame);
      frame.present().value();
    }
  }

 private:
  Helpers helpers_;
  Device& device_;
  std::array<Pipeline, 2> points_{helpers_.point_pipeline(shader.tagged),
                                  helpers_.point_pipeline(shaders::tagged_with_uniform_frag, 8)};
  Texture canvas_ = helpers_.target({4, 4}, Format::rgba32_uint);
  Buffer tint_ = helpers_.buffer(Usage::uniform, Color{});
  Group tints_ = helpers_.group({uniform(tint_)});
  Surface surface_ = device_.create_surface({{4, 4}}).value();
};

using FramePath = OnShim;

TEST_F(FramePath, DestroysOnlyInReclaimAndNeverWaitsForIdle) {
  Device& device = open({.validate = true, .pooling = false});
  Churn churn(device);
  const auto destructions = [&] {
    return shim.calls_to("vkDestroyBuffer") + shim.calls_to("vkDestroyImage") + shim.calls_to("vkFree");
  };
  for (int number = 0; number < 10; ++number) {
    Frame frame = device.begin_frame().value();
    const std::size_t before = shim.calls_to("vkDestroy") + shim.calls_to("vkFree");
    churn.record(frame);
    frame.present().value();
    // The first frame makes a pipeline of the backend's own, and drops its shader module.
    ASSERT_LE(shim.calls_to("vkDestroy") + shim.calls_to("vkFree"), before + (number == 0 ? 1 : 0));
  }
  EXPECT_GT(destructions(), 400U);
  EXPECT_EQ(shim.calls_to("vkQueueWaitIdle") + shim.calls_to("vkDeviceWaitIdle"), 0U);
}

TEST_F(FramePath, SteadyChurnAllocatesNoDeviceMemoryOnceWarm) {
  Churn churn(open({}));
  churn.run(20);
  const auto memory_calls = [&] {
    return shim.calls_to("vkAllocateMemory") + shim.calls_to("vkFreeMemory") + shim.calls_to("vkCreate");
  };
  const std::size_t warm = memory_calls();
  churn.run(size_for_run(200, 5000));
  EXPECT_EQ(memory_calls(), warm);
}

#ifndef FENCELINE_SANITIZED
TEST_F(FramePath, AWarmFrameMakesNoHeapAllocation) {
  Churn churn(open({}, {}));
  churn.run(100);
  const std::size_t warm = heap_allocations;
  ASSERT_GT(warm, 0U);
  churn.run(100);
  EXPECT_EQ(heap_allocations, warm);
}
#endif

}  // namespace
}  // namespace fenceline::test
