#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "server/agents/crowds/body.h"

namespace wayline::server::crowds {

// Finds the discs near a point, in a time that does not depend on the size of the crowd or the map.
// Discs of like size share a layer, so that one giant does not widen every search.
class DiscGrid {
 public:
  // A copy of what a search reads, so that it runs through memory in order.
  struct Entry {
    Vector2 at;
    double level;
    float radius;
    std::uint32_t index;
  };

  // Discs whose levels differ by `storey` are not near each other.
  DiscGrid(std::span<const Body> bodies, double storey);

  // Calls visit(entry) for each disc whose rim is within `reach` of the footing. Returns how many
  // discs it looked at.
  template <typename Visit>
  std::size_t ForEachNear(const Footing& footing, double reach, Visit visit) const {
    std::size_t looked_at = 0;
    const auto scan = [&](const Layer& layer, std::uint32_t first_cell, std::uint32_t end_cell) {
      const Entry* const end = layer.entries.data() + layer.starts[end_cell];
      const Entry* entry = layer.entries.data() + layer.starts[first_cell];
      looked_at += 1 + (end - entry);
      for (; entry != end; ++entry) {
        const double within = reach + entry->radius;
        if (SquaredLength(entry->at - footing.at) < within * within &&
            std::abs(entry->level - footing.level) < storey_) {
          visit(*entry);
        }
      }
    };
    for (const Layer& layer : layers_) {
      const auto [left, columns] = layer.Span(footing.at.x, reach + layer.largest_radius);
      const auto [top, rows] = layer.Span(footing.at.y, reach + layer.largest_radius);
      for (std::uint32_t y = top; y < top + rows; ++y) {
        const std::uint32_t row = (y & (layer.side - 1)) * layer.side;
        scan(layer, row + left, row + std::min(left + columns, layer.side));
        if (left + columns > layer.side) scan(layer, row, row + left + columns - layer.side);
      }
    }
    return looked_at;
  }

 private:
  // A square of cells that repeats over the plane, with the entries sorted by cell, row by row.
  struct Layer {
    struct Cells {
      std::uint32_t first;
      std::uint32_t count;
    };

    std::int64_t Unwrapped(double coordinate) const {
      return static_cast<std::int64_t>(coordinate * cells_per_length + 0x1p42);
    }
    std::uint32_t Wrapped(double coordinate) const { return Unwrapped(coordinate) & (side - 1); }
    Cells Span(double middle, double reach) const {
      const std::int64_t count = Unwrapped(middle + reach) - Unwrapped(middle - reach) + 1;
      return {Wrapped(middle - reach),
              static_cast<std::uint32_t>(std::min<std::int64_t>(count, side))};
    }
    void Sort();

    double largest_radius = 0;
    double cells_per_length = 0;
    std::uint32_t side = 1;             // A power of two.
    std::vector<std::uint32_t> starts;  // By cell, and one more.
    std::vector<Entry> entries;
  };

  double storey_;
  std::vector<Layer> layers_;
};

}  // namespace wayline::server::crowds
