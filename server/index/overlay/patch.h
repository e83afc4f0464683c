#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "server/index/overlay/cost_scale.h"
#include "server/index/overlay/kernels/kernels.h"
#include "server/spaces/space.h"

namespace wayline::server::overlay {

// A cell of a patch, from its top-left one, and its number.
constexpr int NumberInPatch(Cell cell) { return cell.y * kPatchSide + cell.x; }

inline int WayBack(const WaysBack& ways, unsigned cell) {
  return ways.words[cell / 8] >> cell % 8 * 4 & 15;
}
inline bool Reaches(const WaysBack& ways, unsigned cell) {
  return WayBack(ways, cell) != WaysBack::kUnreached;
}

// The cells of one leaf, the steps that stay among them, and their prices. This and the links are
// all that the overlay knows of a map, so it serves any kind of grid.
template <typename Cost>
class Patch {
 public:
  static Patch Read(const Space& space, const CostScale<Cost>& scale, Cell leaf);

  // Whether the scale could not hold one of its costs, which was then rounded down.
  bool rounded() const { return rounded_; }
  bool IsOpen(int cell) const { return kinds_[cell] != kBlocked; }
  // What a search pays to come to `cell` from its neighbour in `direction`, by a legal step.
  Cost Price(int cell, int direction, Flow flow) const {
    const int entered = flow == Flow::kForward ? cell : cell + kCellOffsets[direction];
    const StepPrices<Cost>& prices = prices_[kinds_[entered]];
    return direction % 2 == 0 ? prices.straight : prices.diagonal;
  }

  // No step within it costs less.
  StepPrices<Cost> Cheapest() const {
    return std::ranges::min(prices_, {}, &StepPrices<Cost>::straight);
  }

  void LayArcs(Flow flow, Arcs<Cost>& arcs) const;

  // A field with no source yet.
  static void Clear(Field<Cost>& field);
  // Lowers each cell of `field` to its cheapest way from the sources that have been put in it.
  void Spread(Flow flow, Field<Cost>& field) const;
  // Follows a spread field from a cell that it reached to a source, which it returns. Appends the
  // cells after `cell`, with `corner` added.
  Cell Descend(const Field<Cost>& field, Flow flow, Cell cell, Cell corner,
               std::vector<Cell>& path) const;

  bool operator==(const Patch&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Patch& patch) {
    hash = Hash::combine_contiguous(std::move(hash), patch.kinds_.data(), kPatchCells);
    for (const StepPrices<Cost>& prices : patch.prices_) {
      hash = Hash::combine(std::move(hash), prices.straight);
    }
    return hash;
  }

 private:
  static constexpr std::uint16_t kBlocked = 0;

  bool rounded_ = false;
  std::array<std::uint8_t, kPatchCells> steps_ = {};
  std::array<std::uint16_t, kPatchCells> kinds_ = {};  // Into `prices_`.
  absl::InlinedVector<StepPrices<Cost>, 6> prices_ = {{kInfinite<Cost>, kInfinite<Cost>}};
};

}  // namespace wayline::server::overlay
