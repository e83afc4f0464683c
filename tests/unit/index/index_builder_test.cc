#include "server/index/index_builder.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <span>
#include <thread>
#include <vector>

#include "server/index/indexes.h"
#include "tests/support/ascii_map.h"
#include "tests/support/generated_map.h"

namespace wayline::server {
namespace {

using State = IndexStatus::State;
using std::chrono::hours;
using std::chrono::milliseconds;

constexpr std::size_t kBusy = 100;
constexpr IndexBuilder::Options kEager = {
    .max_cpu_time = hours(1), .busy_queries = kBusy, .settle_time = milliseconds(0)};
// Never gets round to an edited map.
constexpr IndexBuilder::Options kPatient = {
    .max_cpu_time = hours(1), .busy_queries = kBusy, .settle_time = hours(1)};

SnapshotPtr Rooms() { return GeneratedSnapshot({.kind = "rooms", .width = 96, .height = 96}); }

// Its labels would take minutes. Half of it is open, so that it gets jump tables first.
SnapshotPtr Noise() {
  maps::GridMap map =
      maps::GenerateMap({.kind = "noise", .width = 700, .height = 1000, .density = 0.1}).value();
  const auto ground = std::ranges::find(map.legend, ".", &maps::Terrain::symbol);
  std::fill_n(map.cells.begin(), map.cells.size() / 2, ground - map.legend.begin());
  return SnapshotOf(map);
}

MapView ViewOf(const SnapshotPtr& snapshot, const Profile& profile = {}) {
  return MapView::Create(snapshot, profile).value();
}

SnapshotPtr ForkOf(const SnapshotPtr& original) {
  return std::make_shared<const MapSnapshot>(
      MapSnapshot{original->name + "-fork", original->uid + 1000, 1, original->content, true});
}

SnapshotPtr WalledUp(const SnapshotPtr& snapshot) {
  const MapContent& content = *snapshot->content;
  CellTiles::Editor editor(content.cells());
  editor.Fill({0, 0, 40, 40}, content.legend().Find("#").value());
  MapSnapshot next = *snapshot;
  ++next.version;
  next.content = content.WithCells(std::move(editor).Finish());
  return std::make_shared<const MapSnapshot>(std::move(next));
}

State Settled(IndexBuilder& builder, const SnapshotPtr& snapshot) {
  builder.WaitUntilIdle();
  return builder.StatusOf(snapshot).state;
}

TEST(IndexBuilder, APutMapIsBuildingAtOnceAndThenReady) {
  IndexBuilder builder(kPatient);
  const SnapshotPtr map = Rooms();
  EXPECT_EQ(builder.StatusOf(map).state, State::kNone);
  builder.Prepare(map);
  EXPECT_NE(builder.StatusOf(map).state, State::kNone);
  EXPECT_EQ(Settled(builder, map), State::kReady);
  const auto indexes = builder.Use(ViewOf(map), 1);
  ASSERT_TRUE(indexes && indexes->labels);
  EXPECT_EQ(builder.StatusOf(map).bytes, indexes->bytes());
}

TEST(IndexBuilder, ACapOfZeroBuildsNothing) {
  IndexBuilder builder({.max_bytes_per_map = 0});
  const SnapshotPtr map = Rooms();
  builder.Prepare(map);
  EXPECT_EQ(builder.Use(ViewOf(map), 1'000'000), nullptr);
  EXPECT_EQ(Settled(builder, map), State::kNone);
}

TEST(IndexBuilder, PastTheMemoryCapTheTierBelowAnswers) {
  IndexBuilder::Options options = kEager;
  options.max_bytes_per_map = 64 * 64 * 16;
  IndexBuilder builder(options);
  const SnapshotPtr map = GeneratedSnapshot({.kind = "noise", .density = 0.2});
  builder.Prepare(map);
  EXPECT_EQ(Settled(builder, map), State::kOverBudget);
  const auto indexes = builder.Use(ViewOf(map), kBusy);
  ASSERT_TRUE(indexes && indexes->jumps && !indexes->labels);
  EXPECT_LE(indexes->bytes(), options.max_bytes_per_map);
  EXPECT_EQ(builder.StatusOf(map).state, State::kOverBudget) << "it must not try again";

  const MapView four_way = ViewOf(map, {.diagonal = Diagonal::kNone});
  builder.Use(four_way, kBusy);
  builder.WaitUntilIdle();
  EXPECT_EQ(builder.Use(four_way, 1)->bytes(), 0) << "the profiles of a map share its cap";
}

TEST(IndexBuilder, ABuildEndsAtItsCpuCap) {
  IndexBuilder builder(
      {.max_bytes_per_map = std::size_t{8} << 30, .max_cpu_time = milliseconds(20)});
  const SnapshotPtr map = Noise();
  builder.Prepare(map);
  EXPECT_EQ(Settled(builder, map), State::kOverBudget);
}

TEST(IndexBuilder, AnotherProfileGetsAnIndexOnceItIsBusy) {
  IndexBuilder builder(kPatient);
  const SnapshotPtr map = Rooms();
  builder.Prepare(map);
  const MapView large = ViewOf(map, {.size = 2});
  builder.Use(large, kBusy - 1);
  builder.WaitUntilIdle();
  EXPECT_EQ(builder.Use(large, 1), nullptr);
  builder.WaitUntilIdle();
  ASSERT_NE(builder.Use(large, 1), nullptr);
  EXPECT_NE(builder.Use(large, 1), builder.Use(ViewOf(map), 1));
}

TEST(IndexBuilder, LandmarksServeOnlyTheCostsThatTheyWereBuiltFor) {
  IndexBuilder builder(kEager);
  const AsciiMap map({"..~~", "rr.."});
  builder.Prepare(map.snapshot());
  const MapView wader = map.View({.costs = {{"~", 2}}});
  builder.Use(wader, kBusy);
  builder.WaitUntilIdle();
  ASSERT_TRUE(builder.Use(wader, 1)->landmarks);
  EXPECT_NE(builder.Use(wader, 1), builder.Use(map.View(), 1));
  EXPECT_EQ(builder.Use(map.View({.costs = {{"~", 3}}}), 1), nullptr);
}

TEST(IndexBuilder, AForkSharesTheIndexUntilEditedAndThenMustBeBusy) {
  IndexBuilder builder(kEager);
  const SnapshotPtr map = Rooms();
  builder.Prepare(map);
  const SnapshotPtr fork = ForkOf(map);
  EXPECT_EQ(Settled(builder, fork), State::kReady);
  EXPECT_EQ(builder.Use(ViewOf(fork), 1), builder.Use(ViewOf(map), 1));

  const SnapshotPtr edited = WalledUp(fork);
  builder.NoteEdit(edited);
  EXPECT_EQ(builder.Use(ViewOf(edited), kBusy - 1), nullptr);
  EXPECT_EQ(Settled(builder, edited), State::kNone);
  builder.Use(ViewOf(edited), 1);
  EXPECT_EQ(Settled(builder, edited), State::kReady);
  EXPECT_NE(builder.Use(ViewOf(edited), 1), builder.Use(ViewOf(map), 1));
}

TEST(IndexBuilder, AnEditedMapIsRebuiltUnasked) {
  IndexBuilder builder(kEager);
  const SnapshotPtr map = Rooms();
  builder.Prepare(map);
  builder.WaitUntilIdle();
  const SnapshotPtr edited = WalledUp(map);
  builder.NoteEdit(edited);
  EXPECT_EQ(Settled(builder, edited), State::kReady);
  EXPECT_NE(builder.Use(ViewOf(edited), 1), builder.Use(ViewOf(map), 1));
}

TEST(IndexBuilder, SteadyEditsLeaveOneBuildWaitingAndNoOldIndexAnswering) {
  IndexBuilder builder(kPatient);
  std::vector<SnapshotPtr> versions = {Rooms()};
  builder.Prepare(versions[0]);
  builder.WaitUntilIdle();
  for (int edit = 0; edit < 5; ++edit) {
    versions.push_back(WalledUp(versions.back()));
    builder.NoteEdit(versions.back());
  }
  // Another map's build is not held up, and shows that the builder has had its chance.
  const SnapshotPtr other = Rooms();
  builder.Prepare(other);
  while (builder.StatusOf(other).state != State::kReady)
    std::this_thread::sleep_for(milliseconds(1));
  for (const SnapshotPtr& version : std::span(versions).subspan(1)) {
    EXPECT_EQ(builder.Use(ViewOf(version), kBusy), nullptr);
    EXPECT_EQ(builder.StatusOf(version).state,
              version == versions.back() ? State::kBuilding : State::kNone);
  }
}

TEST(IndexBuilder, AnEditOrTheBuildersEndCancelsTheBuildInProgress) {
  IndexBuilder::Options options = kEager;
  options.max_bytes_per_map = std::size_t{8} << 30;
  IndexBuilder builder(options);
  const auto start_labelling = [&](const SnapshotPtr& map) {
    builder.Prepare(map);
    while (builder.StatusOf(map).bytes == 0) std::this_thread::sleep_for(milliseconds(1));
  };
  const SnapshotPtr map = Noise();
  start_labelling(map);
  MapSnapshot edited = *map;
  ++edited.version;
  edited.content = Rooms()->content;
  builder.NoteEdit(std::make_shared<const MapSnapshot>(edited));
  EXPECT_EQ(Settled(builder, map), State::kNone);
  start_labelling(Noise());
}

TEST(IndexBuilder, KeepsNoMapAlive) {
  IndexBuilder builder(kPatient);
  std::weak_ptr<const MapContent> built;
  std::weak_ptr<const MapContent> waiting;
  {
    const SnapshotPtr map = Rooms();
    builder.Prepare(map);
    builder.WaitUntilIdle();
    const SnapshotPtr edited = WalledUp(map);
    builder.NoteEdit(edited);
    built = map->content;
    waiting = edited->content;
  }
  EXPECT_TRUE(built.expired());
  EXPECT_TRUE(waiting.expired());
}

TEST(IndexBuilder, ServesThreadsThatEditAndQueryAtOnce) {
  IndexBuilder builder(kEager);
  const SnapshotPtr original = Rooms();
  builder.Prepare(original);
  std::vector<SnapshotPtr> latest(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(latest.size());
    for (SnapshotPtr& map : latest) {
      threads.emplace_back([&] {
        map = Rooms();
        builder.Prepare(map);
        for (int edit = 0; edit < 20; ++edit) {
          map = WalledUp(map);
          builder.NoteEdit(map);
          builder.Use(ViewOf(map), kBusy);
          builder.Use(ViewOf(ForkOf(original), {.size = 1 + edit % 3}), kBusy);
          builder.StatusOf(map);
        }
      });
    }
  }
  for (const SnapshotPtr& map : latest) EXPECT_EQ(Settled(builder, map), State::kReady);
}

}  // namespace
}  // namespace wayline::server
