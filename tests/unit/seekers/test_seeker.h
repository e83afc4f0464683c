#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/path_matchers.h"

namespace wayline::server {

using ParamValues = std::map<std::string, std::string>;

// A unit whose state is kept from one query to the next.
struct TestSeeker {
  explicit TestSeeker(std::string algorithm, ParamValues params = {})
      : asking{.algorithm = std::move(algorithm),
               .params = std::move(params),
               .options = {.encoding = Encoding::kCells}} {}

  Answered Ask(const AsciiMap& map, const PathQuery& query) {
    Answered answer = {{}, {}, Oracle(map, asking.profile, asking.avoid, query.start)};
    const Plan plan = Plan::Create(asking.algorithm, asking.params, asking.options).value();
    SearchContext context = {SharedWorkspace(), Budget(asking.options.max_expansions), &memory};
    context.colony = colony;
    answer.status = FindPath(map.View(asking.profile), plan, query, asking.avoid, context, answer);
    return answer;
  }
  Answered Ask(const AsciiMap& map, std::uint64_t seed = 0) {
    return Ask(map, {.start = map['S'], .goals = {map['G']}, .seed = seed});
  }

  SeekerReport Report() const {
    SeekerReport report;
    for (const auto& state : memory.states()) state->Describe(report);
    return report;
  }

  Asking asking;
  SeekerMemory memory;
  ColonyAccess colony;
};

// The mean of `measure(seeker, its first answer)` over fresh seekers with different seeds.
template <typename Measure>
double MeanOverSeeds(const AsciiMap& map, const std::string& algorithm, const ParamValues& params,
                     Measure measure) {
  constexpr int kSeeds = 40;
  double sum = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    TestSeeker seeker(algorithm, params);
    sum += measure(seeker, seeker.Ask(map, seed));
  }
  return sum / kSeeds;
}

inline double MeanSteps(const AsciiMap& map, const std::string& algorithm,
                        const ParamValues& params) {
  return MeanOverSeeds(map, algorithm, params,
                       [](TestSeeker&, const Answered& answer) { return answer.expanded; });
}

inline double MeanCost(const AsciiMap& map, const std::string& algorithm,
                       const ParamValues& params) {
  return MeanOverSeeds(map, algorithm, params,
                       [](TestSeeker&, const Answered& answer) { return answer.cost; });
}

inline AsciiMap OpenField() {
  std::vector<std::string> rows(41, std::string(61, '.'));
  rows[20][15] = 'S';
  rows[20][45] = 'G';
  return AsciiMap(rows);
}

inline AsciiMap Cup() {
  return {".........................",  //
          ".........................",  //
          "......###########........",  //
          "................#........",  //
          "................#........",  //
          "................#........",  //
          "S...............#......G.",  //
          "................#........",  //
          "................#........",  //
          "................#........",  //
          "......###########........",  //
          ".........................",  //
          "........................."};
}

}  // namespace wayline::server
