// The engine, written the plain way that the guide shows, with every check on.
#include <fenceline/vulkan.hpp>

#include "crew.hpp"
#include "player.hpp"

namespace fenceline::bench {
namespace {

class FencelinePlayer final : public Player {
 public:
  FencelinePlayer(Device& device, const Plan& plan) : device_(device), plan_(plan) {
    device.trim();
    for (const TextureDesc& texture : plan.textures) textures_.push_back(device.create_texture(texture).value());
    for (const BufferPlan& buffer : plan.buffers) add_buffer(buffer);
    for (const GroupPlan& group : plan.groups) add_group(group);
    for (const PipelinePlan& pipeline : plan.pipelines) {
      pipelines_.push_back(pipeline.is_compute() ? device.create_pipeline({.compute = pipeline.compute}).value()
                                                 : device.create_pipeline(pipeline.render).value());
    }
    calls_ = {plan, [&](Index buffer) { return buffers_[buffer]; }, [&](Index group) { return groups_[group]; }};
    for (const PassPlan& pass : plan.passes) add_targets(pass);
    if (plan.threaded) {
      parts_.resize(plan.passes.size());
      crew_.emplace(parts_.size(),
                    [this](Index pass) { record(parts_[pass].emplace(device_.begin_commands().value()), pass); });
    }
  }

  Nanoseconds frame() override {
    Frame frame = device_.begin_frame().value();
    make_transients(frame);
    if (crew_) {
      crew_->run();
      for (std::optional<Commands>& part : parts_) frame.append(std::move(*part));
    } else {
      for (Index pass = 0; pass < plan_.passes.size(); ++pass) record(frame, pass);
    }
    frame.present().value();
    return device_.last_frame()[Zone::wait_fence];
  }

  void wait_idle() override { device_.wait_idle().value(); }

  std::string note() override {
    const FrameReport frame = device_.last_frame();
    return frame.draws == 0 ? "" : std::to_string(frame.merged_draws) + "/" + std::to_string(frame.draws) + " merged";
  }

  void read_texture(Index texture, std::span<std::byte> into) override {
    take(device_.read(textures_[texture]).value(), into);
  }
  void read_buffer(Index buffer, std::span<std::byte> into) override {
    take(device_.read(buffers_[buffer]).value(), into);
  }

 private:
  struct TransientGroup {
    Index group;
    std::vector<Binding> bindings;
  };
  struct Targets {
    std::vector<ColorTarget> color;
    DepthTarget depth;
  };

  static void take(const Readback& readback, std::span<std::byte> into) {
    std::ranges::copy(readback.wait().value(), into.begin());
  }

  void add_buffer(const BufferPlan& buffer) {
    buffers_.push_back(buffer.each_frame ? BufferHandle{}
                                         : lasting_buffers_.emplace_back(device_.create_buffer(buffer.desc).value()));
  }

  void add_group(const GroupPlan& group) {
    std::vector<Binding> bindings;
    bindings.reserve(group.entries.size());
    for (const auto [role, resource] : group.entries) {
      bindings.push_back(is_texture(role)        ? sampled(textures_[resource], sampler_of(role))
                         : role == Role::storage ? storage(buffers_[resource])
                                                 : uniform(buffers_[resource]));
    }
    if (group.each_frame) transient_groups_.push_back({static_cast<Index>(groups_.size()), bindings});
    groups_.push_back(group.each_frame
                          ? GroupHandle{}
                          : lasting_groups_.emplace_back(device_.create_group({.bindings = bindings}).value()));
  }

  void add_targets(const PassPlan& pass) {
    Targets& targets = targets_.emplace_back();
    for (const Index color : pass.colors)
      targets.color.push_back({textures_[color], pass.clears ? std::optional(Color{0, 0, 0, 0}) : std::nullopt});
    if (pass.depth != no_index)
      targets.depth = {textures_[pass.depth], pass.clears ? std::optional(1.0F) : std::nullopt};
  }

  void make_transients(Frame& frame) {
    for (const Index buffer : plan_.sent_buffers) {
      const BufferDesc& desc = plan_.buffers[buffer].desc;
      buffers_[buffer] = frame.transient_buffer(desc.usage, desc.data);
    }
    for (auto& [group, bindings] : transient_groups_) {
      // A group's block comes last.
      const GroupPlan::Entry last = plan_.groups[group].entries.back();
      if (last.role == Role::block) bindings.back() = uniform(buffers_[last.resource]);
      groups_[group] = frame.transient_group(bindings);
    }
  }

  void record(Commands& commands, Index index) const {
    const std::vector<Batch>& batches = plan_.passes[index].batches;
    if (plan_.passes[index].is_compute()) {
      commands.compute({}, [&](ComputePass& pass) {
        for (const Batch& batch : batches) dispatch(pass, batch);
      });
      return;
    }
    commands.render({.color = targets_[index].color, .depth = targets_[index].depth}, [&](RenderPass& pass) {
      for (const Batch& batch : batches) {
        if (batch.loop == Loop::screen) {
          pass.draw({.pipeline = pipelines_[batch.pipeline],
                     .groups = {groups_[batch.view]},
                     .constants = batch.constants,
                     .count = 3});
        } else {
          with_loop(batch.loop, [&]<Loop loop> { draw<loop>(commands, pass, batch); });
        }
      }
    });
  }

  template <Loop loop>
  void draw(Commands& commands, RenderPass& pass, const Batch& batch) const {
    const PipelineHandle pipeline = pipelines_[batch.pipeline];
    const GroupHandle view = groups_[batch.view];
    Cursor constants(batch.constants);
    Cursor blocks(batch.blocks);
    const Rect* scissor = batch.scissors.data();
    for (const auto& call : calls_[batch]) {
      if constexpr (has_scissors(loop)) pass.set_scissor(*scissor++);
      if constexpr (loop == Loop::widgets) {
        pass.draw({.pipeline = pipeline,
                   .groups = {view, call.group},
                   .vertices = buffers_[batch.vertices],
                   .indices = buffers_[batch.indices],
                   .index_type = IndexType::uint16,
                   .count = call.count,
                   .first = call.first,
                   .base_vertex = call.base_vertex});
      } else {
        GroupHandle own{};
        if constexpr (loop == Loop::draw_blocks)
          own = commands.transient_group(
              {uniform(commands.transient_buffer(Usage::uniform, {blocks.next(), blocks.size}))});
        pass.draw({.pipeline = pipeline,
                   .groups = {view, call.group, own},
                   .vertices = {call.streams[0], call.streams[1]},
                   .indices = call.indices,
                   .constants = {constants.next(), constants.size},
                   .count = call.count,
                   .instances = call.instances});
      }
    }
  }

  void dispatch(ComputePass& pass, const Batch& batch) const {
    const PipelineHandle pipeline = pipelines_[batch.pipeline];
    Cursor constants(batch.constants);
    for (const auto& call : calls_[batch]) {
      pass.dispatch({.pipeline = pipeline,
                     .groups = {call.group},
                     .constants = {constants.next(), constants.size},
                     .workgroups = {call.count}});
    }
  }

  Device& device_;
  const Plan& plan_;
  std::vector<Texture> textures_;
  std::vector<Buffer> lasting_buffers_;
  std::vector<Group> lasting_groups_;
  std::vector<Pipeline> pipelines_;
  // By the plan's indices. The transient ones are this frame's.
  std::vector<BufferHandle> buffers_;
  std::vector<GroupHandle> groups_;
  std::vector<TransientGroup> transient_groups_;
  std::vector<Targets> targets_;
  ResolvedCalls<BufferHandle, GroupHandle> calls_;
  std::vector<std::optional<Commands>> parts_;
  std::optional<Crew> crew_;
};

MakePlayer open(const DeviceDesc& desc) {
  const auto device = std::make_shared<Device>(vulkan::create_device(desc).value());
  return [device](const Plan& plan) { return std::make_unique<FencelinePlayer>(*device, plan); };
}

}  // namespace

MakePlayer open_fenceline(const std::string& device) { return open({.adapter = device}); }
MakePlayer open_unmerged(const std::string& device) { return open({.adapter = device, .fast_paths = false}); }

}  // namespace fenceline::bench
