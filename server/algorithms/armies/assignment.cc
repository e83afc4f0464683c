// Shortest augmenting paths (Jonker and Volgenant). Each column has a price, and every assigned row
// holds a column for which its cost less the price is least. One row at a time is added, by the
// cheapest chain of rows giving up their columns that ends at a free one.

#include "server/algorithms/armies/assignment.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace wayline::server {
namespace {

constexpr double kNotYet = std::numeric_limits<double>::infinity();

// For finite costs, and no more rows than columns.
class Assigner {
 public:
  Assigner(std::vector<double> costs, std::size_t rows, std::size_t columns)
      : costs_(std::move(costs)),
        prices_(columns),
        column_of_(rows),
        row_of_(columns, kUnassigned) {}

  bool Add(int row, Budget& budget) {
    open_.clear();
    for (int column = 0; column < std::ssize(prices_); ++column) {
      open_.push_back({kNotYet, prices_[column], column, row});
    }
    closed_.clear();
    for (double so_far = 0; row != kUnassigned;) {
      if (!budget.Work(1 + open_.size() / 32)) return false;
      const Reach nearest = closed_.emplace_back(CloseNearest(row, so_far));
      row = row_of_[nearest.column];
      if (row != kUnassigned) so_far = nearest.cost - RowOf(row)[nearest.column] + nearest.price;
    }
    for (const Reach& reach : closed_) prices_[reach.column] += reach.cost - closed_.back().cost;
    HandOverColumns();
    return true;
  }

  const std::vector<int>& column_of() const { return column_of_; }

 private:
  // The cheapest chain so far that takes a column.
  struct Reach {
    double cost;
    double price;
    int column;
    int row;  // That takes it.
  };

  const double* RowOf(int row) const { return &costs_[row * prices_.size()]; }

  // Offers each open column to `row`, and takes the cheapest out. A free one wins a tie, since it
  // ends the search.
  Reach CloseNearest(int row, double so_far) {
    const double* costs = RowOf(row);
    Reach* nearest = nullptr;
    double least = kNotYet;
    for (Reach& reach : open_) {
      const double cost = so_far + costs[reach.column] - reach.price;
      reach.row = cost < reach.cost ? row : reach.row;
      reach.cost = std::min(reach.cost, cost);
      if (reach.cost > least) [[likely]] {
        continue;
      }
      if (reach.cost < least || row_of_[reach.column] == kUnassigned) nearest = &reach;
      least = reach.cost;
    }
    const Reach closed = std::exchange(*nearest, open_.back());
    open_.pop_back();
    return closed;
  }

  // Back along the chain. A row's old column was closed before the one that it now takes.
  void HandOverColumns() {
    int column = closed_.back().column;
    for (auto reach = closed_.rbegin(); reach != closed_.rend(); ++reach) {
      if (reach->column != column) continue;
      row_of_[column] = reach->row;
      if (reach->row == closed_.front().row) {
        column_of_[reach->row] = column;
        return;
      }
      std::swap(column, column_of_[reach->row]);
    }
  }

  std::vector<double> costs_;
  std::vector<double> prices_;
  std::vector<int> column_of_;
  std::vector<int> row_of_;
  std::vector<Reach> open_;
  std::vector<Reach> closed_;
};

}  // namespace

std::vector<int> AssignCheapest(std::span<const double> costs, std::size_t rows,
                                std::size_t columns, Budget& budget) {
  const bool turned = rows > columns;
  const auto [few, many] = std::minmax(rows, columns);
  // A missing way costs more than all the others together, so as few as possible are taken.
  double dearest = 0;
  for (const double cost : costs) dearest = std::max(dearest, std::isfinite(cost) ? cost : 0);
  const double missing = (dearest + 1) * (few + 1);
  std::vector<double> finite(costs.size());
  for (std::size_t i = 0; i < few; ++i) {
    for (std::size_t j = 0; j < many; ++j) {
      finite[i * many + j] = std::min(missing, costs[turned ? j * columns + i : i * columns + j]);
    }
  }

  Assigner assigner(std::move(finite), few, many);
  for (std::size_t i = 0; i < few; ++i) {
    if (!assigner.Add(i, budget)) return {};
  }
  std::vector<int> assignment(rows, kUnassigned);
  for (std::size_t i = 0; i < few; ++i) {
    const std::size_t other = assigner.column_of()[i];
    const std::size_t row = turned ? other : i;
    const std::size_t column = turned ? i : other;
    if (std::isfinite(costs[row * columns + column])) assignment[row] = column;
  }
  return assignment;
}

}  // namespace wayline::server
