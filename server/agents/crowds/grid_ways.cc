// How a GridGround routes a disc.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "server/agents/crowds/grid_ground.h"
#include "server/agents/crowds/way_round.h"

namespace wayline::server::crowds {
namespace {

// The smallest unit along whose every path the disc fits.
int SizeThatHolds(const Lattice& lattice, double radius) {
  if (!lattice.hex()) return static_cast<int>(std::ceil(2 * radius * kSnug));
  // Beside a run of hexes, the tips of the next rows are what a disc may touch.
  constexpr double kTip = std::numbers::inv_sqrt3;
  return static_cast<int>(std::ceil((radius * kSnug + kTip) / (1.5 * kTip)));
}

double LengthOnFoot(const Way& way) {
  double length = 0;
  for (const Stretch& stretch : way) {
    for (std::size_t i = 1; i < stretch.points.size(); ++i) {
      length += Length(stretch.points[i].at - stretch.points[i - 1].at);
    }
  }
  return length;
}

}  // namespace

Ground::Routing GridGround::FindWay(const Footing& start, const Footing& goal, double radius) {
  if (view_.uniform() && !view_.has_links() && start.level == goal.level &&
      Walk(start, goal.at, radius * kSnug)) {
    return {.way = {{.points = {start.spot(), goal.spot()}, .link = {}}}};
  }
  const int size = SizeThatHolds(view_.lattice(), radius);
  Routing safe = FindWayOfSize(start, goal, size, radius * kSnug);
  if (!view_.lattice().hex() || size == 1) return safe;

  // Units of hexes grow by two rows at a time, so a disc passes many gaps that its unit does not.
  Routing tight = FindWayOfSize(start, goal, size - 1, 0);
  const auto is_shorter = [&] {
    return safe.way.empty() || LengthOnFoot(tight.way) + 2 * size < LengthOnFoot(safe.way);
  };
  const bool better =
      !tight.way.empty() && is_shorter() && Widen(tight.way, radius) && is_shorter();
  if (!context_.budget.interruption().ok()) return {};
  return better ? std::move(tight) : std::move(safe);
}

const MapView* GridGround::ViewOfSize(int size) {
  if (size == 1 && view_.diagonal() == Diagonal::kStrict) return &view_;
  if (const auto found = sized_views_.find(size); found != sized_views_.end()) {
    return &found->second;
  }
  Profile profile = view_.profile();
  profile.size = size;
  profile.diagonal = Diagonal::kStrict;  // A disc moves at any angle, and cuts no corner.
  absl::StatusOr<MapView> sized = MapView::Create(view_.snapshot(), profile);
  if (sized.ok() && !extra_costs_.empty()) sized = sized->WithExtraCosts(extra_costs_);
  return sized.ok() ? &sized_views_.emplace(size, *std::move(sized)).first->second : nullptr;
}

Vector2 GridGround::MiddleOf(Cell position, int size) const {
  const double inward = view_.lattice().hex() ? 0 : (size - 1) / 2.0;
  return shape_.Centre(position) + Vector2{inward, inward};
}

std::optional<GridGround::Access> GridGround::AccessFrom(const MapView& sized,
                                                         const Footing& footing,
                                                         double clearance) const {
  const int size = sized.unit_size();
  if (size == 1) return Access{OnSheet(shape_.CellAt(footing.at), footing.level)};
  const Cell guess = shape_.CellAt(footing.at - (MiddleOf({}, size) - shape_.Centre({})));
  const int reach = view_.lattice().hex() ? size : size / 2 + 1;
  std::vector<std::pair<double, Cell>> open;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      const Cell position = guess + Cell{x, y};
      if (!IsOpen(sized.open(), position, footing.level)) continue;
      open.emplace_back(SquaredLength(MiddleOf(position, size) - footing.at), position);
    }
  }
  std::ranges::stable_sort(open, {}, [](const auto& entry) { return entry.first; });
  std::optional<Cell> nearest_in_sight;
  for (const auto& [squared, position] : open) {
    if (!context_.budget.Work()) break;
    const Vector2 middle = MiddleOf(position, size);
    // The view knows nothing of avoided cells.
    const bool fits = avoid_.empty() || Walk({middle, footing.level}, middle,
                                             view_.lattice().hex() ? size - 1 : kSnug * size / 2);
    if (!fits) continue;
    if (Walk(footing, middle, clearance)) return Access{OnSheet(position, footing.level)};
    if (!nearest_in_sight && Walk(footing, middle, 0)) nearest_in_sight = position;
  }
  if (!nearest_in_sight) return std::nullopt;
  Access access = {OnSheet(*nearest_in_sight, footing.level)};
  const WayRoundQuery query = {.start = footing,
                               .target = {MiddleOf(*nearest_in_sight, size), footing.level},
                               .spacing = clearance / 3};
  const auto walk = [&](const Footing& from, Vector2 to) { return Walk(from, to, clearance); };
  if (!AppendWayRound(*this, query, walk, context_.budget, access.corners)) return std::nullopt;
  return access;
}

Ground::Routing GridGround::FindWayOfSize(const Footing& start, const Footing& goal, int size,
                                          double clearance) {
  static const Plan kAuto = Plan::Create({}, {}, {}).value();
  const MapView* sized = ViewOfSize(size);
  if (sized == nullptr) return {};
  const std::optional<Access> first = AccessFrom(*sized, start, clearance);
  const std::optional<Access> last = AccessFrom(*sized, goal, clearance);
  if (!context_.budget.interruption().ok()) return {};
  if (!first || !last) return {.fault = DiscFault::kUnreachable};

  // The seeker is the whole crowd's, and the indexes are of the group's own view.
  const absl::Cleanup restore = [this, seeker = context_.seeker, indexes = context_.indexes] {
    context_.seeker = seeker;
    context_.indexes = indexes;
  };
  context_.seeker = nullptr;
  if (sized != &view_) context_.indexes = nullptr;
  const PathQuery query = {.start = first->position, .goals = {last->position}};
  if (!FindPath(*sized, kAuto, query, avoid_, context_, path_).ok()) return {};
  if (path_.reason == Reason::kBudget) return {};
  if (path_.outcome != Outcome::kFound) return {.fault = DiscFault::kUnreachable};

  Way way;
  path_.ForEachWalk([&](std::span<const Cell> positions) {
    Stretch stretch;
    for (const Cell position : positions) {
      const auto [cell, floor] = view_.floors().ToPlace(position);
      stretch.points.push_back({MiddleOf(cell, size), static_cast<double>(floor)});
    }
    if (way.size() < path_.links.size()) stretch.link = path_.links[way.size()].link->name;
    way.push_back(std::move(stretch));
  });
  std::vector<Spot>& opening = way.front().points;
  opening.insert(opening.begin(), first->corners.begin(), first->corners.end());
  opening.insert(opening.begin(), start.spot());
  std::vector<Spot>& closing = way.back().points;
  closing.insert(closing.end(), last->corners.rbegin(), last->corners.rend());
  closing.push_back(goal.spot());
  return {.way = std::move(way)};
}

bool GridGround::Widen(Way& way, double radius) {
  const double clearance = radius * kSnug;
  const auto footing = [](const Spot& spot) { return Footing{spot.at, spot.level}; };
  const auto walk = [&](const Footing& from, Vector2 to) { return Walk(from, to, clearance); };
  const auto fits = [&](const Spot& spot) { return walk(footing(spot), spot.at).has_value(); };
  for (Stretch& stretch : way) {
    if (!fits(stretch.points.front()) || !fits(stretch.points.back())) return false;
    std::vector<Spot> wide;
    for (const Spot& point : stretch.points) {
      if (!fits(point)) continue;
      if (!wide.empty() && !walk(footing(wide.back()), point.at)) {
        const WayRoundQuery query = {
            .start = footing(wide.back()), .target = point, .spacing = radius / 3};
        if (!AppendWayRound(*this, query, walk, context_.budget, wide)) return false;
      }
      wide.push_back(point);
    }
    stretch.points = std::move(wide);
  }
  return true;
}

}  // namespace wayline::server::crowds
