#include "command_list.hpp"

#include <algorithm>
#include <cstring>

namespace fenceline::vulkan {
namespace {

VkClearColorValue clear_value(const std::array<double, 4>& channels, Format format) {
  VkClearColorValue value;
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    if (format_info(format).integer) {
      value.uint32[channel] = static_cast<std::uint32_t>(channels[channel]);
    } else {
      value.float32[channel] = static_cast<float>(channels[channel]);
    }
  }
  return value;
}

VkAttachmentLoadOp load_op(bool clear) { return clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD; }

}  // namespace

CommandList::CommandList(const Context& context)
    : descriptor_chain(context),
      context_(context),
      ordering_(context),
      writer_(context),
      draws_(run, writer_, ordering_.hazards()) {}

CommandList::~CommandList() {
  context_.vkDestroyQueryPool(context_.device, timestamps_, nullptr);
  context_.vkDestroyCommandPool(context_.device, pool_, nullptr);
}

Result<std::unique_ptr<seam::CommandList>> CommandList::create(const Context& context, seam::Queue queue,
                                                               ScatterPipeline& scatter) {
  constexpr std::string_view action = "create a command list";
  auto list = std::make_unique<CommandList>(context);
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                     VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, context.queues[queue].family};
  FENCELINE_TRY(vulkan::create(list->pool_, action, context.vkCreateCommandPool, context.device, &pool, nullptr));
  const VkCommandBufferAllocateInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, list->pool_,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  FENCELINE_TRY(vulkan::create(list->handle, action, context.vkAllocateCommandBuffers, context.device, &buffer));
  if (context.desc.fast_paths && queue == seam::graphics_queue) list->scatter_.emplace(context, scatter);
  if (context.desc.time_passes && context.can.timestamps) {
    const VkQueryPoolCreateInfo queries{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                        .queryCount = 2 * seam::max_timed_passes};
    FENCELINE_TRY(
        vulkan::create(list->timestamps_, action, context.vkCreateQueryPool, context.device, &queries, nullptr));
    auto ticks = Buffer::create(context, {"timestamps", Category::transient, seam::Memory::readback,
                                          queries.queryCount * sizeof(std::uint64_t)});
    FENCELINE_TRY(ticks);
    list->ticks_ = std::move(*ticks);
  }
  return list;
}

Result<> CommandList::begin(seam::ScratchSource& scratch) {
  FENCELINE_TRY(check(context_.vkResetCommandPool(context_.device, pool_, 0), "reset a command list"));
  descriptor_chain.reset();
  if (scatter_) scatter_->reset();
  ordering_.begin_list(handle);
  writer_.begin_list(handle);
  draws_.begin_list(scratch);
  error_.reset();
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  return check(context_.vkBeginCommandBuffer(handle, &info), "begin a command list");
}

Result<> CommandList::end() {
  draws_.end_list();
  ordering_.end_list();
  if (const std::uint32_t timers = std::exchange(timers_used_, 0); timers > 0) {
    Barriers& barriers = ordering_.prepare_untracked();
    ordering_.before_untracked(all_commands);
    context_.vkCmdCopyQueryPoolResults(handle, timestamps_, 0, 2 * timers, native(seam::BufferAt{ticks_.get()}).handle,
                                       0, sizeof(std::uint64_t), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    barriers.show_to_host(handle);
  }
  FENCELINE_TRY(check(context_.vkEndCommandBuffer(handle), "record a command list"));
  if (error_) return *error_;
  return {};
}

void CommandList::begin_pass(const seam::PassLabel& label, VkPipelineBindPoint bind_point) {
  if (context_.can.debug_names) {
    const std::string name(label.name);
    const VkDebugUtilsLabelEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, name.c_str()};
    context_.vkCmdBeginDebugUtilsLabelEXT(handle, &info);
  }
  timer_ = timestamps_ != VK_NULL_HANDLE ? label.timer : std::nullopt;
  draws_.begin_pass(bind_point);
}

void CommandList::start_timer() {
  if (!timer_) return;
  timers_used_ = *timer_ + 1;
  context_.vkCmdResetQueryPool(handle, timestamps_, 2 * *timer_, 2);
  context_.vkCmdWriteTimestamp2(handle, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, timestamps_, 2 * *timer_);
}

void CommandList::end_pass() {
  draws_.publish_records();
  if (timer_) context_.vkCmdWriteTimestamp2(handle, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, timestamps_, 2 * *timer_ + 1);
  if (context_.can.debug_names) context_.vkCmdEndDebugUtilsLabelEXT(handle);
}

VkRenderingAttachmentInfo CommandList::attach(const seam::Subresource& target, bool clear, bool store, bool plain) {
  Texture& texture = native(target.texture);
  const auto view = texture.view(
      {plain ? View::Role::plain_target : View::Role::target, {target.mip, 1}, TextureType::flat, target.layer});
  if (!view) error_ = view.error();

  targets_.push_back(target);
  return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
          .imageView = view ? *view : VK_NULL_HANDLE,
          .imageLayout = texture.layout(VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL),
          .loadOp = load_op(clear),
          .storeOp = store ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE};
}

void CommandList::begin_render(const seam::RenderPass& pass) {
  targets_.clear();
  auto& [colors, depth, stencil, rendering] = rendering_;
  for (std::size_t index = 0; index < pass.color.size(); ++index) {
    const seam::ColorTarget& color = pass.color[index];
    VkRenderingAttachmentInfo& info = colors[index] =
        attach(color.target, color.clear.has_value(), color.store, color.plain);
    if (color.clear) info.clearValue.color = clear_value(*color.clear, color.target.texture->shape.format);
    if (color.resolve.texture == nullptr) continue;
    const VkRenderingAttachmentInfo resolve = attach(color.resolve, false, true, color.plain);
    info.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
    info.resolveImageView = resolve.imageView;
    info.resolveImageLayout = resolve.imageLayout;
  }
  rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
               .renderArea = {{}, {pass.size.width, pass.size.height}},
               .layerCount = 1,
               .colorAttachmentCount = static_cast<std::uint32_t>(pass.color.size()),
               .pColorAttachments = colors.data()};

  if (const seam::Texture* texture = pass.depth.target.texture) {
    depth = attach(pass.depth.target, pass.depth.clear.has_value(), pass.depth.store);
    depth.clearValue.depthStencil = {pass.depth.clear.value_or(0), pass.depth.clear_stencil.value_or(0)};
    stencil = depth;
    stencil.loadOp = load_op(pass.depth.clear_stencil.has_value());
    rendering.pDepthAttachment = &depth;
    if (format_info(texture->shape.format).stencil) rendering.pStencilAttachment = &stencil;
  }

  begin_pass(pass.label, VK_PIPELINE_BIND_POINT_GRAPHICS);
  if (error_) return draws_.drop_the_rest();
  if (ordering_.prepare_pass(targets_)) {
    writer_.hold();
  } else {
    start_rendering(false);
  }
  const Rect whole{0, 0, pass.size.width, pass.size.height};
  draws_.reset_state({whole, whole, 0});
}

void CommandList::start_rendering(bool whole) {
  ordering_.before_pass(whole);
  start_timer();
  context_.vkCmdBeginRendering(handle, &rendering_.info);
  writer_.release();
}

void CommandList::set_viewport(Rect viewport) {
  draws_.set_state(&DynamicState::viewport, DynamicState::viewport_bit, viewport);
  stop_holding_if_long();
}

void CommandList::set_scissor(Rect scissor) {
  draws_.set_state(&DynamicState::scissor, DynamicState::scissor_bit, scissor);
  stop_holding_if_long();
}

void CommandList::set_stencil_reference(std::uint8_t reference) {
  draws_.set_state(&DynamicState::stencil_reference, DynamicState::stencil_bit, reference);
  stop_holding_if_long();
}

void CommandList::end_render() {
  draws_.flush();
  if (writer_.is_holding()) start_rendering(true);
  if (!error_) context_.vkCmdEndRendering(handle);
  ordering_.after_pass();
  end_pass();
}

void CommandList::begin_compute(const seam::PassLabel& label) {
  begin_pass(label, VK_PIPELINE_BIND_POINT_COMPUTE);
  ordering_.prepare();
  start_timer();
}

void CommandList::dispatch(const seam::Dispatch& dispatch) {
  static_cast<const Pipeline*>(dispatch.pipeline)->note_addresses(ordering_.hazards());
  ordering_.before_dispatch();
  draws_.dispatch(dispatch);
}

void CommandList::end_compute() { end_pass(); }

void CommandList::read_timers(std::span<std::chrono::nanoseconds> durations) {
  std::array<std::uint64_t, 2 * seam::max_timed_passes> ticks{};
  if (ticks_) std::memcpy(ticks.data(), ticks_->mapped, 2 * durations.size() * sizeof ticks[0]);
  for (std::size_t timer = 0; timer < durations.size(); ++timer) {
    const std::uint64_t elapsed = std::max(ticks[2 * timer], ticks[2 * timer + 1]) - ticks[2 * timer];
    durations[timer] = std::chrono::nanoseconds(
        static_cast<std::int64_t>(static_cast<double>(elapsed) * context_.properties.limits.timestampPeriod));
  }
}

VkCommandBuffer CommandList::lend() {
  ordering_.lend();
  return handle;
}

}  // namespace fenceline::vulkan
