#pragma once

#include <optional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "server/search/route.h"
#include "server/spaces/profile.h"
#include "tests/support/ascii_map.h"
#include "tests/support/geometry.h"

namespace wayline::server {

// What queries mean, written as plainly as possible. It reads a map's terrain and shares no other
// code with the server: no bitmaps, regions, heuristics or rounded costs.
class Oracle {
 public:
  // One number for each cell; infinite where there is no way.
  class Distances {
   public:
    Distances(int width, int height);
    double operator[](Cell cell) const { return values_.at(cell.y * width_ + cell.x); }
    double& operator[](Cell cell) { return values_.at(cell.y * width_ + cell.x); }
    bool Reaches(Cell cell) const;

   private:
    int width_;
    std::vector<double> values_;
  };

  // Avoided cells under a unit at `start` are ignored.
  explicit Oracle(const AsciiMap& map, const Profile& profile = {},
                  std::span<const Cell> avoid = {}, std::optional<Cell> start = std::nullopt);

  bool Passable(Cell cell) const;
  bool Fits(Cell position) const;
  std::vector<Cell> Cells() const;  // Of every floor.
  std::vector<Cell> OpenPositions() const;

  // Empty if that is not one legal step.
  std::optional<double> StepCost(Cell from, Cell to) const;
  // Dijkstra from an open position, by steps and links.
  Distances CostsFrom(Cell start) const { return Flood(start, false); }
  Distances StepsFrom(Cell start) const { return Flood(start, true); }

  // The cell of a unit at `position` from which it looks at `target`.
  Cell Eye(Cell position, Cell target) const;
  // The distance that a range is compared with; infinite between floors.
  double Gap(Cell position, Cell goal, double range) const;
  // Whether nothing blocks the line, unless it is `ignored`.
  bool Sees(Cell from, Cell to, std::optional<Cell> ignored = std::nullopt) const;
  const Geometry& geometry() const { return geometry_; }

  // The cost of a path of cells or turning points. Empty if any part of it is illegal.
  std::optional<double> Walk(std::span<const Cell> path) const;
  std::optional<double> WalkAnyAngle(std::span<const Cell> path) const;
  std::optional<double> Follow(const Route& route) const;

 private:
  Distances Flood(Cell start, bool count_steps) const;
  std::optional<double> LineCost(Cell from, Cell to) const;
  bool Covers(Cell position, Cell cell) const;
  bool SameFloor(Cell a, Cell b) const { return floors_.SameFloor(a, b); }

  Floors floors_;
  Geometry geometry_;
  Diagonal diagonal_;
  int size_;
  Distances terrain_costs_;
  std::vector<Link> ways_;  // The links that the unit may take, each one way.
};

// Rows for an AsciiMap: walls at some density, and otherwise one of `symbols`. Sides straddle 32,
// 64 and 128, where tiles and words end.
std::vector<std::string> RandomRows(std::mt19937& random, const std::string& symbols = ".");

// A kind of map for tests to draw at random.
struct GridKind {
  Topology topology = Topology::kSquareGrid;
  int floors = 1;
  bool links = false;
};

// Their number is prime, so that taking them in turn meets every other cycle of choices.
inline constexpr GridKind kGridKinds[] = {{},
                                          {Topology::kSquareGrid, 1, true},
                                          {Topology::kHexOddR},
                                          {},
                                          {Topology::kSquareGrid, 3, true},
                                          {Topology::kHexEvenR, 2, true},
                                          {},
                                          {Topology::kSquareGrid, 2},
                                          {Topology::kHexOddQ, 1, true},
                                          {},
                                          {Topology::kHexEvenQ},
                                          {Topology::kHexEvenQ, 3, true},
                                          {}};

// Like RandomRows. Its links are near and far, free and dear, and of the kinds "stairs" and "rope".
AsciiMap RandomMap(std::mt19937& random, const GridKind& kind, const std::string& symbols = ".");

template <typename List>
auto PickFrom(const List& choices, std::mt19937& random) {
  return *(std::begin(choices) + random() % std::size(choices));
}

inline constexpr Diagonal kDiagonalRules[] = {Diagonal::kNone, Diagonal::kStrict,
                                              Diagonal::kOneSide, Diagonal::kAlways};

}  // namespace wayline::server
