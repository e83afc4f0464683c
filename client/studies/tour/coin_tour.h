#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/studies/common/flood.h"
#include "client/studies/common/pickups.h"
#include "client/studies/common/variant.h"

namespace wayline::studies {

// The 14 rows of the paper's table.
std::vector<Variant> TourVariants();

// The cells that bear one of `symbols`. Those `outside` cannot be reached from the rest.
absl::StatusOr<RegionSplit> FindCoins(const Board& board, std::string_view symbols);

// One run: Pac-Man goes to the nearest coin, eating any that he passes, until none is left.
class CoinTour {
 public:
  // Every coin must be reachable from `start`. One that lies there is free.
  CoinTour(Pickups coins, Cell start);

  bool done() const { return coins_.left() == 0; }
  Cell position() const { return position_; }
  const Pickups& coins() const { return coins_; }
  std::int64_t moves() const { return moves_; }

  // The next target. The tour must not be done.
  Cell NearestCoin(Flood& flood) const;
  void StepTo(Cell neighbour);

 private:
  Pickups coins_;
  Cell position_;
  std::int64_t moves_ = 0;
};

// A group for the legs of tours, with a budget that ends a hopeless search.
v1::Group TourGroup(const Board& board, const Variant& variant);

// The cells of a leg from its start on. An answer that does not get there by steps in four
// directions is kUnimplemented, since that algorithm cannot tour this map.
absl::StatusOr<std::vector<Cell>> LegCells(const Board& board, const v1::Result& result);

}  // namespace wayline::studies
