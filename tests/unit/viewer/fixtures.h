#pragma once

#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "wayline/map_data.h"
#include "wayline/mesh_data.h"

namespace wayline::viewer {

template <typename Message>
Message Proto(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

inline constexpr std::uint8_t kFloor = 0;
inline constexpr std::uint8_t kWall = 1;
inline constexpr std::uint8_t kMud = 2;

// "." is kFloor, "#" kWall and "~" kMud.
inline MapData DrawnMap(const std::vector<std::string>& rows) {
  MapData map{Proto<v1::MapInfo>(R"(name: "m" uid: 7 version: 1 layout {
      legend { symbol: "." cost: 1 } legend { symbol: "#" blocked: true }
      legend { symbol: "~" cost: 3 name: "mud" } })")};
  map.info.mutable_layout()->set_width(rows.front().size());
  map.info.mutable_layout()->set_height(rows.size());
  for (const std::string& row : rows) {
    for (const char symbol : row) map.cells.push_back(std::string(".#~").find(symbol));
  }
  return map;
}

// A hall of 10 × 4 whose western half lies under a gallery at height 3, of mud. Nothing joins them.
inline Mesh HallAndGallery(double west = 0) {
  Mesh mesh{.vertices = {{0, 0, 0},
                         {10, 0, 0},
                         {10, 0, 4},
                         {0, 0, 4},
                         {0, 3, 0},
                         {5, 3, 0},
                         {5, 3, 4},
                         {0, 3, 4}},
            .polygons = {{.corners = {0, 1, 2, 3}}, {.corners = {7, 6, 5, 4}, .terrain = kMud}}};
  for (Vector3& vertex : mesh.vertices) vertex.x += west;
  return mesh;
}

}  // namespace wayline::viewer
