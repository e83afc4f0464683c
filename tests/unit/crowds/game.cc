#include "tests/unit/crowds/game.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "server/agents/vectors.h"

namespace wayline::server {
namespace {

constexpr double kHexTip = std::numbers::inv_sqrt3;

double ThreadSeconds() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

bool ShiftsColumns(Topology topology) {
  return topology == Topology::kHexOddQ || topology == Topology::kHexEvenQ;
}

// From a point to a cell whose centre is the origin.
double DistanceToCell(Topology topology, Vector2 point) {
  point = {std::abs(point.x), std::abs(point.y)};
  if (!IsHex(topology))
    return Length(Vector2{std::max(point.x - 0.5, 0.0), std::max(point.y - 0.5, 0.0)});
  if (ShiftsColumns(topology)) std::swap(point.x, point.y);
  if (point.x <= 0.5 && point.y <= kHexTip * (1 - point.x)) return 0;
  const auto to_side = [&](Vector2 from, Vector2 to) {
    const double share = Dot(point - from, to - from) / Dot(to - from, to - from);
    return Length(point - from - (to - from) * std::clamp(share, 0.0, 1.0));
  };
  return std::min(to_side({0.5, 0}, {0.5, kHexTip / 2}), to_side({0.5, kHexTip / 2}, {0, kHexTip}));
}

}  // namespace

Vector2 CentreOn(Topology topology, Cell cell) {
  if (!IsHex(topology)) return CentreOf(cell);
  const int even = topology == Topology::kHexEvenR || topology == Topology::kHexEvenQ ? 1 : 0;
  const bool columns = ShiftsColumns(topology);
  const int line = columns ? cell.x : cell.y;
  const double along = (columns ? cell.y : cell.x) + 0.5 + 0.5 * ((line + even) & 1);
  const double across = kHexTip * (1 + 1.5 * line);
  return columns ? Vector2{across, along} : Vector2{along, across};
}

double DepthInWalls(const MapView& view, const CrowdUnit& unit) {
  const Topology topology = view.snapshot()->content->topology();
  const Vector2 at = unit.position.at;
  const double pitch = IsHex(topology) ? 1.5 * kHexTip : 1;
  const Cell near = {static_cast<int>(ShiftsColumns(topology) ? at.x / pitch : at.x),
                     static_cast<int>(ShiftsColumns(topology) ? at.y : at.y / pitch)};
  const int reach = static_cast<int>(unit.radius / pitch) + 2;
  double depth = 0;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      const Place place = {near + Cell{x, y}, static_cast<int>(unit.position.level)};
      if (view.floors().Contains(place) && view.open().Test(view.floors().ToSheet(place))) continue;
      const Vector2 offset = at - CentreOn(topology, place.cell);
      depth = std::max(depth, unit.radius - DistanceToCell(topology, offset));
    }
  }
  return depth;
}

CrowdGame::CrowdGame(const AsciiMap& map, const Profile& profile) : storey_(0.5) {
  const auto view = std::make_shared<MapView>(map.View(profile));
  ask_ = [&map, profile, view](const CrowdQuery& tick, SearchContext& context) {
    if (view->snapshot() != map.snapshot()) *view = map.View(profile);
    return MoveCrowd(*view, tick, {}, {}, context);
  };
  wall_depth_ = [view](const CrowdUnit& unit) { return DepthInWalls(*view, unit); };
}

CrowdGame::CrowdGame(Ask ask, WallDepth wall_depth, double storey)
    : ask_(std::move(ask)), wall_depth_(std::move(wall_depth)), storey_(storey) {}

CrowdUnit& CrowdGame::Add(Spot position, std::optional<Spot> goal, double radius, double speed) {
  return query.units.emplace_back(CrowdUnit{
      .id = ++last_id_, .position = position, .radius = radius, .max_speed = speed, .goal = goal});
}

const CrowdAnswer& CrowdGame::Tick() {
  SearchContext context = {workspace_, Budget(), &memory};
  const double began = ThreadSeconds();
  answer = ask_(query, context).value();
  tally.cpu_seconds += ThreadSeconds() - began;
  tally.routes += answer.routes_found;
  for (std::size_t i = 0; i < query.units.size(); ++i) {
    CrowdUnit& unit = query.units[i];
    const DiscMove& move = answer.moves.at(i);
    unit.velocity = move.velocity;
    unit.position = {unit.position.at + move.velocity * query.seconds, move.level};
    if (move.velocity == Vector2{}) continue;
    tally.most_speed = std::max(tally.most_speed, Length(move.velocity) / unit.max_speed);
    tally.deepest_in_wall = std::max(tally.deepest_in_wall, wall_depth_(unit));
  }
  for (const CrowdCrossing& crossing : answer.crossings) {
    CrowdUnit& unit = query.units[crossing.unit];
    unit.position = crossing.exit;
    tally.deepest_in_wall = std::max(tally.deepest_in_wall, wall_depth_(unit));
    links_taken.push_back(crossing.link);
  }
  JudgeOverlaps();
  return answer;
}

void CrowdGame::JudgeOverlaps() {
  struct Judged {
    Vector2 at;
    double level;
    double radius;
    double depth;
  };
  std::vector<Judged> discs;
  double largest = 0;
  for (const CrowdUnit& unit : query.units) {
    discs.push_back({unit.position.at, unit.position.level, unit.radius, 0});
    largest = std::max(largest, unit.radius);
  }
  std::ranges::sort(discs, [](const Judged& a, const Judged& b) { return a.at.x < b.at.x; });
  Judged* const end = discs.data() + discs.size();
  for (Judged* a = discs.data(); a != end; ++a) {
    for (Judged* b = a + 1; b != end && b->at.x - a->at.x < a->radius + largest; ++b) {
      if (std::abs(a->at.y - b->at.y) > 2 * largest || std::abs(a->level - b->level) >= storey_) {
        continue;
      }
      const double depth = a->radius + b->radius - Length(a->at - b->at);
      a->depth = std::max(a->depth, depth);
      b->depth = std::max(b->depth, depth);
    }
    ++tally.steps;
    tally.overlapping_steps += a->depth > a->radius / 1000 ? 1 : 0;
    tally.deepest_overlap = std::max(tally.deepest_overlap, a->depth);
  }
}

double CrowdGame::RunUntil(const std::function<bool()>& done, double most_seconds) {
  for (int ticks = 1; ticks * query.seconds <= most_seconds; ++ticks) {
    Tick();
    if (done()) return ticks * query.seconds;
  }
  return std::numeric_limits<double>::infinity();
}

double CrowdGame::RunUntilAllArrive(double most_seconds) {
  const auto is_still = [](const DiscMove& move) {
    return move.velocity == Vector2{} &&
           (move.state == DiscState::kArrived || move.state == DiscState::kIdle);
  };
  return RunUntil([&] { return std::ranges::all_of(answer.moves, is_still); }, most_seconds);
}

double CrowdGame::RunUntilAllLeave(double most_seconds) {
  const auto leaves = [](const CrowdUnit& unit) {
    return Length(unit.goal->at - unit.position.at) <= 1 &&
           std::abs(unit.goal->level - unit.position.level) < 1;
  };
  return RunUntil(
      [&] {
        std::erase_if(query.units, leaves);
        return query.units.empty();
      },
      most_seconds);
}

double CrowdGame::DistanceToGoal(std::size_t unit) const {
  return Length(query.units[unit].goal->at - query.units[unit].position.at);
}

}  // namespace wayline::server
