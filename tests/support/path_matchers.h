#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "server/algorithms/pipeline/find_path.h"
#include "tests/support/oracle.h"

namespace wayline::server {

// All that a path query needs besides its map and its ends.
struct Asking {
  std::string algorithm = "auto";
  std::map<std::string, std::string> params;
  Profile profile;
  PathOptions options;
  std::vector<Cell> avoid;
  Pacer* pacer = nullptr;
  SeekerMemory* seeker = nullptr;
  const Indexes* indexes = nullptr;
};

// A search's result, and the oracle for the map as that query saw it.
struct Answered : SearchResult {
  absl::Status status;
  Oracle oracle;

  // What the oracle makes the path cost. Empty if it is illegal.
  std::optional<double> WalkedCost() const { return oracle.Follow(*this); }
};

// One for all of a thread's tests, so that whatever a query leaves behind meets the next.
inline Workspace& SharedWorkspace() {
  thread_local Workspace workspace;
  return workspace;
}

inline Answered Find(const AsciiMap& map, const PathQuery& query, const Asking& asking = {}) {
  Answered answer = {{}, {}, Oracle(map, asking.profile, asking.avoid, query.start)};
  const Plan plan = Plan::Create(asking.algorithm, asking.params, asking.options).value();
  SearchContext context = {SharedWorkspace(), Budget(asking.options.max_expansions, asking.pacer),
                           asking.seeker, asking.indexes};
  answer.status = FindPath(map.View(asking.profile), plan, query, asking.avoid, context, answer);
  return answer;
}

inline void PrintTo(Cell cell, std::ostream* out) { *out << cell.x << ',' << cell.y; }

inline void PrintTo(const Answered& answer, std::ostream* out) {
  *out << answer.status << ", outcome " << static_cast<int>(answer.outcome) << ", reason "
       << static_cast<int>(answer.reason) << ", cost " << answer.cost << ", path "
       << testing::PrintToString(answer.path);
  for (const LinkUse& use : answer.links)
    *out << ", link " << use.link->name << " at " << use.index;
}

inline bool SameCost(double a, double b) { return std::abs(a - b) <= 1e-7 * (1 + std::abs(b)); }

MATCHER(IsLegalPath, "is a legal path that costs what it says") {
  const std::optional<double> walked = arg.WalkedCost();
  if (walked) *result_listener << "which costs " << *walked << " to walk";
  return arg.status.ok() && walked && SameCost(arg.cost, *walked);
}

MATCHER_P(IsLegalPathCosting, cost, "") {
  return arg.outcome == Outcome::kFound && SameCost(arg.cost, cost) &&
         testing::ExplainMatchResult(IsLegalPath(), arg, result_listener);
}

MATCHER_P2(IsPartialPathTo, end, reason, "") {
  return arg.outcome == Outcome::kPartial && arg.reason == reason && !arg.optimal &&
         testing::ExplainMatchResult(IsLegalPath(), arg, result_listener) && arg.path.back() == end;
}

MATCHER_P(HasNoPath, reason, "") {
  return arg.status.ok() && arg.outcome == Outcome::kNone && arg.reason == reason &&
         arg.path.empty() && arg.cost == 0 && !arg.optimal;
}

MATCHER(IsUnsupported, "") { return absl::IsUnimplemented(arg.status); }

}  // namespace wayline::server
