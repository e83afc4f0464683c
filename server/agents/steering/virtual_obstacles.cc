#include "server/agents/steering/virtual_obstacles.h"

#include <algorithm>

#include "server/agents/vectors.h"

namespace wayline::server {
namespace {

constexpr std::size_t kMaxHills = 256;
constexpr double kProgressCells = 0.125;  // What counts as a new low.
constexpr double kHillGrowth = 0.5;       // Of the radius, for each hill already at the place.

}  // namespace

bool VirtualObstacles::Hill::AppliesTo(Vector2 other_goal) const {
  return Length(other_goal - goal) <= std::max(1.0, Length(centre - goal) / 4);
}

double VirtualObstacles::Hill::SteepnessAt(Vector2 position) const {
  return std::max(0.0, 1 - Length(position - centre) / radius);
}

void VirtualObstacles::Observe(const Settings& settings, Vector2 position, Vector2 goal) {
  // Both potentials are for the present goal, so a goal that runs away is no stall. Nor is a jump.
  if (progress_ && Length(position - progress_->latest) < 2 * settings.radius &&
      PotentialAt(settings, position, goal) >
          PotentialAt(settings, progress_->lowest, goal) - settings.attraction * kProgressCells) {
    progress_->travelled += Length(position - progress_->latest);
    progress_->latest = position;
    if (++progress_->queries < settings.patience && progress_->travelled < settings.radius) return;
    if (settings.strength > 0) Raise(settings, position, goal);
  }
  progress_ = {.lowest = position, .latest = position};
}

std::optional<Vector2> VirtualObstacles::Push(const Settings& settings, Vector2 position,
                                              Vector2 goal) const {
  // On the very top, go sideways: ahead is what stopped the unit, and behind is where it came from.
  const Vector2 ahead = UnitVector(goal - position);
  const Vector2 sideways{-ahead.y, ahead.x};
  std::optional<Vector2> push;
  for (const Hill& hill : hills_) {
    const double steepness = hill.SteepnessAt(position);
    if (steepness == 0 || !hill.AppliesTo(goal)) continue;
    push = push.value_or(Vector2{}) +
           UnitVector(position - hill.centre, sideways) * (settings.strength * steepness);
  }
  return push;
}

double VirtualObstacles::PotentialAt(const Settings& settings, Vector2 position,
                                     Vector2 goal) const {
  double potential = settings.attraction * Length(goal - position);
  for (const Hill& hill : hills_) {
    const double steepness = hill.SteepnessAt(position);
    if (steepness == 0 || !hill.AppliesTo(goal)) continue;
    potential += settings.strength * hill.radius * steepness * steepness / 2;
  }
  return potential;
}

void VirtualObstacles::Raise(const Settings& settings, Vector2 position, Vector2 goal) {
  const auto beneath = std::ranges::count_if(hills_, [&](const Hill& hill) {
    return hill.SteepnessAt(position) > 0 && hill.AppliesTo(goal);
  });
  if (hills_.size() == kMaxHills) hills_.erase(hills_.begin());
  // No hill reaches over the goal, which so stays the lowest place of all.
  const double radius = settings.radius * (1 + kHillGrowth * beneath);
  hills_.push_back({position, std::min(radius, Length(goal - position)), goal});
}

std::unique_ptr<SeekerState> VirtualObstacles::Clone() const {
  return std::make_unique<VirtualObstacles>(*this);
}

void VirtualObstacles::Describe(SeekerReport& report) const {
  for (const Hill& hill : hills_) {
    report.virtual_obstacles.push_back({.position = hill.centre, .radius = hill.radius});
  }
}

}  // namespace wayline::server
