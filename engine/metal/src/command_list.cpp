#include "command_list.hpp"

#include <tuple>

namespace fenceline::metal {
namespace {

MTL::Texture* view_of(const seam::Subresource& target, bool plain) {
  const auto& texture = *static_cast<const Texture*>(target.texture);
  return (plain ? texture.plain : texture.native).get();
}

void attach(MTL::RenderPassAttachmentDescriptor& attachment, const seam::Subresource& target, bool clear, bool store,
            bool plain = false) {
  attachment.setTexture(view_of(target, plain));
  attachment.setLevel(target.mip);
  attachment.setSlice(target.layer);
  attachment.setLoadAction(clear ? MTL::LoadActionClear : MTL::LoadActionLoad);
  attachment.setStoreAction(store ? MTL::StoreActionStore : MTL::StoreActionDontCare);
}

void attach_color(MTL::RenderPassColorAttachmentDescriptor& attachment, const seam::ColorTarget& color) {
  attach(attachment, color.target, color.clear.has_value(), color.store, color.plain);
  if (color.clear) attachment.setClearColor(std::make_from_tuple<MTL::ClearColor>(*color.clear));
  if (color.resolve.texture == nullptr) return;
  attachment.setResolveTexture(view_of(color.resolve, color.plain));
  attachment.setResolveLevel(color.resolve.mip);
  attachment.setResolveSlice(color.resolve.layer);
  attachment.setStoreAction(color.store ? MTL::StoreActionStoreAndMultisampleResolve
                                        : MTL::StoreActionMultisampleResolve);
}

void attach_depth(MTL::RenderPassDescriptor& pass, const seam::DepthTarget& depth) {
  attach(*pass.depthAttachment(), depth.target, depth.clear.has_value(), depth.store);
  pass.depthAttachment()->setClearDepth(depth.clear.value_or(1));
  if (!format_info(depth.target.texture->shape.format).stencil) return;
  attach(*pass.stencilAttachment(), depth.target, depth.clear_stencil.has_value(), depth.store);
  pass.stencilAttachment()->setClearStencil(depth.clear_stencil.value_or(0));
}

}  // namespace

void CommandList::abandon() {
  const AutoreleasePool pool;
  backend_.timeline.abandon(commands_);
}

// Constants travel by setBytes, so Metal needs no scratch memory.
Result<> CommandList::begin(seam::ScratchSource& /*scratch*/) {
  const AutoreleasePool pool;
  backend_.timeline.abandon(commands_);
  const auto commands = backend_.timeline.open();
  FENCELINE_TRY(commands);
  commands_ = *commands;
  failed_ = false;
  return {};
}

Result<> CommandList::end() {
  if (failed_) return Error{ErrorCode::out_of_memory, "Metal could not make a command encoder"};
  return {};
}

void CommandList::begin_render(const seam::RenderPass& pass) {
  const AutoreleasePool pool;
  const auto descriptor = make<MTL::RenderPassDescriptor>();
  for (std::size_t i = 0; i < pass.color.size(); ++i)
    attach_color(*descriptor->colorAttachments()->object(i), pass.color[i]);
  if (pass.depth.target.texture != nullptr) attach_depth(*descriptor.get(), pass.depth);
  if (pass.label.timer) timers_.attach(*descriptor.get(), *pass.label.timer);
  render_ = begin_pass(commands_->renderCommandEncoder(descriptor.get()), pass.label.name);
}

void CommandList::set_viewport(Rect viewport) {
  if (!render_) return;
  render_->setViewport({static_cast<double>(viewport.x), static_cast<double>(viewport.y),
                        static_cast<double>(viewport.width), static_cast<double>(viewport.height), 0, 1});
}

void CommandList::set_scissor(Rect scissor) {
  if (!render_) return;
  render_->setScissorRect(
      {static_cast<NS::UInteger>(scissor.x), static_cast<NS::UInteger>(scissor.y), scissor.width, scissor.height});
}

void CommandList::set_stencil_reference(std::uint8_t reference) {
  if (render_) render_->setStencilReferenceValue(reference);
}

void CommandList::begin_compute(const seam::PassLabel& label) {
  const AutoreleasePool pool;
  const auto descriptor = make<MTL::ComputePassDescriptor>();
  descriptor->setDispatchType(MTL::DispatchTypeSerial);  // each dispatch sees the ones before it
  if (label.timer) timers_.attach(*descriptor.get(), *label.timer);
  compute_ = begin_pass(commands_->computeCommandEncoder(descriptor.get()), label.name);
}

Result<std::unique_ptr<seam::CommandList>> Backend::create_command_list(seam::Queue /*queue*/) {
  return std::make_unique<CommandList>(*this);
}

}  // namespace fenceline::metal
