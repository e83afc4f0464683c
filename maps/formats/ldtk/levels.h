#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/geometry.h"
#include "maps/formats/grid_map.h"
#include "maps/formats/json/json.h"
#include "maps/formats/source.h"

namespace wayline::maps {

// A level of an LDtk project, with the IntGrid layer that is read from it.
struct LdtkLevel {
  std::string name;  // WORLD/LEVEL in a project of several worlds.
  const Json* json = nullptr;
  std::unique_ptr<Json> own_file;  // What `json` points to, if the level is saved apart.
  const Json* grid = nullptr;
  int other_grids = 0;
  double cell_size = 1;
  Point offset;  // Of the layer within the level, in pixels.
  Point origin;  // Of the layer in the world.
  int depth = 0;
  Rect area;  // Where it lies on the map.
};

struct LdtkPlan {
  std::vector<LdtkLevel> levels;
  int width = 0;
  int height = 0;
  int floors = 1;
  Placement placement;
};

// Chooses the levels and their layer by the options, and lays them out on one map.
absl::StatusOr<LdtkPlan> PlanLevels(const Source& source, const Json& root);

}  // namespace wayline::maps
