#include "client/studies/chase/course.h"

#include <fmt/core.h>

#include "client/studies/common/flood.h"
#include "client/studies/common/random.h"

namespace wayline::studies {
namespace {

constexpr std::size_t kDrawnWaypoints = 4;

// Where starts and waypoints are drawn: the region of those that were given, or the largest.
absl::StatusOr<std::vector<Cell>> PlayingField(const Board& board, const CourseOptions& options) {
  std::vector<Cell> given = options.waypoints;
  if (options.start) given.push_back(*options.start);
  for (const Cell cell : given) {
    if (board.IsOpen(cell)) continue;
    return absl::InvalidArgumentError(
        fmt::format("{},{} is not an open cell of {}", cell.x, cell.y, board.name()));
  }
  if (given.empty()) return SplitByMainRegion(board, board.OpenCells()).inside;
  Flood flood(board);
  const std::span<const Cell> region = flood.Region(given[0]);
  for (const Cell cell : given) {
    if (flood.Reached(cell)) continue;
    return absl::InvalidArgumentError(fmt::format("no path on {} joins {},{} and {},{}",
                                                  board.name(), given[0].x, given[0].y, cell.x,
                                                  cell.y));
  }
  return std::vector<Cell>(region.begin(), region.end());
}

}  // namespace

absl::StatusOr<std::vector<Course>> PlanCourses(const Client& client, const Board& board,
                                                const CourseOptions& options) {
  const absl::StatusOr<std::vector<Cell>> field = PlayingField(board, options);
  if (!field.ok()) return field.status();
  if (field->size() < 2) {
    return absl::FailedPreconditionError(
        fmt::format("a chase on {} needs two open cells that are connected", board.name()));
  }

  std::vector<Course> courses;
  for (int run = 0; run < options.runs; ++run) {
    Random random(options.seed, run);
    const auto draw = [&] { return (*field)[random.Below(field->size())]; };
    Course& course = courses.emplace_back(Course{.seeker_start = options.start.value_or(draw())});
    std::vector<Cell> stops = options.waypoints;
    while (options.waypoints.empty() && stops.size() < kDrawnWaypoints) stops.push_back(draw());

    v1::Batch batch;
    v1::Group& group = AddGroup(batch, board.name(), "astar");
    for (std::size_t i = 0; i < stops.size(); ++i) {
      AddPath(group, stops[i], stops[(i + 1) % stops.size()]);
    }
    for (const v1::Result& result : client.Answer(std::move(batch))) {
      if (absl::Status status = CheckAnswer(board, result); !status.ok()) return status;
      const std::vector<Cell> leg = PathCells(result.path());
      if (!leg.empty()) course.patrol.insert(course.patrol.end(), leg.begin(), leg.end() - 1);
    }
    if (course.patrol.empty()) course.patrol.push_back(stops[0]);  // It stands still.
  }
  return courses;
}

}  // namespace wayline::studies
