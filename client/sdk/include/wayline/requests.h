// Shorthand for the common requests. Each Add function returns the message that it added, so that
// the caller can set the rest of its fields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "wayline/cells.h"

namespace wayline {

// An empty `algorithm` is "auto".
v1::Group& AddGroup(v1::Batch& batch, std::string_view map, std::string_view algorithm = {});

v1::Query& AddPath(v1::Group& group, Cell start, Cell goal);
// To whichever goal is cheapest.
v1::Query& AddPathToNearest(v1::Group& group, Cell start, std::span<const Cell> goals);
v1::Query& AddSight(v1::Group& group, Cell from, Cell to);
v1::Query& AddReachable(v1::Group& group, Cell start, Cell goal);
v1::Query& AddArea(v1::Group& group, Cell start, double max_cost);
v1::Query& AddRandomCell(v1::Group& group, Cell start, double radius_cells, std::uint64_t seed);
v1::Query& AddFlee(v1::Group& group, Cell start, std::span<const Cell> threats,
                   double distance_cells);
// Meets a target that walks `route`, which is cells or turning points from where it is now. Speeds
// are in cost a second.
v1::Query& AddIntercept(v1::Group& group, Cell start, std::span<const Cell> route, double speed,
                        double target_speed);
v1::Query& AddValidate(v1::Group& group, std::span<const Cell> path);
// Whether an earlier answer can still be walked, by the same links.
v1::Query& AddValidateAnswer(v1::Group& group, const v1::PathAnswer& path);

// The cost from each start to each goal. No goals takes those that the group shares.
v1::Query& AddMatrix(v1::Group& group, std::span<const Cell> starts,
                     std::span<const Cell> goals = {});
// A different goal for each start, at the least total cost. The answer is a matrix's, without
// costs.
v1::Query& AddAssignment(v1::Group& group, std::span<const Cell> starts,
                         std::span<const Cell> goals = {});

// These two are sent once for all of a group's queries.
void ShareGoals(v1::Group& group, std::span<const Cell> goals);
void ShareAvoidedCells(v1::Group& group, std::span<const Cell> cells);
// To whichever of the goals that the group shares is cheapest.
v1::Query& AddPathToSharedGoals(v1::Group& group, Cell start);

// Blocks the cells for this query only.
void AddAvoidedCells(v1::Query& query, std::span<const Cell> cells);

// For this kind of unit, the terrain costs `cost`, even if the legend blocks it.
void OverrideCost(v1::Profile& profile, std::string_view symbol, double cost);
// This kind of unit cannot enter the terrain.
void BlockTerrain(v1::Profile& profile, std::string_view symbol);

struct Rect {
  int x = 0;
  int y = 0;
  int width = 1;
  int height = 1;
  int floor = 0;

  friend bool operator==(const Rect&, const Rect&) = default;

  // `auto [x, y, width, height] = rect` binds those four, and leaves the floor out.
  template <std::size_t kIndex>
  constexpr int& get() {
    return std::get<kIndex>(std::tie(x, y, width, height));
  }
  template <std::size_t kIndex>
  constexpr const int& get() const {
    return std::get<kIndex>(std::tie(x, y, width, height));
  }
};

Rect ToRect(const v1::Rect& rect);
void SetRect(v1::Rect* message, Rect rect);

// These three raise what cells cost to enter, for this group only. Overlaps add up.
v1::ExtraCost& AddExtraCost(v1::Group& group, Rect rect, double cost);
v1::ExtraCost& AddExtraCost(v1::Group& group, std::span<const Cell> cells, double cost);
// `levels` has one for each cell of the rectangle, row by row.
v1::ExtraCost& AddExtraCostRaster(v1::Group& group, Rect rect, std::span<const std::uint8_t> levels,
                                  double cost_of_a_level);

// Gives the rectangle a terrain: "#" blocks it and "." opens it.
v1::Paint& AddPaint(v1::EditMapRequest& edit, Rect rect, std::string_view symbol);
// Blocks the rectangle until the obstacle is removed or placed elsewhere.
v1::Obstacle& AddObstacle(v1::EditMapRequest& edit, std::string_view name, Rect rect);
// An obstacle that gives its terrain only to passable cells, and so never opens a wall.
v1::Obstacle& AddHazard(v1::EditMapRequest& edit, std::string_view name, Rect rect,
                        std::string_view symbol);
// Of a hazard too. A missing name refuses the edit, unless it has `ignore_missing`.
void AddObstacleRemoval(v1::EditMapRequest& edit, std::string_view name);
// A one-way step that costs `cost` in all. A name in use moves that link.
v1::Link& AddLink(v1::EditMapRequest& edit, std::string_view name, Cell from, Cell to,
                  double cost = 1);
v1::Link& AddTwoWayLink(v1::EditMapRequest& edit, std::string_view name, Cell from, Cell to,
                        double cost = 1);
void AddLinkRemoval(v1::EditMapRequest& edit, std::string_view name);
// The edit commits only if `to` can still be reached from `from`.
v1::Connection& AddKeepConnected(v1::EditMapRequest& edit, Cell from, Cell to);

// A map kept in one server's memory only. A lease of 0 takes the server's default.
v1::Lifetime Ephemeral(std::uint32_t idle_lease_seconds = 0);

}  // namespace wayline

template <>
struct std::tuple_size<wayline::Rect> : std::integral_constant<std::size_t, 4> {};
template <std::size_t kIndex>
struct std::tuple_element<kIndex, wayline::Rect> : std::type_identity<int> {};
