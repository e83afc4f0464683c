#include "server/agents/crowds/navigator.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "server/agents/crowds/way_round.h"

namespace wayline::server::crowds {
namespace {

// Once a tick's searches have expanded so many nodes, the units still without a way wait a tick.
constexpr std::uint64_t kExpansionsPerTick = 250'000;
constexpr double kSecondsBetweenLooks = 0.4;
// How far past its aim a diverted unit rejoins its way, and the most that this is put off by.
constexpr double kRejoinRadii = 8;
constexpr int kRejoinTries = 16;
// A detour outlasts edits, unless the unit has made no headway on it for so many seconds.
constexpr double kStuckOnDetour = 3;

}  // namespace

Navigator::Navigator(Ground& ground, const CrowdQuery& query, std::uint64_t tick, bool remembered,
                     Budget& budget)
    : ground_(ground),
      traits_(ground.traits()),
      seconds_(query.seconds),
      tick_(tick),
      remembered_(remembered),
      renewal_ticks_(std::clamp<std::uint64_t>(query.units.size() / 32, 1, 16)),
      budget_(budget) {}

bool Navigator::MaySearch() const {
  return !remembered_ || budget_.expanded() < kExpansionsPerTick;
}

void Navigator::Guide(const CrowdUnit& unit, Walker& walker, Body& body) {
  ++guided_;
  TakeOrders(unit, walker);
  if (!walker.goal) return;
  if (walker.phase == Walker::Phase::kResting) {
    if (Length(body.footing.at - walker.resting_place) <= body.radius / 4) return;
    walker.phase = Walker::Phase::kReturning;
    walker.until_look = walker.stalled = 0;
  }
  KeepOnWay(unit, walker, body);
  const Itinerary& itinerary = walker.itinerary;
  if (itinerary.empty()) return;

  const Vector2 to_aim = itinerary.aim().at - body.footing.at;
  const double remaining = itinerary.Remaining(body.footing.at);
  body.wish = NoLongerThan(to_aim * (1 / seconds_), body.speed);
  body.clear_seconds = itinerary.diverted() ? 0 : (remaining - body.radius) / body.speed;
  body.rank.distance = remaining - walker.credit;
  body.rank.errand =
      walker.phase == Walker::Phase::kWalking ? Rank::Errand::kWalking : Rank::Errand::kReturning;
}

void Navigator::TakeOrders(const CrowdUnit& unit, Walker& walker) const {
  if (walker.goal == unit.goal && walker.radius == unit.radius) return;
  if (FollowGoal(unit, walker)) {
    walker.goal = unit.goal;
    walker.phase = Walker::Phase::kWalking;
    walker.until_look = 0;
    return;
  }
  Walker fresh;
  fresh.last_tick = walker.last_tick;
  fresh.position = walker.position;
  fresh.goal = unit.goal;
  fresh.radius = unit.radius;
  fresh.milestone = std::numeric_limits<double>::infinity();
  walker = std::move(fresh);
}

bool Navigator::FollowGoal(const CrowdUnit& unit, Walker& walker) const {
  Itinerary& itinerary = walker.itinerary;
  if (!unit.goal || itinerary.empty() || walker.radius != unit.radius) return false;
  const double moved = Length(unit.goal->at - itinerary.end().at);
  if (moved > itinerary.Remaining(unit.position.at) / 8) return false;
  const Ground::Placing old_end = ground_.Place(itinerary.end());
  if (old_end.kind != Ground::Placing::Kind::kOpen) return false;
  const std::optional<Footing> end =
      ground_.Walk(*old_end.footing, unit.goal->at, ground_.Clearance(unit.radius));
  if (!end || std::abs(end->level - unit.goal->level) >= traits_.storey) return false;
  itinerary.MoveEnd(end->spot());
  walker.milestone += moved;
  Doubt(walker);
  return true;
}

void Navigator::KeepOnWay(const CrowdUnit& unit, Walker& walker, const Body& body) {
  Itinerary& itinerary = walker.itinerary;
  const Vector2 at = body.footing.at;
  const double step = body.speed * seconds_;
  const bool renews = walker.stamp != traits_.stamp && (tick_ + guided_) % renewal_ticks_ == 0;
  if (itinerary.empty()) {
    const bool moved = Length(at - walker.routed_from) > body.radius;
    if (walker.fault == DiscFault::kNone || renews || moved) Route(walker, body);
    return;
  }

  const auto distance_to = [&](const Spot& spot) {
    const bool apart = std::abs(spot.level - body.footing.level) >= traits_.storey;
    return apart ? std::numeric_limits<double>::infinity() : Length(spot.at - at);
  };
  if (!itinerary.link().empty() && itinerary.AimsAtEndOfStretch() &&
      distance_to(itinerary.exit()) < std::min(distance_to(itinerary.aim()), body.radius + step) &&
      unit.position != walker.position) {
    itinerary.TakeLink();
    walker.until_look = 0;
  }
  if (renews && (!itinerary.diverted() || walker.stalled > kStuckOnDetour) && MaySearch())
    return Route(walker, body);

  const bool jumped = distance_to(walker.position) > 2 * step + body.radius;
  const bool at_corner =
      !itinerary.AimsAtEndOfStretch() && distance_to(itinerary.aim()) <= 2 * step;
  walker.until_look -= seconds_;
  if (walker.until_look > 0 && !jumped && !at_corner && walker.stamp == traits_.stamp) return;
  walker.until_look = kSecondsBetweenLooks;
  (void)budget_.Work(8);
  if (jumped || !itinerary.Look({ground_, traits_, body.footing, body.radius})) {
    Route(walker, body);
  }
}

Footing Navigator::ClearOfWalls(Footing goal, double radius) const {
  const double clearance = ground_.Clearance(radius);
  std::vector<Wall> walls;
  for (int push = 0; push < 24; ++push) {
    walls.clear();
    ground_.AppendWalls(goal, clearance, walls);
    Vector2 deepest;
    for (const Wall& wall : walls) {
      const Vector2 offset = goal.at - wall.NearestTo(goal.at);
      const Vector2 outward = UnitVector(offset, UnitVector(Sideways(wall.to - wall.from)));
      const double depth = clearance - Length(offset);
      if (depth > Length(deepest)) deepest = outward * depth;
    }
    if (Length(deepest) <= clearance * (1 - kSnug) / 2) break;
    // From a hair off the wall, for a goal that lies right on it.
    const Ground::Placing beside = ground_.Place({goal.at + deepest * 1e-3, goal.level});
    if (beside.kind != Ground::Placing::Kind::kOpen) break;
    const std::optional<Footing> moved = ground_.Walk(*beside.footing, goal.at + deepest, 0);
    if (!moved) break;
    goal = *moved;
  }
  return goal;
}

void Navigator::Route(Walker& walker, const Body& body) {
  walker.itinerary = {};
  if (!MaySearch() || !budget_.Work(16)) return;
  const Ground::Placing goal = ground_.Place(*walker.goal);
  Ground::Routing routing;
  if (goal.kind == Ground::Placing::Kind::kOpen || (goal.footing && traits_.snaps_goals)) {
    routing = ground_.FindWay(ClearOfWalls(body.footing, body.radius),
                              ClearOfWalls(*goal.footing, body.radius), body.radius);
  } else {
    routing.fault = goal.kind == Ground::Placing::Kind::kInWall ? DiscFault::kGoalBlocked
                                                                : DiscFault::kGoalOutOfBounds;
  }
  walker.fault = routing.fault;
  walker.stamp = traits_.stamp;
  walker.routed_from = body.footing.at;
  if (routing.way.empty()) return;
  Itinerary itinerary(std::move(routing.way));
  if (!budget_.Reserve(itinerary.bytes())) return;
  ++routes_found_;
  itinerary.Look({ground_, traits_, body.footing, body.radius});
  walker.itinerary = std::move(itinerary);
  // Units that set out together do not all look on the same ticks.
  walker.until_look = kSecondsBetweenLooks * (guided_ % 8 + 1) / 8;
}

bool Navigator::Divert(Walker& walker, const Body& body, std::span<const Body> bodies,
                       const DiscGrid& discs, bool round_all) {
  if (!MaySearch()) return false;
  const auto is_obstacle = [&](const Body& other) {
    return other.Blocks(body) || (round_all && other.rank.errand != Rank::Errand::kWalking);
  };
  // How near to `from`..`to` the nearest blocker keeps the disc's centre, or 0 if there is none.
  const auto blocked_within = [&](const Footing& from, Vector2 to) {
    const Segment line = {from.at, to};
    double within = 0;
    discs.ForEachNear(from, Length(to - from.at) + body.radius, [&](const DiscGrid::Entry& entry) {
      const double touching = body.radius + entry.radius;
      if (Length(line.NearestTo(entry.at) - entry.at) < kSnug * touching &&
          is_obstacle(bodies[entry.index])) {
        within = std::max(within, touching + Length(entry.at - to));
      }
    });
    return within;
  };
  const double clearance = kSnug * ground_.Clearance(body.radius);
  const auto walk = [&](const Footing& from, Vector2 to) {
    return blocked_within(from, to) > 0 ? std::nullopt : ground_.Walk(from, to, clearance);
  };

  WayRoundQuery query = {.start = body.footing, .target = {}, .spacing = body.radius};
  double rejoin = 0;
  for (int tries = 0; tries < kRejoinTries && (tries == 0 || query.range > 0); ++tries) {
    rejoin += kRejoinRadii * body.radius;
    query.target = walker.itinerary.Ahead(rejoin);
    query.range = blocked_within({query.target.at, query.target.level}, query.target.at);
  }
  if (query.range > 0) query.range += body.radius;
  std::vector<Spot> corners;
  if (!AppendWayRound(ground_, query, walk, budget_, corners)) return false;
  walker.itinerary.Divert(std::move(corners), rejoin);
  walker.milestone = walker.itinerary.Remaining(body.footing.at);
  return true;
}

}  // namespace wayline::server::crowds
