#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/studies/common/pickups.h"
#include "client/studies/common/served_board.h"
#include "client/studies/statechart/load.h"

namespace wayline::studies {

struct LevelOptions {
  // A map on the server. If empty, the shipped maze of 91 apples is lent to it.
  std::string map;
  // The symbols of the cells with apples. If empty, every cell that Pac-Man can reach and nobody
  // starts on, or on a large map the kMostDefaultApples nearest him.
  std::string apples;
  // By default the map's first P, or else the cell nearest its centre.
  std::optional<Cell> start;
  // Used in turn. By default the map's G cells, or else the apples farthest from Pac-Man.
  std::vector<Cell> ghost_starts;
  int ghosts = 2;
  // As LoadArcadeChart takes them. The ghosts use theirs in turn.
  std::vector<std::string> ghost_charts = {"ghost"};
  std::string pacman_chart = "pacman";
};

inline constexpr int kMostDefaultApples = 300;
inline constexpr int kMostGhosts = 1000;

// How every game on one map begins.
struct Level {
  struct Role {
    Cell start;
    statechart::ChartPtr chart;
  };

  BoardPtr board;
  Pickups apples;
  Role pacman;
  std::vector<Role> ghosts;
  // What the designer should know: apples out of reach, and the charts' warnings.
  std::vector<std::string> warnings;
};

using LevelPtr = std::shared_ptr<const Level>;

// The shipped maze.
Board ArcadeMaze();

// Lays a level out on `board`, whatever `options.map` says.
absl::StatusOr<LevelPtr> MakeLevel(BoardPtr board, const LevelOptions& options);

// Reads or lends the map, and then makes the level. Waits for the server.
absl::StatusOr<LevelPtr> LoadLevel(const Client& client, const LevelOptions& options);

}  // namespace wayline::studies
