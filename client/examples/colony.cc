// A colony on two floors. Colonists fetch ore from a mine and carry it up to the nearest store,
// while a fire wanders across their way.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "example.h"
#include "wayline/client.h"

namespace {

using example::Require;
using wayline::Cell;
using wayline::Rect;
namespace v1 = wayline::v1;

constexpr int kWidth = 32;
constexpr int kHeight = 16;
constexpr int kMine = 1;  // The floor below the surface.
constexpr Cell kStores[] = {{2, 13}, {29, 13}};
constexpr double kFireCost = 50;  // Dearer than any way round it.
constexpr int kStepsPerAnswer = 6;

struct Colonist {
  Cell cell;
  std::optional<Cell> claim;  // The ore that it has been sent for.
  bool loaded = false;
  std::deque<Cell> steps;
};

class Colony {
 public:
  explicit Colony(const wayline::Client& client) : client_(client) {
    board_.Block({8, 5, 16, 1});
    map_ = board_.Put(client, "colony");
    v1::EditMapRequest shafts;
    shafts.set_name(map_);
    wayline::AddTwoWayLink(shafts, "west-shaft", {6, 1}, {6, 1, kMine}, /*cost=*/4);
    wayline::AddTwoWayLink(shafts, "east-shaft", {25, 1}, {25, 1, kMine}, /*cost=*/4);
    example::RequireOk(client.EditMap(shafts).status());
    for (int x = 4; x < 28; ++x) ore_.push_back({x, 14, kMine});
    for (int x = 10; x < 22; ++x) colonists_.emplace_back().cell = {x, 8};
    left_to_store_ = ore_.size();
  }

  const std::string& map() const { return map_; }
  bool done() const { return left_to_store_ == 0; }

  void Tick(int tick) {
    if (pending_.Ready()) {
      Follow(pending_.Take());
      fire_.x = 2 + tick / 4 % 22;
      pending_ = client_.Submit(Ask());
    }
    for (Colonist& colonist : colonists_) Step(colonist);
  }

 private:
  v1::Batch Ask() {
    v1::Batch batch;
    v1::Group& group = wayline::AddGroup(batch, map_);
    // The fire comes with the group, so it can move on every tick without an edit of the map.
    wayline::AddExtraCost(group, fire_, kFireCost);
    wayline::ShareGoals(group, kStores);
    group.mutable_options()->set_max_steps(kStepsPerAnswer);
    idle_.clear();
    std::vector<Cell> idle_cells;
    for (std::size_t id = 0; id < colonists_.size(); ++id) {
      const Colonist& colonist = colonists_[id];
      if (!colonist.steps.empty()) continue;
      if (colonist.loaded) {
        wayline::AddPathToSharedGoals(group, colonist.cell).set_id(id);
      } else if (colonist.claim) {
        wayline::AddPath(group, colonist.cell, *colonist.claim).set_id(id);
      } else {
        idle_.push_back(id);
        idle_cells.push_back(colonist.cell);
      }
    }
    if (!idle_.empty() && !ore_.empty()) wayline::AddAssignment(group, idle_cells, ore_);
    return batch;
  }

  void Follow(const wayline::Results& results) {
    for (const v1::Result& result : results) {
      example::RequireOk(wayline::StatusOf(result));
      result.has_matrix() ? Claim(result.matrix()) : Walk(colonists_[result.id()], result.path());
    }
  }

  // No two colonists get the same ore, so no claim is lost.
  void Claim(const v1::MatrixAnswer& answer) {
    const std::vector<Cell> offered = ore_;
    for (int index = 0; index < answer.assignment_size(); ++index) {
      if (answer.assignment(index) < 0) continue;
      const Cell ore = offered[answer.assignment(index)];
      Require(std::erase(ore_, ore) == 1, "two colonists were sent for the same ore");
      colonists_[idle_[index]].claim = ore;
    }
  }

  void Walk(Colonist& colonist, const v1::PathAnswer& path) {
    Require(path.outcome() == v1::OUTCOME_FOUND, "a colonist has no way");
    Cell from = colonist.cell;
    for (const wayline::PathStep& step : wayline::PathSteps(v1::Layout(), path)) {
      const Cell to = step.cell;
      const bool next_door =
          to.floor == from.floor && std::abs(to.x - from.x) <= 1 && std::abs(to.y - from.y) <= 1;
      Require(board_.IsOpen(to) && (next_door || step.link != nullptr), "a step is not legal");
      Require(!IsBurning(to) || IsBurning(from), "a colonist was sent into the fire");
      if (to != from) colonist.steps.push_back(to);
      from = to;
    }
  }

  void Step(Colonist& colonist) {
    if (colonist.steps.empty()) return;
    colonist.cell = colonist.steps.front();
    colonist.steps.pop_front();
    if (colonist.cell == colonist.claim) {
      colonist.claim.reset();
      colonist.loaded = true;
    } else if (colonist.loaded && std::ranges::count(kStores, colonist.cell) > 0) {
      colonist.loaded = false;
      --left_to_store_;
    }
  }

  bool IsBurning(Cell cell) const {
    return cell.floor == fire_.floor && cell.x >= fire_.x && cell.x < fire_.x + fire_.width &&
           cell.y >= fire_.y && cell.y < fire_.y + fire_.height;
  }

  const wayline::Client client_;
  example::Board board_{kWidth, kHeight, /*floors=*/2};
  std::string map_;
  std::vector<Colonist> colonists_;
  std::vector<Cell> ore_;  // Not yet claimed.
  std::size_t left_to_store_ = 0;

  // As they were when the batch in flight was sent.
  Rect fire_{2, 6, 6, 4, kMine};
  std::vector<std::size_t> idle_;
  wayline::PendingBatch pending_;
};

}  // namespace

int main() {
  constexpr int kMostTicks = 10'000;
  const wayline::Client client =
      example::ValueOf(wayline::Client::Connect()).WithFeatures(wayline::GridFeatures());
  Colony colony(client);
  example::Ticker ticker(std::chrono::milliseconds(5));
  int tick = 0;
  for (; !colony.done(); ticker.WaitForNextTick()) {
    Require(++tick < kMostTicks, "the ore was not brought in");
    colony.Tick(tick);
  }
  example::RequireOk(client.DeleteMap(colony.map()));
  std::cout << "all the ore was stored in " << tick << " ticks\n";
}
