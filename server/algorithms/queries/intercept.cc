// Meeting a target on its known route.

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "server/agents/swarms/lines.h"
#include "server/algorithms/pipeline/endpoints.h"
#include "server/algorithms/queries/queries.h"
#include "server/algorithms/queries/timetable.h"
#include "server/search/frontiers.h"
#include "server/search/open_cells.h"
#include "server/search/wave.h"

namespace wayline::server {
namespace {

absl::Status NotExact(const Plan& plan) {
  return absl::UnimplementedError(
      fmt::format("interception needs cheapest paths, which {} does not promise here; use auto",
                  plan.algorithm->name));
}

// Finds the first stop that the unit reaches in time, or else the last.
//
// It asks for the cost to one stop after another, which an index answers at once. A stop that is
// too far shows that the next ones are too: the unit could walk back from them, so each costs at
// least as much less that walk. If the questions add up, one flood answers for all the rest.
class MeetingFinder {
 public:
  MeetingFinder(const MapView& view, const Plan& plan, Cell start, Avoid avoid,
                std::span<const Stop> stops, double speed_ratio, SearchContext& context)
      : view_(view),
        probe_plan_{plan.algorithm,
                    plan.params,
                    {.encoding = Encoding::kNone, .max_expansions = plan.options.max_expansions}},
        start_(start),
        avoid_(avoid),
        stops_(stops),
        speed_ratio_(speed_ratio),
        context_(context) {}

  // Means nothing if the budget is spent. `scratch` is overwritten.
  absl::StatusOr<std::size_t> Find(SearchResult& scratch) {
    constexpr int kMaxProbes = 512;
    const auto flood_work = static_cast<std::uint64_t>(view_.floors().cells() / 2);
    int probes = 0;
    double at_least = 0;  // What the present stop costs the unit.
    for (std::size_t stop = 0; stop + 1 < stops_.size(); ++stop) {
      const double cost_back = stops_[stop].cost_back;
      at_least = cost_back == kUnreached ? 0 : at_least - cost_back;
      if (std::max(at_least, CostOnOpenGround(stop)) > Allowance(stop)) continue;
      if (++probes > kMaxProbes || context_.budget.expanded() > flood_work) return Flood(stop);

      const PathQuery query = {start_, {stops_[stop].cell}};
      const absl::Status status = FindPath(view_, probe_plan_, query, avoid_, context_, scratch);
      if (!status.ok()) return status;
      if (!context_.budget.Work(kProbeWork)) return context_.budget.interruption();
      const bool found = scratch.outcome == Outcome::kFound;
      if (found && !scratch.optimal) return NotExact(probe_plan_);
      at_least = found ? scratch.cost : kUnreached;
      if (at_least <= Allowance(stop) || context_.budget.spent()) return stop;
    }
    return stops_.size() - 1;
  }

 private:
  static constexpr int kProbeWork = 64;  // An index expands nothing.

  // What the unit can walk until the target is at the stop.
  double Allowance(std::size_t stop) const {
    return WithRoundingMargin(stops_[stop].cost * speed_ratio_);
  }

  double CostOnOpenGround(std::size_t stop) const {
    constexpr double kForRoundedPrices = 1 - 1e-6;
    if (view_.has_links()) return 0;
    return LeastConceivableCost(Space(view_), start_, stops_[stop].cell) * kForRoundedPrices;
  }

  absl::StatusOr<std::size_t> Flood(std::size_t stop) {
    const OpenCells open(view_, avoid_, start_, context_.workspace);
    Wave wave(Space(view_, open.rows()).Unrounded(), context_.workspace,
              CheapestWithin(Allowance(stops_.size() - 1)));
    wave.AddSource(start_);
    for (; stop + 1 < stops_.size(); ++stop) {
      while (wave.CostTo(stops_[stop].cell) > Allowance(stop)) {
        const std::optional<Cell> next = wave.Peek();
        if (!next || wave.CostTo(*next) > Allowance(stop) || !context_.budget.Expand()) break;
        wave.Close(*next);
        wave.Expand(*next);
      }
      if (!context_.budget.interruption().ok()) return context_.budget.interruption();
      if (wave.CostTo(stops_[stop].cell) <= Allowance(stop)) break;
    }
    return stop;
  }

  const MapView& view_;
  const Plan probe_plan_;
  const Cell start_;
  const Avoid avoid_;
  const std::span<const Stop> stops_;
  const double speed_ratio_;
  SearchContext& context_;
};

absl::Status CheckSpeed(double speed, std::string_view whose) {
  constexpr double kSlowest = 1e-9;
  constexpr double kFastest = 1e9;
  if (speed >= kSlowest && speed <= kFastest) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format("the {} speed is {}, but must be {:g} to {:g}",
                                                whose, speed, kSlowest, kFastest));
}

}  // namespace

absl::Status Intercept(const MapView& view, const Plan& plan, const InterceptQuery& query,
                       Avoid avoid, SearchContext& context, SearchResult& result) {
  result.Clear();
  absl::Status status = CheckSpeed(query.speed, "unit's");
  status.Update(CheckSpeed(query.target_speed, "target's"));
  if (!plan.algorithm->optimal) status.Update(NotExact(plan));
  if (plan.options.turn_cost > 0) {
    status.Update(absl::UnimplementedError("an interception does not support a turn cost"));
  }
  if (!status.ok()) return status;
  context.seeker = nullptr;  // The goals asked for here are not the seeker's.

  // A route of a few points may be as long as the limit, in a list that grows by doubling.
  if (!context.budget.Reserve(2 * kMaxRouteCells * sizeof(Stop)))
    return context.budget.interruption();

  Cell start = query.start;
  absl::StatusOr<std::vector<Stop>> stops;
  {
    const OpenCells open(view, avoid, start, context.workspace);
    const Space space(view, open.rows());
    if (view.Contains(start)) {
      start = Snap(space, start, plan.options.snap_radius, start, Side::kForward, context.budget);
    }
    stops = ListStops(Space(view), space, query, context.budget);
  }
  if (!stops.ok()) return stops.status();

  absl::StatusOr<std::size_t> meeting = stops->size() - 1;
  if (CheckStart(view, start) == Reason::kNone) {
    meeting =
        MeetingFinder(view, plan, start, avoid, *stops, query.speed / query.target_speed, context)
            .Find(result);
  }
  if (!meeting.ok()) return meeting.status();
  if (context.budget.spent()) {
    result.Clear();
    result.algorithm = plan.algorithm->name;
    result.reason = Reason::kBudget;
    result.expanded = context.budget.expanded();
    return absl::OkStatus();
  }

  const Stop& stop = (*stops)[*meeting];
  Plan unsnapped = plan;
  unsnapped.options.snap_radius = 0;
  status = FindPath(view, unsnapped, {start, {stop.cell}}, avoid, context, result);
  if (result.outcome == Outcome::kFound) {
    result.meeting = {stop.cell,
                      std::max(stop.cost / query.target_speed, result.cost / query.speed)};
  }
  return status;
}

}  // namespace wayline::server
