#pragma once

#include <limits>
#include <span>
#include <vector>

#include "server/spaces/space.h"

// Straight lines as steps, on squares and hexes. Paths here list every cell.

namespace wayline::server {

inline constexpr double kNoLine = std::numeric_limits<double>::infinity();

// Whether one legal step leads from an open position to any cell.
bool IsLegalStep(const Space& space, Cell from, Cell to);

// Each step must be legal.
inline double CostOfStep(const Space& space, Cell from, Cell to) {
  return space.Price(to, DirectionOf(to - from));
}
double CostOfSteps(const Space& space, std::span<const Cell> path);

// What a line would cost with no wall and on the cheapest terrain. No path costs less.
double LeastConceivableCost(const Space& space, Cell from, Cell to);

// Appends the steps along the line from `from`, which is open, toward `to`, and returns their cost.
// It stops before a step that is illegal or would bring the cost to `limit`.
double FollowLine(const Space& space, Cell from, Cell to, double limit, std::vector<Cell>& path);
// The same, but if the line stops short it appends nothing and returns kNoLine.
double AppendLine(const Space& space, Cell from, Cell to, double limit, std::vector<Cell>& path);

}  // namespace wayline::server
