#include "server/agents/steering/obstacles.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace wayline::server {
namespace {

constexpr double kMoverForesight = 4;  // A power of two, so that scaling loses nothing.

// The gap along a line is convex, so Newton's method closes in on the contact and never passes it.
double TimeToContact(const RoundedBox& obstacle, Vector2 position, Vector2 velocity,
                     double clearance, double horizon) {
  constexpr double kTouching = 1e-3;
  constexpr int kMaxRounds = 16;
  const Vector2 relative = velocity - obstacle.velocity;
  double time = 0;
  for (int round = 0; round < kMaxRounds; ++round) {
    const Vector2 offset = obstacle.OffsetTo(position + relative * time);
    const double closing = -Dot(UnitVector(offset), relative);
    if (closing <= 1e-9) return horizon;
    const double gap = Length(offset) - obstacle.rounding - clearance;
    if (gap < kTouching) return std::min(horizon, round == 0 ? -closing : time);
    time += gap / closing;
    if (time >= horizon) return horizon;
  }
  return time;
}

}  // namespace

Vector2 RoundedBox::OffsetTo(Vector2 point) const {
  return point - Vector2{std::clamp(point.x, low.x, high.x), std::clamp(point.y, low.y, high.y)};
}

bool SenseWalls(const BitRows& open, Vector2 position, double radius, double reach, Budget& budget,
                std::vector<RoundedBox>& obstacles) {
  const auto line_at = [](double coordinate, int size) {
    return static_cast<int>(std::clamp<double>(std::floor(coordinate), -1, size));
  };
  const double extent = radius + reach;
  const Cell here{line_at(position.x, open.width()), line_at(position.y, open.height())};
  const int left = line_at(position.x - extent, open.width());
  const int right = line_at(position.x + extent, open.width());
  const int bottom = line_at(position.y + extent, open.height());
  for (int y = line_at(position.y - extent, open.height()); y <= bottom; ++y) {
    if (obstacles.size() > kMaxSensedWalls) break;
    if (!budget.Work(1 + (right - left) / 16)) return false;
    for (int x = left; x <= right; ++x) {
      const Cell cell{x, y};
      if (open.Test(cell)) continue;
      const Cell toward = StepToward(cell, here);
      const bool exposed_x = toward.x != 0 && open.Test({x + toward.x, y});
      const bool exposed_y = toward.y != 0 && open.Test({x, y + toward.y});
      if (!exposed_x && !exposed_y) continue;
      const RoundedBox wall{.low = {x + 0.0, y + 0.0},
                            .high = {x + 1.0, y + 1.0},
                            .rounding = radius,
                            .repels = (exposed_x || toward.x == 0) && (exposed_y || toward.y == 0)};
      if (wall.GapTo(position) <= reach) obstacles.push_back(wall);
    }
  }
  return true;
}

void MuteFartherCorners(std::span<RoundedBox> walls, Vector2 position) {
  constexpr double kEquallyNearCells = 0.1;
  double nearest = std::numeric_limits<double>::infinity();
  for (const RoundedBox& wall : walls) nearest = std::min(nearest, wall.GapTo(position));
  for (RoundedBox& wall : walls) {
    const Vector2 offset = wall.OffsetTo(position);
    const bool corner = offset.x != 0 && offset.y != 0;
    if (corner && wall.GapTo(position) > nearest + kEquallyNearCells) wall.repels = false;
  }
}

Vector2 Repulsion(std::span<const RoundedBox> obstacles, Vector2 position,
                  double critical_distance) {
  Vector2 away;
  double closeness = 0;
  int count = 0;
  for (const RoundedBox& obstacle : obstacles) {
    if (!obstacle.repels) continue;
    const double gap = std::max(0.0, obstacle.GapTo(position));
    if (gap >= critical_distance) continue;
    away = away + UnitVector(obstacle.OffsetTo(position));
    closeness += 1 - gap / critical_distance;
    ++count;
  }
  return count == 0 ? Vector2{} : away * (closeness / count);
}

double TimeToContact(std::span<const RoundedBox> obstacles, Vector2 position, Vector2 velocity,
                     double clearance, double horizon) {
  for (const RoundedBox& obstacle : obstacles) {
    const double scale = obstacle.velocity == Vector2{} ? 1 : kMoverForesight;
    horizon = TimeToContact(obstacle, position, velocity, clearance, horizon * scale) / scale;
  }
  return horizon;
}

}  // namespace wayline::server
