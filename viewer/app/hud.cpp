#include "app/hud.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace viewer {

using namespace fenceline;

namespace {

constexpr float margin = 10;
constexpr float panel_width = 284;
constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                                          ImGuiWindowFlags_NoResize | ImGuiWindowFlags_AlwaysAutoResize;

void set_style(ImGuiStyle& style) {
  style.FontSizeBase = 13;
  style.WindowRounding = 6;
  style.FrameRounding = style.GrabRounding = 3;
  style.WindowBorderSize = 0;
  style.FramePadding = {5, 2};
  style.ItemSpacing = {6, 3};
  style.CellPadding = {4, 0};
  style.Colors[ImGuiCol_WindowBg] = ImColor(14, 17, 24);
  style.Colors[ImGuiCol_FrameBg] = ImColor(32, 39, 54);
  style.Colors[ImGuiCol_Header] = ImColor(38, 62, 88);
  style.Colors[ImGuiCol_TableRowBgAlt] = ImColor(24, 29, 40);
  style.Colors[ImGuiCol_PlotLines] = ImColor(92, 214, 240);
  style.Colors[ImGuiCol_PlotHistogram] = ImColor(32, 122, 160);
}

/// Begins a window whose `anchor`, a share of its size, lies at the same share of the screen.
void begin_at(const char* name, ImVec2 anchor, float width, ImGuiWindowFlags flags = 0) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 room(std::max(screen.x - 2 * margin, 1.0F), std::max(screen.y - 2 * margin, 1.0F));
  width = std::min(width, room.x);
  ImGui::SetNextWindowPos({margin + anchor.x * room.x, margin + anchor.y * room.y}, ImGuiCond_Always, anchor);
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, room.y});
  ImGui::Begin(name, nullptr, fixed_window | flags);
}

void wrapped(const std::string& text) { ImGui::TextWrapped("%s", text.c_str()); }

void time_cell(const char* prefix, const char* name, std::chrono::nanoseconds time) {
  ImGui::TableNextColumn();
  ImGui::Text("%s %-17s%9.3f ms", prefix, name, std::chrono::duration<double, std::milli>(time).count());
}

void slider(const char* label, std::uint32_t& value, std::uint32_t least, std::uint32_t most) {
  ImGui::SliderScalar(label, ImGuiDataType_U32, &value, &least, &most, "%u", ImGuiSliderFlags_NoInput);
}

void edit(Controls& controls) {
  ImGui::PushItemWidth(130);
  slider("frames in flight", controls.frames_in_flight, 1, max_frames_in_flight);
  int mode = static_cast<int>(controls.present_mode);
  ImGui::Combo("present mode", &mode, present_mode_names.data(), static_cast<int>(present_mode_names.size()));
  controls.present_mode = static_cast<PresentMode>(mode);
  slider("churn", controls.churn, 0, 32);
  ImGui::PopItemWidth();
}

void help() {
  begin_at("help", {1, 0}, 300, ImGuiWindowFlags_NoInputs);
  constexpr std::pair<const char*, const char*> lines[] = {
      {"drag", "orbit"},          {"right or shift drag", "pan"},    {"wheel", "zoom"},  {"F", "frame all"},
      {"S", "screenshot"},        {"Tab", "hide the panel"},         {"H", "this help"}, {"Esc", "quit"},
      {"drop a file", "open it"}, {"save the file", "load it again"}};
  for (const auto& [input, action] : lines) ImGui::Text("%-21s%s", input, action);
  ImGui::End();
}

}  // namespace

Hud::Context::Context() {
  IMGUI_CHECKVERSION();
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.Fonts->TexDesiredFormat = ImTextureFormat_Alpha8;
  io.Fonts->AddFontDefaultVector();
  set_style(ImGui::GetStyle());
}

Hud::Context::~Context() { ImGui::DestroyContext(); }

Hud::Hud(Device& device, Format format, bool visible)
    : device_(device), renderer_(check(imgui::Renderer::create(device, format))), panel_visible_(visible) {}

void Hud::pointer_moved(glm::vec2 position) const {
  ImGui::GetIO().AddMousePosEvent(position.x / scale_, position.y / scale_);
}

void Hud::pointer_button(int button, bool down) { ImGui::GetIO().AddMouseButtonEvent(button, down); }

void Hud::scroll(float steps) { ImGui::GetIO().AddMouseWheelEvent(0, steps); }

// ImGui's own answer, WantCaptureMouse, is a frame old: at a low frame rate it would give away a quick drag.
bool Hud::covers(glm::vec2 position) const {
  const glm::vec2 point = position / scale_;
  return panel_visible_ && (popup_is_open_ || (point.x < panel_corner_.x && point.y < panel_corner_.y));
}

void Hud::notify(std::string text) {
  notice_ = std::move(text);
  notice_until_ = ImGui::GetTime() + 5;
}

void Hud::update(double elapsed_seconds, Extent size, const LoadedScene& shown, const Progress* loading,
                 Controls& controls) {
  ImGuiIO& io = ImGui::GetIO();
  io.DeltaTime = std::max(static_cast<float>(elapsed_seconds), 1e-6F);
  io.DisplaySize = {static_cast<float>(size.width) / scale_, static_cast<float>(size.height) / scale_};
  io.DisplayFramebufferScale = {scale_, scale_};
  frame_times_.add(io.DeltaTime * 1000);
  // ImGui hides a new window for a frame to measure it, and a run may have only one frame.
  for (int layouts = std::exchange(has_measured_, true) ? 1 : 2; layouts > 0; --layouts) {
    ImGui::NewFrame();
    if (panel_visible_) panel(shown, controls);
    if (help_visible_) help();
    messages(loading);
    ImGui::Render();
  }
}

void Hud::render(Commands& commands, TextureHandle target) {
  // A HUD that is never shown never uploads its font.
  if (const ImDrawData& data = *ImGui::GetDrawData(); data.TotalIdxCount > 0)
    check(renderer_.render(commands, target, data));
}

void Hud::panel(const LoadedScene& shown, Controls& controls) {
  begin_at("panel", {0, 0}, panel_width);
  if (shown.scene) {
    wrapped(join(shown.path.empty() ? "built-in" : display_name(shown.path.filename()), ", ", shown.scene->triangles(),
                 " triangles"));
  }
  ImGui::TextDisabled("%s", device_.info().adapter.name.c_str());
  edit(controls);
  if (ImGui::CollapsingHeader("Memory", ImGuiTreeNodeFlags_DefaultOpen)) memory_.draw(device_);
  if (ImGui::CollapsingHeader("Time", ImGuiTreeNodeFlags_DefaultOpen)) timings();
  ImGui::TextDisabled("H: help");
  panel_corner_ = {margin + ImGui::GetWindowWidth(), margin + ImGui::GetWindowHeight()};
  popup_is_open_ = ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
  ImGui::End();
}

void Hud::timings() {
  const FrameReport frame = device_.last_frame();
  char caption[64];
  std::snprintf(caption, sizeof caption, "frame %.1f ms, %u draws", 1000 / ImGui::GetIO().Framerate, frame.draws);
  frame_times_.plot(caption);
  if (!ImGui::BeginTable("times", 1, ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX)) return;
  for (std::size_t zone = 0; zone < zone_names.size(); ++zone) time_cell("cpu", zone_names[zone], frame.zones[zone]);
  for (const PassTime& pass : device_.pass_times()) time_cell("gpu", pass.name.c_str(), pass.duration);
  ImGui::EndTable();
}

void Hud::messages(const Progress* loading) {
  const bool has_notice = panel_visible_ && ImGui::GetTime() < notice_until_;
  if (loading == nullptr && error_.empty() && !has_notice) return;
  begin_at("messages", {1, 1}, 480, ImGuiWindowFlags_NoInputs);
  if (!error_.empty()) {
    ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(255, 110, 100, 255));
    wrapped(error_);
    ImGui::PopStyleColor();
  }
  if (has_notice) wrapped(notice_);
  if (loading != nullptr) ImGui::ProgressBar(loading->fraction(), {-FLT_MIN, 0}, loading->stage());
  ImGui::End();
}

}  // namespace viewer
