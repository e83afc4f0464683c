#include "maps/formats/topology.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

// In the order of Topology.
constexpr std::array<std::string_view, 5> kTopologyNames = {
    "square-grid", "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"};

}  // namespace

std::vector<std::string> TopologyNames() { return {kTopologyNames.begin(), kTopologyNames.end()}; }

std::string_view TopologyName(Topology topology) {
  return kTopologyNames.at(static_cast<size_t>(topology));
}

absl::StatusOr<Topology> ParseTopology(std::string_view name) {
  const auto* found = std::ranges::find(kTopologyNames, name);
  if (found != kTopologyNames.end()) return static_cast<Topology>(found - kTopologyNames.begin());
  return absl::InvalidArgumentError(fmt::format("the topology is {}, but must be one of {}",
                                                Quoted(name), fmt::join(kTopologyNames, ", ")));
}

}  // namespace wayline::maps
