// The model refuses what Metal refuses. Each test breaks one rule, in a process of its own.
#include <gtest/gtest.h>

#include <src/cocoa.hpp>
#include <thread>

#include "model.hpp"

namespace fenceline::metal {
namespace {

struct Bench {
  Ref<MTL::Buffer> buffer(MTL::ResourceOptions options = MTL::ResourceStorageModeShared) {
    return NS::TransferPtr(device->newBuffer(64, options));
  }

  Ref<MTL::Texture> texture(MTL::TextureUsage usage, NS::UInteger width = 4) {
    const auto descriptor = make<MTL::TextureDescriptor>();
    descriptor->setWidth(width);
    descriptor->setUsage(usage);
    return NS::TransferPtr(device->newTexture(descriptor.get()));
  }

  MTL::RenderCommandEncoder* render(MTL::TextureUsage usage = MTL::TextureUsageRenderTarget) {
    const auto pass = make<MTL::RenderPassDescriptor>();
    pass->colorAttachments()->object(0)->setTexture((target = texture(usage)).get());
    return commands->renderCommandEncoder(pass.get());
  }

  void copy(NS::UInteger offset = 0, NS::UInteger size = 64) {
    auto* blit = commands->blitCommandEncoder();
    blit->copyFromBuffer(source.get(), offset, destination.get(), 0, size);
    blit->endEncoding();
  }

  AutoreleasePool pool;
  Ref<NS::Array> devices = NS::TransferPtr(MTL::CopyAllDevices());
  MTL::Device* device = devices->object<MTL::Device>(0);
  Ref<MTL::CommandQueue> queue = NS::TransferPtr(device->newCommandQueue(2));
  MTL::CommandBuffer* commands = queue->commandBufferWithUnretainedReferences();
  Ref<MTL::Buffer> source = buffer();
  Ref<MTL::Buffer> destination = buffer();
  Ref<MTL::Texture> target;
};

void expect_fault(const std::string& message, void (*misuse)(Bench&)) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [=] {
    {
      Bench bench;
      misuse(bench);
    }
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(1), "Metal model: .*" + message);
}

TEST(MetalModel, RunsCommandsLateAndOnAnotherThread) {
  {
    Bench bench;
    auto* source = static_cast<int*>(bench.source->contents());
    auto* destination = static_cast<int*>(bench.destination->contents());
    *destination = 1;
    bench.copy();
    {
      const model::HeldGpu held;
      bench.commands->commit();
      *source = 2;
      EXPECT_EQ(bench.commands->status(), MTL::CommandBufferStatusCommitted);
      EXPECT_EQ(*destination, 1);
    }
    while (bench.commands->status() != MTL::CommandBufferStatusCompleted) std::this_thread::yield();
    EXPECT_EQ(*destination, 2);
    EXPECT_EQ(bench.source->retainCount(), 1U);
  }
  EXPECT_EQ(model::live_objects(), 0U);
}

TEST(MetalModel, DemandsAPoolOnEachThread) {
  expect_fault("missing pool", [](Bench& bench) { std::thread([&] { (void)bench.device->name(); }).join(); });
}

TEST(MetalModel, CountsReferences) {
  expect_fault("over-release: a CommandBuffer", [](Bench& bench) { bench.commands->release(); });
  expect_fault("leak: .* 1 Buffer", [](Bench& bench) { bench.source->retain(); });
}

TEST(MetalModel, CatchesAnEarlyRelease) {
  expect_fault("early release: a Buffer was freed before", [](Bench& bench) {
    bench.copy();
    bench.source.reset();
    bench.commands->commit();
  });
  expect_fault("early release: a Buffer was freed while", [](Bench& bench) {
    const model::HeldGpu held;
    bench.copy();
    bench.commands->commit();
    bench.source.reset();
  });
}

TEST(MetalModel, HoldsEncodersToTheirRules) {
  expect_fault("without endEncoding", [](Bench& bench) { bench.render(); });
  expect_fault("commit while an encoder is open", [](Bench& bench) {
    bench.render();
    bench.commands->commit();
  });
  expect_fault("an encoder while an encoder is open", [](Bench& bench) {
    bench.render();
    bench.copy();
  });
  expect_fault("used after endEncoding", [](Bench& bench) {
    auto* encoder = bench.render();
    encoder->endEncoding();
    encoder->setCullMode(MTL::CullModeBack);
  });
  expect_fault("no pipeline state",
               [](Bench& bench) { bench.render()->drawPrimitives(MTL::PrimitiveTypePoint, 0, 1, 1, 0); });
  expect_fault("lacks the render target usage", [](Bench& bench) { bench.render(MTL::TextureUsageShaderRead); });
}

TEST(MetalModel, CatchesAnOverrun) {
  expect_fault("overrun: a copy's source", [](Bench& bench) { bench.copy(4); });
  expect_fault("overrun: a scissor", [](Bench& bench) { bench.render()->setScissorRect({1, 0, 4, 1}); });
  expect_fault("not a multiple of 4", [](Bench& bench) { bench.copy(1, 4); });
  expect_fault("private buffer", [](Bench& bench) { bench.buffer(MTL::ResourceStorageModePrivate)->contents(); });
}

TEST(MetalModel, HasMetalsLimits) {
  expect_fault("no slot 31", [](Bench& bench) { bench.render()->setVertexBuffer(bench.source.get(), 0, 31); });
  expect_fault("4096 bytes at most",
               [](Bench& bench) { bench.render()->setVertexBytes(std::array<char, 4097>{}.data(), 4097, 0); });
  expect_fault("beyond the limit", [](Bench& bench) { bench.texture(MTL::TextureUsageShaderRead, 16385); });
  expect_fault("deadlock", [](Bench& bench) {
    for (int i = 0; i < 2; ++i) bench.queue->commandBufferWithUnretainedReferences();
  });
}

TEST(MetalModel, RefusesMslThatUsesASlotTwice) {
  const Bench bench;
  const std::string text =
      "\nkernel void main0(device A& set0_binding0 [[buffer(2)]], device B& set0_binding1 [[buffer(2)]])\n";
  model::add_shader(text, {});
  NS::Error* error = nullptr;
  EXPECT_EQ(bench.device->newLibrary(to_metal(text), make<MTL::CompileOptions>().get(), &error), nullptr);
  EXPECT_EQ(describe(error), "set0_binding1 has the slot of set0_binding0");
}

}  // namespace
}  // namespace fenceline::metal
