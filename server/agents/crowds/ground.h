#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/agents/crowds/crowd_query.h"
#include "server/agents/crowds/geometry.h"

namespace wayline::server::crowds {

// The farthest that a disc moves in one tick, which bounds the walls that it must mind.
inline constexpr double kLongestDiscStep = 32;

// The share of its radius that a disc needs, so that one which exactly fills a gap fits it.
inline constexpr double kSnug = 1 - 1e-5;

// A spot on open ground.
struct Footing {
  Spot spot() const { return {at, level}; }

  Vector2 at;
  double level = 0;
  std::uint32_t patch = 0;  // The ground's own: on a mesh, the polygon.
};

// Open ground lies on its Sideways side.
using Wall = Segment;

// A stretch on foot, and the link that leads from its end to the start of the next.
struct Stretch {
  std::vector<Spot> points;  // At least one.
  std::string link;          // Empty for the last.
};
using Way = std::vector<Stretch>;

// All that a crowd knows of a map. One serves one tick, and charges its work to that query.
class Ground {
 public:
  struct Traits {
    std::uint64_t stamp = 0;  // While it stays the same, so do the best ways.
    double storey = 0;        // Discs meet only if their levels differ by less.
    bool one_cost = true;
    bool snaps_goals = false;  // A goal in a wall stands for the open ground that is near.
  };
  struct Placing {
    enum class Kind : std::uint8_t { kOpen, kInWall, kOffMap };

    Kind kind = Kind::kOffMap;
    // The spot itself if it is open, and otherwise any open ground that is near.
    std::optional<Footing> footing = {};
  };
  // Neither member is set if the budget refused.
  struct Routing {
    Way way = {};
    DiscFault fault = DiscFault::kNone;
  };

  virtual ~Ground() = default;

  virtual Traits traits() const = 0;
  // How far the centre of such a disc must stay from walls.
  virtual double Clearance(double radius) const = 0;
  // The spot's numbers must be finite.
  virtual Placing Place(const Spot& spot) const = 0;
  virtual double CostAt(const Footing& footing) const = 0;

  // Appends every wall within `reach` that faces the footing, and perhaps some others.
  virtual void AppendWalls(const Footing& footing, double reach,
                           std::vector<Wall>& walls) const = 0;
  // Where a straight walk ends, unless it would come nearer to a wall than `clearance`.
  virtual std::optional<Footing> Walk(const Footing& from, Vector2 to, double clearance) const = 0;
  // The level at the end of a step that no wall stops.
  virtual double LevelAfter(const Footing& from, Vector2 step) const = 0;
  // A way that a disc can follow, from `start` to `goal`.
  virtual Routing FindWay(const Footing& start, const Footing& goal, double radius) = 0;
};

}  // namespace wayline::server::crowds
