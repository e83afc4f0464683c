#include "client/bench/teams.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "maps/formats/status_macros.h"

namespace wayline::bench {
namespace {

constexpr double kTickSeconds = 0.1;
constexpr double kDiscRadius = 0.4;
constexpr double kDiscRadiusOnHexes = 0.25;  // It passes between any two blocked hexes.
constexpr double kDiscSpeed = 3;
constexpr int kDifferentPlans = 16;

// Hands out boxes of whole cells that do not overlap.
class Parking {
 public:
  explicit Parking(int side) : side_(side) {}

  bool Take(Cell corner) {
    std::vector<Cell> box;
    for (int i = 0; i < side_ * side_; ++i) {
      box.push_back({corner.x + i % side_, corner.y + i / side_, corner.floor});
      if (taken_.contains(box.back())) return false;
    }
    taken_.insert(box.begin(), box.end());
    return true;
  }
  // Points are rounded to cells, so a box of two keeps them at least 1 apart.
  bool Take(Vector3 point) {
    const auto whole = [](double number) { return static_cast<int>(std::floor(number)); };
    const Cell low = {whole(point.x), whole(point.z), whole(point.y / 2)};
    return Take(low) && Take(Cell{low.x, low.y, low.floor + 1});
  }

 private:
  int side_;
  std::set<Cell> taken_;
};

// Calls draw(i) until it gives the ith unit a position that is free.
template <typename Draw>
auto Park(int units, int side, Draw draw) -> absl::StatusOr<std::vector<decltype(draw(0))>> {
  Parking parking(side);
  std::vector<decltype(draw(0))> parked;
  for (int refusals = 0; std::ssize(parked) < units;) {
    const auto position = draw(parked.size());
    if (parking.Take(position)) {
      parked.push_back(position);
      refusals = 0;
    } else if (++refusals == 1000) {
      return absl::FailedPreconditionError(fmt::format(
          "found room for only {} of the {} units; give fewer --units", parked.size(), units));
    }
  }
  return parked;
}

int BoxSide(const Region& region, const Teams& teams) {
  return IsHex(region.layout().topology()) ? 2 * teams.size_cells - 1 : teams.size_cells;
}

template <typename Ground, typename Position>
Position DrawGoal(const Ground& region, const Teams& teams, Position from, Random& random) {
  return teams.radius ? region.DrawNear(from, *teams.radius, random) : region.Draw(random);
}

// `Rules` say what a unit is, how to ask for a tick, and how to play its answer.
template <typename Rules>
class TickWorkload final : public Workload {
 public:
  static absl::StatusOr<std::unique_ptr<Workload>> Create(Rules rules, int box_side) {
    auto workload = std::make_unique<TickWorkload>(std::move(rules));
    Rules& own = workload->rules_;
    const auto draw = [&](std::size_t /*unit*/) { return own.region.Draw(own.random); };
    for (const std::string& seeker : own.teams.seekers) {
      MAPS_ASSIGN_OR_RETURN(const auto starts, Park(own.teams.units, box_side, draw));
      Team& team = workload->teams_.emplace_back(Team{.seeker = seeker});
      for (const auto& start : starts) team.units.push_back(own.Make(team.units.size() + 1, start));
    }
    return workload;
  }

  explicit TickWorkload(Rules rules) : rules_(std::move(rules)) {}

  // An id names a team and its tick. If a tick is asked again before its answer has come, only the
  // first answer is played, since the units are no longer where the second supposes.
  std::uint64_t IdOf(std::uint64_t number) override {
    const std::size_t team = number % teams_.size();
    return teams_[team].tick * teams_.size() + team;
  }
  v1::Query& Add(v1::Group& group, std::uint64_t id) override {
    const Team& team = teams_[id % teams_.size()];
    return rules_.Ask(group, team.seeker, team.units);
  }
  bool Accept(std::uint64_t id, const v1::Result& result) override {
    Team& team = teams_[id % teams_.size()];
    if (team.tick != id / teams_.size()) return true;
    ++team.tick;
    rules_.Play(team.units, result);
    return true;
  }
  void AddProbes(v1::Group& group) override {
    rules_.Ask(group, teams_[0].seeker, std::span(teams_[0].units).first(1));
  }

 private:
  struct Team {
    std::string seeker;
    std::vector<typename Rules::Unit> units = {};
    std::uint64_t tick = 0;
  };

  Rules rules_;
  std::vector<Team> teams_;
};

struct SquadRules {
  using Unit = SquadUnit;

  Unit Make(std::uint64_t id, Cell start) {
    return {.id = id, .cell = start, .goal = DrawGoal(region, teams, start, random)};
  }
  static v1::Query& Ask(v1::Group& group, std::string_view seeker, std::span<const Unit> units) {
    return AddSquad(group, seeker, units);
  }
  void Play(std::span<Unit> units, const v1::Result& result) {
    const std::vector<Cell> cells = CellsOf(result.squad());
    for (std::size_t i = 0; i < std::min(units.size(), cells.size()); ++i) {
      units[i].cell = cells[i];
      if (units[i].goal == cells[i]) units[i] = Make(units[i].id, cells[i]);
    }
  }

  const Region& region;
  Teams teams;
  Random random{teams.seed};
};

// Moves discs, and calls renew(unit) for each that is no longer on its way.
template <typename Unit, typename Renew>
void PlayCrowd(std::span<Unit> units, const v1::CrowdAnswer& crowd, Renew renew) {
  MoveUnits(units, crowd, kTickSeconds);
  for (int i = 0; i < std::min<int>(units.size(), crowd.states_size()); ++i) {
    if (crowd.states(i) == v1::DISC_STATE_ARRIVED || crowd.states(i) == v1::DISC_STATE_IDLE) {
      renew(units[i]);
    }
  }
}

struct GridCrowdRules {
  using Unit = CrowdUnit;

  Vector2 Centre(Cell cell) const {
    const WorldPosition centre = CellToWorld(shape, cell);
    return {centre.x, centre.y};
  }
  void SendOff(Unit& unit, Cell from) {
    const Cell goal = DrawGoal(region, teams, from, random);
    unit.goal = Centre(goal);
    unit.goal_floor = goal.floor;
  }
  Unit Make(std::uint64_t id, Cell start) {
    Unit unit = {.id = id,
                 .position = Centre(start),
                 .radius = IsHex(shape.topology()) ? kDiscRadiusOnHexes : kDiscRadius,
                 .max_speed = kDiscSpeed,
                 .floor = start.floor};
    SendOff(unit, start);
    return unit;
  }
  static v1::Query& Ask(v1::Group& group, std::string_view seeker, std::span<const Unit> units) {
    return AddCrowd(group, seeker, kTickSeconds, units);
  }
  void Play(std::span<Unit> units, const v1::Result& result) {
    PlayCrowd(units, result.crowd(), [&](Unit& unit) {
      SendOff(unit, WorldToCell(shape, {unit.position.x, unit.position.y}, unit.floor));
    });
  }

  const Region& region;
  Teams teams;
  v1::Layout shape;  // Without a placement, so that its world units are cells.
  Random random{teams.seed};
};

struct MeshCrowdRules {
  using Unit = MeshCrowdUnit;

  Unit Make(std::uint64_t id, Vector3 start) {
    return {.id = id,
            .position = start,
            .radius = kDiscRadius,
            .max_speed = kDiscSpeed,
            .goal = DrawGoal(region, teams, start, random)};
  }
  static v1::Query& Ask(v1::Group& group, std::string_view seeker, std::span<const Unit> units) {
    return AddMeshCrowd(group, seeker, kTickSeconds, units);
  }
  void Play(std::span<Unit> units, const v1::Result& result) {
    PlayCrowd(units, result.crowd(), [&](Unit& unit) { unit = Make(unit.id, unit.position); });
  }

  const MeshRegion& region;
  Teams teams;
  Random random{teams.seed};
};

class PlanWorkload final : public Workload {
 public:
  PlanWorkload(std::vector<std::vector<PlanUnit>> problems, std::chrono::milliseconds budget)
      : problems_(std::move(problems)), budget_(budget) {}

  v1::Query& Add(v1::Group& group, std::uint64_t id) override {
    return AddPlan(group, problems_[id % problems_.size()], budget_);
  }
  void AddProbes(v1::Group& group) override {
    AddPlan(group, std::span(problems_[0]).first(1), std::chrono::milliseconds(1));
  }

 private:
  const std::vector<std::vector<PlanUnit>> problems_;
  const std::chrono::milliseconds budget_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Workload>> Squads(const Region& region, const Teams& teams) {
  return TickWorkload<SquadRules>::Create({region, teams}, BoxSide(region, teams));
}

absl::StatusOr<std::unique_ptr<Workload>> Crowds(const Region& region, const Teams& teams) {
  v1::Layout shape = region.layout();
  shape.clear_placement();
  return TickWorkload<GridCrowdRules>::Create({region, teams, std::move(shape)}, 1);
}

absl::StatusOr<std::unique_ptr<Workload>> Crowds(const MeshRegion& region, const Teams& teams) {
  return TickWorkload<MeshCrowdRules>::Create({region, teams}, 2);
}

absl::StatusOr<std::unique_ptr<Workload>> Plans(const Region& region, const Teams& teams,
                                                std::chrono::milliseconds budget) {
  Random random(teams.seed);
  const int side = BoxSide(region, teams);
  std::vector<std::vector<PlanUnit>> problems(kDifferentPlans);
  for (std::vector<PlanUnit>& units : problems) {
    const auto draw_start = [&](std::size_t /*unit*/) { return region.Draw(random); };
    MAPS_ASSIGN_OR_RETURN(const std::vector<Cell> starts, Park(teams.units, side, draw_start));
    const auto draw_goal = [&](std::size_t i) {
      return DrawGoal(region, teams, starts[i], random);
    };
    MAPS_ASSIGN_OR_RETURN(const std::vector<Cell> goals, Park(teams.units, side, draw_goal));
    for (int i = 0; i < teams.units; ++i) units.push_back({.cell = starts[i], .goal = goals[i]});
  }
  return std::make_unique<PlanWorkload>(std::move(problems), budget);
}

}  // namespace wayline::bench
