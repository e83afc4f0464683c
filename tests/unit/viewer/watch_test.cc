#include <gmock/gmock.h>

#include <cmath>

#include "tests/unit/viewer/fixtures.h"
#include "viewer/model/describe.h"
#include "viewer/model/facts.h"
#include "viewer/model/watch_model.h"

namespace wayline::viewer {
namespace {

// Half a second in which `matched` queries were answered, sampled at 1 to `sampled` microseconds.
v1::WatchQueriesResponse HalfSecond(int matched, int sampled) {
  v1::WatchQueriesResponse response;
  response.set_interval_us(500'000);
  response.set_matched(matched);
  response.set_dropped(matched - sampled);
  for (int us = 1; us <= sampled; ++us) {
    v1::Result& result = *response.add_records()->mutable_result();
    result.set_queue_ns(400 * us);
    result.set_compute_ns(600 * us);
  }
  return response;
}

TEST(TrafficLog, TheRateCountsQueriesThatWereNotSampled) {
  TrafficLog log;
  log.Add(HalfSecond(5000, 100), 0, false);
  EXPECT_TRUE(log.seconds().empty());
  log.Add(HalfSecond(1000, 0), 0, false);
  ASSERT_EQ(log.seconds().size(), 1U);
  EXPECT_FLOAT_EQ(log.seconds()[0].queries_per_second, 6000);
  EXPECT_FLOAT_EQ(log.seconds()[0].queue.median, 400 * 50);
  EXPECT_FLOAT_EQ(log.seconds()[0].compute.median, 600 * 50);
  EXPECT_FLOAT_EQ(log.seconds()[0].compute.p99, 600 * 99);
  EXPECT_EQ(log.dropped(), 5900U);
}

TEST(TrafficLog, AQuietSecondHasNoLatency) {
  TrafficLog log;
  for (int i = 0; i < 2; ++i) log.Add(HalfSecond(0, 0), 0, false);
  EXPECT_TRUE(std::isnan(log.seconds().at(0).compute.median));
}

TEST(TrafficLog, KeepsOnlyTheNewest) {
  TrafficLog log;
  for (int i = 0; i < 200; ++i) log.Add(HalfSecond(50, 50), i, false);
  EXPECT_EQ(log.entries().size(), TrafficLog::kMaxEntries);
  EXPECT_EQ(log.entries().front().received_at, 199);
  EXPECT_EQ(log.seconds().size(), TrafficLog::kMaxSeconds);
}

TEST(TrafficLog, LeavesOutViewersQueriesUnlessAsked) {
  v1::WatchQueriesResponse response = HalfSecond(2, 2);
  response.mutable_records(0)->mutable_request()->set_read_only(true);
  for (const bool keep : {false, true}) {
    TrafficLog log;
    log.Add(response, 0, keep);
    EXPECT_EQ(log.entries().size(), keep ? 2U : 1U);
    EXPECT_EQ(log.matched(), keep ? 2U : 1U);
  }
}

TEST(TrafficLog, KeepsFewerOfLargeQueries) {
  v1::WatchQueriesResponse response;
  response.add_records()->set_peer(std::string(TrafficLog::kMaxBytes / 4, 'x'));
  TrafficLog log;
  for (int i = 0; i < 6; ++i) log.Add(response, i, false);
  EXPECT_EQ(log.entries().size(), 3U);
}

Sighting Seen(const std::string& record, double when = 0) {
  const auto parsed = std::make_shared<const v1::QueryRecord>(Proto<v1::QueryRecord>(record));
  return {{parsed, when}, RecordShape::Of(*parsed, DrawnMap({"."}).info.layout())};
}

TEST(Sightings, AQuietSeekerOutlastsABusyOneAndKeepsItsSize) {
  Sightings sightings;
  sightings.Add(
      Seen(R"(request { profile { size_cells: 3 } queries { seeker: "ogre" path {} } })"));
  sightings.Add(Seen("request { queries { path {} } }"));
  const Sighting bat = Seen(R"(request { queries { seeker: "bat" path {} } })", 20);
  for (int i = 0; i < 3000; ++i) sightings.Add(bat);
  EXPECT_EQ(sightings.all().size(), 3U);
  sightings.Expire(20);
  ASSERT_EQ(sightings.all().size(), 2U);
  EXPECT_EQ(sightings.all().front().shape.units.at(0).size, 3);
  EXPECT_EQ(sightings.all().front().shape.units.at(0).at, (Point{1.5, 1.5}));
  sightings.Expire(70);
  EXPECT_EQ(sightings.all().size(), 1U);
}

TEST(TrafficHeat, CountsEachPassOnceAndFailuresApart) {
  TrafficHeat heat{MapCopy(DrawnMap({".....", "....."}))};
  for (int i = 0; i < 2; ++i) {
    heat.Add(Seen(R"(request { queries { path {} } }
        result { path { outcome: OUTCOME_FOUND xy: [0, 0, 4, 0, 4, 1] } })")
                 .shape);
  }
  for (const char* start : {"x: 1 y: 1", "x: 2000000000", "floor: -5"}) {
    heat.Add(Seen(std::string("request { queries { path { start {") + start +
                  "} } } } result { path { outcome: OUTCOME_NONE } }")
                 .shape);
  }
  using Counts = std::array<std::uint32_t, 2>;
  EXPECT_EQ(heat.squares().size(), 7U);
  EXPECT_EQ(heat.At({2.5, 0.5})->counts, (Counts{2, 0}));
  EXPECT_EQ(heat.At({4.5, 0.5})->counts, (Counts{2, 0}));
  EXPECT_EQ(heat.At({1.5, 1.5})->counts, (Counts{0, 1}));
  EXPECT_EQ(heat.most(TrafficHeat::kTraffic), 2U);
}

TEST(Explain, IsAskedOnlyOfAUnitWithNoWayAndKeepsWhatItAvoids) {
  const auto request = Proto<v1::Group>(R"(map: "m" algorithm: "jps" profile { size_cells: 2 }
      options { smooth: true } queries { seeker: "orc" avoid_xy: [1, 1] path { goals { x: 4 } } })");
  EXPECT_FALSE(ExplainRequest(request, Proto<v1::Result>("path { outcome: OUTCOME_FOUND }")));
  EXPECT_FALSE(ExplainRequest(request, Proto<v1::Result>("path { reason: REASON_BUDGET }")));
  EXPECT_EQ(ExplainRequest(request, Proto<v1::Result>("path { reason: REASON_UNREACHABLE }"))
                .value()
                .DebugString(),
            Proto<v1::Group>(R"(map: "m" profile { size_cells: 2 }
                queries { avoid_xy: [1, 1] explain { path { goals { x: 4 } } } })")
                .DebugString());
}

TEST(Explain, ShadesTheBitsOfEachMaskOnItsFloor) {
  const Explanation explanation = Explanation::From(Proto<v1::ExplainAnswer>(
      R"(region { rect { x: 2 y: 1 width: 3 height: 3 floor: 1 } bits: "\x82\x01" })"));
  const CellImage& image = explanation.region.at(1);
  EXPECT_EQ(std::ranges::count(image.pixels(), kRegionColor), 3);
  for (const Cell cell : {Cell{3, 1, 1}, Cell{3, 3, 1}, Cell{4, 3, 1}})
    EXPECT_EQ(image.At(cell), kRegionColor);
}

TEST(Replay, OfASquadHasNoPathOptions) {
  EXPECT_FALSE(ReplayRequest(Proto<v1::QueryRecord>("request { queries { squad {} } }"), true)
                   .has_options());
}

TEST(Replay, IsReadOnlyAndAsksForTheWholePathOnTodaysMap) {
  const v1::Group group = ReplayRequest(Proto<v1::QueryRecord>(R"(request {
      map: "m" map_uid: 7 min_version: 9 queries { seeker: "orc" }
      options { encoding: ENCODING_NONE max_steps: 3 partial: true } })"),
                                        /*trace=*/true);
  EXPECT_EQ(group.DebugString(), Proto<v1::Group>(R"(map: "m" read_only: true
      queries { seeker: "orc" }
      options { encoding: ENCODING_TURNS partial: true max_trace_events: 1000000 })")
                                     .DebugString());
}

TEST(Replay, SaysWhenTheMapHasChanged) {
  const auto then = Proto<v1::Result>("map_uid: 7 map_version: 3");
  EXPECT_EQ(MapChangeSince(then, 7, 3), "");
  EXPECT_EQ(MapChangeSince(then, 7, 2), "");  // The viewer's copy is a moment behind.
  EXPECT_THAT(MapChangeSince(then, 7, 5), testing::HasSubstr("version 3 then, 5 now"));
  EXPECT_THAT(MapChangeSince(then, 8, 3), testing::HasSubstr("made again"));
}

TEST(Describe, NumbersKeepThreeDigitsAcrossUnits) {
  EXPECT_EQ(FormatDuration(0), "0 ns");
  EXPECT_EQ(FormatDuration(999.7), "1 µs");
  EXPECT_EQ(FormatDuration(12'345'678), "12.3 ms");
  EXPECT_EQ(FormatDuration(4e12), "4000 s");
  EXPECT_EQ(FormatShort(1'234'567), "1.23M");
  EXPECT_EQ(FormatBytes(1536), "1.5 KiB");
  EXPECT_EQ(FormatCount(123), "123");
  EXPECT_EQ(FormatCount(1'234'567), "1,234,567");
}

TEST(Describe, AnErrorIsNeverCalledNoPath) {
  const auto error = Proto<v1::Result>(R"(error { reason: "deadline" message: "too slow" })");
  EXPECT_EQ(DescribeOutcome(error), "deadline");
  EXPECT_EQ(ExplainOutcome(error), "too slow");
  EXPECT_EQ(DescribeOutcome(
                Proto<v1::Result>("path { outcome: OUTCOME_NONE reason: REASON_START_BLOCKED }")),
            "start blocked");
}

TEST(Describe, ARequestListsWhatIsNotTheDefault) {
  EXPECT_EQ(RequestFacts(Proto<v1::Group>(R"(map: "m" profile { size_cells: 2 }
                options { partial: true }
                queries { seeker: "100%s##" path { start { x: 1 } goals { y: 2 } } })")),
            (std::vector<Fact>{{"Map", "m"},
                               {"Seeker", "100%s##"},
                               {"Start", "1,0"},
                               {"Goal", "0,2"},
                               {"Algorithm", "auto"},
                               {"Unit size", "2"},
                               {"Options", "partial"}}));
  EXPECT_EQ(DescribeMethod(Proto<v1::QueryRecord>("request { queries { sight {} } }")), "sight");
  EXPECT_EQ(DescribeMethod(Proto<v1::QueryRecord>("request { queries {} }")), "unknown");
}

}  // namespace
}  // namespace wayline::viewer
