#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <string>

#include "viewer/model/record_shape.h"
#include "viewer/model/traffic_log.h"

namespace wayline::viewer {

struct Sighting {
  TrafficLog::Entry entry;
  RecordShape shape;
};

// Where a game's units were last seen: the latest query of each seeker, however rarely it asks, and
// the recent ones that have no seeker.
class Sightings {
 public:
  static constexpr double kSeekerSeconds = 60;
  static constexpr double kNamelessSeconds = 10;
  static constexpr std::size_t kMaxUnits = 20'000;

  Sightings() = default;
  // The index points into the list, so a copy would not do.
  Sightings(Sightings&&) = default;
  Sightings& operator=(Sightings&&) = default;

  // Past the limits, the oldest go.
  void Add(Sighting sighting);
  void Expire(double now);

  // Oldest first.
  const std::list<Sighting>& all() const { return all_; }

 private:
  using Place = std::list<Sighting>::iterator;

  Place Erase(Place place);

  std::list<Sighting> all_;
  std::map<std::string, Place> by_owner_;
  std::size_t units_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace wayline::viewer
