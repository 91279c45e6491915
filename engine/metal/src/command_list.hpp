#pragma once

#include "objects.hpp"
#include "timers.hpp"

namespace fenceline::metal {

/// One command buffer for each recording, and one encoder for each pass or batch of copies. Both are retained, because
/// no autorelease pool can span calls that may come from different threads.
class CommandList final : public seam::CommandList {
 public:
  explicit CommandList(Backend& backend) : backend_(backend), timers_(*backend.device.get()) {}
  ~CommandList() override { abandon(); }

  Result<> begin(seam::ScratchSource& scratch) override;
  Result<> end() override;
  void abandon() override;

  void begin_render(const seam::RenderPass& pass) override;
  void set_viewport(Rect viewport) override;
  void set_scissor(Rect scissor) override;
  void set_stencil_reference(std::uint8_t reference) override;
  void draw(const seam::Draw& draw) override;
  void end_render() override { end_pass(render_); }

  void begin_compute(const seam::PassLabel& label) override;
  void dispatch(const seam::Dispatch& dispatch) override;
  void end_compute() override { end_pass(compute_); }

  void copy(const seam::CopyBatch& batch) override;

  void read_timers(std::span<std::chrono::nanoseconds> durations) override { timers_.read(durations); }

  void commit() { backend_.timeline.commit(commands_); }
  [[nodiscard]] MTL::CommandBuffer* native() const { return commands_.get(); }

 private:
  template <class Encoder>
  Ref<Encoder> begin_pass(Encoder* encoder, std::string_view name) {
    bound_ = {};
    if (encoder == nullptr) {
      failed_ = true;
      return {};
    }
    if (backend_.debug_names) encoder->setLabel(to_metal(name));
    return NS::RetainPtr(encoder);
  }

  template <class Encoder>
  static void end_pass(Ref<Encoder>& encoder) {
    if (!encoder) return;
    const AutoreleasePool pool;
    encoder->endEncoding();
    encoder.reset();
  }

  void copy_bytes(MTL::BlitCommandEncoder& blit, const seam::BufferCopy& copy) const;
  void zero_by_passes(seam::Texture& texture);
  void zero_by_copies(MTL::BlitCommandEncoder& blit, seam::Texture& texture) const;

  Backend& backend_;
  Timers timers_;
  Ref<MTL::CommandBuffer> commands_;
  Ref<MTL::RenderCommandEncoder> render_;
  Ref<MTL::ComputeCommandEncoder> compute_;
  bool failed_ = false;

  /// What the open encoder has already been told.
  struct {
    const seam::Pipeline* pipeline = nullptr;
    seam::Invocation inputs{};  ///< of which only the groups count
    std::array<seam::BufferAt, max_vertex_streams> vertices{};
  } bound_;
};

/// The texture that CommandList::copy_bytes sends unaligned bytes through.
Ref<MTL::Texture> create_byte_texture(MTL::Device& device);
/// The buffer that CommandList::zero_by_copies reads.
Ref<MTL::Buffer> create_zeros(MTL::Device& device);

}  // namespace fenceline::metal
