#pragma once

#include <bitset>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "server/index/overlay/tile_wave.h"

namespace wayline::server::overlay {

// Lower bounds on the cost between nodes, from potentials.
//
// A potential gives each node a value that no step or link raises by more than it costs. So the
// cost from u to v is at least value(v) - value(u). Half of them start as the cost from a landmark
// on the map's rim, and half as its negative; between them they guide a trip in any direction.
//
// A potential stays sound when costs rise. When they fall, values are lowered outward from the edit
// until it is sound again. One that would take long is left out of use until Settle.
// A copy shares every leaf's values.
template <typename Cost>
class Landmarks {
 public:
  static constexpr int kPotentials = 32;
  // Some potentials, as `lane`, each with its value at a trip's end.
  using Aims = std::span<const Entry<Cost>>;

  // Empty if the budget refuses, or if the map has trips too dear for this type of cost.
  static std::optional<Landmarks> Build(const MapView& view, const TileLevels<Cost>& levels,
                                        BuildBudget& budget);
  // The most that they take.
  static std::size_t BytesFor(const TileLevels<Cost>& levels);

  // Follows the `changed` leaves from `earlier` to `levels`, in a short time.
  void Follow(const MapView& view, const TileLevels<Cost>& earlier, const TileLevels<Cost>& levels,
              std::span<const Cell> changed);
  // Makes every potential sound. Returns false if it was out of time.
  bool Settle(const MapView& view, const TileLevels<Cost>& levels, BuildBudget& budget);

  bool IsSound(int potential) const { return !unsound_[potential]; }
  bool needs_repair() const { return unsound_.any(); }
  std::size_t bytes() const { return bytes_; }

  // One segment of a leaf: for each potential in turn, the values of its lanes.
  const Cost* Segment(Cell leaf, int segment) const {
    return &values_[leaf]->values[segment * kPotentials * kSegmentLanes];
  }
  // At a port, or else at a cell of some leaf's ring. The values are kSegmentLanes apart.
  const Cost* AtNode(const TileLevels<Cost>& levels, Cell cell, bool is_port) const;

  // Sets a visit's bounds.
  void Estimate(const TileLevels<Cost>& levels, Aims aims, Visit<Cost>& visit) const;

 private:
  struct LeafValues {
    explicit LeafValues(int lanes);
    Cost& At(int potential, int lane) { return values[IndexOf(potential, lane)]; }

    LargeVector<Cost> values;
    MemoryCharge charge;
  };
  class Lowering;

  static constexpr int IndexOf(int potential, int lane) {
    return (lane / kSegmentLanes * kPotentials + potential) * kSegmentLanes + lane % kSegmentLanes;
  }

  SharedGrid<LeafValues> values_;
  std::bitset<kPotentials> unsound_;
  std::vector<Cell> unsettled_;  // The only leaves where those may be broken.
  std::size_t bytes_ = 0;
};

}  // namespace wayline::server::overlay
