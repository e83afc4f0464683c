#include "tests/benchmarks/search/boost_astar.h"

#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <numbers>
#include <vector>

namespace wayline::server {
namespace {

using Vertex = std::uint32_t;
using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, double,
                                                 boost::no_property, Vertex, Vertex>;

// Boost's way to end a search is for the visitor to throw.
struct GoalClosed {};

struct GoalWatcher : boost::default_astar_visitor {
  void examine_vertex(Vertex vertex, const Graph& /*graph*/) const {
    if (vertex == goal) throw GoalClosed{};
  }
  Vertex goal;
};

}  // namespace

struct BoostAStar::Impl {
  int width = 0;
  double per_longer = 0;  // The heuristic: octile or Manhattan, at the cheapest cost.
  double per_shorter = 0;
  std::vector<Vertex> vertex_by_cell;
  std::vector<Cell> cells;
  Graph graph;
  std::vector<Vertex> parents;
  std::vector<double> costs;
  std::vector<double> ranks;
  std::vector<boost::default_color_type> colors;

  Vertex VertexAt(Cell cell) const { return vertex_by_cell[cell.y * width + cell.x]; }
};

BoostAStar::BoostAStar(const MapView& view) : impl_(std::make_unique<Impl>()) {
  Impl& state = *impl_;
  state.width = view.width();
  state.per_longer = view.cheapest_cost();
  state.per_shorter =
      view.cheapest_cost() * (view.diagonal() == Diagonal::kNone ? 1 : std::numbers::sqrt2 - 1);
  for (int y = 0; y < view.height(); ++y) {
    for (int x = 0; x < view.width(); ++x) {
      state.vertex_by_cell.push_back(state.cells.size());
      if (view.open().Test({x, y})) state.cells.push_back({x, y});
    }
  }
  std::vector<std::pair<Vertex, Vertex>> steps;
  std::vector<double> prices;
  for (const Cell cell : state.cells) {
    for (int i = 0; i < 8; ++i) {
      if (!CanStep(view.open(), view.diagonal(), cell, kSteps[i])) continue;
      steps.emplace_back(state.VertexAt(cell), state.VertexAt(cell + kSteps[i]));
      prices.push_back(view.CostAt(cell + kSteps[i]) * (i % 2 == 0 ? 1 : std::numbers::sqrt2));
    }
  }
  const std::size_t count = state.cells.size();
  state.graph = Graph(boost::edges_are_sorted, steps.begin(), steps.end(), prices.begin(), count);
  state.parents.resize(count);
  state.costs.resize(count);
  state.ranks.resize(count);
  state.colors.resize(count);
}

BoostAStar::~BoostAStar() = default;

double BoostAStar::Cost(Cell start, Cell goal) {
  Impl& state = *impl_;
  const auto estimate = [cells = state.cells.data(), goal, per_longer = state.per_longer,
                         per_shorter = state.per_shorter](Vertex vertex) {
    const int dx = std::abs(cells[vertex].x - goal.x);
    const int dy = std::abs(cells[vertex].y - goal.y);
    return per_longer * std::max(dx, dy) + per_shorter * std::min(dx, dy);
  };
  try {
    boost::astar_search(state.graph, state.VertexAt(start), estimate,
                        boost::visitor(GoalWatcher{{}, state.VertexAt(goal)})
                            .weight_map(get(boost::edge_bundle, state.graph))
                            .distance_map(state.costs.data())
                            .predecessor_map(state.parents.data())
                            .rank_map(state.ranks.data())
                            .color_map(state.colors.data()));
  } catch (const GoalClosed&) {
  }
  return state.costs[state.VertexAt(goal)];
}

}  // namespace wayline::server
