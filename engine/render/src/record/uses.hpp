#pragma once

#include <fenceline/seam/hash.hpp>

#include "record/services.hpp"

namespace fenceline::detail {

// Looks up what commands name, without the lock, and keeps the little that their submission has to know of it.
class Uses {
 public:
  explicit Uses(const RecordingServices& services) : resources_(services.resources), context_(services.context) {}

  [[nodiscard]] Resources& resources() const { return resources_; }

  // Null unless the handle is alive.
  template <class Kind>
  [[nodiscard, gnu::always_inline]] const Shared<Kind>* look_up(Handle<Kind> handle) {
    const Shared<Kind>* shared = resources_.of(handle).find(handle);
    if constexpr (requires { shared->arrival; }) {
      if (shared != nullptr) shared->arrival.add_to(state_.after);
    }
    return shared;
  }
  // The same for a group, with the slides of a transient one that has any.
  [[nodiscard, gnu::always_inline]] const Shared<GroupKind>* look_up(GroupHandle handle, const seam::Slides*& slides) {
    Registry<GroupKind>& groups = resources_.of(handle);
    const Shared<GroupKind>* group = groups.find_whole(handle);
    if (group == nullptr) {
      const Traits<GroupKind>::Part* part = groups.parts().find(handle);
      if (part == nullptr) [[unlikely]]
        return nullptr;
      group = part->of_whole;
      slides = &part->slides;
    }
    group->arrival.add_to(state_.after);
    return group;
  }

  // What a live handle names, or a misuse.
  template <class Kind>
  Result<const Shared<Kind>*> find(Handle<Kind> handle, const Call& call) {
    if (const Shared<Kind>* shared = look_up(handle)) return shared;
    return explain_unusable(handle, call);
  }
  // As find, and notes a backbuffer, which only its own frame may submit.
  Result<seam::Texture*> find_texture(TextureHandle texture, const Call& call);

  template <class Kind>
  [[gnu::cold, gnu::noinline]] Error explain_unusable(Handle<Kind> handle, const Call& call) {
    const Lock lock(context_.mutex());
    return misuse(call, resources_.of(handle).explain_unusable(lock, handle));
  }

  // What a form watches has to be looked at only once in a render pass, unless the pipeline writes.
  void begin_render() { checked_forms_.clear(); }
  void note_checked(const GroupForm& form) { checked_forms_.add(seam::mix(0, &form)); }
  [[nodiscard]] bool is_checked(const GroupForm& form) const {
    return checked_forms_.find(seam::mix(0, &form)).has_value();
  }

  void note_write(BufferHandle buffer, std::uint64_t resize_count) {
    if (state_.writes.empty() || state_.writes.back().buffer != buffer) state_.writes.push_back({buffer, resize_count});
  }
  // Makes the submission wait, on the GPU, for other queues.
  void wait_for(const SyncPoint& point) { state_.after.include(point); }
  // Takes over those of a recording that is appended.
  Result<> append(Uses& part, const Call& call);

  [[nodiscard]] const SyncPoint& after() const { return state_.after; }
  [[nodiscard]] std::span<const BufferWrite> writes() const { return state_.writes; }
  [[nodiscard]] bool has_swapchain() const { return state_.swapchain != nullptr; }
  [[nodiscard]] TextureHandle backbuffer() const { return state_.backbuffer; }

  // For when the lists have ended. If nothing else keeps the swapchain, let go of the lock first.
  void release_swapchain() { state_.swapchain.reset(); }
  void reset() { reset_keeping_capacity(state_); }

 private:
  // All that `reset` forgets.
  struct State {
    SyncPoint after;
    std::vector<BufferWrite> writes;
    TextureHandle backbuffer;
    std::shared_ptr<seam::Swapchain> swapchain;  // its frame and its surface may be dropped under this recording
  };

  Result<> note_backbuffer(TextureHandle texture, const Call& call);

  Resources& resources_;
  State state_;
  Context& context_;
  seam::HashIndex checked_forms_;
};

}  // namespace fenceline::detail
