// The flags that say how a map file is read.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "client/common/flags.h"
#include "maps/formats/read.h"

namespace wayline::cli {

void AddReadFlags(Command& command, maps::ReadOptions& read);
void AddTopologyFlag(Command& command, const char* help,
                     const std::function<void(maps::Topology)>& set);

// By a terrain's symbol or name.
using TerrainColors = std::map<std::string, maps::Color>;

void AddTerrainColorFlag(Command& command, TerrainColors& colors);
// Refuses a colour for a terrain that the legend lacks.
absl::Status ApplyColors(const TerrainColors& colors, std::vector<maps::Terrain>& legend);

}  // namespace wayline::cli
