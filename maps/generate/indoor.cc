// Mazes, rooms and dungeons: chambers, joined along a random tree.
#include <algorithm>
#include <vector>

#include "maps/generate/draft.h"

namespace wayline::maps {
namespace {

// Chambers of about `size` cells a side with one-cell walls between them, stretched to fill the
// map.
class Chambers {
 public:
  Chambers(const GridMap& map, int size)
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

void HollowChambers(Draft& draft, const Chambers& chambers) {
  std::ranges::fill(draft.map.cells, kWall);
  for (int y = 0; y < chambers.rows; ++y) {
    for (int x = 0; x < chambers.columns; ++x) {
      draft.Fill(chambers.TopLeft({x, y}), chambers.BottomRight({x, y}), kFloor);
    }
  }
}

}  // namespace

void GenerateMaze(Draft& draft, int size) {
  const Chambers chambers(draft.map, size);
  HollowChambers(draft, chambers);
  chambers.Connect(draft, 0, [&](Cell a, Cell b) {
    draft.Fill(chambers.TopLeft(a), chambers.BottomRight(b), kFloor);
  });
}

void GenerateRooms(Draft& draft, int size) {
  const Chambers chambers(draft.map, size);
  HollowChambers(draft, chambers);
  chambers.Connect(draft, 25, [&](Cell a, Cell b) {
    const Cell first = chambers.TopLeft(a);
    const Cell last = chambers.BottomRight(a);
    const Cell door = a.y == b.y ? Cell{last.x + 1, draft.Between(first.y, last.y)}
                                 : Cell{draft.Between(first.x, last.x), last.y + 1};
    draft.At(door.x, door.y) = kFloor;
  });
}

// A room of random size in each chamber, and a bent corridor between the middles of neighbours.
void GenerateDungeon(Draft& draft, int size) {
  const Chambers chambers(draft.map, size);
  std::ranges::fill(draft.map.cells, kWall);
  const auto shrink = [&](int& low, int& high) {
    const int room = high - low + 1;
    const int length = draft.Between(std::max(room / 3, std::min(room, 3)), room);
    low += draft.Below(room - length + 1);
    high = low + length - 1;
  };
  std::vector<Cell> middles;
  for (int y = 0; y < chambers.rows; ++y) {
    for (int x = 0; x < chambers.columns; ++x) {
      Cell first = chambers.TopLeft({x, y});
      Cell last = chambers.BottomRight({x, y});
      shrink(first.x, last.x);
      shrink(first.y, last.y);
      draft.Fill(first, last, kFloor);
      middles.push_back({(first.x + last.x) / 2, (first.y + last.y) / 2});
    }
  }
  chambers.Connect(draft, 20, [&](Cell a, Cell b) {
    const Cell from = middles[chambers.Index(a)];
    const Cell to = middles[chambers.Index(b)];
    const Cell bend = a.y == b.y ? Cell{to.x, from.y} : Cell{from.x, to.y};
    draft.Fill(from, bend, kFloor);
    draft.Fill(bend, to, kFloor);
  });
}

}  // namespace wayline::maps
