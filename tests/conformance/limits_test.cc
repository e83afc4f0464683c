// No algorithm overflows the stack, outlives its budget or ignores a cancellation.

#include "tests/conformance/every_algorithm.h"

namespace wayline::server {
namespace {

class Limits : public EveryAlgorithm {};
INSTANTIATE_TEST_SUITE_P(Registry, Limits, WholeRegistry(), NameOfAlgorithm);

constexpr int kMazeSide = 2048;

// One corridor that winds from the top left through every other row.
const AsciiMap& WindingMaze() {
  static const AsciiMap kMaze = [] {
    std::vector<std::string> rows(kMazeSide, std::string(kMazeSide, '.'));
    for (int y = 1; y < kMazeSide; y += 2) {
      rows[y].assign(kMazeSide, '#');
      rows[y][y % 4 == 1 ? kMazeSide - 1 : 0] = '.';
    }
    return AsciiMap(rows);
  }();
  return kMaze;
}

class CancelAfter : public Pacer {
 public:
  explicit CancelAfter(int polls) : polls_left_(polls) {}
  absl::Status Poll() override {
    return --polls_left_ > 0 ? absl::OkStatus() : absl::CancelledError("cancelled");
  }

 private:
  int polls_left_;
};

// Without the oracle, which would take longer over this maze than the searches do.
absl::Status CrossMaze(const AlgorithmSpec& spec, int to_row, Budget budget, SearchResult& result) {
  SearchContext context = {SharedWorkspace(), std::move(budget)};
  return FindPath(WindingMaze().View(), Plan::Create(spec.name, {}, {}).value(),
                  {{0, 0}, {{0, to_row}}}, {}, context, result);
}

TEST_P(Limits, StopsWhenCancelled) {
  CancelAfter pacer(1);
  SearchResult result;
  EXPECT_EQ(CrossMaze(spec(), kMazeSide - 2, Budget(0, &pacer), result).code(),
            absl::StatusCode::kCancelled);
  EXPECT_LE(result.expanded, 1024);
  EXPECT_THAT(result.path, testing::IsEmpty());
}

TEST_P(Limits, ASpentBudgetIsNotUnreachable) {
  SearchResult result;
  ASSERT_TRUE(CrossMaze(spec(), kMazeSide - 2, Budget(50), result).ok());
  EXPECT_EQ(result.outcome, Outcome::kNone);
  EXPECT_EQ(result.reason, Reason::kBudget);
  EXPECT_EQ(result.expanded, 50);
}

TEST_P(Limits, FollowsALongCorridorOrStopsAtItsBudget) {
  // Deep enough to overflow any call stack. Depth-first search goes all two million steps.
  const int to_row = spec().name == "dfs" ? kMazeSide - 2 : 202;
  const int steps = (kMazeSide + 1) * (to_row / 2) + kMazeSide - 1;
  SearchResult result;
  ASSERT_TRUE(CrossMaze(spec(), to_row, Budget(spec().complete ? 3 * steps : 20'000), result).ok());
  if (result.outcome == Outcome::kFound) {
    EXPECT_GE(result.cost, steps);
    EXPECT_EQ(result.path.back(), (Cell{0, to_row}));
  } else if (spec().name == "iddfs" || !spec().complete) {
    EXPECT_THAT(result.reason, testing::AnyOf(Reason::kBudget, Reason::kGaveUp));
  } else {
    ADD_FAILURE() << "no path after " << result.expanded << " expansions";
  }
}

}  // namespace
}  // namespace wayline::server
