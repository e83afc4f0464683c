#pragma once

#include <string>

#include "tests/support/server_process.h"
#include "wayline/mesh_requests.h"

namespace wayline::test {

// Two floors of 10 by 10, at the heights 0 and 4. The lower is in two halves, of which that from
// x = 5 on has the terrain "~" at the same cost.
inline Mesh TwoStoreys() {
  return {{{0, 0, 0},
           {5, 0, 0},
           {10, 0, 0},
           {10, 0, 10},
           {5, 0, 10},
           {0, 0, 10},
           {0, 4, 0},
           {10, 4, 0},
           {10, 4, 10},
           {0, 4, 10}},
          {{{0, 1, 4, 5}}, {{1, 2, 3, 4}, 1}, {{6, 7, 8, 9}}}};
}

inline v1::PutMapHeader MeshHeader(const std::string& name) {
  v1::PutMapHeader header;
  header.set_name(name);
  header.set_replace(true);
  for (const char* symbol : {".", "~"}) {
    v1::Terrain& terrain = *header.mutable_layout()->add_legend();
    terrain.set_symbol(symbol);
    terrain.set_cost(1);
  }
  return header;
}

// A crate on the lower floor makes the way from 0,0,5 to 10,0,5 cost kRoundTheCrate, and a link
// drops from the upper.
inline v1::EditMapRequest CrateAndDrop(const std::string& map) {
  v1::EditMapRequest edit;
  edit.set_name(map);
  AddBox(edit, "crate", {4, -1, 2}, {6, 1, 8});
  AddMeshLink(edit, "drop", {1, 4, 1}, {1, 0, 2}, 3);
  return edit;
}
inline constexpr double kRoundTheCrate = 12;

// Negative if there is no such path.
inline double CostAcross(const Client& client, const std::string& map) {
  const auto path = client.FindMeshPath(map, {0, 0, 5}, {10, 0, 5});
  return path.ok() && path->outcome() == v1::OUTCOME_FOUND ? path->cost() : -1;
}

}  // namespace wayline::test
