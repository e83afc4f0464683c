#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/spaces/passability.h"
#include "server/spaces/profile.h"
#include "server/world/snapshot.h"

namespace wayline::server {

// What a search adds up for entering a cell. Both are multiples of 2^-32, so sums below 2^21 are
// exact and equal paths tie, in whatever order their steps are added.
struct StepCost {
  double straight = 0;
  double diagonal = 0;
};

// One snapshot as one kind of unit sees it. Immutable, and keeps alive all that it shows.
class MapView {
 public:
  // Checks the profile, and derives what it needs or finds that in the snapshot's cache.
  static absl::StatusOr<MapView> Create(SnapshotPtr snapshot, const Profile& profile);
  // What Create would have to derive now.
  enum class Work : std::uint8_t { kNothing, kChangedTiles, kEverything };
  static Work WorkToCreate(const MapSnapshot& snapshot, const Profile& profile);

  const SnapshotPtr& snapshot() const { return snapshot_; }
  const CellTiles& cells() const { return *cells_; }
  int width() const { return cells_->width(); }
  int height() const { return cells_->height(); }
  bool Contains(Cell cell) const { return cells_->Contains(cell); }

  Diagonal diagonal() const { return diagonal_; }
  int unit_size() const { return unit_size_; }

  const Passability& passability() const { return *passability_; }
  // The positions where the unit can stand.
  const BitGrid& open() const { return passability_->rows(); }
  // Both must be open.
  bool Connected(Cell a, Cell b) const {
    return passability_->regions().Of(a) == passability_->regions().Of(b);
  }

  // The cost of the cell's terrain, as given. Infinite if it is blocked.
  double CostAt(Cell cell) const { return costs_[cells_->At(cell)]; }
  double CostOf(TerrainId terrain) const { return costs_[terrain]; }
  const StepCost& StepCostInto(Cell cell) const { return step_costs_[cells_->At(cell)]; }
  const StepCost& StepCostOf(TerrainId terrain) const { return step_costs_[terrain]; }

  // These three speak of the passable terrains that occur on the map.
  bool uniform() const { return uniform_; }
  double cheapest_cost() const { return costs_[cheapest_]; }
  const StepCost& cheapest_step() const { return step_costs_[cheapest_]; }

  // Equal for two views of one content exactly when they allow the same steps.
  const std::string& movement_key() const { return movement_key_; }
  // Likewise, when those steps also cost the same.
  std::string CostKey() const;

 private:
  MapView() = default;

  SnapshotPtr snapshot_;
  const CellTiles* cells_ = nullptr;
  std::shared_ptr<const Passability> passability_;
  Diagonal diagonal_ = Diagonal::kStrict;
  int unit_size_ = 1;
  bool uniform_ = true;
  TerrainId cheapest_ = 0;
  std::string movement_key_;
  std::vector<double> costs_;  // These two by terrain.
  std::vector<StepCost> step_costs_;
};

}  // namespace wayline::server
