#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "server/world/cell.h"
#include "server/world/floors.h"

// What can be asked. Meanings are in proto/wayline/v1/queries.proto. Cells are on the sheet or
// anywhere off it (spaces/places.h); numbers are finite and not negative.

namespace wayline::server {

using Goals = absl::InlinedVector<Cell, 2>;
// Cells blocked for one query only.
using Avoid = std::span<const Cell>;

enum class Encoding : std::uint8_t { kTurns, kCells, kNone };

// Shared by a group's path and flee queries. Zero turns a limit or a radius off.
struct PathOptions {
  Encoding encoding = Encoding::kTurns;
  bool partial = false;
  bool smooth = false;
  int snap_radius = 0;
  int max_steps = 0;
  int max_trace_events = 0;
  std::uint64_t max_expansions = 0;
  double turn_cost = 0;
  double max_cost = 0;

  bool operator==(const PathOptions&) const = default;
};

struct PathQuery {
  Cell start;
  Goals goals;  // At least one.
  double range = 0;
  bool require_sight = false;
  std::uint64_t seed = 0;
};

struct SightQuery {
  Cell from;
  Cell to;
};

struct ReachableQuery {
  Cell start;
  Cell goal;
};

struct AreaQuery {
  Cell start;
  double max_cost = 0;
};

struct RandomCellQuery {
  Cell start;
  double radius = 0;
  std::uint64_t seed = 0;
};

struct FleeQuery {
  Cell start;
  std::vector<Cell> threats;  // At least one.
  double distance = 0;
};

// Says that a link leads from the path's point of this index to the next.
struct NamedLink {
  std::string name;
  std::size_t index = 0;
};

struct ValidateQuery {
  std::vector<Cell> path;  // At least one cell.
  bool any_angle = false;
  std::vector<NamedLink> links;
};

inline constexpr std::size_t kMaxRouteCells = 65'536;

struct InterceptQuery {
  Cell start;
  std::vector<Cell> route;
  std::vector<NamedLink> links;
  double speed = 0;  // These two may be any number.
  double target_speed = 0;
};

struct MatrixQuery {
  std::vector<Cell> starts;  // At least one of each.
  Goals goals;
  bool assign = false;
  bool omit_costs = false;
};

struct FlowFieldQuery {
  Goals goals;  // At least one.
  double max_cost = 0;
  std::optional<FloorRect> window;  // Otherwise the whole sheet.
};

// In cells. Cell (x, y) spans x to x + 1 and y to y + 1.
struct Vector2 {
  double x = 0;
  double y = 0;

  bool operator==(const Vector2&) const = default;
};

struct Disc {
  Vector2 position;
  Vector2 velocity;
  double radius = 0;
};

struct SteerQuery {
  Disc unit;
  Vector2 goal;
  std::vector<Disc> obstacles;
  int floor = 0;
};

}  // namespace wayline::server
