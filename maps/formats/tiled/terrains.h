#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/grid_map.h"
#include "maps/formats/read.h"
#include "maps/formats/tiled/traits.h"

namespace wayline::maps {

// What a tile, object or shape makes of the cells that it covers.
struct Brush {
  std::uint8_t terrain = 0;
  bool blocks = false;
  bool priced = false;  // If neither, it only lends its class to cells that cost 1.
};

// Builds the legend of a Tiled map from the traits that are met, and paints its cells.
class TerrainPainter {
 public:
  // `map` is an OpenMap by the time of the first call, and outlives this.
  TerrainPainter(const ReadOptions& options, GridMap& map) : options_(options), map_(map) {}

  // Nothing if the traits change no cell. `wall` says that it blocks whatever they say. An error
  // gives only the cause.
  absl::StatusOr<std::optional<Brush>> BrushFor(const Traits& traits, bool wall);

  // What blocks stays blocked, whatever is painted over it; otherwise the topmost cost wins.
  void Paint(const Rect& rect, Brush brush);

  // Call last. `classes` are those of the tilesets in order, used or not: each picks its symbol in
  // turn, so that symbols stay as they are when the map is painted or gains tiles.
  void ChooseSymbols(const std::vector<std::string>& classes);

  bool saw_collides() const { return saw_collides_; }
  bool saw_cost() const { return saw_cost_; }
  bool saw_class() const { return saw_class_; }

 private:
  absl::StatusOr<std::uint8_t> TerrainId(double cost, bool blocked, const std::string& name);

  const ReadOptions& options_;
  GridMap& map_;
  std::map<std::tuple<double, bool, std::string>, std::uint8_t> ids_;  // Cheapest first.
  bool saw_collides_ = false;
  bool saw_cost_ = false;
  bool saw_class_ = false;
};

}  // namespace wayline::maps
