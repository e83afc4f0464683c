#include "tests/unit/mesh_paths/random_level.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace wayline::server {

RandomLevel::RandomLevel(const LevelStyle& style, std::uint32_t seed)
    : style_(style),
      random_(seed),
      world_{.width = kWidth,
             .depth = kDepth,
             .shared_x = style.two_storeys ? kRampColumn + 1.0 : -1,
             .z_scale = style.z_scale} {
  LayTiles();
  for (const int layer : {0, 1}) {
    for (int z = 0; z < kDepth; ++z) DrawRow(z, layer);
  }
  for (int i = 0; i < style.boxes; ++i) AddBox(i);
  for (int i = 0; i < style.links; ++i) AddLink(i);
}

bool RandomLevel::IsTile(int x, int z, int layer) const {
  return x >= 0 && z >= 0 && x < kWidth && z < kDepth && tiles_[layer][z][x];
}

Point3 RandomLevel::PointAt(const VisibilityOracle::Place& place) const {
  const double up_the_ramp = std::clamp(place.x - kRampColumn, 0.0, 1.0);
  const double y = style_.two_storeys ? std::lerp(6.0 * place.layer, 3.0, up_the_ramp) : 0;
  const double z = place.z * style_.z_scale;
  const double cos = std::cos(style_.turn);
  const double sin = std::sin(style_.turn);
  return {style_.origin + (place.x * cos - z * sin), y, -style_.origin + (place.x * sin + z * cos)};
}

void RandomLevel::LayTiles() {
  for (int z = 0; z < kDepth; ++z) {
    for (int x = 0; x < kWidth; ++x) {
      tiles_[0][z][x] = Share() >= style_.wall_share;
      tiles_[1][z][x] = x >= world_.shared_x ? tiles_[0][z][x] : Share() >= style_.wall_share;
    }
    if (style_.two_storeys) tiles_[random_() % 2][z][kRampColumn] = false;
  }
}

void RandomLevel::DrawRow(int z, int layer) {
  for (int x = 0, to_x = 1; x < kWidth; x = to_x++) {
    const bool tile = IsTile(x, z, layer);
    while (to_x < kWidth && IsTile(to_x, z, layer) == tile &&
           (!tile || (to_x != kRampColumn && to_x != kRampColumn + 1 && Share() < 0.6))) {
      ++to_x;
    }
    if (!tile) {
      if (layer == 0 || style_.two_storeys)
        world_.walls[layer].push_back({1.0 * x, 1.0 * z, 1.0 * to_x, z + 1.0});
    } else if (layer == 0 || x < world_.shared_x) {
      DrawRun(x, to_x, z, layer);
    }
  }
}

// As one polygon of either winding, as two triangles, or with a sliver across it.
void RandomLevel::DrawRun(int x, int to_x, int z, int layer) {
  const auto at = [&](double at_x, double at_z) { return PointAt({at_x, at_z, layer}); };
  const Point3 a = at(x, z);
  const Point3 b = at(to_x, z);
  const Point3 c = at(to_x, z + 1);
  const Point3 d = at(x, z + 1);
  const std::uint32_t terrain = Share() < style_.mud_share ? kMud : kGrass;
  const double form = Share();
  if (form < 0.3) {
    drawing_.Polygon({a, b, c, d}, terrain);
  } else if (form < 0.6) {
    drawing_.Polygon({d, c, b, a}, terrain);
  } else if (form < 0.8) {
    drawing_.Polygon({a, b, d}, terrain).Polygon({b, c, d}, terrain);
  } else {
    const Point3 near_c = at(to_x - 0.02 / style_.z_scale, z + 1);
    drawing_.Polygon({a, b, c}, terrain)
        .Polygon({a, c, near_c}, terrain)
        .Polygon({a, near_c, d}, terrain);
  }
}

// Half of them lie on half tiles, and so along edges and corner to corner.
void RandomLevel::AddBox(int number) {
  const bool aligned = number % 2 == 0;
  const auto length = [&](double most) {
    return aligned ? std::floor(2 * most * Share()) / 2 : most * Share();
  };
  const int layer = style_.two_storeys ? random_() % 2 : 0;
  const double x = length(kRampColumn - 2.5);
  const double z = length(kDepth);
  const VisibilityOracle::Wall box = {x, z, x + 0.5 + length(1.5), z + 0.5 + length(1.5)};
  boxes_[layer].push_back(box);
  world_.walls[layer].push_back(box);
  const Box3 flat = {PointAt({box.x, box.z, layer}), PointAt({box.to_x, box.to_z, layer})};
  drawing_.obstacles.push_back({"box" + std::to_string(number), Grown(flat, 0, 0.5)});
}

void RandomLevel::AddLink(int number) {
  // An end stands in one polygon, so it is kept off the places where two may only touch.
  const auto pick = [&] {
    Position position = Pick();
    while (position.places.size() > 1) position = Pick();
    return position;
  };
  const Position from = pick();
  const Position to = pick();
  const double cost = number % 3 == 0 ? 0 : 6 * Share();
  const bool two_way = random_() % 2 == 0;
  drawing_.links.push_back({.name = "link" + std::to_string(number),
                            .from = from.point,
                            .to = to.point,
                            .cost = cost,
                            .two_way = two_way});
  world_.jumps.push_back({from.places[0], to.places[0], cost});
  if (two_way) world_.jumps.push_back({to.places[0], from.places[0], cost});
}

RandomLevel::Position RandomLevel::Pick() {
  const auto coordinate = [&](int tiles) {
    return Share() < 0.6 ? random_() % (2 * tiles + 1) / 2.0 : tiles * Share();
  };
  constexpr double kOff = 2 * VisibilityOracle::kMargin;
  while (true) {
    const int layer = style_.two_storeys ? random_() % 2 : 0;
    const double x = coordinate(kWidth);
    const double z = coordinate(kDepth);
    // Where two ramps come within a step of each other, a position may stand on either.
    if (style_.two_storeys && x > kRampColumn + 0.8 && x <= kRampColumn + 1) continue;
    Position position = {PointAt({x, z, layer})};
    for (const double at_x : {x - kOff, x + kOff}) {
      for (const double at_z : {z - kOff, z + kOff}) {
        const auto covers = [&](const VisibilityOracle::Wall& box) {
          return at_x > box.x && at_x < box.to_x && at_z > box.z && at_z < box.to_z;
        };
        if (IsTile(std::floor(at_x), std::floor(at_z), layer) &&
            std::ranges::none_of(boxes_[layer], covers)) {
          position.places.push_back({at_x, at_z, layer});
        }
      }
    }
    if (position.places.size() == 4) position.places = {{x, z, layer}};
    if (!position.places.empty()) return position;
  }
}

}  // namespace wayline::server
