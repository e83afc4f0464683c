#include "maps/generate/generate.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>

#include "maps/formats/cell.h"
#include "maps/formats/legend.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

constexpr std::array<Cell, 4> kSides = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

// A map in the making, and its dice. For the same map on every platform the generators use whole
// numbers only, no std:: distribution or shuffle, and never two throws in one call's arguments.
class Draft {
 public:
  explicit Draft(const GenerateOptions& options)
      : map(OpenMap(options.width, options.height)), engine_(options.seed) {}

  int Below(int limit) { return static_cast<int>(engine_() % limit); }
  int Between(int least, int most) { return least + Below(most - least + 1); }

  std::uint8_t& At(int x, int y) { return map.cells[static_cast<size_t>(y) * map.width + x]; }
  bool Contains(int x, int y) const { return x >= 0 && y >= 0 && x < map.width && y < map.height; }

  // Fills the rectangle with these two cells as opposite corners.
  void Fill(Cell a, Cell b, std::uint8_t terrain) {
    for (int y = std::min(a.y, b.y); y <= std::max(a.y, b.y); ++y) {
      std::fill_n(&At(std::min(a.x, b.x), y), std::abs(a.x - b.x) + 1, terrain);
    }
  }

  std::uint8_t Add(Terrain terrain) {
    map.legend.push_back(std::move(terrain));
    return map.legend.size() - 1;
  }

  GridMap map;

 private:
  std::mt19937_64 engine_;
};

// Chambers of about `size` cells a side with one-cell walls between them, stretched to fill the
// map.
class Lattice {
 public:
  Lattice(const GridMap& map, int size)
      : columns(std::max((map.width - 1) / (size + 1), 1)),
        rows(std::max((map.height - 1) / (size + 1), 1)),
        extent_{map.width - 1, map.height - 1} {}

  Cell TopLeft(Cell chamber) const {
    return {chamber.x * extent_.x / columns + 1, chamber.y * extent_.y / rows + 1};
  }
  Cell BottomRight(Cell chamber) const {
    const Cell next = TopLeft({chamber.x + 1, chamber.y + 1});
    return {next.x - 2, next.y - 2};
  }
  size_t Index(Cell chamber) const { return static_cast<size_t>(chamber.y) * columns + chamber.x; }

  // Calls `join(a, b)`, with `a` left of or above `b`, along a random depth-first tree that spans
  // the chambers, and for `loop_percent` of all other neighbours.
  template <typename Join>
  void Connect(Draft& draft, int loop_percent, const Join& join) const {
    std::vector<bool> seen(static_cast<size_t>(columns) * rows);
    std::vector<Cell> trail = {{0, 0}};
    seen[0] = true;
    while (!trail.empty()) {
      const Cell here = trail.back();
      std::array<Cell, 4> fresh;
      int count = 0;
      for (const Cell side : kSides) {
        const Cell next{here.x + side.x, here.y + side.y};
        if (Has(next) && !seen[Index(next)]) fresh[count++] = next;
      }
      if (count > 0) {
        const Cell next = fresh[draft.Below(count)];
        Index(here) < Index(next) ? join(here, next) : join(next, here);
        seen[Index(next)] = true;
        trail.push_back(next);
        continue;
      }
      trail.pop_back();
      for (const Cell next : {Cell{here.x + 1, here.y}, Cell{here.x, here.y + 1}}) {
        if (Has(next) && draft.Below(100) < loop_percent) join(here, next);
      }
    }
  }

  const int columns;
  const int rows;

 private:
  bool Has(Cell c) const { return c.x >= 0 && c.y >= 0 && c.x < columns && c.y < rows; }

  Cell extent_;
};

void HollowChambers(Draft& draft, const Lattice& lattice) {
  std::ranges::fill(draft.map.cells, kWall);
  for (int y = 0; y < lattice.rows; ++y) {
    for (int x = 0; x < lattice.columns; ++x) {
      draft.Fill(lattice.TopLeft({x, y}), lattice.BottomRight({x, y}), kFloor);
    }
  }
}

void GenerateMaze(Draft& draft, int size) {
  const Lattice lattice(draft.map, size);
  HollowChambers(draft, lattice);
  lattice.Connect(draft, 0, [&](Cell a, Cell b) {
    draft.Fill(lattice.TopLeft(a), lattice.BottomRight(b), kFloor);
  });
}

void GenerateRooms(Draft& draft, int size) {
  const Lattice lattice(draft.map, size);
  HollowChambers(draft, lattice);
  lattice.Connect(draft, 25, [&](Cell a, Cell b) {
    const Cell first = lattice.TopLeft(a);
    const Cell last = lattice.BottomRight(a);
    const Cell door = a.y == b.y ? Cell{last.x + 1, draft.Between(first.y, last.y)}
                                 : Cell{draft.Between(first.x, last.x), last.y + 1};
    draft.At(door.x, door.y) = kFloor;
  });
}

// A room of random size in each chamber, and a bent corridor between the middles of neighbours.
void GenerateDungeon(Draft& draft, int size) {
  const Lattice lattice(draft.map, size);
  std::ranges::fill(draft.map.cells, kWall);
  const auto shrink = [&](int& low, int& high) {
    const int room = high - low + 1;
    const int length = draft.Between(std::max(room / 3, std::min(room, 3)), room);
    low += draft.Below(room - length + 1);
    high = low + length - 1;
  };
  std::vector<Cell> middles;
  for (int y = 0; y < lattice.rows; ++y) {
    for (int x = 0; x < lattice.columns; ++x) {
      Cell first = lattice.TopLeft({x, y});
      Cell last = lattice.BottomRight({x, y});
      shrink(first.x, last.x);
      shrink(first.y, last.y);
      draft.Fill(first, last, kFloor);
      middles.push_back({(first.x + last.x) / 2, (first.y + last.y) / 2});
    }
  }
  lattice.Connect(draft, 20, [&](Cell a, Cell b) {
    const Cell from = middles[lattice.Index(a)];
    const Cell to = middles[lattice.Index(b)];
    const Cell bend = a.y == b.y ? Cell{to.x, from.y} : Cell{from.x, to.y};
    draft.Fill(from, bend, kFloor);
    draft.Fill(bend, to, kFloor);
  });
}

// Smooth random heights from 0 to 1,000, in four octaves.
class Relief {
 public:
  Relief(Draft& draft, int size) : size_(size), salt_(draft.Below(1 << 30)) {}

  int At(int x, int y) const {
    int sum = 0;
    for (int octave = 0; octave < 4; ++octave) {
      // Each octave is shifted, so that the lines of their lattices do not coincide.
      sum += Octave(x + 37 * octave, y + 59 * octave, std::max(size_ >> octave, 1)) << (3 - octave);
    }
    return sum / 15;
  }

 private:
  int Corner(std::uint64_t x, std::uint64_t y, std::uint64_t period) const {
    std::uint64_t bits = salt_ * 0x9E3779B97F4A7C15 + (x << 40 | y << 20 | period);
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;  // SplitMix64's mixer.
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return static_cast<int>((bits ^ bits >> 31) % 1001);
  }

  int Octave(int x, int y, int period) const {
    const auto ease = [&](int from, int to, int position) {
      const std::int64_t t = position % period;
      const std::int64_t cube = std::int64_t{period} * period * period;
      return from + static_cast<int>((to - from) * t * t * (3 * period - 2 * t) / cube);
    };
    const int left = x / period;
    const int top = y / period;
    return ease(ease(Corner(left, top, period), Corner(left + 1, top, period), x),
                ease(Corner(left, top + 1, period), Corner(left + 1, top + 1, period), x), y);
  }

  int size_;
  std::uint64_t salt_;
};

// Walls up the passable cells that cannot be reached from `start`.
void FillPockets(Draft& draft, Cell start) {
  GridMap& map = draft.map;
  std::vector<bool> reached(map.cells.size());
  for (std::vector<Cell> wave = {start}; !wave.empty();) {
    std::vector<Cell> next_wave;
    for (const Cell cell : wave) {
      if (!draft.Contains(cell.x, cell.y)) continue;
      const size_t index = static_cast<size_t>(cell.y) * map.width + cell.x;
      if (reached[index] || map.legend[map.cells[index]].blocked) continue;
      reached[index] = true;
      for (const Cell side : kSides) next_wave.push_back({cell.x + side.x, cell.y + side.y});
    }
    wave = std::move(next_wave);
  }
  for (size_t i = 0; i < reached.size(); ++i) {
    if (!reached[i] && !map.legend[map.cells[i]].blocked) map.cells[i] = kWall;
  }
}

// Lays a winding road from edge to edge, and returns its first cell.
Cell LayRoad(Draft& draft, int size, bool eastward, int share_percent, std::uint8_t road) {
  const Relief bends(draft, 2 * size);
  const int length = eastward ? draft.map.width : draft.map.height;
  const int breadth = eastward ? draft.map.height : draft.map.width;
  const auto cell_at = [&](int along, int widen) {
    const int sway = (bends.At(along, 0) - 500) * std::min(2 * size, breadth / 2) / 1000;
    const int across = std::clamp(breadth * share_percent / 100 + sway + widen, 0, breadth - 1);
    return eastward ? Cell{along, across} : Cell{across, along};
  };
  const int widen = size >= 32 ? 2 : 0;
  for (int along = 0; along + 1 < length; ++along) {
    draft.Fill(cell_at(along, 0), cell_at(along + 1, widen), road);
    draft.Fill(cell_at(along, widen), cell_at(along + 1, 0), road);
  }
  return cell_at(0, 0);
}

void GenerateOutdoor(Draft& draft, int size) {
  draft.map.legend[kFloor].name = "grass";
  draft.map.legend[kWall].name = "rock";
  const std::uint8_t road = draft.Add({"=", 0.5, false, "road"});
  const std::uint8_t forest = draft.Add({"f", 2, false, "forest"});
  const std::uint8_t hills = draft.Add({"^", 3, false, "hills"});
  const std::uint8_t shallows = draft.Add({"~", 6, false, "shallows"});
  const std::uint8_t lake = draft.Add({"W", 1, true, "lake"});
  const Relief heights(draft, size);
  const Relief trees(draft, std::max(size / 2, 1));
  const auto terrain_at = [&](int x, int y) {
    const int height = heights.At(x, y);
    if (height < 340) return height < 280 ? lake : shallows;
    if (height > 650) return height > 710 ? kWall : hills;
    return trees.At(x, y) > 590 ? forest : kFloor;
  };
  for (int y = 0; y < draft.map.height; ++y) {
    for (int x = 0; x < draft.map.width; ++x) draft.At(x, y) = terrain_at(x, y);
  }
  Cell on_road;
  for (const int share_percent : {28, 72}) {
    LayRoad(draft, size, /*eastward=*/false, share_percent, road);
    on_road = LayRoad(draft, size, /*eastward=*/true, share_percent, road);
  }
  FillPockets(draft, on_road);
}

void GenerateNoise(Draft& draft, int blocked_per_million) {
  for (std::uint8_t& cell : draft.map.cells) {
    cell = draft.Below(1'000'000) < blocked_per_million ? kWall : kFloor;
  }
}

struct Generator {
  MapKind kind;
  void (*generate)(Draft&, int parameter);
  int default_parameter;
};

constexpr Generator kGenerators[] = {
    {{"maze", "corridors with one route between any two places"}, GenerateMaze, 1},
    {{"dungeon", "rooms of many sizes, joined by corridors"}, GenerateDungeon, 11},
    {{"outdoor", "weighted terrain: roads, forest, hills and water"}, GenerateOutdoor, 64},
    {{"rooms", "a lattice of rooms with one-cell doors"}, GenerateRooms, 8},
    {{"noise", "cells blocked at random"}, GenerateNoise, 200'000},
};

absl::StatusOr<int> ChooseParameter(const Generator& generator, const GenerateOptions& options) {
  if (generator.generate == GenerateNoise) {
    if (options.feature_size) return absl::InvalidArgumentError("noise has no feature size");
    if (!options.density) return generator.default_parameter;
    if (*options.density >= 0 && *options.density <= 1)
      return static_cast<int>(*options.density * 1e6);
    return absl::InvalidArgumentError("the density must be 0 to 1");
  }
  if (options.density) return absl::InvalidArgumentError("only noise has a density");
  int usual = generator.default_parameter;
  if (generator.generate == GenerateOutdoor) {
    usual = std::clamp(std::max(options.width, options.height) / 4, 2, usual);
  }
  const int size = options.feature_size.value_or(usual);
  if (size < 1 || size > 8192)
    return absl::InvalidArgumentError("the feature size must be 1 to 8192");
  return size;
}

}  // namespace

std::vector<MapKind> MapKinds() {
  std::vector<MapKind> kinds;
  for (const Generator& generator : kGenerators) kinds.push_back(generator.kind);
  return kinds;
}

absl::StatusOr<GridMap> GenerateMap(const GenerateOptions& options) {
  if (std::min(options.width, options.height) < 5 ||
      std::max(options.width, options.height) > 8192) {
    return absl::InvalidArgumentError(
        fmt::format("cannot generate {} x {} cells: each side must be 5 to 8192", options.width,
                    options.height));
  }
  std::vector<std::string> names;
  for (const Generator& generator : kGenerators) {
    names.emplace_back(generator.kind.name);
    if (generator.kind.name != options.kind) continue;
    const absl::StatusOr<int> parameter = ChooseParameter(generator, options);
    if (!parameter.ok()) return parameter.status();
    Draft draft(options);
    generator.generate(draft, *parameter);
    return std::move(draft.map);
  }
  return absl::InvalidArgumentError(fmt::format("unknown kind of map {}; the kinds are {}",
                                                Quoted(options.kind), fmt::join(names, ", ")));
}

}  // namespace wayline::maps
