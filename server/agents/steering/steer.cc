#include "server/agents/steering/steer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "server/agents/steering/obstacles.h"
#include "server/agents/steering/virtual_obstacles.h"

namespace wayline::server {
namespace {

constexpr double kLargestSteerNumber = 1e9;
constexpr double kSlowestCruise = 1;  // A unit at rest is advised as if it were about to move.
constexpr double kArrivedCells = 0.1;
constexpr int kWayOutCells = 4;  // How far a unit inside a wall looks for open ground.
constexpr int kCompassPoints = 32;

struct SteerScratch {
  std::vector<RoundedBox> obstacles;

  std::size_t bytes() const { return BytesOf(obstacles); }
  void Trim() { TrimList(obstacles); }
};

absl::Status CheckMagnitudes(const SteerQuery& query) {
  const auto fits = [](const Disc& disc) {
    return std::ranges::all_of(
        std::array{disc.position.x, disc.position.y, disc.velocity.x, disc.velocity.y, disc.radius},
        [](double value) { return std::abs(value) <= kLargestSteerNumber; });
  };
  if (fits(query.unit) && fits({.position = query.goal}) &&
      std::ranges::all_of(query.obstacles, fits)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(fmt::format(
      "steering takes positions, velocities and radii within ±{:.0f}", kLargestSteerNumber));
}

Cell CellUnder(Vector2 position) {
  return {static_cast<int>(std::floor(position.x)), static_cast<int>(std::floor(position.y))};
}

// For a unit that an edit or a push has left inside a wall.
absl::StatusOr<Vector2> WayOutOfWall(const BitRows& open, Vector2 position) {
  std::optional<Vector2> nearest;
  for (int y = -kWayOutCells; y <= kWayOutCells; ++y) {
    for (int x = -kWayOutCells; x <= kWayOutCells; ++x) {
      const Cell cell = CellUnder(position) + Cell{x, y};
      const Vector2 offset = CentreOf(cell) - position;
      if (open.TestAnywhere(cell) && (!nearest || Length(offset) < Length(*nearest))) {
        nearest = offset;
      }
    }
  }
  if (nearest) return UnitVector(*nearest);
  return absl::InvalidArgumentError(fmt::format(
      "the unit at {},{} is off the map or in a wall, with no open cell within {}; positions are "
      "in cells",
      position.x, position.y, kWayOutCells));
}

// Keeps the field from steering into things: its sum alone lets the goal outpull an obstacle.
struct CollisionGuard {
  std::span<const RoundedBox> obstacles;
  Vector2 position;
  double speed;
  double clearance;
  double horizon;

  double FreeTime(Vector2 heading) const {
    return TimeToContact(obstacles, position, heading * speed, clearance, horizon);
  }
  bool Allows(Vector2 heading) const { return FreeTime(heading) >= horizon; }

  // It does not against something that would run into the unit sooner if that stood still.
  bool BrakingHelps(Vector2 velocity) const {
    return std::ranges::any_of(obstacles, [&](const RoundedBox& obstacle) {
      return TimeToContact({&obstacle, 1}, position, velocity, clearance, horizon) <
             TimeToContact({&obstacle, 1}, position, {}, clearance, horizon);
    });
  }

  // The clear heading nearest to `wanted`, or failing that the one that stays clear longest.
  Vector2 Nearest(Vector2 wanted, Budget& budget) const {
    Vector2 best = wanted;
    std::pair best_score(FreeTime(wanted), 1.0);
    if (best_score.first >= horizon) return wanted;
    const auto consider = [&](Vector2 heading) {
      const std::pair score(FreeTime(heading), Dot(heading, wanted));
      if (score <= best_score) return;
      best = heading;
      best_score = score;
    };
    for (int point = 0; point < kCompassPoints && budget.Work(obstacles.size()); ++point) {
      const double angle = 2 * std::numbers::pi * point / kCompassPoints;
      consider({std::cos(angle), std::sin(angle)});
    }
    // A tight door may lie between two compass points. Its middle is on a multiple of half a cell.
    const Vector2 middle{std::round(2 * position.x) / 2, std::round(2 * position.y) / 2};
    for (int side = 0; side < 8; side += 2) {
      for (const double ahead : {0.75, 1.0}) {
        consider(UnitVector(middle + DirectionOf(side) * ahead - position));
      }
    }
    return best;
  }
};

}  // namespace

absl::StatusOr<SteerAnswer> Steer(const MapView* view, const Params& params,
                                  const SteerQuery& query, SearchContext& context) {
  if (absl::Status status = CheckMagnitudes(query); !status.ok()) return status;
  if (view != nullptr && view->lattice().hex()) {
    return absl::UnimplementedError("steering needs walls that are square, and this map has hexes");
  }
  const Disc& unit = query.unit;
  const double distance = Length(query.goal - unit.position);
  const Vector2 ahead = UnitVector(query.goal - unit.position, UnitVector(unit.velocity, {1, 0}));
  const double speed = Length(unit.velocity);
  const double cruise = std::max(speed, kSlowestCruise);
  const double lookahead = params.Number("lookahead");
  const double clearance = params.Number("clearance");
  // Shrinks near the goal, or one beside a wall could never be reached.
  const double critical_distance = std::min(params.Number("critical_distance"), distance);
  const VirtualObstacles::Settings settings{
      .attraction = params.Number("attraction"),
      .strength = params.Number("escape_strength"),
      .radius = params.Number("escape_radius"),
      .reach = std::max(critical_distance, cruise * lookahead + clearance),
      .patience = static_cast<int>(params.Number("patience"))};

  SteerAnswer answer;
  VirtualObstacles* hills =
      context.seeker == nullptr ? nullptr : &context.seeker->FindOrAdd<VirtualObstacles>();
  if (hills != nullptr) hills->MoveToFloor(query.floor);
  bool followed = false;
  const bool arrived = distance <= kArrivedCells;
  if (hills != nullptr && distance <= unit.radius + kArrivedCells) {
    hills->Rest();
  } else if (hills != nullptr) {
    followed = hills->Observe(settings, query);
  }

  std::vector<RoundedBox>& obstacles = context.workspace.Get<SteerScratch>().obstacles;
  obstacles.clear();
  for (const Disc& disc : query.obstacles) {
    obstacles.push_back({disc.position, disc.position, disc.radius + unit.radius, disc.velocity});
  }
  if (view != nullptr) {
    const BitRows open(view->passability().passable_cells(), view->floors().Area(query.floor));
    if (!open.TestAnywhere(CellUnder(unit.position))) {
      const absl::StatusOr<Vector2> way_out = WayOutOfWall(open, unit.position);
      if (!way_out.ok()) return way_out.status();
      answer.heading = *way_out;
      answer.brake = speed > params.Number("brake_speed");
      return answer;
    }
    if (!SenseWalls(open, unit.position, unit.radius, settings.reach, context.budget, obstacles)) {
      return context.budget.interruption();
    }
    if (obstacles.size() > kMaxSensedWalls) {
      return absl::InvalidArgumentError(fmt::format(
          "at {:g} cells a second and a radius of {:g}, the unit would have to mind over {} walls "
          "at once; are they given in cells?",
          speed, unit.radius, kMaxSensedWalls));
    }
    MuteFartherCorners(std::span(obstacles).subspan(query.obstacles.size()), unit.position);
  }

  Vector2 force =
      ahead * settings.attraction +
      Repulsion(obstacles, unit.position, critical_distance) * params.Number("repulsion");
  if (hills != nullptr) {
    const std::optional<Vector2> push = hills->Push(settings, unit.position, query.goal);
    answer.escaping = push.has_value();
    answer.resumed = followed || answer.escaping;
    force = force + push.value_or(Vector2{});
  }

  const CollisionGuard guard{obstacles, unit.position, cruise, clearance, lookahead};
  // What stands behind the goal is no reason to swerve.
  if (distance < cruise * lookahead + clearance &&
      CollisionGuard{obstacles, unit.position, cruise, 0, distance / cruise}.Allows(ahead)) {
    answer.heading = ahead;
  } else {
    answer.heading = guard.Nearest(UnitVector(force, ahead), context.budget);
  }
  if (!context.budget.interruption().ok()) return context.budget.interruption();

  answer.brake =
      arrived || (speed > params.Number("brake_speed") && guard.BrakingHelps(unit.velocity));
  return answer;
}

}  // namespace wayline::server
