#include "server/agents/crowds/grid_ground.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <tuple>

#include "absl/hash/hash.h"

namespace wayline::server::crowds {
namespace {

// How far a unit inside a wall looks for open ground.
constexpr int kWayOutCells = 4;

std::uint64_t HashOfCosts(std::span<const ExtraCost> costs) {
  const auto parts = [](const FloorRect& r) {
    return std::tuple(r.x, r.y, r.width, r.height, r.floor);
  };
  std::uint64_t hash = 0;
  for (const ExtraCost& extra : costs) {
    hash = absl::HashOf(hash, extra.cost);
    for (const FloorRect& rect : extra.rects) hash = absl::HashOf(hash, parts(rect));
    if (extra.raster) hash = absl::HashOf(hash, parts(extra.raster->area), extra.raster->levels);
  }
  return hash;
}

}  // namespace

GridGround::GridGround(const MapView& view, Avoid avoid, std::span<const ExtraCost> extra_costs,
                       SearchContext& context)
    : view_(view),
      avoid_(avoid),
      extra_costs_(extra_costs),
      context_(context),
      shape_(view.lattice()) {
  if (avoid.empty() || !context.budget.Reserve(view.open().bytes())) return;
  less_avoided_ = view.open();
  for (const Cell cell : avoid) {
    if (view.Contains(cell)) less_avoided_->Set(cell, false);
  }
}

Ground::Traits GridGround::traits() const {
  const MapSnapshot& map = *view_.snapshot();
  return {.stamp = absl::HashOf(map.uid, map.version, map.digest, view_.CostKey(),
                                absl::MakeConstSpan(avoid_), HashOfCosts(extra_costs_)),
          .storey = 0.5,
          .one_cost = view_.uniform()};
}

Ground::Placing GridGround::Place(const Spot& spot) const {
  const Floors& floors = view_.floors();
  const bool has_floor =
      spot.level >= 0 && spot.level < floors.count() && spot.level == std::floor(spot.level);
  if (!has_floor || std::max(std::abs(spot.at.x), std::abs(spot.at.y)) > kFarthestCoordinate) {
    return {};
  }
  const Cell under = shape_.CellAt(spot.at);
  if (!floors.Area(0).Contains(under)) return {};
  if (IsOpen(passable(), under, spot.level)) {
    return {Placing::Kind::kOpen, Footing{spot.at, spot.level}};
  }
  std::optional<Footing> nearest;
  for (int y = -kWayOutCells; y <= kWayOutCells; ++y) {
    for (int x = -kWayOutCells; x <= kWayOutCells; ++x) {
      if (!IsOpen(passable(), under + Cell{x, y}, spot.level)) continue;
      const Vector2 centre = shape_.Centre(under + Cell{x, y});
      if (!nearest || SquaredLength(centre - spot.at) < SquaredLength(nearest->at - spot.at)) {
        nearest = Footing{centre, spot.level};
      }
    }
  }
  return {Placing::Kind::kInWall, nearest};
}

double GridGround::CostAt(const Footing& footing) const {
  return view_.CostAt(OnSheet(shape_.CellAt(footing.at), footing.level));
}

// Of all that is off the map, only the ring of cells round it counts. Open ground is passed over
// a word at a time.
template <typename Stop>
bool GridGround::AnyBlocked(int row, GridShape::Range columns, double level, Stop stop) const {
  const Floors& floors = view_.floors();
  if (row < -1 || row > floors.height()) return false;
  // The rows beside a floor, and the bits beside a row, exist and are closed.
  const std::uint64_t* words = passable().Row(OnSheet({0, row}, level).y);
  const int last = std::min(columns.last, floors.width());
  for (int x = std::max(columns.first, -1); x <= last;) {
    const std::uint64_t blocked = ~words[x >> 6] >> (x & 63);
    if (blocked == 0) {
      x = (x | 63) + 1;
      continue;
    }
    x += std::countr_zero(blocked);
    if (x <= last && stop(shape_.Centre({x, row}))) return true;
    ++x;
  }
  return false;
}

void GridGround::AppendWalls(const Footing& footing, double reach, std::vector<Wall>& walls) const {
  const Vector2 at = footing.at;
  const GridShape::Range rows = shape_.Rows(at.y - reach, at.y + reach);
  const GridShape::Range columns = shape_.Columns(at.x - reach, at.x + reach);
  for (int row = rows.first; row <= rows.last; ++row) {
    AnyBlocked(row, columns, footing.level, [&](Vector2 centre) {
      for (const Segment& side : shape_.sides()) {
        if (side.SideOf(at - centre) >= 0) walls.push_back({centre + side.from, centre + side.to});
      }
      return false;
    });
  }
}

std::optional<Footing> GridGround::Walk(const Footing& from, Vector2 to, double clearance) const {
  clearance = std::max(clearance, 1e-6);  // Or a line could slip between two blocked cells.
  const Segment line = {from.at, to};
  const double far = clearance + shape_.outer_radius();
  const auto touches = [&](Vector2 centre) {
    if (SquaredLength(line.NearestTo(centre) - centre) >= far * far) return false;
    return std::ranges::any_of(shape_.sides(), [&](const Segment& side) {
      return SquaredLength(ShortestOffset(line, {centre + side.from, centre + side.to})) <
             clearance * clearance;
    });
  };

  const Vector2 top = from.at.y < to.y ? from.at : to;
  const Vector2 bottom = from.at.y < to.y ? to : from.at;
  const bool level = bottom.y - top.y < 1e-9;
  const double slope = level ? 0 : (bottom.x - top.x) / (bottom.y - top.y);
  const auto x_at = [&](double y) {
    return top.x + slope * (std::clamp(y, top.y, bottom.y) - top.y);
  };
  const GridShape::Range rows = shape_.Rows(top.y - clearance, bottom.y + clearance);
  for (int row = rows.first; row <= rows.last; ++row) {
    const double enters = x_at(shape_.TopOf(row) - clearance);
    const double leaves = level ? bottom.x : x_at(shape_.BottomOf(row) + clearance);
    const GridShape::Range columns =
        shape_.Columns(std::min(enters, leaves) - clearance, std::max(enters, leaves) + clearance);
    if (AnyBlocked(row, columns, from.level, touches)) return std::nullopt;
  }
  return Footing{to, from.level};
}

}  // namespace wayline::server::crowds
