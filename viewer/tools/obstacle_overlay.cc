#include "viewer/tools/obstacle_overlay.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace wayline::viewer {
namespace {

constexpr int kMaxObstaclesDrawn = 4'000;  // Of those in view.
constexpr Rgba kSolidColor = MakeColor(92, 86, 40, 215);

void AddExplanationKeys(Surface& surface, const Explanation& explanation) {
  if (!explanation.region.empty() || explanation.mesh_region) {
    surface.Key(Glyph::kCell, kRegionColor, "within reach");
  }
  if (!explanation.answer.obstacles().empty()) surface.Key(Glyph::kCell, kVermilion, "in the way");
}

}  // namespace

void DrawObstacles(Canvas& canvas, const ObstacleList& list) {
  int drawn = 0;
  for (const v1::Obstacle& obstacle : list.obstacles()) {
    const Rgba color = obstacle.hazard() ? kPurple : kObstacleColor;
    for (const v1::Rect& each : obstacle.rects()) {
      const Rect rect = ToRect(each);
      if (rect.floor != canvas.floor() || IsEmpty(Intersection(rect, canvas.visible()))) continue;
      if (++drawn > kMaxObstaclesDrawn) return;
      if (!obstacle.hazard()) canvas.Fill(rect, WithAlpha(color, 0.25));
      canvas.Hatch(rect, WithAlpha(color, 0.8));
      canvas.Outline(rect, color);
      canvas.Key(Glyph::kHatch, color, obstacle.hazard() ? "hazard" : "obstacle");
    }
  }
}

void DrawObstacles(MeshCanvas& canvas) {
  int drawn = 0;
  for (const auto& [name, obstacle] : canvas.mesh().obstacles) {
    const Prism prism = Prism::Of(obstacle);
    const Point corner = prism.foot.front();
    if (!canvas.IsInView(corner, Distance(corner, prism.foot[prism.foot.size() / 2]) + prism.top -
                                     corner.height))
      continue;
    if (++drawn > kMaxObstaclesDrawn) return;
    canvas.Solid(prism, kSolidColor, kObstacleColor);
    canvas.Key(Glyph::kCell, kSolidColor, "obstacle");
  }
}

void NameObstacles(Canvas& canvas, const ObstacleList& list) {
  if (!canvas.hovered()) return;
  std::string names;
  for (const v1::Obstacle* obstacle : list.At(canvas.nearest())) {
    names += (names.empty() ? "" : ", ") + obstacle->name();
  }
  if (names.empty()) return;
  canvas.Tag(canvas.grid().CenterOf(canvas.nearest()), names);
  if (canvas.readout.empty()) canvas.readout = "under " + names;
}

void NameObstacles(MeshCanvas& canvas) {
  const v1::MeshObstacle* obstacle = ObstacleUnderMouse(canvas);
  if (obstacle == nullptr) return;
  canvas.Tag(*canvas.ground(), obstacle->name());
  if (canvas.readout.empty()) canvas.readout = DescribeObstacle(*obstacle);
}

const v1::MeshObstacle* ObstacleUnderMouse(const MeshCanvas& canvas) {
  constexpr int kSamples = 4;
  if (!canvas.ground()) return nullptr;
  for (const auto& [name, obstacle] : canvas.mesh().obstacles) {
    // From the side, the mouse may be on it well above the ground that it covers.
    const auto [foot, top] = HeightsOf(obstacle);
    const double lowest = std::max(foot, canvas.ground()->height);
    for (int i = 0; i < kSamples && lowest <= top; ++i) {
      const Point point = canvas.MouseAt(std::lerp(lowest, top, i / (kSamples - 1.0)));
      if (Covers(obstacle, point) && canvas.Shows({point.x, point.y, 0, lowest})) return &obstacle;
    }
  }
  return nullptr;
}

void DrawExplanation(Canvas& canvas, const Explainer& explainer, const ObstacleList& list) {
  const Explanation* explanation = explainer.explanation();
  if (explanation == nullptr) return;
  for (const auto& [floor, image] : explanation->region) canvas.Image(image);
  const auto& blamed = explanation->answer.obstacles();
  for (const v1::Obstacle& obstacle : list.obstacles()) {
    if (obstacle.rects().empty() || std::ranges::count(blamed, obstacle.name()) == 0) continue;
    for (const v1::Rect& rect : obstacle.rects()) {
      canvas.Fill(ToRect(rect), kVermilion);
      canvas.Outline(ToRect(rect), kVermilion);
    }
    const Rect first = ToRect(obstacle.rects(0));
    canvas.Tag(canvas.grid().CenterOf({first.x + first.width / 2, first.y, first.floor}),
               obstacle.name());
  }
  AddExplanationKeys(canvas, *explanation);
}

void DrawExplanation(MeshCanvas& canvas, const Explainer& explainer) {
  const Explanation* explanation = explainer.explanation();
  if (explanation == nullptr) return;
  canvas.Shade(explanation->mesh_region);
  for (const std::string& name : explanation->answer.obstacles()) {
    const auto obstacle = canvas.mesh().obstacles.find(name);
    if (obstacle == canvas.mesh().obstacles.end()) continue;
    const Prism prism = Prism::Of(obstacle->second);
    canvas.Solid(prism, kVermilion, kInk);
    Point middle = Between(prism.foot.front(), prism.foot[prism.foot.size() / 2], 0.5);
    middle.height = (middle.height + prism.top) / 2;
    canvas.Tag(middle, name);
  }
  AddExplanationKeys(canvas, *explanation);
}

}  // namespace wayline::viewer
