#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "server/world/topology.h"

namespace wayline::server {

// What a client has said that it understands, beyond one flat square grid.
struct Features {
  bool links = false;
  bool floors = false;
  bool hexes = false;
  bool meshes = false;

  static constexpr Features All() { return {true, true, true, true}; }

  // kUnimplemented if the client would misread such a map. Links need no check: a client that does
  // not know of them is answered as if there were none.
  absl::Status Check(std::string_view map, Topology topology, int floor_count) const;

  bool operator==(const Features&) const = default;
};

}  // namespace wayline::server
