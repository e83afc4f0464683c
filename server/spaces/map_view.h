#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/spaces/hops.h"
#include "server/spaces/lattice.h"
#include "server/spaces/passability.h"
#include "server/spaces/profile.h"
#include "server/spaces/reachability.h"
#include "server/world/snapshot.h"

namespace wayline::server {

class ExtraCosts;
class FootprintCosts;
struct ExtraCost;

// What a search adds up for a cost: the nearest multiple of 2^-32, which is the last bit of a
// double as large as kPriceRounder. Sums below 2^21 are then exact, so equal paths tie in whatever
// order their steps are added.
inline constexpr double kPriceRounder = 0x1p20;
constexpr double ToPrice(double cost, double rounder = kPriceRounder) {
  return (cost + rounder) - rounder;
}

// The prices of the steps into one terrain. On hexes the two are equal.
struct StepCost {
  double straight = 0;
  double diagonal = 0;
};

// One snapshot as one kind of unit sees it. Immutable, and keeps alive all that it shows.
class MapView {
 public:
  // Checks the profile, and derives what it needs or finds that in the snapshot's cache.
  static absl::StatusOr<MapView> Create(SnapshotPtr snapshot, const Profile& profile);
  // The same view with these added, at no cost but theirs.
  absl::StatusOr<MapView> WithExtraCosts(std::span<const ExtraCost> costs) const;
  // What Create would have to derive now.
  enum class Work : std::uint8_t { kNothing, kChangedTiles, kEverything };
  static Work WorkToCreate(const MapSnapshot& snapshot, const Profile& profile);

  const SnapshotPtr& snapshot() const { return snapshot_; }
  const CellTiles& cells() const { return *cells_; }
  const Floors& floors() const { return floors_; }
  const Lattice& lattice() const { return lattice_; }
  // These three speak of the sheet.
  int width() const { return cells_->width(); }
  int height() const { return cells_->height(); }
  bool Contains(Cell cell) const { return cells_->Contains(cell); }

  const Profile& profile() const { return profile_; }
  Diagonal diagonal() const { return profile_.diagonal; }
  int unit_size() const { return profile_.size; }

  const Passability& passability() const { return *passability_; }
  // The positions where the unit can stand.
  const BitGrid& open() const { return passability_->rows(); }

  // Whether the profile may take any link, be its ends open or not.
  bool has_links() const { return reachability_ != nullptr; }
  const Hops& hops() const { return *shared_hops(); }
  // The same object for as long as a map's links stay the same, unless the cache drops it.
  const std::shared_ptr<const Hops>& shared_hops() const;
  // Whether every move is a step between squares, as the square-only searches need.
  bool IsFlatSquare() const { return !lattice_.hex() && !has_links(); }

  // Whether a path leads from one open position to another, if no cell is avoided. With one-way
  // links there may be no way back.
  bool Reaches(Cell from, Cell to) const {
    const Regions::Id source = passability_->regions().Of(from);
    const Regions::Id target = passability_->regions().Of(to);
    return source == target || (has_links() && reachability_->Leads(source, target));
  }

  // The cost of the cell's terrain, as given, and any added costs. Infinite if it is blocked.
  // Searches ask a Space.
  double CostAt(Cell cell) const {
    return has_added_costs_ ? WithAddedCosts(cell) : costs_[cells_->At(cell)];
  }
  // If so, a position may cost more than its terrain.
  bool has_added_costs() const { return has_added_costs_; }
  // Null if there are none.
  const ExtraCosts* extra_costs() const { return extra_costs_.get(); }
  // This view without its extra costs, which is the one that has indexes.
  const MapView& lasting() const { return lasting_ ? *lasting_ : *this; }
  // A view whose passable cells are those that this unit sees through.
  const MapView& for_sight() const { return for_sight_ ? *for_sight_ : *this; }
  double CostOf(TerrainId terrain) const { return costs_[terrain]; }
  const StepCost& StepCostOf(TerrainId terrain) const { return step_costs_[terrain]; }

  // These three speak of the passable terrains that occur on the map. Added costs that vary from
  // place to place make it not uniform, and never lower the cheapest.
  bool uniform() const { return uniform_; }
  double cheapest_cost() const { return costs_[cheapest_]; }
  const StepCost& cheapest_step() const { return step_costs_[cheapest_]; }

  // Equal for two views of one content exactly when they allow the same steps and links.
  const std::string& movement_key() const { return movement_key_; }
  // Likewise, when they also cost the same and see the same. It leaves out extra costs.
  std::string CostKey() const;

 private:
  MapView(SnapshotPtr snapshot, const Profile& profile);

  absl::Status BindAddedCostsAndSight();
  double WithAddedCosts(Cell cell) const;

  SnapshotPtr snapshot_;
  const CellTiles* cells_;
  Floors floors_;
  Lattice lattice_;
  std::shared_ptr<const Passability> passability_;
  std::shared_ptr<const Reachability> reachability_;  // Null without links.
  Profile profile_;
  bool uniform_ = true;
  TerrainId cheapest_ = 0;
  std::string movement_key_;
  std::vector<double> costs_;  // These two by terrain.
  std::vector<StepCost> step_costs_;
  bool has_added_costs_ = false;
  // Each of these is null unless it is needed.
  std::shared_ptr<const FootprintCosts> footprint_costs_;
  std::shared_ptr<const ExtraCosts> extra_costs_;
  std::shared_ptr<const MapView> lasting_;
  std::shared_ptr<const MapView> for_sight_;
};

}  // namespace wayline::server
