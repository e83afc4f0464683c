#include "tests/support/oracle.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <queue>
#include <tuple>

namespace wayline::server {
namespace {

constexpr double kNoWay = std::numeric_limits<double>::infinity();

}  // namespace

Oracle::Distances::Distances(int width, int height)
    : width_(width), values_(width * height, kNoWay) {}

bool Oracle::Distances::Reaches(Cell cell) const { return (*this)[cell] < kNoWay; }

Oracle::Oracle(const AsciiMap& map, const Profile& profile, std::span<const Cell> avoid,
               std::optional<Cell> start)
    : width_(map.content()->cells().width()),
      height_(map.content()->cells().height()),
      diagonal_(profile.diagonal),
      size_(profile.size),
      terrain_costs_(width_, height_) {
  const Legend& legend = map.content()->legend();
  std::vector<double> costs;
  for (const Terrain& terrain : legend.terrains()) {
    costs.push_back(terrain.blocked ? kNoWay : terrain.cost);
  }
  for (const CostOverride& change : profile.costs) {
    costs[legend.Find(change.terrain).value()] = change.cost.value_or(kNoWay);
  }
  for (const Cell cell : Cells()) terrain_costs_[cell] = costs[map.content()->cells().At(cell)];
  for (const Cell cell : avoid) {
    const bool under_unit = start && NearestCovered(*start, cell) == cell;
    if (Passable(cell) && !under_unit) terrain_costs_[cell] = kNoWay;
  }
}

bool Oracle::Passable(Cell cell) const {
  return cell.x >= 0 && cell.y >= 0 && cell.x < width_ && cell.y < height_ &&
         terrain_costs_.Reaches(cell);
}

bool Oracle::Fits(Cell position) const {
  for (int y = 0; y < size_; ++y) {
    for (int x = 0; x < size_; ++x) {
      if (!Passable(position + Cell{x, y})) return false;
    }
  }
  return true;
}

std::vector<Cell> Oracle::Cells() const {
  std::vector<Cell> cells;
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x) cells.push_back({x, y});
  }
  return cells;
}

std::vector<Cell> Oracle::OpenPositions() const {
  std::vector<Cell> cells = Cells();
  std::erase_if(cells, [&](Cell cell) { return !Fits(cell); });
  return cells;
}

std::optional<double> Oracle::StepCost(Cell from, Cell to) const {
  const auto [dx, dy] = to - from;
  if (std::max(std::abs(dx), std::abs(dy)) != 1 || !Fits(to)) return std::nullopt;
  if (dx == 0 || dy == 0) return terrain_costs_[to];
  const int open_sides = Fits({to.x, from.y}) + Fits({from.x, to.y});
  const bool legal = diagonal_ == Diagonal::kAlways ||
                     (diagonal_ == Diagonal::kOneSide && open_sides >= 1) ||
                     (diagonal_ == Diagonal::kStrict && open_sides == 2);
  if (!legal) return std::nullopt;
  return std::sqrt(2.0) * terrain_costs_[to];
}

Oracle::Distances Oracle::Flood(Cell start, bool count_steps) const {
  using Entry = std::tuple<double, int, int>;
  Distances settled(width_, height_);
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  queue.emplace(0, start.x, start.y);
  while (!queue.empty()) {
    const auto [distance, x, y] = queue.top();
    queue.pop();
    if (settled.Reaches({x, y})) continue;
    settled[{x, y}] = distance;
    for (int next_y = y - 1; next_y <= y + 1; ++next_y) {
      for (int next_x = x - 1; next_x <= x + 1; ++next_x) {
        const std::optional<double> cost = StepCost({x, y}, {next_x, next_y});
        if (!cost || settled.Reaches({next_x, next_y})) continue;
        queue.emplace(distance + (count_steps ? 1 : *cost), next_x, next_y);
      }
    }
  }
  return settled;
}

Cell Oracle::NearestCovered(Cell position, Cell target) const {
  const auto nearest = [&](std::int64_t first, std::int64_t wanted) {
    return static_cast<int>(std::clamp(wanted, first, first + size_ - 1));
  };
  return {nearest(position.x, target.x), nearest(position.y, target.y)};
}

double Oracle::Gap(Cell position, Cell goal, double range) const {
  const auto [dx, dy] = goal - (range > 0 ? NearestCovered(position, goal) : position);
  return std::sqrt(dx * dx + dy * dy);
}

std::vector<Cell> Oracle::Touched(Cell from, Cell to) {
  const auto [dx, dy] = to - from;
  std::vector<Cell> cells;
  for (int y = std::min(from.y, to.y); y <= std::max(from.y, to.y); ++y) {
    for (int x = std::min(from.x, to.x); x <= std::max(from.x, to.x); ++x) {
      const int off_line = std::abs((x - from.x) * dy - (y - from.y) * dx);
      if (2 * off_line <= std::abs(dx) + std::abs(dy)) cells.push_back({x, y});
    }
  }
  return cells;
}

bool Oracle::Sees(Cell from, Cell to) const {
  return std::ranges::all_of(Touched(from, to), [&](Cell cell) { return Passable(cell); });
}

std::optional<double> Oracle::Walk(std::span<const Cell> path) const {
  if (path.empty() || !Fits(path[0])) return std::nullopt;
  double total = 0;
  Cell position = path[0];
  for (const Cell end : path.subspan(1)) {
    const auto [dx, dy] = end - position;
    const int steps = std::max(std::abs(dx), std::abs(dy));
    if (steps == 0 || dx % steps != 0 || dy % steps != 0) return std::nullopt;
    while (position != end) {
      const Cell next = position + Cell{dx / steps, dy / steps};
      const std::optional<double> cost = StepCost(position, next);
      if (!cost) return std::nullopt;
      total += *cost;
      position = next;
    }
  }
  return total;
}

std::optional<double> Oracle::WalkAnyAngle(std::span<const Cell> path) const {
  if (path.empty() || !Fits(path[0])) return std::nullopt;
  double total = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const bool clear =
        std::ranges::all_of(Touched(path[i - 1], path[i]), [&](Cell cell) { return Fits(cell); });
    if (!clear && !StepCost(path[i - 1], path[i])) return std::nullopt;
    total += LineCost(path[i - 1], path[i]);
  }
  return total;
}

// Clips the segment to each cell's square in turn.
double Oracle::LineCost(Cell from, Cell to) const {
  const Cell line = to - from;
  double total = 0;
  for (const Cell cell : Touched(from, to)) {
    double enters = 0;
    double leaves = 1;
    for (const auto axis : {&Cell::x, &Cell::y}) {
      if (line.*axis == 0) continue;
      const double one_edge = (cell.*axis - from.*axis - 0.5) / line.*axis;
      const double other_edge = (cell.*axis - from.*axis + 0.5) / line.*axis;
      enters = std::max(enters, std::min(one_edge, other_edge));
      leaves = std::min(leaves, std::max(one_edge, other_edge));
    }
    if (leaves - enters > 1e-12) total += (leaves - enters) * terrain_costs_[cell];
  }
  return total * std::hypot(line.x, line.y);
}

std::vector<std::string> RandomRows(std::mt19937& random, const std::string& symbols) {
  int width = PickFrom(std::array{1, 5, 17, 33, 63, 64, 65, 130}, random);
  int height = 2 + random() % (width < 40 ? 36 : 12);
  if (random() % 2 == 0) std::swap(width, height);
  const unsigned walls_per_hundred = PickFrom(std::array{3, 10, 20, 35}, random);
  std::vector<std::string> rows(height, std::string(width, '#'));
  for (std::string& row : rows) {
    for (char& symbol : row) {
      if (random() % 100 >= walls_per_hundred) symbol = PickFrom(symbols, random);
    }
  }
  rows[0][0] = '.';
  return rows;
}

}  // namespace wayline::server
