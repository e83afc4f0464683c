// Random maps of every kind of grid and random mixes of options, judged by the oracle.

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <limits>
#include <random>
#include <set>

#include "tests/conformance/every_algorithm.h"
#include "tests/support/indexed_view.h"

namespace wayline::server {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();

class Properties : public EveryAlgorithm {};
INSTANTIATE_TEST_SUITE_P(Registry, Properties, WholeRegistry(), NameOfAlgorithm);

struct Trial {
  AsciiMap map;
  PathQuery query;
  Asking asking;
};

// From one open position to another, under any diagonal rule, with or without terrain.
Trial PlainTrial(std::mt19937& random, const GridKind& kind) {
  Trial trial = {RandomMap(random, kind, random() % 3 == 0 ? "..r~" : ".")};
  trial.asking.profile.takes_links = true;
  if (!IsHex(kind.topology) && random() % 3 != 0) {
    trial.asking.profile.diagonal = PickFrom(kDiagonalRules, random);
  }
  const std::vector<Cell> open = Oracle(trial.map).OpenPositions();
  trial.query = {PickFrom(open, random), {PickFrom(open, random)}};
  trial.query.seed = random();
  return trial;
}

Trial MixedTrial(std::mt19937& random, const GridKind& kind) {
  Trial trial = PlainTrial(random, kind);
  auto& [map, query, asking] = trial;
  asking.profile.size = PickFrom(std::array{1, 1, 1, 2, 2, 3}, random);
  if (random() % 6 == 0) asking.profile.costs = {{"~", 0.5}};
  if (random() % 6 == 0) asking.profile.costs = {{"r", std::nullopt}, {"~", 1}};
  if (random() % 12 == 0) asking.profile.costs = {{"#", 3}};
  if (random() % 4 == 0) asking.profile.without_link_kinds = {"rope"};
  if (random() % 12 == 0) asking.profile.takes_links = false;
  if (Oracle(map, asking.profile).OpenPositions().empty()) asking.profile.size = 1;

  const Oracle oracle(map, asking.profile);
  const std::vector<Cell> cells = oracle.Cells();
  query.start = PickFrom(oracle.OpenPositions(), random);
  query.goals.resize(PickFrom(std::array{1, 1, 1, 4, 20}, random));
  for (Cell& goal : query.goals) goal = PickFrom(cells, random);
  query.range = PickFrom(std::array{0.0, 0.0, 0.0, 0.5, 1.5, 4.0, 9.0}, random);
  query.require_sight = random() % 3 == 0;
  asking.avoid.resize(PickFrom(std::array<std::size_t, 4>{0, 0, 5, cells.size() / 6}, random));
  for (Cell& cell : asking.avoid) cell = PickFrom(cells, random);
  asking.options.partial = random() % 2 == 0;
  asking.options.encoding = random() % 2 == 0 ? Encoding::kCells : Encoding::kTurns;
  return trial;
}

bool ArrivesAt(const Oracle& oracle, const PathQuery& query, Cell position, Cell goal) {
  if (oracle.Gap(position, goal, query.range) > query.range) return false;
  if (!query.require_sight || query.range == 0) return true;
  return oracle.Sees(oracle.Eye(position, goal), goal, /*ignored=*/goal);
}

// Where a right answer may end, by brute force.
struct Ends {
  Ends(const Oracle& oracle, const PathQuery& query) : costs(oracle.CostsFrom(query.start)) {
    std::vector<Cell> nearest;
    double least_gap = kFar;
    for (const Cell position : oracle.Cells()) {
      if (!costs.Reaches(position)) continue;
      for (const Cell goal : query.goals) {
        if (ArrivesAt(oracle, query, position, goal)) cells.push_back(position);
        const double gap = oracle.Gap(position, goal, query.range);
        if (gap < least_gap) nearest.clear();
        if (gap <= least_gap) nearest.push_back(position);
        least_gap = std::min(least_gap, gap);
      }
    }
    arrive = !cells.empty();
    if (!arrive) cells = nearest;
  }

  double Least(const Oracle::Distances& distances) const {
    double least = kFar;
    for (const Cell cell : cells) least = std::min(least, distances[cell]);
    return least;
  }

  Oracle::Distances costs;
  std::vector<Cell> cells;
  bool arrive = false;
};

bool IsLink(const Route& route, std::size_t leg) {
  return std::ranges::count(route.links, static_cast<int>(leg), &LinkUse::index) > 0;
}

int CountSteps(const Answered& answer) {
  int steps = 0;
  for (std::size_t i = 0; i + 1 < answer.path.size(); ++i) {
    steps +=
        IsLink(answer, i) ? 1 : answer.oracle.geometry().Steps(answer.path[i], answer.path[i + 1]);
  }
  return steps;
}

void JudgeEncoding(const Answered& answer, Encoding encoding) {
  const std::vector<Cell>& path = answer.path;
  if (encoding == Encoding::kCells) {
    EXPECT_EQ(CountSteps(answer) + 1, path.size());
    EXPECT_TRUE(answer.oracle.Follow({path, answer.links}).has_value());
  }
  if (encoding == Encoding::kTurns && !answer.any_angle) {
    for (std::size_t i = 2; i < path.size(); ++i) {
      if (IsLink(answer, i - 2) || IsLink(answer, i - 1)) continue;
      EXPECT_FALSE(
          answer.oracle.geometry().SameWay(path[i - 2], path[i - 1], path[i - 1], path[i]));
    }
  }
  // The cells under an any-angle path are not what it is priced by.
  if (encoding == Encoding::kTurns || !answer.any_angle) {
    EXPECT_THAT(answer, IsLegalPath());
  }
}

void Judge(const AlgorithmSpec& spec, const Trial& trial, const Answered& answer) {
  const auto& [map, query, asking] = trial;
  const Oracle& oracle = answer.oracle;
  const Ends ends(oracle, query);
  ASSERT_TRUE(answer.status.ok()) << answer.status;
  const bool gave_up = !spec.complete && answer.reason == Reason::kGaveUp;
  if (ends.arrive && !gave_up) {
    ASSERT_EQ(answer.outcome, Outcome::kFound);
    EXPECT_EQ(answer.reason, Reason::kNone);
  } else {
    const bool blocked = query.range == 0 && std::ranges::none_of(query.goals, [&](Cell goal) {
                           return oracle.Fits(goal);
                         });
    const Reason proved = blocked ? Reason::kGoalBlocked : Reason::kUnreachable;
    if (!asking.options.partial) {
      EXPECT_THAT(answer, HasNoPath(gave_up ? Reason::kGaveUp : proved));
      return;
    }
    ASSERT_EQ(answer.outcome, Outcome::kPartial);
    EXPECT_EQ(answer.reason, gave_up ? Reason::kGaveUp : proved);
  }

  ASSERT_FALSE(answer.path.empty());
  EXPECT_EQ(answer.path.front(), query.start);
  JudgeEncoding(answer, asking.options.encoding);
  const bool found = answer.outcome == Outcome::kFound;
  if (!found && !spec.complete) return;

  const Cell end = answer.path.back();
  const Cell goal = query.goals.at(answer.goal_index);
  EXPECT_THAT(ends.cells, testing::Contains(end));
  EXPECT_EQ(ArrivesAt(oracle, query, end, goal), found);
  if (spec.optimal) {
    EXPECT_EQ(answer.optimal, found);
  }
  if (spec.optimal || answer.optimal) {
    EXPECT_PRED2(SameCost, answer.cost, ends.Least(ends.costs));
  }
  if (spec.fewest_steps) {
    EXPECT_EQ(CountSteps(answer), ends.Least(oracle.StepsFrom(query.start)));
  }
}

// Calls test(trial) for seeded trials until one fails.
template <typename Test>
void ForTrials(int count, Trial (*draw)(std::mt19937&, const GridKind&), Test test) {
  for (int i = 0; i < count && !testing::Test::HasFailure(); ++i) {
    // --gtest_random_seed=N --gtest_shuffle tries other maps.
    const int base = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
    std::mt19937 random(base * 10'000 + i);
    SCOPED_TRACE(fmt::format("trial {}", i));
    Trial trial = draw(random, kGridKinds[i % std::size(kGridKinds)]);
    test(trial);
  }
}

TEST_P(Properties, KeepsItsPromisesFromPointToPoint) {
  int found = 0;
  ForTrials(130, PlainTrial, [&](const Trial& trial) {
    if (!Supports(trial.map, trial.query, trial.asking)) return;
    const Answered answer = Ask(trial.map, trial.query, trial.asking);
    Judge(spec(), trial, answer);
    found += answer.outcome == Outcome::kFound;
  });
  EXPECT_GT(found, 10);
}

TEST_P(Properties, HonoursOrRefusesEveryMixOfOptions) {
  ForTrials(spec().optimal ? 400 : 120, MixedTrial, [&](const Trial& trial) {
    const Answered answer = Ask(trial.map, trial.query, trial.asking);
    if (Supports(trial.map, trial.query, trial.asking)) {
      Judge(spec(), trial, answer);
    } else {
      EXPECT_THAT(answer, IsUnsupported());
    }
  });
}

TEST_P(Properties, ClaimsOptimalityRightlyUnderEveryChoiceOfParameter) {
  AlgorithmSpec without_promise = spec();
  without_promise.optimal = false;
  for (const ParamSpec& param : spec().params) {
    for (const std::string_view choice : param.choices) {
      SCOPED_TRACE(choice);
      ForTrials(30, MixedTrial, [&](Trial& trial) {
        trial.asking.params = {{std::string(param.name), std::string(choice)}};
        if (!Supports(trial.map, trial.query, trial.asking)) return;
        const bool overestimates = choice == "manhattan" &&
                                   trial.asking.profile.diagonal != Diagonal::kNone &&
                                   !IsHex(trial.map.content()->topology());
        Judge(overestimates ? without_promise : spec(), trial,
              Ask(trial.map, trial.query, trial.asking));
      });
    }
  }
}

TEST_P(Properties, RepeatsItselfWithOrWithoutATrace) {
  ForTrials(40, MixedTrial, [&](Trial& trial) {
    const Answered plain = Ask(trial.map, trial.query, trial.asking);
    EXPECT_THAT(plain.trace, testing::IsEmpty());
    trial.asking.options.max_trace_events = 50;
    if (!Supports(trial.map, trial.query, trial.asking)) return;
    const Answered traced = Ask(trial.map, trial.query, trial.asking);
    EXPECT_EQ(traced.outcome, plain.outcome);
    EXPECT_EQ(traced.path, plain.path);
    EXPECT_EQ(traced.cost, plain.cost);
    EXPECT_EQ(traced.expanded, plain.expanded);
    EXPECT_LE(traced.trace.size(), 50);
    EXPECT_TRUE(traced.trace.size() == 50 || !traced.trace_truncated);
    EXPECT_TRUE(traced.expanded == 0 || !traced.trace.empty());
    for (const TraceEntry& entry : traced.trace) EXPECT_TRUE(traced.oracle.Fits(entry.cell));
  });
}

TEST_P(Properties, SmoothingKeepsTheEndsAndIsClearAndNoDearer) {
  ForTrials(40, MixedTrial, [&](Trial& trial) {
    trial.asking.options.encoding = Encoding::kTurns;
    const Answered rough = Ask(trial.map, trial.query, trial.asking);
    if (rough.path.empty()) return;
    trial.asking.options.smooth = true;
    const Answered smooth = Ask(trial.map, trial.query, trial.asking);
    ASSERT_THAT(smooth, IsLegalPath());
    EXPECT_TRUE(smooth.any_angle && !smooth.optimal);
    EXPECT_EQ(smooth.path.front(), rough.path.front());
    EXPECT_EQ(smooth.path.back(), rough.path.back());

    trial.asking.options = {.encoding = rough.any_angle ? Encoding::kTurns : Encoding::kCells,
                            .partial = trial.asking.options.partial};
    const Answered legs = Ask(trial.map, trial.query, trial.asking);
    EXPECT_LE(smooth.cost, rough.oracle.Follow({legs.path, legs.links, true}).value_or(-1) + 1e-7);
    EXPECT_TRUE(std::ranges::equal(smooth.links, rough.links, {}, &LinkUse::link, &LinkUse::link));
  });
}

TEST_P(Properties, ALimitOnStepsKeepsTheFirstOfThem) {
  ForTrials(26, MixedTrial, [&](Trial& trial) {
    trial.asking.options.encoding = Encoding::kCells;
    const Answered whole = Ask(trial.map, trial.query, trial.asking);
    if (whole.path.empty() || whole.any_angle) return;
    const int steps = 1 + trial.query.seed % 12;
    trial.asking.options.max_steps = steps;
    for (const Encoding encoding : {Encoding::kCells, Encoding::kTurns}) {
      trial.asking.options.encoding = encoding;
      const Answered cut = Ask(trial.map, trial.query, trial.asking);
      EXPECT_EQ(cut.truncated, steps < CountSteps(whole));
      EXPECT_EQ(CountSteps(cut), std::min(steps, CountSteps(whole)));
      EXPECT_EQ(cut.path.back(), whole.path.at(CountSteps(cut)));
      EXPECT_TRUE(cut.WalkedCost().has_value());
    }
  });
}

TEST_P(Properties, ABudgetIsKeptAndNeverMistakenForNoPath) {
  ForTrials(40, MixedTrial, [&](Trial& trial) {
    if (!Supports(trial.map, trial.query, trial.asking)) return;
    trial.asking.options.encoding = Encoding::kTurns;
    trial.asking.options.max_expansions = 1 + trial.query.seed % 12;
    const Answered answer = Ask(trial.map, trial.query, trial.asking);
    EXPECT_LE(answer.expanded, trial.asking.options.max_expansions);
    if (answer.reason != Reason::kBudget) return Judge(spec(), trial, answer);
    if (!trial.asking.options.partial) {
      EXPECT_THAT(answer, HasNoPath(Reason::kBudget));
      return;
    }
    ASSERT_THAT(answer, IsLegalPath());
    EXPECT_EQ(answer.outcome, Outcome::kPartial);
    EXPECT_EQ(answer.path.front(), trial.query.start);
  });
}

TEST_P(Properties, ASeekerStaysRightAsItWalksAndItsWorldChanges) {
  int resumed = 0;
  ForTrials(spec().stateful ? 60 : 5, MixedTrial, [&](Trial& trial) {
    auto& [map, query, asking] = trial;
    SeekerMemory seeker;
    asking.seeker = &seeker;
    asking.options.encoding = Encoding::kCells;
    for (int tick = 0; tick < 6 && Supports(map, query, asking); ++tick) {
      const Answered answer = Ask(map, query, asking);
      Judge(spec(), trial, answer);
      resumed += answer.resumed;
      if (answer.path.size() < 6) return;
      query.start = answer.path[1];
      const Cell far_ahead = answer.path[answer.path.size() - 2];
      if (tick == 1) query.goals[0] = far_ahead;
      if (tick == 2) asking.avoid.push_back(far_ahead);
      if (tick == 3 && answer.oracle.Gap(query.start, far_ahead, 1) > 0) {
        map.Set(far_ahead, AsciiMap::kWall);
      }
    }
  });
  EXPECT_EQ(resumed > 0, spec().stateful);
}

TEST(AutoWithIndexes, IsExactOnEveryTierUnderEveryMixOfOptions) {
  const AlgorithmSpec& spec = *FindAlgorithm("auto").value();
  std::set<std::string_view> methods;
  ForTrials(400, MixedTrial, [&](Trial& trial) {
    const auto judge_tier = [&](const std::shared_ptr<const Indexes>& indexes) {
      Asking asking = trial.asking;
      asking.indexes = indexes.get();
      const Answered answer = Find(trial.map, trial.query, asking);
      Judge(spec, trial, answer);
      methods.insert(answer.algorithm);
      asking.options.max_trace_events = 50;
      EXPECT_EQ(Find(trial.map, trial.query, asking).path, answer.path);
    };
    std::ranges::for_each(AllTiers(trial.map.View(trial.asking.profile)), judge_tier);
  });
  EXPECT_THAT(methods, testing::IsSupersetOf({"hub-labels"}));
}

}  // namespace
}  // namespace wayline::server
