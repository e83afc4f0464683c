#include "viewer/tools/link_placer.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "viewer/tools/controls.h"
#include "viewer/tools/link_overlay.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {

void LinkPlacer::DrawPanel() {
  Heading("The next link");
  Label("Name", "A name in use moves that link.");
  ImGui::InputTextWithHint("##name", "made up if empty", &name_);
  Label("Kind", "A word by which a query can rule it out.");
  ImGui::InputTextWithHint("##kind", "such as ladder", &kind_);
  Label("Cost", "Of the whole step.");
  CostSlider("##cost", cost_, 1'000'000, "free");
  Label("Largest unit");
  ImGui::SliderInt("##largest", &max_size_, 0, 16, max_size_ == 0 ? "no limit" : "%d",
                   ImGuiSliderFlags_AlwaysClamp);
  Label("");
  ImGui::Checkbox("Two-way", &two_way_);
  if (Shortcut(kEscapeKey)) Cancel();
  Paragraph(from_ ? "It leads from " + FormatCell(*from_) +
                        ". Click where it leads to, on any floor, or press Esc."
                  : "Click where it leads from.",
            kSky);
}

void LinkPlacer::TakeMouse(Canvas& canvas, Editor& editor) {
  const Cell mouse = canvas.nearest();
  if (canvas.pressed() && !from_) {
    from_ = mouse;
  } else if (canvas.pressed() && *from_ != mouse) {
    editor.Furnish(Placing(*from_, mouse));
    name_.clear();
    Cancel();
  } else if (canvas.right_clicked() && canvas.hovered()) {
    if (const v1::Link* link = LinkAt(canvas.map(), mouse)) {
      v1::Change removal;
      removal.set_remove_link(link->name());
      editor.Furnish(removal);
    }
  }
  if (canvas.hovered()) canvas.Outline(RectBetween(mouse, mouse), kSky);
  if (!from_) return;
  const Point from = canvas.grid().CenterOf(*from_);
  canvas.Marker(Glyph::kDiamond, from, kLinkColor);
  if (canvas.hovered()) canvas.Arrow(from, canvas.grid().CenterOf(mouse), kLinkColor, 2);
}

v1::Change LinkPlacer::Placing(Cell from, Cell to) const {
  v1::Change change;
  v1::Link& link = *change.mutable_place_link();
  link.set_name(name_.empty() ? FreshName("link") : name_);
  SetCell(link.mutable_from(), from);
  SetCell(link.mutable_to(), to);
  link.set_cost(cost_);
  link.set_two_way(two_way_);
  link.set_kind(kind_);
  link.set_max_size_cells(max_size_);
  return change;
}

}  // namespace wayline::viewer
