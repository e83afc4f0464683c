#pragma once

#include <map>
#include <span>
#include <vector>

#include "server/agents/crowds/grid_shape.h"
#include "server/agents/crowds/ground.h"
#include "server/algorithms/pipeline/find_path.h"
#include "server/spaces/costs/extra_costs.h"

namespace wayline::server::crowds {

// Squares or hexes, on any number of floors. Blocked cells are walls, and so is all that is off the
// map. A disc is routed as the smallest unit of whole cells that holds it.
class GridGround final : public Ground {
 public:
  // As for MoveCrowd. All four must outlive this.
  GridGround(const MapView& view, Avoid avoid, std::span<const ExtraCost> extra_costs,
             SearchContext& context);

  Traits traits() const override;
  double Clearance(double radius) const override { return radius; }
  Placing Place(const Spot& spot) const override;
  double CostAt(const Footing& footing) const override;
  void AppendWalls(const Footing& footing, double reach, std::vector<Wall>& walls) const override;
  std::optional<Footing> Walk(const Footing& from, Vector2 to, double clearance) const override;
  double LevelAfter(const Footing& from, Vector2 /*step*/) const override { return from.level; }
  Routing FindWay(const Footing& start, const Footing& goal, double radius) override;

 private:
  const BitGrid& passable() const { return less_avoided_ ? *less_avoided_ : view_.open(); }
  Cell OnSheet(Cell cell, double level) const {
    return view_.floors().ToSheet({cell, static_cast<int>(level)});
  }
  bool IsOpen(const BitGrid& open, Cell cell, double level) const {
    return view_.floors().Area(0).Contains(cell) && open.Test(OnSheet(cell, level));
  }
  // Calls stop(centre) for the blocked cells of part of a row, until it returns true.
  template <typename Stop>
  bool AnyBlocked(int row, GridShape::Range columns, double level, Stop stop) const;

  // The rest is in grid_ways.cc.

  // Null if the memory budget refuses.
  const MapView* ViewOfSize(int size);
  // The middle of a unit of that size at a position.
  Vector2 MiddleOf(Cell position, int size) const;
  // How a disc gets from a footing to a position near it, at which a unit of the view can stand.
  struct Access {
    Cell position;  // On the sheet.
    std::vector<Spot> corners = {};
  };
  std::optional<Access> AccessFrom(const MapView& sized, const Footing& footing,
                                   double clearance) const;
  // A disc of that clearance fits between the ends and the unit's path.
  Routing FindWayOfSize(const Footing& start, const Footing& goal, int size, double clearance);
  // Bends a way round the places that are too narrow for a disc. False if it cannot.
  bool Widen(Way& way, double radius);

  const MapView& view_;
  const Avoid avoid_;
  const std::span<const ExtraCost> extra_costs_;
  SearchContext& context_;
  const GridShape shape_;
  std::optional<BitGrid> less_avoided_;
  std::map<int, MapView> sized_views_;
  SearchResult path_;
};

}  // namespace wayline::server::crowds
