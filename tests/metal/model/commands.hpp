// Command buffers inside the model. An encoder checks each call at once, and leaves a step for the GPU's thread.
#pragma once

#include <functional>

#include "objects.hpp"

namespace fenceline::model {

/// What the shaders of one draw or dispatch read, by the groups and bindings of their SPIR-V.
struct Inputs {
  using Place = std::array<std::uint32_t, 3>;  ///< a set, a binding and an element
  std::map<Place, seam::Binding> resources;
  std::map<Place, Sampler> samplers;
  std::vector<std::byte> constants;
  bool has_constants = false;
};

/// Adds numbers that tell a binding from any other.
void append_identity(std::vector<std::uint64_t>& key, const seam::Binding& binding);

/// Where a pass's timestamps go.
struct Timer {
  CounterSampleBuffer* samples = nullptr;
  UInteger start = 0;
  UInteger end = 0;
};

/// One command buffer on its way through Vulkan.
class Run final : seam::ScratchSource {
 public:
  explicit Run(Device& device);
  Run(const Run&) = delete;
  /// Submits, and waits.
  ~Run();

  seam::CommandList& list() { return *device_.list; }
  void announce(Texture& texture);
  seam::PassLabel label(const Timer& timer);
  /// The invocation points into `inputs`.
  // Metal orders the commands that share a buffer or a texture by itself.
  void track(seam::BufferAt buffer, seam::Phases phases, bool writes = false);
  seam::Invocation invoke(const seam::Pipeline* pipeline, const seam::Program& program, const Inputs& inputs);

  std::vector<std::function<void()>> afterwards;

 private:
  seam::Scratch next_block() override;

  Device& device_;
  std::size_t scratch_used_ = 0;
  std::map<std::vector<std::uint64_t>, std::unique_ptr<seam::Group>> groups_;
  std::vector<Timer> timers_;
};

struct CommandQueue : MTL::CommandQueue {
  Ref<Device> device;
  UInteger capacity = 0;
  UInteger uncommitted = 0;  ///< this and the next are guarded by the GPU's lock
  UInteger committed = 0;
};

struct CommandBuffer : MTL::CommandBuffer {
  ~CommandBuffer() override;

  /// Notes that an object must outlive this command buffer's run.
  template <class Inner>
  Inner& use(const NS::Object* object) {
    auto& inner = live<Inner>(object);
    const bool is_new = uses.try_emplace(object, object).second;
    if constexpr (std::is_same_v<Inner, Texture>) {
      if (is_new) preparations.emplace_back([&inner](Run& run) { run.announce(inner); });
    }
    return inner;
  }

  /// Checks that nothing has been committed and that no encoder is open.
  void require_idle(const char* call) const;
  Timer timer(const Ref<MTL::CounterSampleBuffer>& samples, UInteger start, UInteger end);

  Ref<CommandQueue> queue;
  std::map<const NS::Object*, Use> uses;
  std::vector<Ref<NS::Object>> retained;
  std::vector<std::function<void(Run&)>> preparations;
  std::vector<std::function<void(Run&)>> steps;
  bool encoding = false;
  /// Shared with the GPU's thread, which lets go of the command buffer before it says that it has finished.
  std::shared_ptr<MTL::CommandBufferStatus> progress = std::make_shared<MTL::CommandBufferStatus>();
  bool committed = false;
};

/// What the three kinds of encoder have in common.
struct Encoder {
  Encoder() = default;
  Encoder(const Encoder&) = delete;
  virtual ~Encoder() { require(!commands, "an encoder was released without endEncoding"); }

  void record(std::function<void(Run&)> step) { commands->steps.push_back(std::move(step)); }

  Ref<CommandBuffer> commands;  ///< until it ends
  std::function<void(Run&)> last_step;
};

/// Starts an autoreleased encoder; returns null for fail_allocation_after.
template <class Inner>
Inner* begin_encoder(const MTL::CommandBuffer* buffer) {
  auto& commands = live<CommandBuffer>(buffer);
  commands.require_idle("making an encoder");
  if (allocation_fails("making an encoder")) return nullptr;
  auto* encoder = autoreleased(new Inner);
  encoder->commands = NS::RetainPtr(&commands);
  commands.encoding = true;
  return encoder;
}

/// An encoder that has not ended.
template <class Inner>
Inner& open(const MTL::CommandEncoder* encoder) {
  auto& inner = live<Inner>(encoder);
  require(static_cast<bool>(inner.commands), "an encoder was used after endEncoding");
  return inner;
}

/// The buffers, textures and samplers of one stage.
class ArgumentTable {
 public:
  explicit ArgumentTable(Encoder& encoder) : encoder_(encoder) {}

  void set_bytes(const void* bytes, UInteger length, UInteger slot);
  void set_buffer(const MTL::Buffer* buffer, UInteger offset, UInteger slot);
  void set_offset(UInteger offset, UInteger slot);
  void set_texture(const MTL::Texture* texture, UInteger slot);
  void set_sampler(const MTL::SamplerState* sampler, UInteger slot);

  /// Checks each argument of the code against its slot, and adds it to `inputs`.
  void gather(const Code& code, const seam::Program& program, Inputs& inputs) const;
  [[nodiscard]] seam::BufferAt vertices(UInteger slot, UInteger bytes) const;

 private:
  struct BufferSlot {
    const Buffer* buffer = nullptr;
    UInteger offset = 0;
    std::vector<std::byte> bytes{};
  };

  [[nodiscard]] seam::Binding buffer_binding(const Code& code, const Argument& argument) const;
  [[nodiscard]] seam::Binding texture_binding(const Code& code, const Argument& argument, UInteger slot,
                                              const seam::Declaration& declaration) const;
  void gather_binding(const Code& code, const Argument& argument, const seam::Declaration& declaration,
                      Inputs& inputs) const;

  Encoder& encoder_;
  std::array<BufferSlot, 31> buffers_{};
  std::array<const Texture*, 128> textures_{};
  std::array<const SamplerState*, 16> samplers_{};
};

/// Waits until the GPU has run its oldest command buffer. Returns false if it has none, or is held.
bool wait_for_gpu();

}  // namespace fenceline::model
