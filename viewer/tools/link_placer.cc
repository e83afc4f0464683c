#include "viewer/tools/link_placer.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <utility>

#include "viewer/tools/controls.h"
#include "viewer/tools/link_overlay.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {

void LinkPlacer::DrawPanel(bool on_mesh) {
  Heading("The next link");
  Label("Name", "A name in use moves that link.");
  ImGui::InputTextWithHint("##name", "made up if empty", &name_);
  Label("Kind", "A word by which a query can rule it out.");
  ImGui::InputTextWithHint("##kind", "such as ladder", &kind_);
  Label("Cost", "Of the whole step.");
  CostSlider("##cost", cost_, 1'000'000, "free");
  if (!on_mesh) {
    Label("Largest unit");
    ImGui::SliderInt("##largest", &max_size_, 0, 16, max_size_ == 0 ? "no limit" : "%d",
                     ImGuiSliderFlags_AlwaysClamp);
  }
  Label("");
  ImGui::Checkbox("Two-way", &two_way_);
  if (Shortcut(kEscapeKey)) Cancel();
  Paragraph(
      from_ ? "Click where it leads to, on any floor, or press Esc." : "Click where it leads from.",
      kSky);
}

std::optional<Point> LinkPlacer::TakeEnds(Surface& surface, Point mouse) {
  if (surface.pressed() && from_ && *from_ != mouse) return std::exchange(from_, std::nullopt);
  if (surface.pressed()) from_ = mouse;
  if (from_) surface.Marker(Glyph::kDiamond, *from_, kLinkColor);
  if (from_ && surface.ground()) surface.Arrow(*from_, mouse, kLinkColor, 2);
  return std::nullopt;
}

template <typename Link>
void LinkPlacer::Describe(Link& link) {
  link.set_name(name_.empty() ? FreshName("link") : std::exchange(name_, {}));
  link.set_cost(cost_);
  link.set_two_way(two_way_);
  link.set_kind(kind_);
}

void LinkPlacer::TakeMouse(Canvas& canvas, Editor& editor) {
  const Cell mouse = canvas.nearest();
  v1::Change change;
  if (const std::optional<Point> from = TakeEnds(canvas, canvas.grid().CenterOf(mouse))) {
    v1::Link& link = *change.mutable_place_link();
    Describe(link);
    SetCell(link.mutable_from(), canvas.grid().CellAt(*from));
    SetCell(link.mutable_to(), mouse);
    link.set_max_size_cells(max_size_);
    editor.Furnish(change);
  } else if (canvas.right_clicked() && canvas.hovered()) {
    if (const v1::Link* link = LinkAt(canvas.map(), mouse)) {
      change.set_remove_link(link->name());
      editor.Furnish(change);
    }
  }
  if (canvas.hovered()) canvas.Outline(RectBetween(mouse, mouse), kSky);
}

void LinkPlacer::TakeMouse(MeshCanvas& canvas, Editor& editor) {
  const Point mouse = canvas.ground().value_or(Point{});
  v1::Change change;
  if (const std::optional<Point> from = TakeEnds(canvas, mouse)) {
    v1::MeshLink& link = *change.mutable_place_mesh_link();
    Describe(link);
    SetPoint(link.mutable_from(), *from);
    SetPoint(link.mutable_to(), mouse);
    editor.Furnish(change);
  } else if (const v1::MeshLink* link = canvas.right_clicked() ? LinkUnderMouse(canvas) : nullptr) {
    change.set_remove_link(link->name());
    editor.Furnish(change);
  }
}

}  // namespace wayline::viewer
