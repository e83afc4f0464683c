// Lakes, forest and hills from random heights, crossed by roads.
#include <algorithm>
#include <vector>

#include "maps/generate/draft.h"

namespace wayline::maps {
namespace {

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

}  // namespace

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

}  // namespace wayline::maps
