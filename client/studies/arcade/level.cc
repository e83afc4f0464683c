#include "client/studies/arcade/level.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include "client/studies/arcade/charts.h"
#include "client/studies/common/flood.h"

namespace wayline::studies {
namespace {

absl::StatusOr<Cell> PacManStart(const Board& board, const LevelOptions& options) {
  if (options.start) {
    if (board.IsOpen(*options.start)) return *options.start;
    return absl::InvalidArgumentError(
        fmt::format("Pac-Man cannot start at {},{}: it is blocked or off the map", options.start->x,
                    options.start->y));
  }
  if (const std::vector<Cell> marked = board.Find("P"); !marked.empty()) return marked.front();
  const std::vector<Cell> region = SplitByMainRegion(board, board.OpenCells()).inside;
  if (region.empty()) {
    return absl::FailedPreconditionError(fmt::format("map '{}' has no open cell", board.name()));
  }
  return std::ranges::min(region, {}, [&board](Cell cell) {
    return std::abs(cell.x - board.width() / 2) + std::abs(cell.y - board.height() / 2);
  });
}

// The apples that Pac-Man can reach, nearest first, without his own cell.
absl::StatusOr<RegionSplit> PlaceApples(const Board& board, Cell start,
                                        const std::string& symbols) {
  Flood flood(board);
  const std::span<const Cell> region = flood.Region(start).subspan(1);
  RegionSplit apples;
  if (symbols.empty()) {
    apples.inside.assign(region.begin(), region.end());
    return apples;
  }
  const absl::StatusOr<std::vector<Cell>> cells = board.FindEach(symbols);
  if (!cells.ok()) return cells.status();
  const Pickups marked(board, *cells);
  std::ranges::copy_if(region, std::back_inserter(apples.inside),
                       [&marked](Cell cell) { return marked.Has(cell); });
  std::ranges::copy_if(*cells, std::back_inserter(apples.outside),
                       [&flood](Cell cell) { return !flood.Reached(cell); });
  return apples;
}

absl::StatusOr<std::vector<Cell>> GhostStarts(const Board& board, Cell pacman,
                                              std::span<const Cell> apples,
                                              const LevelOptions& options) {
  Flood flood(board);
  flood.Region(pacman);
  const auto unfit = [&](Cell cell) {
    return !board.IsOpen(cell) || !flood.Reached(cell) || cell == pacman;
  };
  std::vector<Cell> starts = options.ghost_starts;
  if (const auto cell = std::ranges::find_if(starts, unfit); cell != starts.end()) {
    return absl::InvalidArgumentError(
        fmt::format("a ghost cannot start at {},{}: it needs an open cell, other than Pac-Man's, "
                    "with a way to him",
                    cell->x, cell->y));
  }
  if (starts.empty()) {
    starts = board.Find("G");
    std::erase_if(starts, unfit);
  }
  if (starts.empty()) starts.assign(apples.rbegin(), apples.rend());
  return starts;
}

// Loads each chart once, and collects its warnings.
absl::StatusOr<std::vector<statechart::ChartPtr>> LoadCharts(const std::vector<std::string>& names,
                                                             std::vector<std::string>& warnings) {
  std::vector<statechart::ChartPtr> charts;
  for (const std::string& name : names) {
    const absl::StatusOr<statechart::ChartPtr> chart = LoadArcadeChart(name);
    if (!chart.ok()) return chart.status();
    charts.push_back(*chart);
    warnings.insert(warnings.end(), (*chart)->warnings.begin(), (*chart)->warnings.end());
  }
  return charts;
}

}  // namespace

Board ArcadeMaze() {
  constexpr std::string_view kRows[] = {
      "###############",  //
      "#G...........G#",  //
      "#.##.#...#.##.#",  //
      "#....#.#.#....#",  //
      "#.#.........#.#",  //
      "#.#.#..#..#.#.#",  //
      "#.............#",  //
      "#.##...#...##.#",  //
      "#....#...#....#",  //
      "#......P......#",  //
      "###############",  //
  };
  return Board::Draw(kRows);
}

absl::StatusOr<LevelPtr> MakeLevel(BoardPtr board, const LevelOptions& options) {
  if (options.ghosts < 0 || options.ghosts > kMostGhosts || options.ghost_charts.empty()) {
    return absl::InvalidArgumentError(
        fmt::format("a game takes 0 to {} ghosts, and a chart for them", kMostGhosts));
  }
  std::vector<std::string> warnings;
  const auto ghost_charts = LoadCharts(options.ghost_charts, warnings);
  if (!ghost_charts.ok()) return ghost_charts.status();
  const auto pacman_chart = LoadCharts({options.pacman_chart}, warnings);
  if (!pacman_chart.ok()) return pacman_chart.status();

  const absl::StatusOr<Cell> start = PacManStart(*board, options);
  if (!start.ok()) return start.status();
  absl::StatusOr<RegionSplit> placed = PlaceApples(*board, *start, options.apples);
  if (!placed.ok()) return placed.status();
  std::vector<Cell>& apples = placed->inside;
  if (!placed->outside.empty()) {
    warnings.push_back("apples unreachable for Pac-Man are left out: " +
                       ListCells(placed->outside));
  }
  if (options.apples.empty() && apples.size() > kMostDefaultApples) {
    apples.resize(kMostDefaultApples);
    warnings.push_back(fmt::format(
        "only the {} cells nearest Pac-Man have apples; --apples chooses others", apples.size()));
  }

  const absl::StatusOr<std::vector<Cell>> starts = GhostStarts(*board, *start, apples, options);
  if (!starts.ok()) return starts.status();
  std::vector<Level::Role> ghosts;
  for (int i = 0; i < options.ghosts && !starts->empty(); ++i) {
    ghosts.push_back({(*starts)[i % starts->size()], (*ghost_charts)[i % ghost_charts->size()]});
    if (options.apples.empty()) std::erase(apples, ghosts.back().start);
  }
  if (apples.empty()) {
    return absl::FailedPreconditionError(
        fmt::format("on map '{}' there is no apple that Pac-Man can reach from {},{}",
                    board->name(), start->x, start->y));
  }
  Pickups pickups(*board, std::move(apples));
  return std::make_shared<const Level>(Level{std::move(board),
                                             std::move(pickups),
                                             {*start, pacman_chart->front()},
                                             std::move(ghosts),
                                             std::move(warnings)});
}

absl::StatusOr<LevelPtr> LoadLevel(const Client& client, const LevelOptions& options) {
  absl::StatusOr<BoardPtr> board = options.map.empty() ? LendBoard(client, "arcade", ArcadeMaze())
                                                       : ReadBoard(client, options.map);
  if (!board.ok()) return board.status();
  return MakeLevel(*std::move(board), options);
}

}  // namespace wayline::studies
