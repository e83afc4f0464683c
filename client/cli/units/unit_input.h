// The units of `squad`, `plan` and `crowd`, as JSON gives them.
#pragma once

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/common/query_flags.h"

namespace wayline::cli {

template <typename Unit>
struct GridUnitList {
  std::vector<Unit> units;
  std::vector<v1::Profile> profiles;
};

absl::StatusOr<GridUnitList<SquadUnit>> ReadSquadUnits(std::string_view json, const Target& target);
absl::StatusOr<GridUnitList<PlanUnit>> ReadPlanUnits(std::string_view json, const Target& target);
// For --help.
const char* ProfilesHelp();

// Adds one tick of a crowd, on a grid or a mesh, to the group.
absl::Status AddCrowdTick(std::string_view json, const Target& target, std::string_view seeker,
                          v1::Group& group);

}  // namespace wayline::cli
