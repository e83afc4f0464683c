#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "server/search/budget.h"
#include "server/search/problem.h"

// Paths here list every cell, and each step is legal.

namespace wayline::server {

double CostOfSteps(const MapView& view, std::span<const Cell> path);

// Appends the steps along the line from `from`, which is open, to `to`, and returns their cost. If
// one is illegal or they cost `limit` or more, it appends nothing and returns infinity.
double AppendLine(const Problem& problem, Cell from, Cell to, double limit,
                  std::vector<Cell>& path);

// Shortens a path without searching: it only ever joins two of the path's own cells by a line, so
// it never finds the better way round an obstacle. Holds a worker's scratch.
class Straightener {
 public:
  // Pulls the path taut from index `from` on. It stays legal and gets no dearer.
  void Straighten(const Problem& problem, Budget& budget, std::size_t from,
                  std::vector<Cell>& path);

 private:
  // Returns the share of the cost that it saved.
  double Pass(const Problem& problem, Budget& budget, std::size_t from, std::vector<Cell>& path);

  std::vector<Cell> before_;
  std::vector<double> cost_to_;
};

}  // namespace wayline::server
