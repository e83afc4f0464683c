#pragma once

#include <span>
#include <vector>

#include "server/search/open_cells.h"
#include "server/search/query.h"
#include "server/search/result.h"
#include "server/search/workspace.h"
#include "server/spaces/space.h"

namespace wayline::server {

// The cost from one start to every position, by a plain Dijkstra's search that shares no code with
// the product's searches. One of these can judge any number of queries from that start.
class Reference {
 public:
  // The view and the avoided cells must outlive this. `start` is open.
  Reference(const MapView& view, Cell start, Avoid avoid, Workspace& workspace);

  struct Expected {
    Outcome outcome = Outcome::kNone;
    double cost = 0;
  };
  Expected Expect(const PathQuery& query, const PathOptions& options) const;

  double CostTo(Cell cell) const { return costs_[cell.y * space_.view().width() + cell.x]; }
  // What it costs to follow the points, each leg by a run or a link. Infinite if that is illegal.
  double CostOf(std::span<const Cell> path) const;
  // In order of cost.
  const std::vector<Cell>& reached() const { return reached_; }

 private:
  OpenCells open_;
  Space space_;
  std::vector<double> costs_;
  std::vector<Cell> reached_;
};

}  // namespace wayline::server
