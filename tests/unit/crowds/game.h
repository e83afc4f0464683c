#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "server/agents/crowds/crowd.h"
#include "tests/support/ascii_map.h"

namespace wayline::server {

// A game that owns a crowd's positions: it asks for velocities, holds them for a tick and takes the
// links that it is told to. It judges what happens by geometry of its own.
class CrowdGame {
 public:
  using Ask = std::function<absl::StatusOr<CrowdAnswer>(const CrowdQuery&, SearchContext&)>;
  // How far a unit's rim is inside a wall.
  using WallDepth = std::function<double(const CrowdUnit&)>;

  struct Tally {
    std::int64_t steps = 0;              // One for each unit and tick.
    std::int64_t overlapping_steps = 0;  // By more than a thousandth of the radius.
    double deepest_overlap = 0;
    double deepest_in_wall = 0;
    double most_speed = 0;  // As a share of the unit's own.
    std::int64_t routes = 0;
    double cpu_seconds = 0;  // Of the server.
  };

  // The map must outlive this, and may be edited meanwhile.
  explicit CrowdGame(const AsciiMap& map, const Profile& profile = {});
  CrowdGame(Ask ask, WallDepth wall_depth, double storey);

  // Gives the unit the next id.
  CrowdUnit& Add(Spot position, std::optional<Spot> goal, double radius = 0.4, double speed = 3);

  const CrowdAnswer& Tick();
  // Ticks until `done`, and returns the seconds that took: infinity if `most_seconds` pass first.
  double RunUntil(const std::function<bool()>& done, double most_seconds);
  // Until none is on its way.
  double RunUntilAllArrive(double most_seconds);
  // Until none is left, where a unit leaves once it is within 1 of its goal.
  double RunUntilAllLeave(double most_seconds);

  double DistanceToGoal(std::size_t unit) const;

  CrowdQuery query = {.seconds = 0.1};
  CrowdAnswer answer;
  Tally tally;
  SeekerMemory memory;
  std::vector<std::string> links_taken;

 private:
  void JudgeOverlaps();

  Ask ask_;
  WallDepth wall_depth_;
  double storey_;
  std::uint64_t last_id_ = 0;
  Workspace workspace_;
};

// Where a cell's centre is, on squares or hexes.
Vector2 CentreOn(Topology topology, Cell cell);
double DepthInWalls(const MapView& view, const CrowdUnit& unit);

}  // namespace wayline::server
