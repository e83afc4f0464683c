#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/studies/chase/chase_simulation.h"
#include "client/studies/report/output.h"
#include "client/studies/report/progress.h"

namespace wayline::studies {

struct ChaseStudy {
  std::string map;
  // The others are set against the first.
  std::vector<Variant> variants = {
      {"astar"}, {"auto"}, {"aco"}, {"pso"}, {"auto", {{"lead", "1"}}}, {std::string(kIntercept)}};
  CourseOptions courses;
  ChaseRules rules;
  // If set, each row of `aco` is one colony, which first makes this many hunts on other courses.
  std::optional<int> colony_hunts;
};

// Replaces each variant of an algorithm by one for each value. `sweep` is
// "ALGORITHM:KEY=VALUE,VALUE,...". Several sweeps so give every combination.
absl::Status ApplySweep(std::string_view sweep, std::vector<Variant>& variants);

absl::StatusOr<Report> RunChaseStudy(const Client& client, const ChaseStudy& study,
                                     const ProgressCallback& progress);

}  // namespace wayline::studies
