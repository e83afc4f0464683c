#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <ostream>
#include <string>

#include "server/algorithms/registry.h"
#include "tests/support/path_matchers.h"

namespace wayline::server {

inline void PrintTo(const AlgorithmSpec& spec, std::ostream* out) { *out << spec.name; }

// Runs a test once for each entry of the registry, and holds it to what its spec promises.
class EveryAlgorithm : public testing::TestWithParam<AlgorithmSpec> {
 protected:
  static const AlgorithmSpec& spec() { return GetParam(); }

  static Answered Ask(const AsciiMap& map, const PathQuery& query, Asking asking = {}) {
    asking.algorithm = spec().name;
    return Find(map, query, asking);
  }

  // Whether the spec says that it can answer this.
  static bool Supports(const AsciiMap& map, const PathQuery& query, const Asking& asking) {
    const Support& supports = spec().supports;
    const Diagonal rule = asking.profile.diagonal;
    const MapView view = map.View(asking.profile);
    return (supports.weighted_terrain || view.uniform()) &&
           (supports.hexes || !view.lattice().hex()) && (supports.links || !view.has_links()) &&
           (supports.loose_diagonals || rule == Diagonal::kNone || rule == Diagonal::kStrict) &&
           (supports.four_way || rule != Diagonal::kNone) &&
           (supports.several_goals || query.goals.size() == 1) &&
           (supports.range || query.range == 0) && (supports.partial || !asking.options.partial) &&
           (supports.trace || asking.options.max_trace_events == 0);
  }

  // Expects an answer that matches, or a refusal if the spec says so.
  static void Expect(const AsciiMap& map, const PathQuery& query, const Asking& asking,
                     const testing::Matcher<const Answered&>& matcher) {
    if (Supports(map, query, asking)) {
      EXPECT_THAT(Ask(map, query, asking), matcher);
    } else {
      EXPECT_THAT(Ask(map, query, asking), IsUnsupported());
    }
  }

  // A legal path, which costs exactly `cheapest` if the spec or the answer says that it is optimal.
  static testing::Matcher<const Answered&> FindsWayWhereCheapestIs(double cheapest) {
    using testing::AllOf;
    using testing::Field;
    if (spec().optimal) return AllOf(IsLegalPathCosting(cheapest), Field(&Answered::optimal, true));
    return testing::AnyOf(IsLegalPathCosting(cheapest),
                          AllOf(IsLegalPath(), Field(&Answered::outcome, Outcome::kFound),
                                Field(&Answered::optimal, false)));
  }
};

inline std::string NameOfAlgorithm(const testing::TestParamInfo<AlgorithmSpec>& info) {
  std::string name(info.param.name);
  std::ranges::replace(name, '-', '_');
  return name;
}

inline auto WholeRegistry() {
  return testing::ValuesIn(AllAlgorithms().begin(), AllAlgorithms().end());
}

}  // namespace wayline::server
