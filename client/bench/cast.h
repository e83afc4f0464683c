// Turns the command line into a workload.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/bench/mesh_region.h"
#include "client/bench/options.h"
#include "client/bench/replay.h"
#include "client/bench/workload.h"

namespace wayline::bench {

// Who asks what in one run. Its workload points into it, so it stays where it is made.
struct Cast {
  // The one for the map's kind, unless the queries come from a file.
  std::optional<Region> region;
  std::optional<MeshRegion> mesh_region;

  std::unique_ptr<Workload> workload;
  const Replay* replay = nullptr;  // The workload, if it is one.
  std::string description;
  // These two are as in Traffic.
  std::vector<v1::Group> groups;
  std::vector<int> mix;
  // To release afterwards, by map.
  std::map<std::string, std::vector<std::string>> seekers;
};

// `map` is not read for a replay that names none. Seekers' names begin with `prefix`.
absl::StatusOr<std::unique_ptr<Cast>> ChooseCast(const Client& client, const Options& options,
                                                 const v1::MapInfo& map, const std::string& prefix);

}  // namespace wayline::bench
