#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/grid_map.h"
#include "server/search/query.h"
#include "server/spaces/map_view.h"

// What the two search benchmarks share: their maps, their trips and their yardstick.

namespace wayline::server {

// A benchmark's main: parses the flags, and prints the heading and a row for each map named.
int PrintTable(int argc, char** argv, std::string_view heading,
               absl::Status (*print_row)(const std::string& map));

absl::StatusOr<maps::GridMap> LoadMap(const std::string& name);
// For a table's row.
std::string ShortName(const std::string& name);

// Connected pairs of positions, drawn evenly; unless `within` is 0, at most that far apart on each
// axis. Empty if there are too few to find.
std::vector<PathQuery> DrawTrips(const MapView& view, std::size_t count, int within = 0);
// How many trips every method is timed on, unless a flag says otherwise.
std::size_t UsualTripCount(const MapView& view);

struct Timing {
  double micros = 0;          // For a trip; 0 if the method did not run.
  std::vector<double> costs;  // By trip.
  std::string method;         // That answered most.
};

Timing MeasureBoost(const MapView& view, std::span<const PathQuery> trips);
bool Agree(const Timing& a, const Timing& b);

double CpuSeconds();
std::string Figure(double number);

}  // namespace wayline::server
