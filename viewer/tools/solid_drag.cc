#include "viewer/tools/solid_drag.h"

#include <algorithm>
#include <cmath>

#include "viewer/tools/obstacle_overlay.h"

namespace wayline::viewer {

void SolidDrag::TakeMouse(MeshCanvas& canvas, Editor& editor, Kind kind) {
  // A wall may begin off the edge of the ground, at the height where the mouse left it.
  if (canvas.ground() && !from_) level_ = canvas.ground()->height;
  if (canvas.clicked()) from_ = canvas.MouseAt(level_);
  if (!from_) return;
  // It follows a slope, but does not leap to another storey.
  Point to = canvas.MouseAt(level_);
  if (const std::optional<Point>& ground = canvas.ground();
      ground && std::abs(ground->height - level_) < std::min(Distance(*from_, *ground) / 2, 2.0)) {
    to = *ground;
  }
  v1::Change change;
  v1::MeshObstacle& obstacle = *change.mutable_place_mesh_obstacle();
  obstacle =
      kind == Kind::kBox ? BoxBetween(*from_, to, height) : CylinderAround(*from_, to, height);
  canvas.Solid(Prism::Of(obstacle), WithAlpha(kSky, 0.4), kSky);
  if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
  obstacle.set_name(FreshName(kind == Kind::kBox ? "box" : "cylinder"));
  editor.Furnish(change);
  Cancel();
}

void RemoveObstacle(const MeshCanvas& canvas, Editor& editor) {
  const v1::MeshObstacle* obstacle = ObstacleUnderMouse(canvas);
  if (obstacle == nullptr) return;
  v1::Change change;
  change.set_remove_obstacle(obstacle->name());
  editor.Furnish(change);
}

}  // namespace wayline::viewer
