#include "server/agents/steering/virtual_obstacles.h"

#include <algorithm>

#include "server/agents/vectors.h"

namespace wayline::server {
namespace {

constexpr std::size_t kMaxHills = 256;
constexpr double kProgressCells = 0.125;  // What counts as a new low.
constexpr double kHillGrowth = 0.5;       // Of the radius, for each hill already at the place.

}  // namespace

bool VirtualObstacles::Applies(const Hill& hill, Vector2 goal) const {
  return Stands(hill) &&
         Length(goal - hill.goal) <= std::max(1.0, Length(hill.centre - hill.goal) / 4);
}

double VirtualObstacles::Hill::SteepnessAt(Vector2 position) const {
  return std::max(0.0, 1 - Length(position - centre) / radius);
}

bool VirtualObstacles::Observe(const Settings& settings, const SteerQuery& query) {
  const Vector2 position = query.unit.position;
  const Vector2 goal = query.goal;
  const Blockers::Set vacated = blockers_.Watch(position, query.obstacles, settings.patience);
  std::erase_if(hills_, [&](const Hill& hill) { return (hill.rests_on & vacated) != 0; });
  // A jump is no stall. Nor is a goal that runs away, since both potentials are for the present
  // one.
  const bool followed = progress_ && Length(position - progress_->latest) < 2 * settings.radius;
  if (followed &&
      PotentialAt(settings, position, goal) >
          PotentialAt(settings, progress_->lowest, goal) - settings.attraction * kProgressCells) {
    progress_->travelled += Length(position - progress_->latest);
    progress_->latest = position;
    if (++progress_->queries < settings.patience && progress_->travelled < settings.radius)
      return true;
    if (settings.strength > 0) {
      NoteBlockers(settings, query);
      Raise(settings, position, goal);
    }
  }
  progress_ = {.lowest = position, .latest = position};
  return followed;
}

void VirtualObstacles::NoteBlockers(const Settings& settings, const SteerQuery& query) {
  for (const Disc& disc : query.obstacles) {
    const Vector2 offset = disc.position - query.unit.position;
    if (Length(offset) - disc.radius - query.unit.radius > settings.reach ||
        Dot(offset, query.goal - query.unit.position) < 0) {
      continue;
    }
    const Blockers::Set gone = blockers_.gone();
    const Blockers::Set forgotten = blockers_.Add(disc);
    if (forgotten == 0) continue;
    std::erase_if(hills_,
                  [&](const Hill& hill) { return (hill.rests_on & forgotten & gone) != 0; });
    for (Hill& hill : hills_) hill.rests_on &= ~forgotten;
  }
}

std::optional<Vector2> VirtualObstacles::Push(const Settings& settings, Vector2 position,
                                              Vector2 goal) const {
  // On the very top, go sideways: ahead is what stopped the unit, and behind is where it came from.
  const Vector2 ahead = UnitVector(goal - position);
  const Vector2 sideways{-ahead.y, ahead.x};
  std::optional<Vector2> push;
  for (const Hill& hill : hills_) {
    const double steepness = hill.SteepnessAt(position);
    if (steepness == 0 || !Applies(hill, goal)) continue;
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
    if (steepness == 0 || !Applies(hill, goal)) continue;
    potential += settings.strength * hill.radius * steepness * steepness / 2;
  }
  return potential;
}

void VirtualObstacles::Raise(const Settings& settings, Vector2 position, Vector2 goal) {
  const auto beneath = std::ranges::count_if(hills_, [&](const Hill& hill) {
    return hill.SteepnessAt(position) > 0 && Applies(hill, goal);
  });
  if (hills_.size() == kMaxHills) hills_.erase(hills_.begin());
  // No hill reaches over the goal, which so stays the lowest place of all.
  const double radius = settings.radius * (1 + kHillGrowth * beneath);
  hills_.push_back(
      {position, std::min(radius, Length(goal - position)), goal, blockers_.standing()});
}

std::unique_ptr<SeekerState> VirtualObstacles::Clone() const {
  return std::make_unique<VirtualObstacles>(*this);
}

void VirtualObstacles::Describe(SeekerReport& report) const {
  for (const Hill& hill : hills_) {
    if (!Stands(hill)) continue;
    report.virtual_obstacles.push_back({hill.centre, hill.radius, floor_});
  }
}

}  // namespace wayline::server
