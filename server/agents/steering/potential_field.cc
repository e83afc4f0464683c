// The potential field as a path algorithm. Its continuous form is in steer.cc.

#include <algorithm>

#include "server/agents/specs.h"
#include "server/agents/steering/obstacles.h"
#include "server/agents/steering/steer.h"
#include "server/agents/swarms/cell_levels.h"
#include "server/agents/swarms/expedition.h"

namespace wayline::server {
namespace {

constexpr double kCellRadius = 0.5;

struct FieldState final : SeekerState {
  std::string_view method() const override { return "potential-field"; }
  std::size_t bytes() const override { return sizeof(*this) + trail.bytes() + stalls.bytes(); }
  std::unique_ptr<SeekerState> Clone() const override {
    return std::make_unique<FieldState>(*this);
  }
  void Describe(SeekerReport& report) const override {
    if (report.trail.empty()) report.trail = trail.cells();
    std::vector<std::pair<Cell, float>> cells;
    stalls.List(0, cells);
    for (const auto& [cell, level] : cells) {
      const Place place = report.floors.ToPlace(cell);
      report.virtual_obstacles.push_back({CentreOf(place.cell), kCellRadius, place.floor});
    }
  }

  Trail trail;
  CellLevels stalls;  // The virtual obstacles.
  Cell aim;           // Which they were raised for.
};

struct FieldScratch {
  std::vector<RoundedBox> walls;

  std::size_t bytes() const { return BytesOf(walls); }
};

void SearchByField(const Problem& problem, const Params& params, SearchContext& context,
                   SearchResult& result) {
  const double attraction = params.Number("attraction");
  const double repulsion = params.Number("repulsion");
  const double critical_distance = params.Number("critical_distance");
  const double escape_strength = params.Number("escape_strength");
  FieldState fresh;
  FieldState& state = StateOf(context.seeker, fresh);
  Expedition expedition(problem, params, state.trail, context, result);
  if (std::exchange(state.aim, expedition.aim()) != expedition.aim()) state.stalls.Fade(0);
  std::vector<RoundedBox>& walls = context.workspace.Get<FieldScratch>().walls;

  Walker unit = expedition.SetOut();
  int best = unit.footprint;
  for (std::int64_t taken = 0; taken < expedition.max_steps() && !expedition.Arrived(unit.cell);
       ++taken) {
    const Expedition::Steps free = expedition.BackUpToFreeSteps(unit);
    const Vector2 position = CentreOf(unit.cell);
    const double reach = std::min(critical_distance, expedition.DistanceToAim(unit.cell) - 1);
    walls.clear();
    if (free == 0 || !SenseWalls(BitRows(problem.rows), position, kCellRadius, std::max(reach, 0.0),
                                 context.budget, walls)) {
      break;
    }
    const Vector2 force = UnitVector(CentreOf(expedition.aim()) - position) * attraction +
                          Repulsion(walls, position, reach) * repulsion;
    const int step = BestStep(free, [&](int candidate) {
      const Cell cell = unit.cell + kSteps[candidate];
      return Dot(force, DirectionOf(candidate)) -
             expedition.Recall(escape_strength * state.stalls.At(cell)) -
             attraction * expedition.Surcharge(unit, cell);
    });
    if (Dot(force, DirectionOf(step)) <= 0) {  // A local minimum: every way on is uphill.
      if (escape_strength == 0) break;
      state.stalls.Add(unit.cell, 1);
    }
    if (!expedition.Step(unit, step)) break;
    if (unit.steps_since_nearest == 0 || expedition.Arrived(unit.cell)) best = unit.footprint;
  }
  expedition.Offer(best, 0);
  expedition.Finish();
}

}  // namespace

AlgorithmSpec PotentialFieldSpec() {
  using enum ParamSpec::Type;
  return {
      .name = "potential-field",
      .summary = "Rolls toward the goal and away from walls; also answers steer queries",
      .guarantee = "A legal path, not the cheapest; may give up",
      .complete = false,
      .stateful = true,
      .supports = {.hexes = false, .links = false},
      .params = WithExpeditionParams(
          {{"attraction", "Pull of the goal", kNumber, "2", 0.01, 100},
           {"repulsion", "Push of an obstacle in contact", kNumber, "1", 0, 100},
           {"critical_distance", "Obstacles push within this gap, in cells", kNumber, "2", 0, 32},
           {"escape_strength", "Push of a virtual obstacle; at 0 a local minimum is the end",
            kNumber, "3", 0, 100},
           {"escape_radius", "Steering: radius of a first virtual obstacle, in cells", kNumber, "3",
            0.1, 1000},
           {"patience", "Steering: queries without progress that make a local minimum", kInteger,
            "30", 1, 100'000},
           {"lookahead", "Steering: seconds for which a heading must stay clear", kNumber, "0.5",
            0.01, 10},
           {"clearance", "Steering: gap to keep from obstacles, in cells", kNumber, "0.05", 0, 32},
           {"brake_speed", "Steering: brake for an obstacle ahead above this many cells a second",
            kNumber, "1", 0, 1e6}},
          "Steps after which a path query gives up"),
      .search = SearchByField,
      .steer = Steer};
}

}  // namespace wayline::server
