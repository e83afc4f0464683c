#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "client/studies/common/served_board.h"

namespace wayline::studies {

// One run of the chase, the same for every algorithm.
struct Course {
  Cell seeker_start;
  // The target's round, cell by cell. The first follows the last.
  std::vector<Cell> patrol;
};

struct CourseOptions {
  int runs = 20;
  std::uint64_t seed = 1;
  // What is left empty is drawn anew for each run, from cells that are connected with the rest.
  std::optional<Cell> start;
  std::vector<Cell> waypoints;
};

// Asks the server for the target's way from each waypoint to the next.
absl::StatusOr<std::vector<Course>> PlanCourses(const Client& client, const Board& board,
                                                const CourseOptions& options);

}  // namespace wayline::studies
