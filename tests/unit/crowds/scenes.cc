#include "tests/unit/crowds/scenes.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "server/agents/vectors.h"

namespace wayline::server {
namespace {

Spot Shifted(SplitMix& random, double x, double y) {
  return {{x + 0.1 * random.Fraction() - 0.05, y + 0.1 * random.Fraction() - 0.05}};
}

std::vector<AsciiMap::Rows> ScatteredFloors(const Errands& errands, SplitMix& random) {
  std::vector<AsciiMap::Rows> floors(errands.floors, OpenRows(errands.side, errands.side));
  for (AsciiMap::Rows& rows : floors) {
    const auto paint = [&](char symbol, double share) {
      for (int block = 0; block < share * errands.side * errands.side / 4; ++block) {
        const std::size_t x = random.Below(errands.side - 1);
        const std::size_t y = random.Below(errands.side - 1);
        rows[y][x] = rows[y][x + 1] = rows[y + 1][x] = rows[y + 1][x + 1] = symbol;
      }
    };
    if (errands.mixed) paint('~', 0.05);
    paint('#', errands.walls);
  }
  return floors;
}

}  // namespace

AsciiMap::Rows OpenRows(int width, int height) {
  return AsciiMap::Rows(height, std::string(width, '.'));
}

AsciiMap::Rows RowsWithGap(int width, int height, int column, int first, int gap) {
  AsciiMap::Rows rows = OpenRows(width, height);
  for (int y = 0; y < height; ++y) rows[y][column] = y >= first && y < first + gap ? '.' : '#';
  return rows;
}

ScenePtr Circle(int units, std::uint64_t seed) {
  SplitMix random(seed);
  const double radius = units / 4.0;
  const double middle = std::ceil(radius) + 10;
  auto scene = std::make_unique<CrowdScene>(AsciiMap(OpenRows(2 * middle, 2 * middle)));
  for (int i = 0; i < units; ++i) {
    const double x = radius * std::cos(2 * std::numbers::pi * i / units);
    const double y = radius * std::sin(2 * std::numbers::pi * i / units);
    scene->game.Add(Shifted(random, middle + x, middle + y), Spot{{middle - x, middle - y}});
  }
  return scene;
}

ScenePtr Corridor(int units, std::uint64_t seed) {
  SplitMix random(seed);
  auto scene = std::make_unique<CrowdScene>(AsciiMap(OpenRows(80, 12)));
  for (const int side : {-1, 1}) {
    for (int i = 0; i < units / 2; ++i) {
      const auto [file, lane] = std::div(i, 8);
      const double y = 1.5 + 1.3 * lane;
      scene->game.Add(Shifted(random, 40 + side * (6 + 1.3 * file), y),
                      Spot{{40.0 - side * 35, y}});
    }
  }
  return scene;
}

ScenePtr Room(int units, int gap, std::uint64_t seed) {
  SplitMix random(seed);
  auto scene = std::make_unique<CrowdScene>(AsciiMap(RowsWithGap(50, 30, 30, 4, gap)));
  for (int i = 0; i < units; ++i) {
    const auto [file, lane] = std::div(i, 20);
    scene->game.Add(Shifted(random, 26 - 1.3 * file, 2 + 1.3 * lane), Spot{{45, 5.0 + lane}});
  }
  return scene;
}

ScenePtr Door(int units, std::uint64_t seed) {
  SplitMix random(seed);
  auto scene = std::make_unique<CrowdScene>(AsciiMap(RowsWithGap(13, 9, 6, 4, 1)));
  for (int i = 0; i < units; ++i) {
    const auto [file, lane] = std::div(i / 2, 5);
    const double x = (i % 2 == 0 ? 1 : -1) * (4 - file);
    const double y = 0.5 + (4 + 2 * lane) % 10;
    const Spot start = seed == 0 ? Spot{{6.5 + x, y}} : Shifted(random, 6.5 + x, y);
    scene->game.Add(start, Spot{{6.5 - std::copysign(4, x), y}});
  }
  return scene;
}

ScenePtr Gathering(int units, std::uint64_t seed) {
  SplitMix random(seed);
  auto scene = std::make_unique<CrowdScene>(AsciiMap(RowsWithGap(96, 42, 44, 18, 6)));
  for (int i = 0; i < units; ++i) {
    const auto [file, lane] = std::div(i, 20);
    const double radius = i % 10 == 0 ? 0.9 : 0.3 + 0.1 * random.Below(3);
    scene->game.Add(Shifted(random, 40 - 2 * file, 2 + 2 * lane), Spot{{75, 21}}, radius);
  }
  return scene;
}

ScenePtr Scattered(const Errands& errands, std::uint64_t seed) {
  SplitMix random(seed);
  auto scene = std::make_unique<CrowdScene>(
      AsciiMap(errands.topology, ScatteredFloors(errands, random)), Profile{.takes_links = true});
  const MapView view = scene->map.View();
  const auto spot_of = [&](Place place) {
    return Spot{CentreOn(errands.topology, place.cell), static_cast<double>(place.floor)};
  };
  const auto draw = [&](Cell near, int reach, int floor, double radius) {
    const auto within = [&](int middle) {
      const int low = std::max(middle - reach, 0);
      return low + static_cast<int>(random.Below(std::min(middle + reach + 1, errands.side) - low));
    };
    while (true) {
      const Place place = {{within(near.x), within(near.y)}, floor};
      if (DepthInWalls(view, {.position = spot_of(place), .radius = radius}) == 0) return place;
    }
  };

  std::vector<Link> stairs;
  stairs.reserve(2 * errands.floors);
  for (int i = 0; i < 2 * (errands.floors - 1); ++i) {
    stairs.push_back({.name = "stairs" + std::to_string(i),
                      .from = view.floors().ToSheet(draw({}, errands.side, i / 2, 2)),
                      .to = view.floors().ToSheet(draw({}, errands.side, i / 2 + 1, 2)),
                      .two_way = true});
  }
  if (!stairs.empty()) scene->map.PutLinks(stairs);

  std::vector<CrowdUnit>& units = scene->game.query.units;
  while (static_cast<int>(units.size()) < errands.units) {
    const double radius = errands.mixed ? 0.15 + 0.7 * std::pow(random.Fraction(), 2) : 0.4;
    const Place start = draw({}, errands.side, random.Below(errands.floors), radius);
    const Spot position = spot_of(start);
    const auto overlaps = [&](const CrowdUnit& other) {
      return other.position.level == position.level &&
             Length(other.position.at - position.at) < other.radius + radius;
    };
    if (std::ranges::any_of(units, overlaps)) continue;
    const Place goal =
        draw(start.cell, errands.farthest_goal, random.Below(errands.floors), radius);
    CrowdUnit& unit = scene->game.Add(position, spot_of(goal), radius);
    if (!errands.mixed) continue;
    unit.max_speed = 1.5 + 4 * random.Fraction();
    unit.priority = static_cast<int>(random.Below(3));
    if (random.Below(8) == 0) unit.goal.reset();
  }
  return scene;
}

}  // namespace wayline::server
