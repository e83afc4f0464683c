#include "server/algorithms/queries/timetable.h"

#include <fmt/core.h>

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "server/search/route.h"
#include "server/spaces/lines.h"
#include "server/spaces/places.h"

namespace wayline::server {
namespace {

constexpr double kNoWayBack = std::numeric_limits<double>::infinity();

class StopLister {
 public:
  StopLister(const Space& target, const Space& unit, Budget& budget)
      : target_(target), unit_(unit), budget_(budget) {}

  absl::StatusOr<std::vector<Stop>> List(const InterceptQuery& query) && {
    for (const Cell point : query.route) {
      if (!target_.view().Contains(point)) return Refusal(Describe(point) + " is off the map");
      if (!target_.IsOpen(point)) return Refusal(Describe(point) + " is blocked");
    }
    stops_.push_back({query.route[0], 0, kNoWayBack});
    auto link = query.links.begin();
    for (std::size_t leg = 0; leg + 1 < query.route.size(); ++leg) {
      const Cell to = query.route[leg + 1];
      const bool named = link != query.links.end() && link->index == leg;
      if (absl::Status status = named ? TakeLink(to, link++->name) : Go(to); !status.ok())
        return status;
      if (stops_.size() > kMaxRouteCells) {
        return absl::InvalidArgumentError(
            fmt::format("the route passes more than {} cells, which is the limit", kMaxRouteCells));
      }
      if (!budget_.interruption().ok()) return budget_.interruption();
    }
    if (link == query.links.end()) return std::move(stops_);
    return Refusal(
        fmt::format("a link has the index {}, but indexes must rise, and there are {} legs",
                    link->index, query.route.size() - 1));
  }

 private:
  static absl::Status Refusal(std::string_view why) {
    return absl::InvalidArgumentError(fmt::format("the target cannot walk its route: {}", why));
  }
  std::string Describe(Cell cell) const {
    const Floors& floors = target_.view().floors();
    return floors.Describe(PlaceOf(floors, cell));
  }
  std::string DescribeLeg(Cell to) const {
    return fmt::format("from {} to {}", Describe(stops_.back().cell), Describe(to));
  }

  void Append(Cell cell, double cost, double cost_back) {
    stops_.push_back({cell, stops_.back().cost + cost, cost_back});
    std::ignore = budget_.Work();  // List looks after each leg.
  }

  absl::Status TakeLink(Cell to, std::string_view name) {
    std::optional<double> cost;
    target_.ForEachHopFrom(stops_.back().cell, [&](const Hop& hop) {
      if (hop.to == to && hop.link->name == name) cost = hop.cost;
    });
    if (!cost) return Refusal(fmt::format("no link '{}' takes it {}", name, DescribeLeg(to)));
    Append(to, *cost, kNoWayBack);
    return absl::OkStatus();
  }

  // On foot, or by a link that was not named if a shortest path would take that.
  absl::Status Go(Cell to) {
    const Cell from = stops_.back().cell;
    if (from == to) return absl::OkStatus();
    if (target_.HopBetween(from, to) != nullptr) {
      Route leg = {.path = {from, to}};
      NameLinks(target_, leg);
      if (!leg.links.empty()) return TakeLink(to, leg.links[0].link->name);
    }
    const Lattice& lattice = target_.lattice();
    if (!target_.view().floors().SameFloor(from, to))
      return Refusal("no link takes it " + DescribeLeg(to));
    if (!lattice.IsRun(from, to)) {
      return Refusal(fmt::format("the leg {} is not a straight run; give each turning point",
                                 DescribeLeg(to)));
    }
    if (const std::optional<Cell> blocker = FirstIllegalStep(target_, from, to)) {
      return Refusal(
          fmt::format("the leg {} cannot enter {}", DescribeLeg(to), Describe(*blocker)));
    }
    for (Cell cell = from; cell != to; cell = stops_.back().cell) {
      const Cell next = lattice.NextOnRun(cell, to);
      const bool goes_back = unit_.IsOpen(next) && !FirstIllegalStep(unit_, next, cell);
      Append(next, WalkCost(target_, std::array{cell, next}, /*any_angle=*/false),
             goes_back ? WalkCost(unit_, std::array{next, cell}, /*any_angle=*/false) : kNoWayBack);
    }
    return absl::OkStatus();
  }

  const Space& target_;
  const Space& unit_;
  Budget& budget_;
  std::vector<Stop> stops_;
};

}  // namespace

absl::StatusOr<std::vector<Stop>> ListStops(const Space& target, const Space& unit,
                                            const InterceptQuery& query, Budget& budget) {
  if (query.route.empty()) return absl::InvalidArgumentError("the target's route has no cells");
  return StopLister(target, unit, budget).List(query);
}

}  // namespace wayline::server
