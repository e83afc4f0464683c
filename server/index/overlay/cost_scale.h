#pragma once

#include <optional>

#include "server/index/overlay/lanes.h"
#include "server/spaces/space.h"

namespace wayline::server::overlay {

// What it costs to enter a cell.
template <typename Cost>
struct StepPrices {
  Cost straight;
  Cost diagonal;

  bool operator==(const StepPrices&) const = default;
};

// Turns a space's costs into whole numbers without changing which path is cheapest.
//
// Wide costs count 2^-32, as the other searches do, and fit any legend. Narrow ones take half the
// memory and time, but every cost must be a small multiple of one unit. Its straight and diagonal
// steps are then those of step_length.h.
template <typename Cost>
class CostScale {
 public:
  // Empty if the terrains and links that are on the map do not fit this type.
  static std::optional<CostScale> For(const MapView& view);

  // Both are empty for a cost that this scale cannot hold exactly.
  std::optional<StepPrices<Cost>> OfTerrain(double cost) const;
  std::optional<Cost> OfLink(double cost) const;
  // For a terrain of any cost: prices that are no higher than its own.
  StepPrices<Cost> RoundedDown(double cost) const;

  // What a sum stands for.
  double ToCost(WideCost sum) const;

  // Up to 32 straight steps on the ground that was the cheapest when the scale was made.
  Cost Steps(int count) const { return typical_step_ * count; }

 private:
  CostScale(double unit, const MapView& view);

  double unit_;
  double diagonal_length_;
  Cost typical_step_;
};

}  // namespace wayline::server::overlay
