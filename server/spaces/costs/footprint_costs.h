#pragma once

#include <array>

#include "server/spaces/hex/footprint.h"
#include "server/spaces/profile.h"

namespace wayline::server {

class MapView;

// The parts of a position's cost that come from the cells under and around the unit: the dearest
// terrain that it covers, and the cost of being near a wall. They are worked out when asked for, so
// an edit has nothing to update.
class FootprintCosts {
 public:
  static bool AreNeededBy(const Profile& profile) {
    return profile.wall_cost > 0 || (profile.pay_dearest && profile.size > 1);
  }

  FootprintCosts(const Lattice& lattice, const Profile& profile);

  // The terrain's cost with those two. `view` has this profile, and contains the position.
  double CostAt(const MapView& view, Cell position) const;

 private:
  double wall_cost_;
  // These two for a position that is not shifted, and for one that is.
  std::array<Footprint, 2> paid_for_;
  std::array<Footprint, 2> near_;  // Empty without a wall cost.
};

}  // namespace wayline::server
