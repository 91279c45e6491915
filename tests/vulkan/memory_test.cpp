#include <many_textures.comp.hpp>

#include "shim.hpp"

namespace fenceline::test {
namespace {

class Allocator : public OnShim {
 protected:
  // Lets a test change the memory that the device seems to have. The budget is null in the call that has none.
  using Edit = std::function<void(VkPhysicalDeviceMemoryProperties&, VkPhysicalDeviceMemoryBudgetPropertiesEXT*)>;
  void edit_memory(const Edit& edit) {
    FENCELINE_REPLACE(shim, vkGetPhysicalDeviceMemoryProperties, [edit](auto real, auto device, auto* memory) {
      real(device, memory);
      edit(*memory, nullptr);
    });
    FENCELINE_REPLACE(shim, vkGetPhysicalDeviceMemoryProperties2, [edit](auto real, auto device, auto* memory) {
      real(device, memory);
      edit(memory->memoryProperties, static_cast<VkPhysicalDeviceMemoryBudgetPropertiesEXT*>(memory->pNext));
    });
  }
};

TEST_F(Allocator, ReportsOneRowForEachHeap) {
  for (const std::uint32_t heaps : {3U, 16U}) {
    edit_memory([=](auto& memory, auto*) {
      while (memory.memoryHeapCount < heaps) memory.memoryHeaps[memory.memoryHeapCount++] = {1 << 30};
    });
    const MemoryReport report = open().memory();
    EXPECT_EQ(report.heaps.size(), heaps);
    EXPECT_FALSE(report.heaps[0].estimated);
    opened.reset();
  }
}

TEST_F(Allocator, LabelsEstimatesWithoutTheBudgetExtension) {
  shim.hide_device_extension(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  const HeapReport heap = open().memory().heaps.at(0);
  EXPECT_TRUE(heap.estimated);
  EXPECT_GT(heap.budget, 0U);
}

TEST_F(Allocator, RefusesMoreWhileTheBudgetIsBelowUsage) {
  bool squeezed = false;
  edit_memory([&](auto& memory, auto* budget) {
    for (std::uint32_t heap = 0; squeezed && budget != nullptr && heap < memory.memoryHeapCount; ++heap) {
      budget->heapUsage[heap] = 2 << 20;
      budget->heapBudget[heap] = 1 << 20;
    }
  });
  Device& device = open();
  const BufferDesc large{.usage = Usage::vertex, .size = 100 << 20};
  squeezed = true;
  const HeapReport heap = device.memory().heaps.at(0);
  EXPECT_EQ(heap.used, 2U << 20);
  EXPECT_EQ(heap.budget, 1U << 20);
  EXPECT_EQ(device.create_buffer(large).error().code, ErrorCode::out_of_memory);
  EXPECT_EQ(device.create_texture({.size = {4096, 4096}}).error().code, ErrorCode::out_of_memory);
  squeezed = false;
  (void)device.memory();
  EXPECT_TRUE(device.create_buffer(large));
}

TEST_F(Allocator, NeverMapsMemoryThatIsNotCoherent) {
  // In front of each real type stands a twin that is not coherent, which an allocator would otherwise take first.
  edit_memory([](auto& memory, auto*) {
    for (std::uint32_t type = memory.memoryTypeCount; type-- > 0;) {
      memory.memoryTypes[2 * type] = memory.memoryTypes[2 * type + 1] = memory.memoryTypes[type];
      memory.memoryTypes[2 * type].propertyFlags &= ~VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    }
    memory.memoryTypeCount *= 2;
  });
  const auto allow_twins = [](auto real, auto device, auto* info, auto* needs) {
    real(device, info, needs);
    const std::uint32_t types = std::exchange(needs->memoryRequirements.memoryTypeBits, 0);
    for (std::uint32_t type = 0; type < 16; ++type)
      needs->memoryRequirements.memoryTypeBits |= (types >> type & 1) * 3 << 2 * type;
  };
  FENCELINE_REPLACE(shim, vkGetBufferMemoryRequirements2, allow_twins);
  FENCELINE_REPLACE(shim, vkGetDeviceBufferMemoryRequirements, allow_twins);
  std::vector<std::uint32_t> twins_taken;
  FENCELINE_REPLACE(shim, vkAllocateMemory, [&](auto real, auto device, auto* info, auto* callbacks, auto* memory) {
    VkMemoryAllocateInfo true_info = *info;
    true_info.memoryTypeIndex /= 2;
    if (info->memoryTypeIndex % 2 == 0) twins_taken.push_back(info->memoryTypeIndex);
    return real(device, &true_info, callbacks, memory);
  });

  Helpers helpers(open());
  if (!helpers.device.info().direct_writes) GTEST_SKIP() << "device buffers are not mapped here";
  for (const std::size_t size : {1, 63, 65}) {
    const Buffer bytes = helpers.buffer(Usage::vertex, noise(200));
    helpers.device.write({bytes, 3}, noise(size, 9)).value();
    EXPECT_EQ(helpers.device.read({bytes, 3}, size)->wait_as<std::uint8_t>().value(), noise(size, 9));
  }
  EXPECT_THAT(twins_taken, testing::IsEmpty());
}

TEST_F(Allocator, TagsEachAllocationWithItsCategory) {
  Helpers helpers(open());
  const Buffer mesh = helpers.buffer(Usage::vertex, 1U);
  const Texture canvas = helpers.target({4, 4});
  EXPECT_THAT(helpers.device.allocator_json(),
              testing::AllOf(testing::HasSubstr(R"("Name": "mesh")"), testing::HasSubstr(R"("Name": "target")")));
}

class DescriptorPools : public OnShim {
 protected:
  Device& open_with_pools_of_four() {
    vulkan::Options options = Shim::options();
    options.sets_per_descriptor_pool = 4;
    Device& device = open({.frames_in_flight = 1}, options);
    pipeline = Helpers(device).add_pipeline();
    return device;
  }
  void TearDown() override {
    pipeline.reset();
    OnShim::TearDown();
  }

  // Returns how many pools the frame added.
  std::size_t make_sets(int count) {
    const std::size_t before = shim.calls_to("vkCreateDescriptorPool");
    Frame frame = opened->begin_frame().value();
    use_transient_sets(frame, pipeline, count);
    frame.present().value();
    return shim.calls_to("vkCreateDescriptorPool") - before;
  }

  Pipeline pipeline;
};

TEST_F(DescriptorPools, TheChainGrowsAndThenPlateaus) {
  open_with_pools_of_four();
  EXPECT_GT(make_sets(10'000), 100U);
  EXPECT_EQ(make_sets(10'000), 0U);
  EXPECT_EQ(make_sets(10'000), 0U);
}

TEST_F(DescriptorPools, ALayoutLargerThanAPoolFits) {
  Device& device = open_with_pools_of_four();
  const Pipeline wide = device.create_pipeline({.compute = shaders::many_textures_comp}).value();
  const Texture picture = Helpers(device).texture({red}, {1, 1});
  const Buffer sum = Helpers(device).buffer(Usage::storage, Color{});
  std::vector bindings(40, sampled(picture).at(0));
  const auto pools_added = [&] {
    const std::size_t before = shim.calls_to("vkCreateDescriptorPool");
    Frame frame = device.begin_frame().value();
    frame.compute("", [&](ComputePass& pass) {
      for (std::uint8_t set = 0; set < 3; ++set) {
        bindings[0].sampler.anisotropy = set + 1;  // so that no two are alike
        pass.dispatch({wide, {frame.transient_group(bindings), frame.transient_group({storage(sum)})}});
      }
    });
    frame.present().value();
    return shim.calls_to("vkCreateDescriptorPool") - before;
  };
  EXPECT_GE(pools_added(), 2U);
  EXPECT_EQ(pools_added(), 0U);
}

TEST_F(DescriptorPools, APoolThatTheDriverCallsFullIsPassedOver) {
  open_with_pools_of_four();
  int calls = 0;
  shim.fault = [&](std::string_view name) {
    if (name != "vkAllocateDescriptorSets" || ++calls % 3 != 0) return VK_SUCCESS;
    return calls % 2 == 0 ? VK_ERROR_OUT_OF_POOL_MEMORY : VK_ERROR_FRAGMENTED_POOL;
  };
  EXPECT_EQ(make_sets(20), 10U);
  shim.fault = {};
}

}  // namespace
}  // namespace fenceline::test
