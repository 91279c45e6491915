#include <imgui.h>

#include <algorithm>
#include <cstdio>
#include <fenceline/imgui/memory_panel.hpp>

namespace fenceline::imgui {

namespace {

constexpr ImGuiTableFlags table_flags = ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX;

/// Fills a table that has a column for names, and one for sizes.
template <class Fill>
void size_table(const char* id, Fill fill) {
  if (!ImGui::BeginTable(id, 2, table_flags)) return;
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("size", ImGuiTableColumnFlags_WidthFixed, ImGui::CalcTextSize("0000.0 MiB").x);
  fill([](std::string_view name, std::uint64_t bytes) {
    ImGui::TableNextColumn();
    ImGui::TextUnformatted(name.data(), name.data() + name.size());  // a name is never a format or an identifier
    ImGui::TableNextColumn();
    ImGui::Text("%10s", format_bytes(bytes).c_str());
  });
  ImGui::EndTable();
}

void usage_bar(const char* label, std::uint64_t used, std::uint64_t budget, const std::string& note) {
  const std::string text = label + format_bytes(used) + '/' + format_bytes(budget) + note;
  const float share = used >= budget ? 1 : static_cast<float>(used) / static_cast<float>(budget);
  // The bar's own caption would follow its end, out of the window.
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::ProgressBar(share, {-FLT_MIN, 0}, "");
  ImGui::SameLine();
  ImGui::SetCursorScreenPos({corner.x + ImGui::GetStyle().FramePadding.x, corner.y});
  ImGui::TextUnformatted(text.c_str());
}

}  // namespace

void History::add(float value) {
  values_[oldest_] = value;
  oldest_ = (oldest_ + 1) % values_.size();
}

void History::plot(const char* caption) const {
  const float top = std::max(std::ranges::max(values_), FLT_MIN) * 1.8F;  // leaves room for the caption
  ImGui::PushID(this);
  ImGui::PlotLines("", values_.data(), static_cast<int>(values_.size()), static_cast<int>(oldest_), caption, 0, top,
                   {ImGui::GetContentRegionAvail().x, ImGui::GetFontSize() * 2.8F});
  ImGui::PopID();
}

void MemoryPanel::draw(const Device& device) {
  const MemoryReport memory = device.memory();
  for (const HeapReport& heap : memory.heaps) {
    usage_bar("mem: ", heap.used, heap.budget,
              std::string(heap.device_local ? " device" : " host") + (heap.estimated ? ", estimated" : ""));
  }
  if (memory.limit != 0) usage_bar("limit: ", memory.allocated, memory.limit, "");

  size_table("categories", [&](auto row) {
    for (std::size_t index = 0; index < category_names.size(); ++index)
      row(category_names[index], memory.categories[index]);
    row("cached and pooled", memory.cached + memory.pool_slack);
  });

  constexpr float mebibyte = 1 << 20;
  allocated_.add(static_cast<float>(memory.allocated) / mebibyte);
  allocated_.plot(("allocated " + format_bytes(memory.allocated)).c_str());
  retired_.add(static_cast<float>(memory.retired) / mebibyte);
  retired_.plot(("retired, awaiting fence " + format_bytes(memory.retired)).c_str());

  if (ImGui::TreeNodeEx("Largest resources", ImGuiTreeNodeFlags_DefaultOpen | ImGuiTreeNodeFlags_NoTreePushOnOpen)) {
    draw_largest(device);
  }
}

void MemoryPanel::draw_largest(const Device& device) {
  // Asking visits every resource, so it is done twice a second.
  if (ImGui::GetTime() >= largest_time_ + 0.5) {
    largest_ = device.largest_resources(5);
    largest_time_ = ImGui::GetTime();
  }
  size_table("largest", [&](auto row) {
    for (const ResourceReport& resource : largest_)
      row(resource.name.empty() ? "(unnamed)" : resource.name, resource.bytes);
  });
}

}  // namespace fenceline::imgui
