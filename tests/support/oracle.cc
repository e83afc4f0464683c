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
    : floors_(map.content()->floors()),
      geometry_(map.content()->topology()),
      diagonal_(profile.diagonal),
      size_(profile.size),
      terrain_costs_(floors_.width(), floors_.sheet_height()) {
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
    if (Passable(cell) && !(start && Covers(*start, cell))) terrain_costs_[cell] = kNoWay;
  }
  map.content()->links().ForEach([&](const LinkPtr& link) {
    if (!profile.takes_links || (link->max_size != 0 && size_ > link->max_size) ||
        std::ranges::count(profile.without_link_kinds, link->kind) > 0 || !Fits(link->from) ||
        !Fits(link->to)) {
      return;
    }
    ways_.push_back(*link);
    if (link->two_way) ways_.push_back(link->Between(link->to, link->from));
  });
}

bool Oracle::Passable(Cell cell) const {
  return floors_.OnAFloor(cell) && terrain_costs_.Reaches(cell);
}

bool Oracle::Fits(Cell position) const {
  if (!Passable(position)) return false;
  const int first = geometry_.hex() ? 1 - size_ : 0;
  for (int y = first; y < size_ && size_ > 1; ++y) {
    for (int x = first; x < size_; ++x) {
      const Cell cell = position + Cell{x, y};
      if (!Passable(cell) && geometry_.Steps(position, cell) < size_) return false;
    }
  }
  return true;
}

bool Oracle::Covers(Cell position, Cell cell) const { return Gap(position, cell, 1) == 0; }

std::vector<Cell> Oracle::Cells() const {
  std::vector<Cell> cells;
  for (int y = 0; y < floors_.sheet_height(); ++y) {
    for (int x = 0; x < floors_.width() && !floors_.IsGutter(y); ++x) cells.push_back({x, y});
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
  if (geometry_.Steps(from, to) != 1 || !Fits(to)) return std::nullopt;
  if (dx == 0 || dy == 0 || geometry_.hex()) return terrain_costs_[to];
  const int open_sides = Fits({to.x, from.y}) + Fits({from.x, to.y});
  const bool legal = diagonal_ == Diagonal::kAlways ||
                     (diagonal_ == Diagonal::kOneSide && open_sides >= 1) ||
                     (diagonal_ == Diagonal::kStrict && open_sides == 2);
  if (!legal) return std::nullopt;
  return std::sqrt(2.0) * terrain_costs_[to];
}

Oracle::Distances Oracle::Flood(Cell start, bool count_steps) const {
  using Entry = std::tuple<double, int, int>;
  Distances settled(floors_.width(), floors_.sheet_height());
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
    for (const Link& way : ways_) {
      if (way.from.x != x || way.from.y != y) continue;
      queue.emplace(distance + (count_steps ? 1 : way.cost), way.to.x, way.to.y);
    }
  }
  return settled;
}

Cell Oracle::Eye(Cell position, Cell target) const {
  if (geometry_.hex()) return position;
  const auto nearest = [&](std::int64_t first, std::int64_t wanted) {
    return static_cast<int>(std::clamp(wanted, first, first + size_ - 1));
  };
  return {nearest(position.x, target.x), nearest(position.y, target.y)};
}

double Oracle::Gap(Cell position, Cell goal, double range) const {
  if (!SameFloor(position, goal)) return kNoWay;
  if (geometry_.hex())
    return std::max(0, geometry_.Steps(position, goal) - (range > 0 ? size_ - 1 : 0));
  const Cell from = range > 0 ? Eye(position, goal) : position;
  const double dx = static_cast<double>(goal.x) - from.x;
  const double dy = static_cast<double>(goal.y) - from.y;
  return std::sqrt(dx * dx + dy * dy);
}

bool Oracle::Sees(Cell from, Cell to, std::optional<Cell> ignored) const {
  return SameFloor(from, to) &&
         std::ranges::all_of(geometry_.Line(from, to), [&](const Geometry::Stretch& stretch) {
           return std::ranges::any_of(stretch.cells,
                                      [&](Cell cell) { return Passable(cell) || cell == ignored; });
         });
}

std::optional<double> Oracle::Walk(std::span<const Cell> path) const {
  if (path.empty() || !Fits(path[0])) return std::nullopt;
  double total = 0;
  Cell position = path[0];
  for (const Cell end : path.subspan(1)) {
    const std::vector<Cell> run = geometry_.Run(position, end);
    if (run.empty()) return std::nullopt;
    for (const Cell next : run) {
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
    const std::optional<double> cost = LineCost(path[i - 1], path[i]);
    if (!cost) return std::nullopt;
    total += *cost;
  }
  return total;
}

std::optional<double> Oracle::LineCost(Cell from, Cell to) const {
  if (!SameFloor(from, to)) return std::nullopt;
  const bool may_cut_corner = StepCost(from, to).has_value();
  double total = 0;
  for (const auto& [cells, length] : geometry_.Line(from, to)) {
    double cheapest = kNoWay;
    for (const Cell cell : cells) {
      if (Fits(cell)) cheapest = std::min(cheapest, terrain_costs_[cell]);
    }
    if (cheapest < kNoWay) {
      total += length * cheapest;
    } else if (!may_cut_corner) {
      return std::nullopt;
    }
  }
  return total;
}

std::optional<double> Oracle::Follow(const Route& route) const {
  if (route.path.empty() || !Fits(route.path[0])) return std::nullopt;
  double total = 0;
  auto use = route.links.begin();
  for (int i = 0; i + 1 < std::ssize(route.path); ++i) {
    const std::span<const Cell> leg(&route.path[i], 2);
    std::optional<double> cost;
    if (use != route.links.end() && use->index == i) {
      for (const Link& way : ways_) {
        if (way.name == use->link->name && way.from == leg[0] && way.to == leg[1]) cost = way.cost;
      }
      ++use;
    } else {
      cost = route.any_angle ? WalkAnyAngle(leg) : Walk(leg);
    }
    if (!cost) return std::nullopt;
    total += *cost;
  }
  return use == route.links.end() ? std::optional(total) : std::nullopt;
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

AsciiMap RandomMap(std::mt19937& random, const GridKind& kind, const std::string& symbols) {
  std::vector floors(kind.floors, RandomRows(random, symbols));
  for (int floor = 1; floor < kind.floors; ++floor) {
    for (std::string& row : floors[floor]) std::ranges::shuffle(row, random);
    std::ranges::shuffle(floors[floor], random);
  }
  AsciiMap map(kind.topology, floors);
  if (!kind.links) return map;

  const std::vector<Cell> cells = Oracle(map).Cells();
  // The most are more than a lower bound has bundles for.
  std::vector<Link> links(PickFrom(std::array{2, 8, 30, 120}, random));
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Cell from = PickFrom(cells, random);
    const Cell near = from + PickFrom(kSteps, random) * (1 + random() % 3);
    const bool stays_near = random() % 3 == 0 && map.content()->floors().OnAFloor(near);
    links[i] = {.name = std::to_string(i),
                .from = from,
                .to = stays_near ? near : PickFrom(cells, random),
                .cost = PickFrom(std::array{0.0, 0.3, 1.0, 7.0, 40.0}, random),
                .kind = random() % 3 == 0 ? "rope" : "stairs",
                .max_size = PickFrom(std::array{0, 0, 1, 2}, random),
                .two_way = random() % 2 == 0};
  }
  map.PutLinks(links);
  return map;
}

}  // namespace wayline::server
