#include "server/index/reorder_steps.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "tests/support/oracle.h"

namespace wayline::server {
namespace {

// Tries every order, one count of steps after another.
bool SomeOrderKeepsToGround(const AsciiMap& map, const Oracle& oracle, Cell start,
                            const StepCounts& moves) {
  std::vector<std::vector<bool>> reached(moves.counts[0] + 1,
                                         std::vector<bool>(moves.counts[1] + 1));
  for (int i = 0; i <= moves.counts[0]; ++i) {
    for (int j = 0; j <= moves.counts[1]; ++j) {
      const Cell cell = start + moves.steps[0] * i + moves.steps[1] * j;
      if (map.content()->cells().At(cell) != AsciiMap::kGround) continue;
      reached[i][j] =
          i + j == 0 ||
          (i > 0 && reached[i - 1][j] && oracle.StepCost(cell - moves.steps[0], cell)) ||
          (j > 0 && reached[i][j - 1] && oracle.StepCost(cell - moves.steps[1], cell));
    }
  }
  return reached.back().back();
}

TEST(StepReorderer, FindsAnOrderWheneverThereIsOne) {
  constexpr int kSide = 200;  // Several words.
  std::mt19937 random(1);
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  StepReorderer reorderer;
  int found = 0;
  int refused = 0;
  for (int round = 0; round < 8; ++round) {
    AsciiMap::Rows rows(kSide, std::string(kSide, '.'));
    for (int i = 0; i < kSide * kSide / 20; ++i) {
      rows[below(kSide)][below(kSide)] = round % 4 < 2 || i % 2 == 0 ? '#' : '~';
    }
    const bool diagonals = round % 2 == 0;
    const Profile profile = {.diagonal = diagonals ? Diagonal::kStrict : Diagonal::kNone};
    const AsciiMap map(rows);
    const Oracle oracle(map, profile);
    const MapView view = map.View(profile);
    const PathOptions options;
    const Problem problem = {.view = view,
                             .rows = view.open(),
                             .columns = view.passability().columns(),
                             .options = options};
    for (int trial = 0; trial < 300; ++trial) {
      const int straight = 2 * below(4);
      const int turn = (diagonals ? 1 : 2) * (below(2) == 0 ? 1 : 7);
      const StepCounts moves = {{kSteps[straight], kSteps[(straight + turn) % 8]},
                                {1 + below(140), 1 + below(30)}};
      const Cell start = {below(kSide), below(kSide)};
      const Cell end = start + moves.steps[0] * moves.counts[0] + moves.steps[1] * moves.counts[1];
      if (!view.Contains(end)) continue;
      const bool possible = SomeOrderKeepsToGround(map, oracle, start, moves);
      ASSERT_EQ(reorderer.Find(problem, 1, start, moves), possible) << round << " " << trial;
      ++(possible ? found : refused);
      if (!possible) continue;
      std::vector<Cell> path = reorderer.turns();
      path.insert(path.begin(), start);
      EXPECT_EQ(path.back(), end);
      EXPECT_NEAR(oracle.Walk(path).value_or(-1),
                  moves.counts[0] + moves.counts[1] * (diagonals ? std::sqrt(2) : 1), 1e-9);
    }
  }
  EXPECT_GT(found, 200);
  EXPECT_GT(refused, 200);
}

}  // namespace
}  // namespace wayline::server
