#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <random>
#include <string_view>
#include <vector>

#include "tests/unit/mesh_paths/level.h"
#include "tests/unit/mesh_paths/oracle.h"

namespace wayline::server {

struct LevelStyle {
  std::string_view name;
  double wall_share = 0.25;
  double mud_share = 0;
  bool two_storeys = false;
  int boxes = 0;  // Only if it is not turned.
  int links = 0;
  double z_scale = 1;  // A small one makes slivers of everything.
  double turn = 0;     // In radians. It leaves corners nearly, but not quite, in line.
  double origin = 0;
};

inline void PrintTo(const LevelStyle& style, std::ostream* out) { *out << style.name; }

// Square tiles, some missing, as polygons that meet in part and as an oracle's walls. With two
// storeys, ramps lead from each to a landing between their heights.
class RandomLevel {
 public:
  struct Position {
    Point3 point;
    std::vector<VisibilityOracle::Place> places;  // One in each tile that holds it.
  };

  RandomLevel(const LevelStyle& style, std::uint32_t seed);

  const Drawing& drawing() const { return drawing_; }
  const VisibilityOracle::World& world() const { return world_; }

  // On the ground, and often on an edge or a corner.
  Position Pick();
  Point3 PointAt(const VisibilityOracle::Place& place) const;

 private:
  static constexpr int kWidth = 11;
  static constexpr int kDepth = 9;
  static constexpr int kRampColumn = 7;

  double Share() { return random_() / 0x1p32; }
  bool IsTile(int x, int z, int layer) const;
  void LayTiles();
  void DrawRow(int z, int layer);
  void DrawRun(int x, int to_x, int z, int layer);
  void AddBox(int number);
  void AddLink(int number);

  LevelStyle style_;
  std::mt19937 random_;
  std::array<std::array<std::array<bool, kWidth>, kDepth>, 2> tiles_ = {};
  std::array<std::vector<VisibilityOracle::Wall>, 2> boxes_;
  Drawing drawing_;
  VisibilityOracle::World world_;
};

}  // namespace wayline::server
