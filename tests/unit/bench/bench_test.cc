#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <string>

#include "client/bench/histogram.h"
#include "client/bench/query_mix.h"
#include "client/bench/ramp.h"
#include "client/bench/replay.h"
#include "client/bench/teams.h"
#include "client/bench/workload.h"
#include "wayline/requests.h"

namespace wayline::bench {
namespace {

using std::chrono::microseconds;

MapData Draw(const std::vector<std::string>& rows) {
  constexpr std::string_view kSymbols = ".#~";
  MapData map;
  v1::Layout& layout = *map.info.mutable_layout();
  layout.set_width(static_cast<int>(rows[0].size()));
  layout.set_height(static_cast<int>(rows.size()));
  for (const char symbol : kSymbols) layout.add_legend()->set_symbol(std::string(1, symbol));
  layout.mutable_legend(1)->set_blocked(true);
  for (const std::string& row : rows) {
    for (const char symbol : row) map.cells.push_back(kSymbols.find(symbol));
  }
  return map;
}

TEST(Histogram, IsWithinOnePercentAtEveryScale) {
  for (const std::int64_t unit : {1, 7, 1000, 123'456'789}) {
    Histogram histogram;
    for (int i = 1; i <= 1000; ++i) histogram.Add(std::chrono::nanoseconds(i * unit));
    for (const int rank : {1, 500, 990, 999}) {
      const double exact = static_cast<double>(rank * unit) / 1000;
      EXPECT_GE(histogram.PercentileUs(rank / 1000.0), exact);
      EXPECT_LE(histogram.PercentileUs(rank / 1000.0), 1.01 * exact);
    }
    EXPECT_EQ(histogram.PercentileUs(1), histogram.MaxUs());
  }
}

TEST(Histogram, WeighsASampleByItsCount) {
  Histogram histogram;
  EXPECT_EQ(histogram.PercentileUs(0.5), 0);
  histogram.Add(microseconds(10), 98);
  histogram.Add(microseconds(5000), 2);
  histogram.Add(microseconds(9000), 0);
  EXPECT_NEAR(histogram.PercentileUs(0.98), 10, 0.1);
  EXPECT_EQ(histogram.PercentileUs(0.99), 5000);
  EXPECT_EQ(histogram.MaxUs(), 5000);
}

TEST(Region, IsTheLargestForTheUnit) {
  const MapData map = Draw({"..#.~..",  //
                            "..#.~..",  //
                            "###.###"});
  v1::Profile profile;
  EXPECT_EQ(Region::Largest(map, profile)->size(), 9U);
  EXPECT_FALSE(Region::Largest(map, profile)->Contains({0, 0}));
  profile.set_size_cells(2);
  EXPECT_EQ(Region::Largest(map, profile)->size(), 3U);
  BlockTerrain(profile, "~");
  EXPECT_EQ(Region::Largest(map, profile)->size(), 1U);
  profile.set_size_cells(3);
  EXPECT_FALSE(Region::Largest(map, profile).ok());
}

TEST(Region, SpansTheFloorsThatLinksJoinBothWays) {
  MapData map = Draw({"..#.", "...#", "...."});
  map.info.mutable_layout()->set_height(1);
  map.info.mutable_layout()->set_floors(3);
  const auto link = [&](const std::string& name, Cell from, Cell to) {
    v1::EditMapRequest edit;
    (map.links[name] = AddLink(edit, name, from, to)).set_kind(name);
  };
  link("stairs", {0, 0, 0}, {0, 0, 1});
  link("chute", {1, 0, 2}, {1, 0, 1});
  EXPECT_EQ(Region::Largest(map, {})->size(), 4U) << "no way leads back";
  link("drop", {2, 0, 1}, {1, 0, 0});
  const Region region = *Region::Largest(map, {});
  EXPECT_EQ(region.size(), 5U);
  EXPECT_TRUE(region.Contains({2, 0, 1}));
  EXPECT_FALSE(region.Contains({0, 0, 2}));
  v1::Profile profile;
  profile.add_without_link_kinds("drop");
  EXPECT_EQ(Region::Largest(map, profile)->size(), 4U);
}

TEST(Region, FollowsTheNeighboursOfHexes) {
  MapData map = Draw({"#.", ".#"});
  map.info.mutable_layout()->set_topology(v1::TOPOLOGY_HEX_ODD_R);
  EXPECT_EQ(Region::Largest(map, {})->size(), 2U);
  map.info.mutable_layout()->set_topology(v1::TOPOLOGY_HEX_EVEN_R);
  EXPECT_EQ(Region::Largest(map, {})->size(), 1U);

  map = Draw({"#...", "....", "#..."});
  map.info.mutable_layout()->set_topology(v1::TOPOLOGY_HEX_ODD_R);
  v1::Profile large;
  large.set_size_cells(2);
  EXPECT_EQ(Region::Largest(map, large)->size(), 2U);
}

TEST(Workload, ShortTripsStayNearAndCoverTheRegion) {
  const Region region = *Region::Largest(Draw({".#........."}), {});
  const auto workload = RandomQueries(region, {.radius = 2, .seed = 1});
  std::set<int> starts;
  v1::Group group;
  for (int id = 0; id < 200; ++id) {
    const v1::PathQuery& query = workload->Add(group, id).path();
    starts.insert(query.start().x());
    EXPECT_GE(query.goals(0).x(), 2);
    EXPECT_LE(std::abs(query.goals(0).x() - query.start().x()), 2);
  }
  EXPECT_EQ(starts, (std::set{2, 3, 4, 5, 6, 7, 8, 9, 10}));
}

TEST(Workload, AChasingSeekerWalksAStrideOfItsPath) {
  const Region region = *Region::Largest(Draw({std::string(100, '.')}), {});
  const auto workload = Chases(region, {"a", "b"}, 1);
  v1::Result answer;
  AppendCells(answer.mutable_path()->mutable_xy(), std::vector<Cell>{{10, 0}, {90, 0}});
  workload->Accept(1, answer);
  v1::Group group;
  const v1::Query& query = workload->Add(group, workload->IdOf(3));
  EXPECT_EQ(query.seeker(), "b");
  EXPECT_EQ(query.path().start().x(), 25);
}

TEST(Workload, AScenarioHoldsAnAnswerToWhatItClaims) {
  const auto workload = Scenario({{.cells = {{0, 0}, {5, 0}}, .scenario = {{6, 1, 5.0}}}});
  const auto accepts = [&](double cost, bool optimal) {
    v1::Result result;
    v1::PathAnswer& answer = *result.mutable_path();
    answer.set_outcome(v1::OUTCOME_FOUND);
    answer.set_cost(cost);
    answer.set_optimal(optimal);
    return workload->Accept(0, result);
  };
  EXPECT_TRUE(accepts(5.001, true));
  EXPECT_FALSE(accepts(5.4, true));
  EXPECT_TRUE(accepts(5.4, false));
  EXPECT_FALSE(accepts(4, false));
  v1::Result none;
  none.mutable_path()->set_outcome(v1::OUTCOME_NONE);
  none.mutable_path()->set_reason(v1::REASON_UNREACHABLE);
  EXPECT_FALSE(workload->Accept(0, none));
}

TEST(Workload, AMixKeepsItsWeights) {
  const Region region = *Region::Largest(Draw({"........"}), {});
  const auto workload = RandomQueries(region, {.kinds = {QueryKind::kSight, QueryKind::kSight,
                                                         QueryKind::kSight, QueryKind::kFlee}});
  v1::Group group;
  for (int id = 0; id < 1000; ++id) workload->Add(group, id);
  EXPECT_NEAR(std::ranges::count_if(group.queries(), &v1::Query::has_sight), 750, 50);
  EXPECT_NEAR(std::ranges::count_if(group.queries(), &v1::Query::has_flee), 250, 50);
}

TEST(Workload, ASquadStartsApartAndPlaysEachTickOnce) {
  const Region region = *Region::Largest(Draw({"....", "...."}), {});
  EXPECT_FALSE(Squads(region, {.seekers = {"a"}, .units = 9}).ok());
  const auto workload = Squads(region, {.seekers = {"a"}, .units = 8}).value();
  const auto cells = [&] {
    v1::Group group;
    std::vector<Cell> asked;
    for (const SquadUnit& unit : UnitsOf(workload->Add(group, 0).squad()))
      asked.push_back(unit.cell);
    return asked;
  };
  std::vector<Cell> moved = cells();
  EXPECT_EQ(std::set(moved.begin(), moved.end()).size(), 8U);

  const std::uint64_t id = workload->IdOf(0);
  v1::Result stale;
  AppendCells(stale.mutable_squad()->mutable_xy(), moved);
  std::ranges::reverse(moved);
  v1::Result first;
  AppendCells(first.mutable_squad()->mutable_xy(), moved);
  workload->Accept(id, first);
  workload->Accept(id, stale);
  EXPECT_EQ(cells(), moved);
}

v1::QueryRecord Recorded(int x, double arrived_seconds, double took_seconds) {
  v1::QueryRecord record;
  record.mutable_request()->set_map("live");
  record.mutable_request()->set_map_uid(7);
  AddPath(*record.mutable_request(), {x, 0}, {}).set_seeker("orc");
  record.mutable_result()->set_compute_ns(std::llround(took_seconds * 1e9));
  record.set_answered_unix_us(std::llround((1.7e9 + arrived_seconds + took_seconds) * 1e6));
  return record;
}

TEST(Replay, KeepsTheOrderAndTimingOfArrivalAndLeavesTheGameAlone) {
  std::vector records = {Recorded(2, 0.1, 0), Recorded(0, 0, 0.5), Recorded(1, 0.0005, 0),
                         Recorded(9, 0.05, 0)};
  *records[3].mutable_result()->mutable_error() = ToError(absl::InvalidArgumentError("no"));
  const auto replay = Replay::Create(records, "copy", "bench").value();
  ASSERT_EQ(replay->groups().size(), 1U);
  EXPECT_EQ(replay->groups()[0].map(), "copy");
  EXPECT_EQ(replay->groups()[0].map_uid(), 0U);
  EXPECT_NEAR(replay->rate(), 15, 0.01);
  v1::Group group;
  int number = 0;
  for (const double seconds : {0.0, 0.0, 0.1, 0.2, 0.2, 0.3}) {
    EXPECT_NEAR(replay->SecondsUntil(number), seconds, 1e-5);
    const v1::Query& query = replay->Add(group, replay->IdOf(0));
    EXPECT_EQ(query.path().start().x(), number++ % 3);
    EXPECT_EQ(query.seeker(), "bench-0");
  }
  EXPECT_FALSE(Replay::Create({records[3]}, "", "bench").ok());
}

// A server that can answer 1,000 a second, and whose p99 passes 2 ms above 600.
std::optional<Measurement> ModelServer(double rate, int /*steps_left*/) {
  Measurement run{.rate = rate, .seconds = 1};
  run.sent = run.answered = static_cast<std::uint64_t>(rate > 0 ? std::min(rate, 1000.0) : 1000);
  run.latency.Add(microseconds(rate > 0 && rate <= 600 ? 1000 : 3000));
  return run;
}

TEST(Ramp, ClosesInOnTheHighestRateThatHolds) {
  const Ramp ramp = RunRamp(10, {.p99_us = 2000}, ModelServer, [](const Ramp::Step&) {});
  ASSERT_TRUE(ramp.best);
  const double best = ramp.steps[ramp.best.value_or(0)].run.rate;
  EXPECT_LE(best, 600);
  EXPECT_GE(best, 595);
  EXPECT_FALSE(RunRamp(10, {.p99_us = 500}, ModelServer, [](const Ramp::Step&) {}).best);
}

TEST(Targets, NoShareOfErrorsExcusesAWrongCost) {
  Measurement run{.seconds = 1, .sent = 100, .answered = 99, .errors = 1};
  EXPECT_EQ(Targets().MissedBy(run).size(), 1U);
  EXPECT_TRUE(Targets{.error_share = 0.02}.MissedBy(run).empty());
  run.errors_by_reason["wrong_cost"] = 1;
  EXPECT_EQ(Targets{.error_share = 0.02}.MissedBy(run).size(), 1U);
}

TEST(Measurement, BlamesTheClientOnlyWhenItsLagMatters) {
  Measurement run;
  run.send_lag.Add(microseconds(5000));
  run.latency.Add(microseconds(6000));
  EXPECT_NE(run.ClientLimit(), "");
  run.latency.Add(microseconds(900'000));
  EXPECT_EQ(run.ClientLimit(), "");
}

}  // namespace
}  // namespace wayline::bench
