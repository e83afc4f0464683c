#pragma once

#include <optional>
#include <vector>

#include "server/agents/steering/blockers.h"
#include "server/search/seeker_state.h"

namespace wayline::server {

// The places where a steered unit has stalled. Each is a hill in the potential, not a wall, so they
// can fill a trap until the unit rolls out, and can never shut it in. A hill raised while a
// disc stood in the way lies flat once that disc has left.
class VirtualObstacles final : public SeekerState {
 public:
  struct Settings {
    double attraction = 0;
    double strength = 0;  // A hill's push at its centre.
    double radius = 0;    // Of the first hill at a place.
    double reach = 0;     // The gap within which a disc can be the cause of a stall.
    int patience = 0;     // Queries without progress that make a stall.
  };

  // Forgets all if that is not the floor that the unit was on.
  void MoveToFloor(int floor) {
    if (floor != floor_) *this = {};
    floor_ = floor;
  }
  // Notes where the unit is now, and raises a hill there if it has stopped going downhill.
  // Returns whether it could be judged against the queries before.
  bool Observe(const Settings& settings, const SteerQuery& query);
  // The unit has arrived, so standing still is no stall.
  void Rest() { progress_.reset(); }
  // Empty outside all the hills that were raised on the way to this goal.
  std::optional<Vector2> Push(const Settings& settings, Vector2 position, Vector2 goal) const;

  std::string_view method() const override { return "potential-field"; }
  std::size_t bytes() const override {
    return sizeof(*this) + hills_.capacity() * sizeof(Hill) + blockers_.bytes();
  }
  std::unique_ptr<SeekerState> Clone() const override;
  void Describe(SeekerReport& report) const override;

 private:
  struct Hill {
    Vector2 centre;
    double radius = 0;
    Vector2 goal;  // A local minimum for one goal is none for another.
    // All that stood when it was raised: a held door also causes the stalls along its wall.
    Blockers::Set rests_on = 0;

    // 1 at the centre, 0 at the foot and beyond.
    double SteepnessAt(Vector2 position) const;
  };

  // Since the unit last reached a new low.
  struct Progress {
    Vector2 lowest;
    Vector2 latest;
    double travelled = 0;
    int queries = 0;
  };

  bool Stands(const Hill& hill) const { return (hill.rests_on & blockers_.gone()) == 0; }
  bool Applies(const Hill& hill, Vector2 goal) const;
  void NoteBlockers(const Settings& settings, const SteerQuery& query);
  double PotentialAt(const Settings& settings, Vector2 position, Vector2 goal) const;
  void Raise(const Settings& settings, Vector2 position, Vector2 goal);

  std::vector<Hill> hills_;  // Oldest first.
  Blockers blockers_;
  int floor_ = 0;
  std::optional<Progress> progress_;
};

}  // namespace wayline::server
