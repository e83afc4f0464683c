#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "server/world/cell.h"

namespace wayline::server {

// The cheapest cost from each of some positions to each of some others, as it is being filled in.
class CostTable {
 public:
  static constexpr double kNoWay = std::numeric_limits<double>::infinity();

  // No cost is known yet. The lists must outlive this.
  CostTable(std::span<const Cell> starts, std::span<const Cell> goals)
      : starts_(starts),
        goals_(goals),
        costs_(starts.size() * goals.size(), std::numeric_limits<double>::quiet_NaN()) {}

  std::span<const Cell> starts() const { return starts_; }
  std::span<const Cell> goals() const { return goals_; }

  bool Knows(std::size_t start, std::size_t goal) const {
    return !std::isnan(costs_[start * goals_.size() + goal]);
  }
  void Set(std::size_t start, std::size_t goal, double cost) {
    costs_[start * goals_.size() + goal] = cost;
  }

  // A row for each start.
  std::vector<double> TakeCosts() && { return std::move(costs_); }

 private:
  std::span<const Cell> starts_;
  std::span<const Cell> goals_;
  std::vector<double> costs_;
};

}  // namespace wayline::server
