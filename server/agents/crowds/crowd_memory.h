#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "server/agents/crowds/itinerary.h"
#include "server/search/seeker_state.h"

namespace wayline::server::crowds {

// What is remembered of one unit.
struct Walker {
  enum class Phase : std::uint8_t {
    kWalking,
    kResting,    // It has arrived.
    kReturning,  // It had arrived, was nudged away, and goes back without pushing anyone.
  };

  std::uint64_t last_tick = 0;
  Spot position;  // On that tick.

  // What its itinerary, or the fault in its place, was found for.
  std::optional<Spot> goal;
  double radius = 0;
  std::uint64_t stamp = 0;
  Vector2 routed_from;
  Itinerary itinerary;
  DiscFault fault = DiscFault::kNone;

  Phase phase = Phase::kWalking;
  Vector2 resting_place;
  double swerve = 0;
  double until_look = 0;  // These are seconds.
  double stalled = 0;
  double patience = 0;   // At this much of `stalled` it looks for another way.
  double milestone = 0;  // The distance that remained when it last made headway.
  double credit = 0;     // What waiting has taken off the distance in its rank.
  // To loosen a jam, it backs off in this direction for so many seconds.
  Vector2 retreat;
  double retreating_for = 0;
  // If it could not get past a unit of higher priority, it has that priority for a while.
  int borrowed_priority = 0;
  double borrowed_for = 0;
};

struct CrowdMemory final : SeekerState {
  std::string_view method() const override { return "crowd"; }
  std::size_t bytes() const override {
    std::size_t sum = sizeof(*this) + walkers.capacity() * (sizeof(*walkers.begin()) + 1);
    for (const auto& [id, walker] : walkers) sum += walker.itinerary.bytes();
    return sum;
  }
  std::unique_ptr<SeekerState> Clone() const override {
    return std::make_unique<CrowdMemory>(*this);
  }
  // Each unit is a particle whose best position is its aim.
  void Describe(SeekerReport& report) const override {
    for (const auto& [id, walker] : walkers) {
      const Spot& aim = walker.itinerary.empty() ? walker.position : walker.itinerary.aim();
      const bool on_a_floor = walker.position.level >= 0 && walker.position.level < kMaxFloors;
      report.particles.push_back(
          {.position = walker.position.at,
           .velocity = {},
           .best_position = aim.at,
           .floor = on_a_floor ? static_cast<int>(walker.position.level) : 0});
    }
  }

  std::uint64_t tick = 0;
  absl::flat_hash_map<std::uint64_t, Walker> walkers;  // By id.
};

}  // namespace wayline::server::crowds
