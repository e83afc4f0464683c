#include "server/index/even_runs.h"

#include "server/spaces/space.h"

namespace wayline::server {

std::size_t EvenRuns::LayOut(const MapView& view, Layouts& layouts) {
  const std::int64_t width = view.width();
  const std::int64_t height = view.height();
  std::int64_t bits = 0;
  // cell.x * across.x + cell.y * across.y numbers the lines, from `first` to before `end`.
  const auto add = [&](Cell step, Cell across, std::int64_t first, std::int64_t end) {
    // A diagonal is given room for the sheet's shorter side.
    const bool by_x = step.y == 0 || (step.x != 0 && width <= height);
    const std::int64_t room = by_x ? width : height;
    Layout layout = {.origin = bits - first * room,
                     .per_x = across.x * room + (by_x ? 1 : 0),
                     .per_y = across.y * room + (by_x ? 0 : 1),
                     .reversed = (by_x ? step.x : step.y) < 0};
    layouts[DirectionOf(step)] = layout;
    layout.reversed = !layout.reversed;
    layouts[Opposite(DirectionOf(step))] = layout;
    bits += (end - first) * room;
  };
  add({1, 0}, {0, 1}, 0, height);
  add({0, 1}, {1, 0}, 0, width);
  add({1, 1}, {1, -1}, 1 - height, width);
  add({1, -1}, {1, 1}, 0, width + height - 1);
  return bits / 8 + sizeof(std::uint64_t);
}

std::size_t EvenRuns::BytesFor(const MapView& view) {
  Layouts layouts;
  return LayOut(view, layouts);
}

EvenRuns::EvenRuns(const MapView& view) : bits_(LayOut(view, layouts_)) {
  const Space space(view);
  for (int y = 0; y < view.height(); ++y) {
    for (int x = 0; x < view.width(); ++x) {
      const Cell cell = {x, y};
      if (!space.IsOpen(cell)) continue;
      const double cost = space.CostAt(cell);
      space.ForEachStep(cell, [&](Cell next, int direction) {
        if (layouts_[direction].reversed || space.CostAt(next) != cost) return;
        const std::int64_t bit = layouts_[direction].BitAt(cell);
        bits_[bit / 8] |= 1 << bit % 8;
      });
    }
  }
}

}  // namespace wayline::server
