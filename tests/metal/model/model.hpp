// A model of Metal, against which the backend's own source is compiled where there is no Mac.
//
// It has metal-cpp's names, and the rules of Apple's documentation: break one, and the program says which and exits
// with status 1. It carries out command buffers late, on a thread of its own, through the Vulkan backend. It cannot
// compile MSL, so it runs the SPIR-V of the same shader, and feeds it from the slots that the MSL text names.
//
// This header has what a test can see and control beyond Metal's API.
#pragma once

#include <QuartzCore/QuartzCore.hpp>
#include <fenceline/render.hpp>

namespace fenceline::model {

/// The Mac that devices made from now on belong to.
struct Mac {
  bool apple_silicon = true;  ///< if not, it has no unified memory and no counters at stage boundaries
  bool supported = true;      ///< whether its GPU is of the Mac2 family
  std::uint64_t working_set = 8ULL << 30;
};
inline Mac mac;

/// Tells the model which SPIR-V stands for some MSL. It sees those that the backend compiles by itself.
void add_shader(std::string_view msl, const Shader& shader);

/// While one lives, no command buffer starts.
class HeldGpu {
 public:
  HeldGpu();
  HeldGpu(const HeldGpu&) = delete;
  ~HeldGpu();
};

/// Makes the next command buffer that runs end in an error.
void fail_next_command_buffer();
/// Makes a call that can return nil do so, after `successes` more of them. Returns whether the last one was reached.
bool fail_allocation_after(int successes);

/// How many objects have been made and not yet freed. Any that are left at exit are a fault.
std::size_t live_objects();

/// What a layer has put on screen.
struct Screen {
  int frames = 0;
  Extent size{};
  std::vector<std::uint32_t> pixels{};  ///< of the last frame, as 0xAARRGGBB
  bool display_sync = true;
};
Screen screen(CA::MetalLayer* layer);
/// Makes the next calls of nextDrawable time out.
void withhold_drawables(CA::MetalLayer* layer, int count);

/// Stands for an NSView.
struct View : NS::Allocatable<View> {
  NS::SharedPtr<NS::Object> layer;
  bool hosts_layer = false;
};

}  // namespace fenceline::model
