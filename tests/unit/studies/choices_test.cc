// What the studies decide by themselves: targets, regions and recommendations.
#include <gmock/gmock.h>

#include "client/studies/arcade/arcade_study.h"
#include "client/studies/compare/compare_study.h"
#include "client/studies/tour/coin_tour.h"

namespace wayline::studies {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::Optional;

TEST(CoinTour, TiesGoUpRightDownLeftAndTheStartsCoinIsFree) {
  const Board board = Board::Draw(std::vector<std::string_view>{"#.#",  //
                                                                "...",  //
                                                                "#.#"});
  CoinTour tour(Pickups(board, board.OpenCells()), {1, 1});
  Flood flood(board);
  std::vector<Cell> targets;
  while (!tour.done()) {
    tour.StepTo(targets.emplace_back(tour.NearestCoin(flood)));
    tour.StepTo({1, 1});
  }
  EXPECT_THAT(targets, ElementsAre(Cell{1, 0}, Cell{2, 1}, Cell{1, 2}, Cell{0, 1}));
  EXPECT_EQ(tour.moves(), 8);
}

TEST(FindCoins, KeepsTheRegionWithMostCoinsNotMostCells) {
  const RegionSplit coins =
      FindCoins(Board::Draw(std::vector<std::string_view>{"o....#oo"}), "o").value();
  EXPECT_THAT(coins.inside, ElementsAre(Cell{6, 0}, Cell{7, 0}));
  EXPECT_THAT(coins.outside, ElementsAre(Cell{0, 0}));
}

TEST(Variant, ParsesItsOwnLabelAndRefusesTheRest) {
  for (const char* label : {"bfs", "weighted-astar:heuristic=octile,weight=2"}) {
    EXPECT_EQ(Variant::Parse(label).value().Label(), label);
  }
  for (const char* text : {"", ":a=1", "astar:", "astar:a", "astar:a=", "astar:a=1,a=2"}) {
    EXPECT_FALSE(Variant::Parse(text).ok()) << text;
  }
}

TEST(RecommendAlgorithm, PicksTheFastestThatAlwaysArrivesWithinTheDetour) {
  const auto row = [](const char* name, double compute_us, double ratio, int searches) {
    CompareRow made = {.variant = {name}, .searches = searches};
    made.compute_us.Add(compute_us);
    made.cost_ratio.Add(ratio);
    return made;
  };
  const std::vector<CompareRow> rows = {row("exact", 9, 1 + 1e-12, 1), row("near", 5, 1.04, 1),
                                        row("far", 2, 1.5, 1), row("gives-up", 1, 1, 2)};
  EXPECT_EQ(RecommendAlgorithm(rows, 0), &rows[0]);
  EXPECT_EQ(RecommendAlgorithm(rows, 0.05), &rows[1]);
  EXPECT_EQ(RecommendAlgorithm(rows, 1), &rows[2]);
  EXPECT_EQ(RecommendAlgorithm({rows[2]}, 0.05), nullptr);
}

TEST(PeriodForWinRate, InterpolatesAndNeverExtrapolates) {
  const std::vector<ArcadeRow> rows = {{.ghost_period_s = 0.1, .games = 10, .wins = 1},
                                       {.ghost_period_s = 0.2, .games = 10, .wins = 2},
                                       {.ghost_period_s = 0.4, .games = 10, .wins = 6}};
  EXPECT_THAT(PeriodForWinRate(rows, 0.5), Optional(DoubleEq(0.35)));
  EXPECT_THAT(PeriodForWinRate(rows, 0.6), Optional(0.4));
  EXPECT_EQ(PeriodForWinRate(rows, 0.05), std::nullopt);
  EXPECT_EQ(PeriodForWinRate(rows, 0.7), std::nullopt);
}

}  // namespace
}  // namespace wayline::studies
