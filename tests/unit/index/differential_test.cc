#include "tests/benchmarks/differential/differential.h"

#include <gmock/gmock.h>

namespace wayline::server {
namespace {

TEST(Differential, AutoAgreesWithDijkstraOnEveryTierUnderRandomEdits) {
  AnswerCounts counts;
  for (std::uint64_t seed = 1; seed <= 32; ++seed) {
    const DifferentialSize size = {
        .max_side = 72, .edits = 10, .starts_per_state = 2, .queries_per_start = 60};
    const absl::Status status = CompareWithDijkstra(seed, size, counts);
    ASSERT_TRUE(status.ok()) << status;
  }
  // A tier that declined everything would hide behind the search that follows it.
  for (const char* method :
       {"astar", "jps", "hub-labels", "border-labels", "ground-labels, updated", "overlay",
        "overlay, updated", "overlay, repaired"}) {
    EXPECT_GT(counts[method], 50) << method;
  }
}

}  // namespace
}  // namespace wayline::server
