// Two matches of tower defence on forks of one arena. Each player tries to wall off the lane while
// the creeps walk it. docs/game-loop.md explains the design.

#include <chrono>
#include <future>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "example.h"
#include "wayline/client.h"

namespace example {
namespace {

using wayline::Cell;
using Field = wayline::v1::GetFlowFieldResponse;

constexpr int kWidth = 24;
constexpr int kHeight = 9;
constexpr Cell kSpawn = {0, 4};
constexpr Cell kBase = {23, 4};
constexpr int kTicksBetweenCreeps = 4;
constexpr std::chrono::milliseconds kTick(20);

// Every request must describe the creeps alike, or a lane could count as open that they cannot use.
wayline::v1::Profile CreepProfile() {
  wayline::v1::Profile profile;
  profile.set_diagonal(wayline::v1::DIAGONAL_NONE);
  return profile;
}

// One field leads any number of creeps to the base.
Field FieldToBase(const wayline::Client& client, const std::string& map) {
  wayline::v1::GetFlowFieldRequest request;
  request.set_map(map);
  *request.mutable_profile() = CreepProfile();
  wayline::SetCell(request.add_goals(), kBase);
  return ValueOf(client.GetFlowField(request));
}

double LaneLength(const Field& field) { return field.costs(kSpawn.y * field.width() + kSpawn.x); }

// Blocks. Gives the new field, or nothing if the tower would cut off the spawn or a creep.
std::optional<Field> BuildTower(const wayline::Client& client, const std::string& map, Cell site,
                                std::vector<Cell> walkers) {
  wayline::v1::EditMapRequest edit;
  edit.set_name(map);
  const std::string name = "tower-" + std::to_string(site.x) + "-" + std::to_string(site.y);
  wayline::AddObstacle(edit, name, {site.x, site.y});
  walkers.push_back(kSpawn);
  for (const Cell walker : walkers) {
    *wayline::AddKeepConnected(edit, walker, kBase).mutable_profile() = CreepProfile();
  }
  const absl::Status status = client.EditMap(edit).status();
  if (absl::IsAborted(status)) return std::nullopt;
  RequireOk(status);
  return FieldToBase(client, map);
}

class Match {
 public:
  // The player will try a tower on every cell of `wall_x`.
  Match(wayline::Client client, const std::string& arena, Board board, int wall_x)
      : client_(std::move(client)),
        map_(arena + "-match-" + std::to_string(wall_x)),
        board_(std::move(board)) {
    RequireOk(client_.ForkMap(arena, map_, wayline::Ephemeral()).status());
    field_ = FieldToBase(client_, map_);
    for (int y = 0; y < kHeight; ++y) sites_.push_back({wall_x, y});
  }

  bool over() const { return sites_.empty() && creeps_.empty(); }

  // Never waits for the server.
  void Tick(int tick) {
    using namespace std::chrono_literals;
    if (building_.valid() && building_.wait_for(0s) == std::future_status::ready) FinishTower();
    if (!sites_.empty()) {
      if (tick % kTicksBetweenCreeps == 0) creeps_.push_back(kSpawn);
      if (!building_.valid()) {
        building_ =
            std::async(std::launch::async, BuildTower, client_, map_, sites_.back(), creeps_);
      }
    }
    for (Cell& creep : creeps_) Move(creep);
    arrived_ += std::erase(creeps_, kBase);
  }

  void End() const {
    std::cout << map_ << ": " << built_ << " towers built and " << refused_ << " refused; "
              << arrived_ << " creeps reached the base, by a lane of " << LaneLength(field_)
              << " steps at the end\n";
    Require(built_ > 0 && refused_ > 0, "some towers should be built, and not all");
    RequireOk(client_.DeleteMap(map_));
  }

 private:
  void FinishTower() {
    const Cell site = sites_.back();
    sites_.pop_back();
    if (std::optional<Field> field = building_.get()) {
      field_ = *std::move(field);
      board_.Block({site.x, site.y});
      ++built_;
    } else {
      ++refused_;
    }
  }

  void Move(Cell& creep) const {
    const Cell step = wayline::StepOf(field_.directions(creep.y * field_.width() + creep.x));
    const Cell next = {creep.x + step.x, creep.y + step.y};
    Require(next != creep, "a creep was walled in");
    Require(board_.IsOpen(next), "a creep walked into a wall");
    // The server judges the tower by where the creeps stood when it was ordered. That holds for
    // where they walk meanwhile, as long as they keep off the site.
    if (building_.valid() && next == sites_.back()) return;
    creep = next;
  }

  wayline::Client client_;
  std::string map_;
  Board board_;
  Field field_;
  std::vector<Cell> creeps_;
  // Towers still to try. The last is the one being built.
  std::vector<Cell> sites_;
  std::future<std::optional<Field>> building_;
  int built_ = 0;
  int refused_ = 0;
  std::size_t arrived_ = 0;
};

void Play() {
  // Behind a proxy, an ephemeral arena and its forks must share a routing key. Matches on a durable
  // arena can each have their own.
  const wayline::Client client = ValueOf(wayline::Client::Connect()).WithRoute("arena");
  Board board(kWidth, kHeight);
  board.Block({.x = 4, .y = 2, .width = 2, .height = 5});
  const std::string arena = board.Put(client, "arena");
  const double lane_length = LaneLength(FieldToBase(client, arena));

  Match first(client, arena, board, /*wall_x=*/9);
  Match second(client, arena, board, /*wall_x=*/16);
  Ticker ticker(kTick);
  for (int tick = 0; !first.over() || !second.over(); ++tick) {
    first.Tick(tick);
    second.Tick(tick);
    ticker.WaitForNextTick();
  }
  first.End();
  second.End();

  std::cout << arena << ": still a lane of " << lane_length << " steps\n";
  Require(ValueOf(client.GetMap(arena)).version() == 1 &&
              LaneLength(FieldToBase(client, arena)) == lane_length,
          "a match changed the arena");
  RequireOk(client.DeleteMap(arena));
}

}  // namespace
}  // namespace example

int main() { example::Play(); }
