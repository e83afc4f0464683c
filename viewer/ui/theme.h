// The colours, fonts and measures of the panels.
#pragma once

#include <imgui.h>

#include "viewer/model/palette.h"

namespace wayline::viewer {

inline constexpr Rgba kBackdropColor = MakeColor(19, 21, 26);
inline constexpr Rgba kPanelColor = MakeColor(30, 33, 40);
inline constexpr Rgba kFieldColor = MakeColor(47, 52, 63);
inline constexpr Rgba kRuleColor = MakeColor(60, 66, 79);
inline constexpr Rgba kTextColor = MakeColor(230, 233, 238);
inline constexpr Rgba kMutedColor = MakeColor(156, 164, 178);
inline constexpr Rgba kWarningColor = MakeColor(255, 190, 80);

// Sets the style and loads the fonts: DejaVu Sans if installed, or else the built-in one.
void ApplyTheme(float scale);

ImFont* BoldFont();

// A length given for scale 1, in pixels.
float Scaled(float length);

}  // namespace wayline::viewer
