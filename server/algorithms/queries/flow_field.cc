// A search backward from the goals: a flood for the whole map, and for a window one that heads
// for it and stops once it is full.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "server/algorithms/queries/queries.h"
#include "server/search/field/field_flood.h"
#include "server/search/frontiers.h"
#include "server/search/open_cells.h"
#include "server/search/wave.h"

namespace wayline::server {
namespace {

// The cost so far, and the least that the way from the window can add. No step changes that by more
// than its price, so a position is closed at its true cost.
class TowardWindow {
 public:
  TowardWindow(const MapView& view, Rect window) : window_(window) {
    if (view.has_links()) return;  // One may lead anywhere for nothing.
    straight_ = view.cheapest_cost();
    const bool four_way = !view.lattice().hex() && view.diagonal() == Diagonal::kNone;
    diagonal_extra_ = straight_ * (four_way ? 1 : view.lattice().Length(1) - 1);
  }

  double operator()(Cell cell, double cost) const {
    const int dx = std::abs(cell.x - std::clamp(cell.x, window_.x, window_.x + window_.width - 1));
    const int dy = std::abs(cell.y - std::clamp(cell.y, window_.y, window_.y + window_.height - 1));
    return cost + straight_ * std::max(dx, dy) + diagonal_extra_ * std::min(dx, dy);
  }

 private:
  Rect window_;
  double straight_ = 0;
  double diagonal_extra_ = 0;
};

// How many positions of the window can reach a goal, as far as the map's regions tell.
std::int64_t CountReaching(const Space& space, Rect window, const Goals& goals, Budget& budget) {
  const MapView& view = space.view();
  absl::flat_hash_map<Regions::Id, bool> reaches_by_region;
  std::int64_t count = 0;
  for (int y = window.y; y < window.y + window.height && budget.Work(1 + window.width / 8); ++y) {
    for (int x = window.x; x < window.x + window.width; ++x) {
      if (!space.IsOpen({x, y})) continue;
      const auto [region, is_new] =
          reaches_by_region.try_emplace(view.passability().regions().Of({x, y}));
      if (is_new && budget.Work(std::ssize(goals))) {
        region->second = std::ranges::any_of(goals, [&](Cell goal) {
          return space.open().TestAnywhere(goal) && view.Reaches({x, y}, goal);
        });
      }
      count += region->second ? 1 : 0;
    }
  }
  return count;
}

// Notes that the way from `position` costs `cost`, and leads first to `next`.
void RecordWay(const Space& space, Cell position, Cell next, double cost, FlowField& field) {
  if (next == position) return field.Set(position, cost, FlowField::kAtGoal);
  const Hop* hop = space.HopBetween(position, next);
  if (hop == nullptr || (space.IsStep(position, next) &&
                         space.Price(next, DirectionOf(next - position)) <= space.Price(*hop))) {
    field.Set(position, cost, 1 + DirectionOf(next - position));
  } else {
    field.Set(position, cost, FlowField::kByLink);
    field.links.push_back(*hop);
  }
}

// Stops once `wanted` positions of the field have their way, or when the budget refuses.
template <typename Frontier>
void FillWindow(const Space& space, const Goals& goals, Frontier frontier, std::int64_t wanted,
                SearchContext& context, FlowField& field) {
  Wave<Frontier, NullTracer, Side::kBackward> wave(space, context.workspace, frontier);
  for (const Cell goal : goals) {
    if (space.open().TestAnywhere(goal)) wave.AddSource(goal);
  }
  for (std::optional<Cell> position; wanted > 0 && (position = wave.Peek());) {
    if (!context.budget.Work()) return;
    wave.Close(*position);
    if (field.area().Contains(*position)) {
      const std::size_t more = field.BytesToSet(*position);
      if (more > 0 && !context.budget.Reserve(more)) return;
      const SearchNode& node = wave.nodes()[*position];
      RecordWay(space, *position, node.parent(), node.cost, field);
      --wanted;
    }
    wave.Expand(*position);
  }
}

}  // namespace

absl::StatusOr<FlowField> Answer(const MapView& view, const FlowFieldQuery& query, Avoid avoid,
                                 SearchContext& context) {
  absl::StatusOr<Rect> area = Rect{0, 0, view.width(), view.height()};
  if (query.window) {
    const auto [x, y, width, height, floor] = *query.window;
    area = view.snapshot()->content->floors().Locate({x, y, width, height}, floor);
    if (!area.ok()) return area.status();
  }
  const absl::Cleanup trim = [&context] { TrimAfterLongQuery(context); };
  const OpenCells open(view, avoid, std::nullopt, context.workspace);
  const Space space = Space(view, open.rows()).Unrounded();
  const double max_cost = query.max_cost > 0 ? query.max_cost : kUnreached;
  FlowField field(*area);
  if (query.window) {
    FillWindow(space, query.goals, CheapestWithin(max_cost, TowardWindow(view, *area)),
               CountReaching(space, *area, query.goals, context.budget), context, field);
  } else {
    FloodField(space, query.goals, max_cost, context, field);
  }
  if (!context.budget.interruption().ok()) return context.budget.interruption();
  return field;
}

}  // namespace wayline::server
