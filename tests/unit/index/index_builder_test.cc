// The builder's policy, with accelerators that only note what they were made from.

#include "server/index/index_builder.h"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>
#include <vector>

#include "server/index/indexes.h"
#include "tests/support/ascii_map.h"
#include "tests/support/eventually.h"

namespace wayline::server {
namespace {

using State = IndexStatus::State;
using std::chrono::hours;
using std::chrono::milliseconds;

constexpr std::size_t kBusy = 100;
constexpr std::size_t kIndexBytes = 1000;
constexpr int kSide = 4 * kTileSide;

// How often each kind of build has begun, and whether it must wait.
struct Gate {
  std::atomic<int> builds = 0;
  std::atomic<bool> shut = false;
};
Gate low_gate;
Gate high_gate;

class NotingIndex final : public Index {
 public:
  NotingIndex(const MapView& view, bool rough) : cells_(view.cells()), rough_(rough) {}

  bool IsOf(const SnapshotPtr& map) const { return cells_.SameCells(map->content->cells()); }

  std::size_t bytes() const override { return kIndexBytes; }
  bool FindRoute(const Problem& /*problem*/, std::span<const Cell> /*arrivals*/,
                 SearchContext& /*context*/, SearchResult& /*result*/) const override {
    return false;
  }
  IndexPtr Update(const MapView& view) const override {
    if (view.cells().TilesChangedSince(cells_).size() > 2) return nullptr;
    return std::make_shared<NotingIndex>(view, true);
  }
  bool needs_repair() const override { return rough_; }
  IndexPtr Repair(const MapView& view, BuildBudget& /*budget*/) const override {
    return std::make_shared<NotingIndex>(view, false);
  }

 private:
  CellTiles cells_;
  bool rough_;
};

template <Gate& kGate>
IndexPtr BuildNoting(const MapView& view, const Indexes& /*below*/, BuildBudget& budget) {
  ++kGate.builds;
  while (kGate.shut) {
    if (!budget.Work(1'000'000)) return nullptr;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return budget.Fits(kIndexBytes) ? std::make_shared<NotingIndex>(view, false) : nullptr;
}

std::string_view NoObjection(const MapView& /*view*/, const Indexes& /*below*/) { return {}; }

const Accelerator kTwoTiers[] = {
    {"low", Follows::kEdits, hours(1), NoObjection, BuildNoting<low_gate>},
    {"high", Follows::kNothing, hours(1), NoObjection, BuildNoting<high_gate>}};

SnapshotPtr NewMap() {
  static std::atomic<std::uint64_t> uid = 0;
  MapSnapshot map = *AsciiMap(std::vector(kSide, std::string(kSide, '.'))).snapshot();
  map.uid = ++uid;
  map.name = "map" + std::to_string(map.uid);
  return std::make_shared<const MapSnapshot>(std::move(map));
}

MapView ViewOf(const SnapshotPtr& map, const Profile& profile = {}) {
  return MapView::Create(map, profile).value();
}

SnapshotPtr ForkOf(const SnapshotPtr& original, int number = 0) {
  return std::make_shared<const MapSnapshot>(MapSnapshot{
      "fork" + std::to_string(number), original->uid + 1000, 1, original->content, true});
}

class Builder : public testing::Test {
 protected:
  Builder() {
    for (Gate* gate : {&low_gate, &high_gate}) {
      gate->builds = 0;
      gate->shut = false;
    }
    Restart({.busy_queries = kBusy, .settle_time = {}});
  }

  void Restart(const IndexBuilder::Options& options) { builder_.emplace(options, kTwoTiers); }

  SnapshotPtr Put() {
    SnapshotPtr map = NewMap();
    builder_->Prepare(map);
    return map;
  }
  SnapshotPtr PutAndSettle() {
    SnapshotPtr map = Put();
    builder_->WaitUntilIdle();
    return map;
  }

  // Walls up the start of a row that the version's number picks.
  SnapshotPtr Edit(const SnapshotPtr& map, int width = 1) {
    CellTiles::Editor editor(map->content->cells());
    MapSnapshot next = *map;
    editor.Fill({0, static_cast<int>(++next.version % kSide), width, 1},
                map->content->legend().wall());
    next.content = map->content->WithCells(std::move(editor).Finish());
    auto edited = std::make_shared<const MapSnapshot>(std::move(next));
    builder_->NoteEdit(edited);
    return edited;
  }

  // The best tier for a group of queries. No tier may be of another version.
  std::string_view Use(const SnapshotPtr& map, std::size_t queries = 1,
                       const Profile& profile = {}) {
    const IndexesPtr indexes = builder_->Use(ViewOf(map, profile), queries);
    if (!indexes || indexes->Best() == nullptr) return "";
    for (const Tier& tier : indexes->tiers) {
      EXPECT_TRUE(!tier.index || static_cast<const NotingIndex&>(*tier.index).IsOf(map));
    }
    return indexes->Best()->accelerator->name;
  }

  IndexStatus Settled(const SnapshotPtr& map) {
    builder_->WaitUntilIdle();
    return builder_->StatusOf(map);
  }

  std::optional<IndexBuilder> builder_;
};

TEST_F(Builder, APutMapIsBuildingUntilItsBestTierIsThere) {
  high_gate.shut = true;
  const SnapshotPtr map = Put();
  EXPECT_EQ(builder_->StatusOf(map).state, State::kBuilding);
  ASSERT_TRUE(Eventually([] { return high_gate.builds == 1; }));
  EXPECT_THAT(builder_->StatusOf(map),
              testing::FieldsAre(State::kBuilding, kIndexBytes, "low", "high: not built yet"));
  high_gate.shut = false;
  EXPECT_THAT(Settled(map), testing::FieldsAre(State::kReady, 2 * kIndexBytes, "high", ""));
}

TEST_F(Builder, ACapOfZeroBuildsNothing) {
  Restart({.max_bytes_per_map = 0});
  const SnapshotPtr map = Put();
  EXPECT_EQ(Use(map, 1'000'000), "");
  EXPECT_EQ(Settled(map).state, State::kNone);
}

TEST_F(Builder, PastTheMemoryCapTheTierBelowAnswers) {
  Restart({.max_bytes_per_map = kIndexBytes + 1, .busy_queries = kBusy});
  const SnapshotPtr map = PutAndSettle();
  EXPECT_THAT(Settled(map), testing::FieldsAre(State::kOverBudget, kIndexBytes, "low",
                                               testing::HasSubstr("memory")));
  EXPECT_EQ(Use(map, kBusy), "low");
  Use(map, kBusy, {.size = 2});
  builder_->WaitUntilIdle();
  EXPECT_EQ(Use(map, 1, {.size = 2}), "") << "the profiles of a map share its cap";
  EXPECT_EQ(high_gate.builds, 2) << "one try for each profile";
}

TEST_F(Builder, ABuildEndsAtItsCpuCap) {
  Restart({.max_cpu_time = milliseconds(1)});
  high_gate.shut = true;
  EXPECT_THAT(Settled(Put()).note, testing::HasSubstr("CPU time"));
}

TEST_F(Builder, AnEditIsFollowedAtOnceAndRepairedLater) {
  const SnapshotPtr map = PutAndSettle();
  high_gate.shut = true;
  const SnapshotPtr edited = Edit(map);
  EXPECT_EQ(Use(edited), "low");
  EXPECT_EQ(Use(map), "high");
  high_gate.shut = false;
  EXPECT_EQ(Settled(edited).tier, "high");
  EXPECT_FALSE(builder_->Use(ViewOf(edited), 1)->tiers[0].index->needs_repair());
  EXPECT_EQ(low_gate.builds, 1);
}

TEST_F(Builder, ALargeEditOfAForkIsRepairedInTheBackground) {
  const SnapshotPtr fork = Edit(ForkOf(PutAndSettle()), kSide);
  EXPECT_EQ(Use(fork), "");
  builder_->WaitUntilIdle();
  EXPECT_EQ(Use(fork), "low");
  EXPECT_EQ(low_gate.builds, 1);
}

TEST_F(Builder, ABuildThatEditsOvertakeIsBroughtUpToDate) {
  low_gate.shut = true;
  SnapshotPtr map = Put();
  ASSERT_TRUE(Eventually([] { return low_gate.builds == 1; }));
  for (int edit = 0; edit < 5; ++edit) EXPECT_EQ(Use(map = Edit(map, kSide)), "");
  low_gate.shut = false;
  EXPECT_EQ(Settled(map).state, State::kReady);
  EXPECT_EQ(Use(map), "high");
  EXPECT_EQ(low_gate.builds, 1);
}

TEST_F(Builder, AnEditOrARemovalCancelsTheBuildInProgress) {
  high_gate.shut = true;
  const SnapshotPtr map = Put();
  ASSERT_TRUE(Eventually([] { return high_gate.builds == 1; }));
  const SnapshotPtr edited = Edit(map);
  ASSERT_TRUE(Eventually([] { return high_gate.builds == 2; }));
  builder_->Forget(map->name);
  EXPECT_EQ(Settled(edited).tier, "low");
}

TEST_F(Builder, ALongBuildHoldsUpNoOtherMapsFirstTier) {
  high_gate.shut = true;
  const SnapshotPtr slow = Put();
  ASSERT_TRUE(Eventually([] { return high_gate.builds == 1; }));
  const SnapshotPtr other = Put();
  EXPECT_TRUE(Eventually([&] { return Use(other) == "low"; }));
}

TEST_F(Builder, AProfileBecomesBusyAcrossEditsAndThenFollowsThem) {
  const Profile large = {.size = 2};
  SnapshotPtr map = PutAndSettle();
  for (int edit = 0; edit < 4; ++edit) {
    EXPECT_EQ(Use(map = Edit(map), kBusy / 4, large), "");
    builder_->WaitUntilIdle();
  }
  EXPECT_EQ(Use(map = Edit(map), 1, large), "low");
  EXPECT_EQ(Use(map, 1, {.costs = {{".", 2}}}), "") << "other costs need another index";
}

TEST_F(Builder, ForksShareTheirTemplatesBuildsEvenIfEditedBeforeThose) {
  low_gate.shut = true;
  const SnapshotPtr map = Put();
  std::vector<SnapshotPtr> forks(100);
  for (int i = 0; i < 100; ++i) forks[i] = Edit(ForkOf(map, i));
  low_gate.shut = false;
  EXPECT_EQ(Settled(ForkOf(map)).tier, "high");
  for (const SnapshotPtr& fork : forks) EXPECT_EQ(Use(fork, kBusy), "low");
  builder_->WaitUntilIdle();
  EXPECT_EQ(low_gate.builds + high_gate.builds, 2);

  Use(forks[0], 100 * kBusy);
  EXPECT_EQ(Settled(forks[0]).tier, "high");
}

TEST_F(Builder, KeepsNoMapAlive) {
  Restart({.settle_time = hours(1)});
  std::weak_ptr<const MapContent> built;
  std::weak_ptr<const MapContent> waiting;
  std::weak_ptr<const Index> index;
  {
    const SnapshotPtr map = PutAndSettle();
    const SnapshotPtr edited = Edit(map);
    index = builder_->Use(ViewOf(edited), 1)->tiers[0].index;
    built = map->content;
    waiting = edited->content;
  }
  EXPECT_TRUE(Eventually([&] { return built.expired() && waiting.expired() && index.expired(); }));
}

TEST_F(Builder, ServesThreadsThatEditAndQueryAtOnce) {
  const SnapshotPtr original = Put();
  std::vector<SnapshotPtr> latest(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(latest.size());
    for (SnapshotPtr& map : latest) {
      threads.emplace_back([&] {
        map = Put();
        for (int edit = 0; edit < 50; ++edit) {
          Use(map = Edit(map, edit % 7 == 0 ? kSide : 1), kBusy);
          Use(ForkOf(original), kBusy, {.size = 1 + edit % 3});
          builder_->StatusOf(map);
        }
      });
    }
  }
  for (const SnapshotPtr& map : latest) EXPECT_EQ(Settled(map).tier, "high");
}

}  // namespace
}  // namespace wayline::server
