#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "server/agents/crowds/ground.h"

namespace wayline::server::crowds {

// A unit's way, and the point of it that the unit aims for: the farthest that it can walk straight
// to. So a unit cuts the way's corners, and one that is pushed aside does not walk back to it.
// Places on the way are given by their distance along the current stretch.
class Itinerary {
 public:
  // The disc that follows it, on this tick.
  struct Follower {
    const Ground& ground;
    const Ground::Traits& traits;
    Footing footing;
    double radius;
  };

  Itinerary() = default;
  explicit Itinerary(Way way);

  // All else needs it not to be.
  bool empty() const { return way_.empty(); }
  std::size_t bytes() const;

  // Moves the aim on, or back if it is out of sight. False if the way has been lost.
  bool Look(const Follower& follower);
  const Spot& aim() const { return aim_; }
  // How far the unit has yet to walk.
  double Remaining(Vector2 from) const {
    return Length(aim_.at - from) + marks_.back() - along_ + beyond_;
  }

  bool AimsAtEndOfStretch() const { return along_ == marks_.back(); }
  // The link at that end, or empty; and where a link leads.
  const std::string& link() const { return way_[stretch_].link; }
  const Spot& exit() const { return way_[stretch_ + 1].points.front(); }
  void TakeLink() { Begin(stretch_ + 1); }

  const Spot& end() const { return way_.back().points.back(); }
  // The old end must be in sight of the new one.
  void MoveEnd(const Spot& end);

  // The point so far past the aim, or the end of the stretch.
  Spot Ahead(double distance) const { return At(along_ + distance); }
  // Replaces all up to that point by `corners`, of which none will be cut.
  void Divert(std::vector<Spot> corners, double rejoin);
  bool diverted() const { return along_ < diverted_until_; }

 private:
  void Begin(std::size_t stretch);
  void Measure();
  // The first point past `along`, or the last point.
  std::size_t PointAfter(double along) const;
  Spot At(double along) const;
  void AimAt(double along);
  bool Sees(const Follower& follower, double along, double share_of_clearance) const;
  // Moves the aim on by at most `room`, as far as the unit can cut across.
  void Advance(const Follower& follower, double room);

  Way way_;
  std::size_t stretch_ = 0;
  std::vector<double> marks_;  // Of the current stretch's points.
  double beyond_ = 0;          // The length of the later stretches.
  double along_ = 0;           // Of the aim.
  Spot aim_;
  double diverted_until_ = 0;
};

}  // namespace wayline::server::crowds
