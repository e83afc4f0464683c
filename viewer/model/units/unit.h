// Units as the viewer draws them, whether they are its own or a game's, to and from the protocol.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "viewer/model/grid.h"
#include "viewer/model/path_shape.h"

namespace wayline::viewer {

struct Unit {
  enum class State { kMoving, kArrived, kIdle, kFixed, kPartWay, kFailed };

  std::uint64_t id = 0;
  // Its centre, and where that was a tick ago. It does not glide along a link, so then they are
  // one.
  Point at;
  Point from;
  std::optional<Point> goal;
  // It covers cells, by its size. Otherwise it is a disc, by its radius.
  bool on_cells = true;
  int size = 1;
  double radius = 0;
  double speed = 0;  // In lengths a second. With 0 it is fixed.
  int priority = 0;
  Vector2 velocity;
  State state = State::kIdle;
  v1::UnitReason fault = v1::UNIT_REASON_UNSPECIFIED;
  bool selected = false;
};

// "unit 7: size 2, goal blocked".
std::string DescribeUnit(const Unit& unit);

// Each adds the query that moves these units. `seconds` is the length of a tick.
void AddSquadOf(v1::Group& group, const Grid& grid, std::span<const Unit> units,
                const std::string& seeker, double seconds);
void AddPlanOf(v1::Group& group, const Grid& grid, std::span<const Unit> units,
               std::chrono::milliseconds budget);
void AddCrowdOf(v1::Group& group, const v1::Layout& layout, std::span<const Unit> units,
                const std::string& seeker, double seconds);

// The units of a squad or a crowd after the tick, or those of a plan at its start. Their speeds are
// not filled in. The request may be malformed, and the result an error.
std::vector<Unit> UnitsAfter(const v1::Group& request, const v1::Result& result, const Grid& grid);

// Where each unit of a plan is at each tick.
class Routes {
 public:
  Routes() = default;
  Routes(const v1::PlanAnswer& plan, std::span<const Unit> units, const Grid& grid);

  // When the last unit arrives.
  int ticks() const { return ticks_; }
  // Puts the units where they are at a tick, coming from the one before.
  void Show(int tick, std::span<Unit> units) const;
  // What is left of a unit's route from a tick on.
  PathShape Ahead(std::size_t unit, int tick) const;

 private:
  std::vector<std::vector<Point>> routes_;
  std::set<std::pair<std::size_t, int>> hops_;  // The unit, and the tick at which it has crossed.
  int ticks_ = 0;
};

}  // namespace wayline::viewer
