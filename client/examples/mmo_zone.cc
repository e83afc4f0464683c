// A town where 5,000 monsters of three kinds chase 100 players, and every monster asks its way ten
// times a second. docs/game-loop.md explains the design.

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "example.h"
#include "wayline/client.h"

namespace example {
namespace {

using wayline::Cell;

constexpr int kSide = 512;
// A street, at least three cells wide, begins at each multiple of this.
constexpr int kBlock = 16;
constexpr int kPlayers = 100;
constexpr int kMonsters = 5'000;
constexpr std::chrono::milliseconds kTick(100);
// The players run for this long, then stand still.
constexpr int kRunningTicks = 20;
constexpr int kMostTicks = 3'000;
// The steps that a monster walks while its next answer is on the way.
constexpr std::size_t kLeadSteps = 2;

struct Kind {
  int size_cells;
  double range_cells;
  bool needs_sight;
};

constexpr std::array<Kind, 3> kKinds = {{
    {.size_cells = 1, .range_cells = 1.5, .needs_sight = false},  // Wolf.
    {.size_cells = 1, .range_cells = 8, .needs_sight = true},     // Archer.
    {.size_cells = 2, .range_cells = 1.5, .needs_sight = false},  // Ogre, too wide for an alley.
}};

struct Monster {
  int kind = 0;
  int prey = 0;
  // Of its top left.
  Cell cell;
  std::vector<Cell> steps;
};

// Each block has two houses with an alley between them.
Board BuildTown(std::mt19937& random) {
  Board town(kSide, kSide);
  std::uniform_int_distribution<int> width(3, 6);
  std::uniform_int_distribution<int> depth(4, kBlock - 3);
  for (int y = 3; y < kSide; y += kBlock) {
    for (int x = 3; x < kSide; x += kBlock) {
      const wayline::Rect west = {x, y, width(random), depth(random)};
      town.Block(west);
      town.Block({x + west.width + 1, y, width(random), depth(random)});
    }
  }
  return town;
}

class Zone {
 public:
  Zone(wayline::Client client, std::mt19937& random)
      : client_(std::move(client)), town_(BuildTown(random)), map_(town_.Put(client_, "town")) {
    std::uniform_int_distribution<int> street(2, kSide / kBlock - 3);
    std::uniform_int_distribution<int> next_street(-1, 1);
    std::uniform_int_distribution<int> along(-kBlock, kBlock);
    for (int i = 0; i < kPlayers; ++i) {
      players_.push_back({street(random) * kBlock, street(random) * kBlock});
    }
    for (int i = 0; i < kMonsters; ++i) {
      const Cell prey = players_[i % kPlayers];
      const Cell cell = {prey.x + along(random), prey.y + next_street(random) * kBlock};
      monsters_.push_back({i % static_cast<int>(kKinds.size()), i % kPlayers, cell, {}});
    }
  }

  // Never waits for the server, and keeps one batch in flight at most.
  void Tick(int tick) {
    if (tick < kRunningTicks) {
      for (Cell& player : players_) ++player.x;
    }
    if (pending_.Ready()) {
      Follow(pending_.Take());
      pending_ = client_.Submit(AskTheWay());
    } else {
      ++late_ticks_;
    }
    for (Monster& monster : monsters_) Step(monster);
  }

  bool AllInRange() const {
    return std::ranges::all_of(monsters_, [&](const Monster& monster) {
      const Kind& kind = kKinds[monster.kind];
      const Cell prey = players_[monster.prey];
      const int x = std::clamp(prey.x, monster.cell.x, monster.cell.x + kind.size_cells - 1);
      const int y = std::clamp(prey.y, monster.cell.y, monster.cell.y + kind.size_cells - 1);
      return std::hypot(prey.x - x, prey.y - y) <= kind.range_cells;
    });
  }

  void End(int ticks) {
    Follow(pending_.Take());
    std::cout << kMonsters << " monsters were in range after " << ticks << " ticks: " << paths_
              << " paths, " << failures_ << " failed queries, " << late_ticks_
              << " ticks without an answer\n";
    RequireOk(client_.DeleteMap(map_));
  }

 private:
  // One group for each kind. A monster asks from where its lead will end, not from where it stands,
  // so that the answer joins on however late it comes.
  wayline::v1::Batch AskTheWay() {
    wayline::v1::Batch batch;
    batch.set_timeout_ms(2'000);
    for (const Kind& kind : kKinds) {
      wayline::v1::Group& group = wayline::AddGroup(batch, map_);
      group.mutable_profile()->set_size_cells(kind.size_cells);
      group.mutable_options()->set_max_steps(kLeadSteps);
    }
    for (std::size_t id = 0; id < monsters_.size(); ++id) {
      Monster& monster = monsters_[id];
      monster.steps.resize(std::min(monster.steps.size(), kLeadSteps));
      const Cell start = monster.steps.empty() ? monster.cell : monster.steps.back();
      wayline::v1::Query& query =
          wayline::AddPath(*batch.mutable_groups(monster.kind), start, players_[monster.prey]);
      query.set_id(id);
      query.mutable_path()->set_range_cells(kKinds[monster.kind].range_cells);
      query.mutable_path()->set_require_sight(kKinds[monster.kind].needs_sight);
    }
    return batch;
  }

  void Follow(const wayline::Results& results) {
    for (const wayline::v1::Result& result : results) {
      if (result.has_error()) {
        // A busy server says nothing about the map: the monster asks again on the next tick.
        const std::string& reason = result.error().reason();
        Require(reason == "deadline" || reason == "overloaded", result.error().message());
        ++failures_;
        continue;
      }
      Require(result.path().outcome() == wayline::v1::OUTCOME_FOUND, "a monster found no way");
      const std::vector<Cell> cells = wayline::PathCells(result.path());
      std::vector<Cell>& steps = monsters_[result.id()].steps;
      steps.insert(steps.end(), cells.begin() + 1, cells.end());
      ++paths_;
    }
  }

  void Step(Monster& monster) const {
    if (monster.steps.empty()) return;
    const Cell next = monster.steps.front();
    monster.steps.erase(monster.steps.begin());
    Require(std::max(std::abs(next.x - monster.cell.x), std::abs(next.y - monster.cell.y)) == 1,
            "a monster jumped");
    const int size = kKinds[monster.kind].size_cells;
    for (int i = 0; i < size * size; ++i) {
      Require(town_.IsOpen({next.x + i % size, next.y + i / size}), "a monster entered a house");
    }
    monster.cell = next;
  }

  wayline::Client client_;
  Board town_;
  std::string map_;
  std::vector<Cell> players_;
  std::vector<Monster> monsters_;
  wayline::PendingBatch pending_;
  int paths_ = 0;
  int failures_ = 0;
  int late_ticks_ = 0;
};

void Play() {
  std::mt19937 random(1);
  Zone zone(ValueOf(wayline::Client::Connect()).WithRoute("town"), random);
  Ticker ticker(kTick);
  int tick = 0;
  for (; tick < kRunningTicks || !zone.AllInRange(); ++tick) {
    Require(tick < kMostTicks, "some monsters never came in range");
    zone.Tick(tick);
    ticker.WaitForNextTick();
  }
  zone.End(tick);
}

}  // namespace
}  // namespace example

int main() { example::Play(); }
