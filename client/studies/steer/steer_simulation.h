#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "client/studies/common/seeker_names.h"
#include "client/studies/common/served_board.h"
#include "client/studies/steer/car.h"

namespace wayline::studies {

struct SteerOptions {
  std::string arena = "traps";
  int runs = 20;
  std::uint64_t seed = 1;
  double time_limit_seconds = 600;
  // Moving obstacles run into the car, rather than turn away at the last moment.
  bool blind_movers = false;
  // For "potential-field". Unless given, `clearance` and `brake_speed` suit the car.
  std::map<std::string, std::string> params;
};

// One car in its own copy of the arena.
struct Drive {
  std::string seeker_id;
  Random random;
  Car car;
  std::vector<Body> movers;
  std::vector<Vector> goals;  // Those still to visit. The destination comes after them.
  Vector goal;                // Where it is heading now.
  std::vector<Vector> route;  // A point for about every quarter of a cell.

  // The latest advice.
  Vector heading;
  bool brake = false;
  bool escaping = false;
  Car::Action action = Car::Action::kBrake;  // What the car made of it.

  bool finished = false;
  bool over = false;
  bool touching = false;
  int collisions = 0;
  int local_minima = 0;  // How often it began to escape.
  double distance = 0;
  double seconds = 0;
};

// All runs at once, with one batch of steer queries for each tick. The arena's walls are an
// ephemeral map, and what else a car senses goes in its query.
class SteerSimulation {
 public:
  static constexpr double kTickSeconds = 0.05;

  static absl::StatusOr<std::unique_ptr<SteerSimulation>> Create(const Client& client,
                                                                 const SteerOptions& options);
  // `board` is the arena's walls, on the server.
  SteerSimulation(Client client, Arena arena, BoardPtr board, SteerOptions options);

  // One tick. Waits for the server.
  absl::Status Step();

  bool done() const;
  double seconds() const { return ticks_ * kTickSeconds; }
  const Arena& arena() const { return arena_; }
  // Its name is that of the map that the seekers are on.
  const Board& board() const { return *board_; }
  const std::vector<Drive>& drives() const { return drives_; }

 private:
  void Sense(const Drive& drive, v1::SteerQuery& query) const;
  void MoveMovers(Drive& drive) const;
  void MoveCar(Drive& drive) const;
  void ChooseGoal(Drive& drive) const;

  Client client_;
  Arena arena_;
  BoardPtr board_;
  SteerOptions options_;
  SeekerNames names_;
  std::vector<Drive> drives_;
  std::int64_t ticks_ = 0;
};

}  // namespace wayline::studies
