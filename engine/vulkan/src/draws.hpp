// Turns draws and dispatches into as few Vulkan calls as it can.
//
// One whose pipeline is in its merged form gets a record in scratch memory, and if its state needs no bind it costs no
// Vulkan call at all: it joins a run, which goes out as one multi-draw. Its mesh is reached by first-vertex and
// first-index, and its record by its draw index; rewrite/rewrite.hpp hides both from the shader.
#pragma once

#include "pipeline.hpp"
#include "records.hpp"
#include "writer.hpp"

namespace fenceline::vulkan {

struct DynamicState {
  static constexpr unsigned viewport_bit = 1;
  static constexpr unsigned scissor_bit = 2;
  static constexpr unsigned stencil_bit = 4;
  Rect viewport;
  Rect scissor;
  std::uint8_t stencil_reference;
};

class Draws {
 public:
  Draws(seam::Run& run, Writer& writer, Hazards& hazards)
      : run_(run), writer_(writer), hazards_(hazards), records_(run) {}

  void begin_list(seam::ScratchSource& scratch);
  void end_list() { records_.end_list(); }
  void begin_pass(VkPipelineBindPoint bind_point);
  // After a failure: nothing more is recorded in this list.
  void drop_the_rest();

  // The state is set at the next draw, so a pass that only clears sets none.
  void reset_state(const DynamicState& state) {
    state_ = state;
    changed_ = ~0U;
  }
  template <class Value>
  void set_state(Value DynamicState::* field, unsigned bit, Value value) {
    if (std::exchange(state_.*field, value) != value) change_state(bit);
  }

  void draw(const seam::Draw& draw);
  void dispatch(const seam::Dispatch& dispatch);
  // Issues the run.
  void flush() {
    run_.room = 0;
    if (run_.command != commands_of_run_.data()) issue_run();
  }
  // Copies the records that are still in the cache to the block.
  void publish_records() { records_.publish(); }

 private:
  using Command = seam::Run::Command;

  using Streams = std::array<seam::BufferAt, max_vertex_streams>;

  struct Bound {
    VkPipeline pipeline{};
    VkPipelineLayout layout{};
    std::array<VkDescriptorSet, max_groups> sets{};
    std::array<std::uint64_t, max_groups> slides{};  // as one word, to be compared at once
    Streams vertices{};
    seam::BufferAt indices{};
    IndexType index_type{};
  };

  // Those of a draw, as they are bound, and the elements by which the draw makes up for that.
  struct Buffers {
    Streams vertices;
    seam::BufferAt indices;
    std::uint32_t vertex_shift = 0;
    std::uint32_t index_shift = 0;
  };

  [[nodiscard]] std::size_t run_length() const { return run_.command - commands_of_run_.data(); }
  [[nodiscard]] std::size_t draws_that_fit() const;

  bool prepare(const seam::Invocation& invocation);
  bool make_room();
  void measure_room();
  bool push_constants(const std::byte* constants);
  void push(std::span<const std::byte> bytes) const;
  void push_address(VkDeviceAddress address) const;
  void bind_pipeline(const Pipeline& pipeline);
  void change_state(unsigned bit);
  void apply_state();
  void bind_groups(const seam::Invocation& invocation);
  void bind_vertices(const Streams& vertices);
  void bind_indices(seam::BufferAt indices, IndexType type);
  void add_to_run(const seam::Draw& draw, const Buffers& buffers);
  void issue(const Command& command, bool indexed) const;
  void issue_indirect(seam::BufferAt commands, std::uint32_t count, std::uint32_t stride, bool indexed) const;
  void issue_one_by_one();
  void issue_run();

  seam::Run& run_;
  Writer& writer_;
  Hazards& hazards_;
  VkPipelineBindPoint bind_point_{};
  const Pipeline* pipeline_ = nullptr;
  Bound bound_;
  DynamicState state_{};
  unsigned changed_ = 0;  // the bits of what has yet to be set
  bool dropping_ = false;

  VkDeviceAddress first_record_ = 0;  // of the run
  Records records_;
  std::array<Command, 512> commands_of_run_;
};

}  // namespace fenceline::vulkan
