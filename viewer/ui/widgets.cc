#include "viewer/ui/widgets.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "viewer/ui/opaque.h"

namespace wayline::viewer {
namespace {

constexpr float kLabelWidth = 112;

}  // namespace

bool Shortcut(int key, bool repeat) {
  return !ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(key, repeat);
}

void BeginRegion(const char* id, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(position);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(id, nullptr,
               flags | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoDecoration |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
  if ((flags & ImGuiWindowFlags_NoBackground) == 0) ClearWindow(kPanelColor);
}

void Text(std::string_view text, Rgba color) {
  if (text.empty()) text = "";  // Never null.
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopStyleColor();
}

void RightAligned(std::string_view text, Rgba color) {
  const float width = ImGui::CalcTextSize(std::string(text).c_str()).x;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                       std::max(0.0F, ImGui::GetContentRegionAvail().x - width));
  Text(text, color);
}

void Paragraph(std::string_view text, Rgba color) {
  ImGui::PushTextWrapPos();
  Text(text, color);
  ImGui::PopTextWrapPos();
}

void Heading(std::string_view text) {
  ImGui::Dummy({0, Scaled(3)});
  ImGui::PushFont(BoldFont());
  Text(text);
  ImGui::PopFont();
}

bool Section(const char* title) {
  ImGui::PushFont(BoldFont());
  ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetColorU32(ImGuiCol_TableHeaderBg));
  const bool open = ImGui::CollapsingHeader(title);
  ImGui::PopStyleColor();
  ImGui::PopFont();
  return open;
}

void Warning(std::string_view text) {
  if (!text.empty()) Paragraph(text, kWarningColor);
}

void Warning(const absl::Status& status) { Warning(std::string{status.message()}); }

void Tooltip(std::string_view text) {
  if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(Scaled(340));
  Text(text);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void Label(std::string_view label, std::string_view help) {
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  Text(label, kMutedColor);
  Tooltip(help);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), left + Scaled(kLabelWidth)));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

void NameInput(const char* id, const char* hint, std::string& text) {
  // Only one field is typed in at a time.
  static ImGuiID typed_in = 0;
  static std::string typed;
  const ImGuiID field = ImGui::GetID(id);
  std::string shown = typed_in == field ? typed : text;
  if (ImGui::InputTextWithHint(id, hint, &shown)) {
    typed_in = field;
    typed = shown;
  }
  if (typed_in != field || ImGui::IsItemActive()) return;
  text = typed;
  typed_in = 0;
}

bool Button(const char* label, bool enabled, float width) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::EndDisabled();
  return pressed;
}

bool AccentButton(const char* label, bool accent, float width) {
  if (accent) {
    ImGui::PushStyleColor(ImGuiCol_Button, kBlue);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, MakeColor(20, 134, 198));
  }
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleColor(accent ? 2 : 0);
  return pressed;
}

bool BeginChoice(int id, bool selected) {
  ImGui::PushID(id);
  const bool picked = ImGui::Selectable(
      "##choice", selected,
      ImGuiSelectableFlags_SpanAllColumns | ImGuiSelectableFlags_AllowItemOverlap);
  ImGui::PopID();
  ImGui::SameLine(0, 0);
  return picked;
}

bool Segments(std::span<const char* const> labels, int& selected) {
  const float gap = Scaled(2);
  // Each takes its text's width and an equal share of what is left.
  float spare = ImGui::GetContentRegionAvail().x - gap * (labels.size() - 1);
  for (const char* label : labels) spare -= ImGui::CalcTextSize(label).x;
  const int before = selected;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  for (int i = 0; i < std::ssize(labels); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    const float width = ImGui::CalcTextSize(labels[i]).x + spare / labels.size();
    if (AccentButton(labels[i], i == before, width)) selected = i;
  }
  ImGui::PopStyleVar();
  return selected != before;
}

bool MouseModes(std::span<const char* const> labels, int& selected) {
  const int before = selected;
  Label("Mouse (M)");
  Segments(labels, selected);
  if (Shortcut('M')) selected = (selected + 1) % static_cast<int>(labels.size());
  return selected != before;
}

void Swatch(Rgba color) {
  const float side = ImGui::GetTextLineHeight();
  ImGui::Dummy({side, side});
  const ImVec2 corner = ImGui::GetItemRectMin();
  const ImVec2 least{corner.x + 1, corner.y + 1};
  const ImVec2 most{corner.x + side - 1, corner.y + side - 1};
  ImGui::GetWindowDrawList()->AddRectFilled(least, most, color, Scaled(2));
  ImGui::GetWindowDrawList()->AddRect(least, most, WithAlpha(kWhite, 0.35), Scaled(2));
  ImGui::SameLine(0, Scaled(6));
}

void Notice(const std::string& title, const std::string& detail, Rgba accent, float height) {
  const ImVec2 window = ImGui::GetWindowSize();
  const float pad = Scaled(12);
  const float wrap = std::min(Scaled(560), window.x - 4 * pad);
  const auto measure = [&](ImFont* font, const std::string& text) {
    return text.empty() ? ImVec2()
                        : font->CalcTextSizeA(ImGui::GetFontSize(), window.x, wrap, text.c_str());
  };
  const ImVec2 head = measure(BoldFont(), title);
  const ImVec2 body = measure(ImGui::GetFont(), detail);
  const float gap = detail.empty() ? 0 : pad / 2;
  const ImVec2 size{std::max(head.x, body.x) + 2 * pad, head.y + gap + body.y + 2 * pad};
  const ImVec2 corner{
      std::round(ImGui::GetWindowPos().x + (window.x - size.x) / 2),
      std::round(ImGui::GetWindowPos().y + pad + height * (window.y - size.y - 2 * pad))};
  const ImVec2 end{corner.x + size.x, corner.y + size.y};
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(corner, end, kPanelColor, Scaled(6));
  draw.AddRect(corner, end, accent, Scaled(6), 0, Scaled(1));
  draw.AddText(BoldFont(), 0, {corner.x + pad, corner.y + pad}, accent, title.c_str(), nullptr,
               wrap);
  draw.AddText(nullptr, 0, {corner.x + pad, corner.y + pad + head.y + gap}, kTextColor,
               detail.c_str(), nullptr, wrap);
}

void HeaderRow(int first_number) {
  ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
  for (int column = 0; column < ImGui::TableGetColumnCount(); ++column) {
    ImGui::TableNextColumn();
    (column < first_number ? Text : RightAligned)(ImGui::TableGetColumnName(column), kMutedColor);
  }
}

void FactTable(const char* id, std::span<const Fact> facts) {
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {0, Scaled(1.5F)});
  if (ImGui::BeginTable(id, 2)) {
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, Scaled(kLabelWidth));
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
    for (const Fact& fact : facts) {
      ImGui::TableNextColumn();
      Paragraph(fact.name);
      ImGui::TableNextColumn();
      Paragraph(fact.value, kTextColor);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

}  // namespace wayline::viewer
