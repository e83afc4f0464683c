// The small parts of panels. Text is shown as it is: "%" and "##" in a name mean nothing here.
#pragma once

#include <imgui.h>

#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "viewer/model/describe.h"
#include "viewer/model/facts.h"
#include "viewer/ui/theme.h"

namespace wayline::viewer {

// GLFW's codes for the keys that are not a capital letter, a digit or punctuation.
inline constexpr int kEscapeKey = 256;
inline constexpr int kTabKey = 258;
inline constexpr int kDeleteKey = 261;
inline constexpr int kRightKey = 262;
inline constexpr int kLeftKey = 263;
inline constexpr int kDownKey = 264;
inline constexpr int kUpKey = 265;
inline constexpr int kPageUpKey = 266;
inline constexpr int kPageDownKey = 267;
inline constexpr int kHelpKey = 290;  // F1.

// Whether a key went down in this frame, while no text field has the keyboard.
bool Shortcut(int key, bool repeat = false);

// An undecorated window at a fixed place. Pair it with ImGui::End.
void BeginRegion(const char* id, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags = 0);

void Text(std::string_view text, Rgba color = kTextColor);
void RightAligned(std::string_view text, Rgba color = kTextColor);
void Paragraph(std::string_view text, Rgba color = kMutedColor);
void Heading(std::string_view text);
// A heading that folds its section away, as it is at first. Returns whether it is open.
bool Section(const char* title);
// Nothing if the text is empty, or the status OK.
void Warning(std::string_view text);
void Warning(const absl::Status& status);
// For the item before.
void Tooltip(std::string_view text);

// Puts a label before the next control, which takes the rest of the line.
void Label(std::string_view label, std::string_view help = {});
// A text field that changes `text` only once the typing ends.
void NameInput(const char* id, const char* hint, std::string& text);
bool Button(const char* label, bool enabled = true, float width = 0);
// A button in the accent colour if `accent`.
bool AccentButton(const char* label, bool accent = true, float width = 0);
// A row of a list or a table that can be picked. Its content follows on the same line.
bool BeginChoice(int id, bool selected);
// Buttons that share a line, of which `selected` stands out. Returns whether it changed.
bool Segments(std::span<const char* const> labels, int& selected);
// A row of segments for what the mouse does, which the key M steps through.
bool MouseModes(std::span<const char* const> labels, int& selected);
void Swatch(Rgba color);
// A box of text over the current window, at a `height` from 0 (the top) to 1 (the bottom).
void Notice(const std::string& title, const std::string& detail, Rgba accent, float height);

// A table's header, with the columns from `first_number` on aligned right.
void HeaderRow(int first_number);
void FactTable(const char* id, std::span<const Fact> facts);

}  // namespace wayline::viewer
