#include "client/studies/tour/coin_tour.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "client/studies/common/served_board.h"

namespace wayline::studies {

std::vector<Variant> TourVariants() {
  std::vector<Variant> variants = {
      {"bfs"}, {"bidirectional-bfs"}, {"dijkstra"}, {"bidirectional-dijkstra"}, {"iddfs"}, {"dfs"}};
  for (const char* algorithm : {"astar", "bidirectional-astar"}) {
    for (const char* heuristic : {"manhattan", "euclidean", "octile", "chebyshev"}) {
      variants.push_back({algorithm, {{"heuristic", heuristic}}});
    }
  }
  return variants;
}

absl::StatusOr<RegionSplit> FindCoins(const Board& board, std::string_view symbols) {
  const absl::StatusOr<std::vector<Cell>> cells = board.FindEach(symbols);
  if (!cells.ok()) return cells.status();
  return SplitByMainRegion(board, *cells);
}

CoinTour::CoinTour(Pickups coins, Cell start) : coins_(std::move(coins)), position_(start) {
  coins_.Take(start);
}

Cell CoinTour::NearestCoin(Flood& flood) const {
  return flood.Nearest(position_, [this](Cell cell) { return coins_.Has(cell); })
      .value_or(position_);
}

void CoinTour::StepTo(Cell neighbour) {
  position_ = neighbour;
  coins_.Take(neighbour);
  ++moves_;
}

v1::Group TourGroup(const Board& board, const Variant& variant) {
  v1::Group group = board.WalkerGroup();
  variant.ApplyTo(group);
  group.mutable_options()->set_max_expansions(std::max<std::size_t>(2'000'000, 4 * board.size()));
  return group;
}

absl::StatusOr<std::vector<Cell>> LegCells(const Board& board, const v1::Result& result) {
  if (absl::Status status = CheckAnswer(board, result); !status.ok()) return status;
  const v1::PathAnswer& path = result.path();
  if (path.outcome() != v1::OUTCOME_FOUND) {
    return absl::UnimplementedError(
        fmt::format("it found no way to a coin ({})", NameOf(path.reason())));
  }
  std::vector<Cell> cells = PathCells(path);
  const auto is_no_step = [&board](Cell from, Cell to) {
    return !board.IsOpen(to) || std::abs(from.x - to.x) + std::abs(from.y - to.y) != 1;
  };
  if (cells.size() < 2 || std::ranges::adjacent_find(cells, is_no_step) != cells.end()) {
    return absl::UnimplementedError("its paths are not steps in four directions");
  }
  return cells;
}

}  // namespace wayline::studies
