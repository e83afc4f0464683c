#include "viewer/ui/theme.h"

#include <cmath>
#include <fstream>
#include <initializer_list>
#include <string>

namespace wayline::viewer {
namespace {

constexpr float kFontPixels = 15;

void AddFont(const std::string& file, float pixels) {
  // Latin, Greek, Cyrillic, punctuation, arrows, and the boxes and shapes of text maps.
  static constexpr ImWchar kRanges[] = {0x20,   0x17f,  0x370,  0x45f,  0x2010,
                                        0x2027, 0x2190, 0x2193, 0x2248, 0x2265,
                                        0x2500, 0x25ff, 0xfffd, 0xfffd, 0};
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  for (const char* folder : {"truetype/dejavu", "dejavu-sans-fonts", "dejavu", "TTF"}) {
    const std::string path = std::string("/usr/share/fonts/") + folder + "/" + file;
    if (std::ifstream(path).good()) {
      atlas.AddFontFromFileTTF(path.c_str(), pixels, nullptr, kRanges);
      return;
    }
  }
  ImFontConfig config;
  config.SizePixels = pixels;
  atlas.AddFontDefault(&config);
}

void SetColors(ImGuiStyle& style) {
  const auto set = [&](Rgba color, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(color);
  };
  set(kTextColor, {ImGuiCol_Text});
  set(kMutedColor, {ImGuiCol_TextDisabled});
  set(kPanelColor, {ImGuiCol_WindowBg});
  set(MakeColor(38, 42, 51), {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
  set(kRuleColor, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderStrong,
                   ImGuiCol_TableBorderLight, ImGuiCol_ScrollbarGrab});
  set(kFieldColor, {ImGuiCol_FrameBg});
  set(MakeColor(58, 65, 79), {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
  set(MakeColor(72, 82, 100), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
  set(MakeColor(36, 74, 108), {ImGuiCol_Header});
  set(kBlue, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  set(kSky, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
  set(WithAlpha(kSky, 0.55), {ImGuiCol_SliderGrab});
  set(WithAlpha(kWhite, 0.03), {ImGuiCol_TableRowBgAlt});
  set(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg});
}

}  // namespace

void ApplyTheme(float scale) {
  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  SetColors(style);
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {8, 6};
  style.ItemInnerSpacing = {6, 4};
  style.CellPadding = {5, 3};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.ScrollbarSize = 11;
  style.DisabledAlpha = 0.45F;
  style.ScaleAllSizes(scale);

  ImGui::GetIO().Fonts->Clear();
  AddFont("DejaVuSans.ttf", std::round(kFontPixels * scale));
  AddFont("DejaVuSans-Bold.ttf", std::round(kFontPixels * scale));
}

ImFont* BoldFont() { return ImGui::GetIO().Fonts->Fonts.back(); }

float Scaled(float length) { return length * ImGui::GetFontSize() / kFontPixels; }

}  // namespace wayline::viewer
