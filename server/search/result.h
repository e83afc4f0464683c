#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "server/search/query.h"
#include "server/search/route.h"
#include "server/spaces/hops.h"
#include "server/world/cell.h"

// The answers. Meanings are in proto/wayline/v1/queries.proto; enums have its numbers. Cells are on
// the sheet, or loose (spaces/places.h).

namespace wayline::server {

enum class Outcome : std::uint8_t { kFound = 1, kPartial, kNone };

// Why the outcome is not kFound.
enum class Reason : std::uint8_t {
  kNone,
  kOutOfBounds,
  kStartBlocked,
  kGoalBlocked,
  kUnreachable,
  kBudget,
  kGaveUp,
  kMaxCost,
};

enum class TraceEvent : std::uint8_t { kOpened = 1, kClosed, kOpenedBackward, kClosedBackward };

struct TraceEntry {
  Cell cell;
  TraceEvent event;
};

// Where a unit intercepts its target, and when both are there.
struct Meeting {
  Cell cell;
  double seconds = 0;
};

// A worker keeps one and reuses its lists, so that a query allocates nothing.
struct SearchResult : Route {
  Outcome outcome = Outcome::kNone;
  Reason reason = Reason::kNone;
  double cost = 0;
  int goal_index = 0;
  std::string_view algorithm;  // Of static storage.
  bool optimal = false;
  bool resumed = false;
  bool truncated = false;
  std::uint64_t expanded = 0;
  std::vector<TraceEntry> trace;
  bool trace_truncated = false;
  std::optional<Meeting> meeting;

  void Clear() {
    path.clear();
    links.clear();
    trace.clear();
    SearchResult fresh;
    fresh.path = std::move(path);
    fresh.links = std::move(links);
    fresh.trace = std::move(trace);
    *this = std::move(fresh);
  }
};

struct SightAnswer {
  std::optional<Cell> blocker;  // Empty if the line is clear.
};

struct ReachableAnswer {
  Reason reason = Reason::kNone;  // kNone if it is reachable.
};

struct AreaAnswer {
  std::vector<Cell> cells;
  std::vector<double> costs;
  Reason reason = Reason::kNone;
};

struct RandomCellAnswer {
  std::optional<Cell> cell;
  Reason reason = Reason::kNone;
};

struct ValidateAnswer {
  std::optional<Cell> blocker;  // Empty if the path is valid.
  int leg_index = 0;
  double cost = 0;
};

// Two lists with an entry for each cell of the sheet, row by row.
struct MatrixAnswer {
  std::vector<double> costs;    // A row for each start; infinite where there is no path.
  std::vector<int> assignment;  // By start: a goal, or -1.
};

struct SteerAnswer {
  Vector2 heading;
  bool brake = false;
  bool escaping = false;
  bool resumed = false;
};

}  // namespace wayline::server
