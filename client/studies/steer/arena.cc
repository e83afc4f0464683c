#include "client/studies/steer/arena.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <string>

namespace wayline::studies {
namespace {

constexpr double kGoalElbowRoom = 1.2;
constexpr double kMoverRadius = 0.5;
constexpr double kMoverHeadStart = 4;  // How far from the car a mover begins, at least.

// Drawn at half scale: each character is two cells a side.
constexpr std::string_view kTrapsPlan[] = {
    "##############################",  //
    "#............................#",  //
    "#............................#",  //
    "#.....####.......####........#",  //
    "#........#..........#........#",  //
    "#........#..........#........#",  //
    "#........#..........#........#",  //
    "#.....####.......####........#",  //
    "#............................#",  //
    "#.....................#...#..#",  //
    "#.....................#...#..#",  //
    "#.....................#####..#",  //
    "#.....####.....####..........#",  //
    "#.....#........#.............#",  //
    "#.....#........#.............#",  //
    "#.....#........#.............#",  //
    "#.....####.....####..........#",  //
    "#............................#",  //
    "#............................#",  //
    "##############################",
};

Board DrawRows(const std::vector<std::string>& rows) {
  return Board::Draw(std::vector<std::string_view>(rows.begin(), rows.end()));
}

Arena TrapsArena() {
  std::vector<std::string> rows;
  for (const std::string_view line : kTrapsPlan) {
    std::string row;
    for (const char symbol : line) row.append(2, symbol);
    rows.insert(rows.end(), 2, row);
  }
  return {.name = "traps",
          .walls = DrawRows(rows),
          .start = {5, 11},
          .destination = {5, 29},
          .goal_areas = {{{26, 11}, 3}, {{48, 11}, 3}, {{49, 30}, 3}, {{25, 29}, 2}, {{8, 34}, 2}},
          .movers = 12};
}

void AddLegs(Vector centre, Vector half_size, double radius, std::vector<Body>& fixtures) {
  for (const double across : {-half_size.x, half_size.x}) {
    for (const double down : {-half_size.y, half_size.y}) {
      fixtures.push_back({centre + Vector{across, down}, radius});
    }
  }
}

// A table, seven chairs and four cans stand still; three more obstacles roll about. That makes 39.
Arena DiningArena() {
  constexpr int kWidth = 36;
  constexpr int kHeight = 26;
  std::vector<std::string> rows(kHeight, '#' + std::string(kWidth - 2, '.') + '#');
  rows.front() = rows.back() = std::string(kWidth, '#');
  Arena arena{.name = "dining",
              .walls = DrawRows(rows),
              .fixtures = {{{5, 20}, 0.6}, {{31, 5}, 0.6}, {{6, 7}, 0.6}, {{29, 21}, 0.6}},
              .start = {3, 3},
              .destination = {33, 23},
              .goal_areas = std::vector<Body>(20, {{18, 13}, 16}),
              .movers = 3};
  AddLegs({18, 13}, {7, 2.5}, 0.5, arena.fixtures);
  for (const Vector chair :
       {Vector{13, 7}, {18, 7}, {23, 7}, {13, 19}, {18, 19}, {23, 19}, {29, 13}}) {
    AddLegs(chair, {1.1, 1.1}, 0.2, arena.fixtures);
  }
  return arena;
}

}  // namespace

absl::StatusOr<Arena> Arena::Named(std::string_view name) {
  if (name == "dining") return DiningArena();
  if (name == "traps") return TrapsArena();
  return absl::InvalidArgumentError(
      fmt::format("there is no arena {:?}; choose dining or traps", name));
}

bool Arena::TouchesWall(const Body& body) const {
  const auto [x, y] = body.position;
  const auto line_at = [](double coordinate) { return static_cast<int>(std::floor(coordinate)); };
  for (int row = line_at(y - body.radius); row <= line_at(y + body.radius); ++row) {
    for (int column = line_at(x - body.radius); column <= line_at(x + body.radius); ++column) {
      const Vector nearest{std::clamp<double>(x, column, column + 1),
                           std::clamp<double>(y, row, row + 1)};
      if (!walls.IsOpen({column, row}) && Gap(body, {nearest}) < 0) return true;
    }
  }
  return false;
}

bool Arena::TouchesScenery(const Body& body) const {
  return TouchesWall(body) ||
         std::ranges::any_of(fixtures, [&](const Body& fixture) { return Gap(body, fixture) < 0; });
}

std::vector<Vector> Arena::DrawGoals(Random& random) const {
  std::vector<Vector> goals;
  while (goals.size() < goal_areas.size()) {
    const Body& area = goal_areas[goals.size()];
    const double distance = area.radius * std::sqrt(random.Fraction());
    const Vector goal =
        area.position + AtAngle(2 * std::numbers::pi * random.Fraction()) * distance;
    if (!TouchesScenery({goal, kGoalElbowRoom})) goals.push_back(goal);
  }
  return goals;
}

std::vector<Body> Arena::DrawMovers(Random& random) const {
  std::vector<Body> bodies;
  while (std::ssize(bodies) < movers) {
    const Vector position{walls.width() * random.Fraction(), walls.height() * random.Fraction()};
    const double speed = 0.5 + 0.5 * random.Fraction();
    const Body body{position, kMoverRadius,
                    AtAngle(2 * std::numbers::pi * random.Fraction()) * speed};
    if (!TouchesScenery(body) && Gap(body, {start}) > kMoverHeadStart) bodies.push_back(body);
  }
  return bodies;
}

}  // namespace wayline::studies
