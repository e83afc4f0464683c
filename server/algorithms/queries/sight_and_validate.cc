// The queries that follow given lines: sight, and whether a path is still valid.

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "server/algorithms/queries/queries.h"
#include "server/search/open_cells.h"
#include "server/search/route.h"
#include "server/spaces/lines.h"
#include "server/spaces/places.h"

namespace wayline::server {
namespace {

// Follows a leg that may leave the map. find(from, to) gets its ends as if their floor had no edge,
// and gives the cell that blocks it. A leg to another floor is blocked by its own end.
template <typename Find>
std::optional<Cell> BlockerOnFloor(const MapView& view, Cell from, Cell to, Find find) {
  const Floors& floors = view.floors();
  if (!view.Contains(from)) return from;
  const Place end = PlaceOf(floors, to);
  if (end.floor != floors.FloorOf(from)) return to;
  const std::optional<Cell> blocker = find(from, floors.ToSheet(end));
  if (!blocker) return std::nullopt;
  return CellOf(floors, {*blocker - floors.ToSheet({{}, end.floor}), end.floor});
}

// `from` must be open.
std::optional<Cell> LegBlocker(const Space& space, Cell from, Cell to, bool any_angle) {
  if (!any_angle) return FirstIllegalStep(space, from, to);
  // A smoothed path keeps the steps by which a loose diagonal rule let it cut a corner.
  if (space.lattice().IsRun(from, to) && !FirstIllegalStep(space, from, to)) return std::nullopt;
  return FirstBlocker(space.lattice(), space.open(), from, to);
}

// Null if the unit cannot take that link there.
const Hop* FindHop(const Space& space, Cell from, Cell to, std::string_view name) {
  const Hop* found = nullptr;
  space.ForEachHopFrom(from, [&](const Hop& hop) {
    if (hop.to == to && hop.link->name == name) found = &hop;
  });
  return found;
}

// The link that is named for a leg, or null. The links must be in order.
const NamedLink* LinkAt(const ValidateQuery& query, std::size_t leg) {
  const auto found = std::ranges::lower_bound(query.links, leg, {}, &NamedLink::index);
  return found != query.links.end() && found->index == leg ? &*found : nullptr;
}

absl::Status CheckShape(const MapView& view, const ValidateQuery& query) {
  const std::vector<Cell>& path = query.path;
  if (path.empty()) return absl::InvalidArgumentError("the path to validate has no cells");
  std::size_t first_free = 0;
  for (const NamedLink& link : query.links) {
    if (link.index < first_free || link.index + 1 >= path.size()) {
      return absl::InvalidArgumentError(
          fmt::format("a link has the index {}, but indexes must rise, and the path has {} legs",
                      link.index, path.size() - 1));
    }
    first_free = link.index + 1;
  }
  for (std::size_t i = 0; i + 1 < path.size() && !query.any_angle; ++i) {
    const Place from = PlaceOf(view.floors(), path[i]);
    const Place to = PlaceOf(view.floors(), path[i + 1]);
    if (from.floor != to.floor || view.lattice().IsRun(from.cell, to.cell) ||
        LinkAt(query, i) != nullptr) {
      continue;
    }
    return absl::InvalidArgumentError(fmt::format(
        "the leg from {} to {} is not a {}; for lines at any angle, validate the path as any-angle",
        view.floors().Describe(from), view.floors().Describe(to),
        view.lattice().hex() ? "run in one of the six directions" : "straight or diagonal run"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<SightAnswer> Answer(const MapView& view, const SightQuery& query, Avoid avoid,
                                   SearchContext& context) {
  const OpenCells open(view.for_sight(), avoid, query.from, context.workspace);
  return SightAnswer{BlockerOnFloor(view, query.from, query.to, [&](Cell from, Cell to) {
    return FirstBlocker(view.lattice(), open.passable_cells(), from, to);
  })};
}

absl::StatusOr<ValidateAnswer> Answer(const MapView& view, const ValidateQuery& query, Avoid avoid,
                                      SearchContext& context) {
  if (absl::Status status = CheckShape(view, query); !status.ok()) return status;
  const std::vector<Cell>& path = query.path;
  const OpenCells open(view, avoid, path[0], context.workspace);
  const Space space(view, open.rows());
  if (!open.rows().TestAnywhere(path[0])) return ValidateAnswer{.blocker = path[0]};

  const auto find_blocker = [&](Cell from, Cell to) {
    return LegBlocker(space, from, to, query.any_angle);
  };
  double cost = 0;
  for (int i = 0; i + 1 < std::ssize(path); ++i) {
    const std::span<const Cell> leg(&path[i], 2);
    std::size_t work = 0;
    if (const NamedLink* link = LinkAt(query, i)) {
      const Hop* hop = FindHop(space, leg[0], leg[1], link->name);
      if (hop == nullptr) return ValidateAnswer{.blocker = leg[1], .leg_index = i};
      cost += hop->cost;
      work = view.hops().From(leg[0]).size();
    } else {
      const std::optional<Cell> blocker = BlockerOnFloor(view, leg[0], leg[1], find_blocker);
      if (blocker) return ValidateAnswer{.blocker = blocker, .leg_index = i};
      cost += WalkCost(space, leg, query.any_angle);
      work = view.lattice().StepsBetween(leg[0], leg[1]);
    }
    if (!context.budget.Work(1 + work / 8)) return context.budget.interruption();
  }
  return ValidateAnswer{.cost = cost};
}

}  // namespace wayline::server
