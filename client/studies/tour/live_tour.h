#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/studies/common/served_board.h"
#include "client/studies/tour/coin_tour.h"

namespace wayline::studies {

// One coin tour, a move at a time, with what the paper's debug view shows.
class LiveTour {
 public:
  struct Options {
    std::string map;
    std::string coins = ".";
    Variant variant = {"astar"};
    std::optional<Cell> start;  // By default the first coin.
  };

  // Waits for the server, to read the map.
  static absl::StatusOr<LiveTour> Create(const Client& client, const Options& options);

  // Does the next thing: asks for a leg, takes the answer if it has come, or walks one cell. It
  // never waits. After an error, the next call asks again.
  absl::Status Step();
  // A leg has been asked for, and Step has not yet taken it.
  bool planning() const { return pending_.has_value(); }

  const Board& board() const { return *board_; }
  // Position, moves, the coins left, and whether it is done.
  const CoinTour& tour() const { return tour_; }
  const std::vector<Cell>& unreachable_coins() const { return unreachable_; }

  // The current leg: its coin, the rest of its path from Pac-Man's cell, and the cells that its
  // search expanded, in order.
  Cell target() const { return target_; }
  std::span<const Cell> path() const { return std::span(leg_).subspan(walked_); }
  const std::vector<Cell>& explored() const { return explored_; }

 private:
  LiveTour(Client client, BoardPtr board, v1::Group group, RegionSplit coins, Cell start);

  absl::Status TakeLeg(const v1::Result& result);

  Client client_;
  BoardPtr board_;
  v1::Group group_;
  Flood flood_;
  CoinTour tour_;
  std::vector<Cell> unreachable_;
  std::optional<PendingBatch> pending_;
  Cell target_;
  std::vector<Cell> leg_;
  std::size_t walked_ = 0;
  std::vector<Cell> explored_;
};

}  // namespace wayline::studies
