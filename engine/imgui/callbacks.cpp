#include "callbacks.hpp"

namespace fenceline::imgui {

namespace {

// A callback is given no renderer, and the standard ones must also work when a user's callback calls them.
thread_local Filtering requested = Filtering::by_group;

template <Filtering filtering>
void request(const ImDrawList*, const ImDrawCmd*) {
  requested = filtering;
}

}  // namespace

void add_standard_callbacks([[maybe_unused]] ImGuiPlatformIO& platform) {
#if IMGUI_VERSION_NUM >= 19280
  // Nothing else carries over between draws, so there is no more to reset.
  platform.DrawCallback_ResetRenderState = request<Filtering::by_group>;
  platform.DrawCallback_SetSamplerLinear = request<Filtering::linear>;
  platform.DrawCallback_SetSamplerNearest = request<Filtering::nearest>;
#endif
}

void remove_standard_callbacks([[maybe_unused]] ImGuiPlatformIO& platform) {
#if IMGUI_VERSION_NUM >= 19280
  platform.DrawCallback_ResetRenderState = nullptr;
  platform.DrawCallback_SetSamplerLinear = nullptr;
  platform.DrawCallback_SetSamplerNearest = nullptr;
#endif
}

void run_callback(const ImDrawList& list, const ImDrawCmd& command, Filtering& filtering) {
  ImDrawCallback callback = command.UserCallback;
#ifdef ImDrawCallback_ResetRenderState
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the older reset is a number, not a function
  if (callback == ImDrawCallback_ResetRenderState) callback = request<Filtering::by_group>;
#endif
  requested = filtering;
  callback(&list, &command);
  filtering = requested;
}

}  // namespace fenceline::imgui
