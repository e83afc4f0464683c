#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "server/search/query.h"
#include "server/world/floors.h"

namespace wayline::server {

// What a seeker remembers, for people to look at.
struct SeekerReport {
  struct Particle {
    Vector2 position;
    Vector2 velocity;
    Vector2 best_position;
    int floor = 0;
  };
  struct VirtualObstacle {
    Vector2 position;
    double radius = 0;
    int floor = 0;
  };

  // Given. Cells lie on its sheet, and positions on their own floor.
  Floors floors = {1, 1};
  std::vector<Cell> trail;
  std::vector<std::pair<Cell, float>> pheromones;
  std::vector<std::pair<Cell, float>> crossings;
  std::vector<Particle> particles;
  std::vector<VirtualObstacle> virtual_obstacles;
};

// What one method keeps for one seeker between queries. It must not keep a snapshot alive, and the
// map may have been edited or replaced by the time it is next used.
class SeekerState {
 public:
  virtual ~SeekerState() = default;
  virtual std::string_view method() const = 0;
  virtual std::size_t bytes() const = 0;
  virtual std::unique_ptr<SeekerState> Clone() const = 0;
  // Adds to `report`.
  virtual void Describe(SeekerReport& report) const = 0;
};

// One seeker's states, at most one of each type.
class SeekerMemory {
 public:
  // Null if the seeker has none yet.
  template <typename State>
  State* Find() {
    for (const auto& state : states_) {
      if (auto* found = dynamic_cast<State*>(state.get())) return found;
    }
    return nullptr;
  }

  template <typename State>
  State& FindOrAdd() {
    if (State* found = Find<State>()) return *found;
    return static_cast<State&>(*states_.emplace_back(std::make_unique<State>()));
  }

  const std::vector<std::unique_ptr<SeekerState>>& states() const { return states_; }

  SeekerMemory Clone() const {
    SeekerMemory copy;
    for (const auto& state : states_) copy.states_.push_back(state->Clone());
    return copy;
  }

 private:
  std::vector<std::unique_ptr<SeekerState>> states_;
};

}  // namespace wayline::server
