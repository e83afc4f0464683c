#pragma once

#include <vector>

#include "server/agents/crowds/ground.h"
#include "server/algorithms/mesh/mesh_paths.h"

namespace wayline::server::crowds {

// A navigation mesh is baked a unit's radius away from the level's walls, so it is where centres
// may be. Its edges hold back only those, and any disc passes any gap.
class MeshGround final : public Ground {
 public:
  // Both must outlive this.
  MeshGround(const MeshView& view, SearchContext& context) : view_(view), context_(context) {}

  Traits traits() const override;
  double Clearance(double radius) const override;
  Placing Place(const Spot& spot) const override;
  double CostAt(const Footing& footing) const override;
  void AppendWalls(const Footing& footing, double reach, std::vector<Wall>& walls) const override;
  std::optional<Footing> Walk(const Footing& from, Vector2 to, double clearance) const override;
  double LevelAfter(const Footing& from, Vector2 step) const override;
  Routing FindWay(const Footing& start, const Footing& goal, double radius) override;

 private:
  // Moves a turn of a path off the corner that it touches, by up to `radius`.
  MeshSpot OffTheCorner(const MeshSpot& before, const MeshSpot& turn, const MeshSpot& after,
                        double radius) const;

  const MeshView& view_;
  SearchContext& context_;
  MeshPath path_;
};

}  // namespace wayline::server::crowds
