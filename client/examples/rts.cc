// Two armies change sides through one gap in a wall, first as a squad on cells and then as a crowd
// of discs. docs/game-loop.md explains the design.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "example.h"
#include "wayline/client.h"

namespace example {
namespace {

using wayline::Cell;
using wayline::CrowdUnit;
using wayline::SquadUnit;

constexpr int kWidth = 48;
constexpr int kHeight = 24;
constexpr int kWallX = 24;
constexpr Cell kWestCamp = {6, 12};
constexpr Cell kEastCamp = {41, 12};
constexpr int kMostTicks = 1500;
// The game runs far faster than life, in which a tick would take this long.
constexpr double kTickSeconds = 0.1;
constexpr std::chrono::milliseconds kTick(2);

// Each army is ordered to one cell of the other's camp, and gathers round it.
std::vector<SquadUnit> Muster() {
  std::vector<SquadUnit> units;
  for (const auto& [home, target] : {std::pair(kWestCamp, kEastCamp), {kEastCamp, kWestCamp}}) {
    for (int i = 0; i < 20; ++i) {
      const Cell cell = {home.x - 4 + 3 * (i % 4), home.y - 6 + 3 * (i / 4)};
      SquadUnit unit = {.id = units.size() + 1, .cell = cell, .goal = target};
      if (i % 10 == 0) {  // A tank: large, slow, and given way to.
        unit.size_cells = 2;
        unit.ticks_per_step = 2;
        unit.priority = 1;
      }
      units.push_back(unit);
    }
  }
  return units;
}

bool IsAcross(double x, double goal_x) { return goal_x > kWallX ? x > kWallX + 3 : x < kWallX - 3; }

// All of the units that must not collide are one squad, whoever commands them.
class SquadBattle {
 public:
  explicit SquadBattle(Board board) : board_(std::move(board)) {}

  bool over() const {
    return std::ranges::all_of(
        units_, [](const SquadUnit& unit) { return IsAcross(unit.cell.x, unit.goal->x); });
  }

  void Ask(wayline::v1::Group& group) const { wayline::AddSquad(group, "armies", units_); }

  void Move(const wayline::v1::Result& result) {
    Require(result.squad().faults().empty(), "a unit was refused");
    const std::vector<Cell> cells = wayline::CellsOf(result.squad());
    std::set<Cell> covered;
    for (std::size_t i = 0; i < units_.size(); ++i) {
      units_[i].cell = cells[i];
      const int size = std::max<int>(units_[i].size_cells, 1);
      for (int part = 0; part < size * size; ++part) {
        const Cell cell = {cells[i].x + part % size, cells[i].y + part / size};
        Require(board_.IsOpen(cell), "a unit walked into a wall");
        Require(covered.insert(cell).second, "two units collided");
      }
    }
  }

 private:
  Board board_;
  std::vector<SquadUnit> units_ = Muster();
};

class CrowdBattle {
 public:
  explicit CrowdBattle(Board board) : board_(std::move(board)) {
    const auto centre = [](Cell cell) { return wayline::Vector2{cell.x + 0.5, cell.y + 0.5}; };
    for (const SquadUnit& unit : Muster()) {
      const bool tank = unit.size_cells > 1;
      units_.push_back({.id = unit.id,
                        .position = centre(unit.cell),
                        .radius = tank ? 0.8 : 0.4,
                        .max_speed = tank ? 2.0 : 4.0,
                        .goal = centre(*unit.goal),
                        .priority = unit.priority});
    }
  }

  bool over() const {
    return std::ranges::all_of(
        units_, [](const CrowdUnit& unit) { return IsAcross(unit.position.x, unit.goal->x); });
  }

  void Ask(wayline::v1::Group& group) const {
    wayline::AddCrowd(group, "discs", kTickSeconds, units_);
  }

  // The game owns the positions. One with physics would hand the velocities to that instead.
  void Move(const wayline::v1::Result& result) {
    wayline::MoveUnits(units_, result.crowd(), kTickSeconds);
    for (const CrowdUnit& unit : units_) {
      const Cell cell = {static_cast<int>(std::floor(unit.position.x)),
                         static_cast<int>(std::floor(unit.position.y))};
      Require(board_.IsOpen(cell), "a disc went into a wall");
    }
  }

 private:
  Board board_;
  std::vector<CrowdUnit> units_;
};

// Each tick plays the answer to the tick before, and asks for the next. It never waits for the
// server: without an answer, the units stand still. Returns how many ticks they moved on.
template <typename Battle>
int Fight(const wayline::Client& client, const std::string& map, Battle battle) {
  int moves = 0;
  wayline::PendingBatch pending;
  for (Ticker ticker(kTick);; ticker.WaitForNextTick()) {
    if (!pending.Ready()) continue;
    for (const wayline::v1::Result& result : pending.Take()) {
      RequireOk(wayline::StatusOf(result));
      battle.Move(result);
      Require(++moves < kMostTicks, "the armies are stuck");
    }
    if (battle.over()) return moves;
    wayline::v1::Batch batch;
    battle.Ask(wayline::AddGroup(batch, map));
    pending = client.Submit(std::move(batch));
  }
}

void Play() {
  // Behind a proxy, one routing key keeps the map and the seekers on one replica.
  const wayline::Client client = ValueOf(wayline::Client::Connect()).WithRoute("battle");
  Board board(kWidth, kHeight);
  board.Block({.x = kWallX, .y = 0, .width = 1, .height = 9});
  board.Block({.x = kWallX, .y = 15, .width = 1, .height = 9});
  const std::string map = board.Put(client, "battle");

  std::cout << map << ": " << Muster().size() << " units pass a gap of 6 cells from both sides\n";
  std::cout << "  as a squad in " << Fight(client, map, SquadBattle(board)) << " ticks\n";
  std::cout << "  as a crowd in " << Fight(client, map, CrowdBattle(board)) << " ticks\n";
  RequireOk(client.DeleteMap(map));
}

}  // namespace
}  // namespace example

int main() { example::Play(); }
