#include "server/world/memory_budget.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <memory>
#include <thread>
#include <vector>

#include "server/rpc/unread_bytes.h"
#include "server/world/derived_cache.h"
#include "tests/support/ascii_map.h"
#include "tests/support/memory_limit.h"

namespace wayline::server {
namespace {

absl::Status AlwaysWanted() { return absl::OkStatus(); }

// Starts to grow `claim` on another thread, and returns once that has had to wait.
std::future<absl::Status> WaitingToGrow(MemoryClaim& claim, std::size_t more) {
  const auto waited = std::make_shared<std::atomic<bool>>(false);
  std::future<absl::Status> grown = std::async(std::launch::async, [&claim, more, waited] {
    absl::Status status = claim.Grow(more, [&] {
      *waited = true;
      return absl::OkStatus();
    });
    if (!status.ok()) claim.Release();
    return status;
  });
  while (!*waited) std::this_thread::yield();
  return grown;
}

struct ChargedTile {
  MemoryCharge charge{MemoryUse::kDerived, kMiB};
};

struct TileTable : Derived {
  explicit TileTable(std::shared_ptr<const ChargedTile> tile) : tile(std::move(tile)) {}
  std::size_t bytes() const override { return kMiB + own_bytes(); }
  std::size_t own_bytes() const override { return sizeof(*this); }

  std::shared_ptr<const ChargedTile> tile;
};

std::shared_ptr<TileTable> TableWithItsOwnTile() {
  return std::make_shared<TileTable>(std::make_shared<ChargedTile>());
}

TEST(MemoryBudget, RefusesWhatDoesNotFitUntilAChargeEnds) {
  const MemoryRoom room(10 * kMiB);
  absl::StatusOr<MemoryCharge> first = MemoryBudget::Reserve(MemoryUse::kWork, 6 * kMiB, "one");
  ASSERT_TRUE(first.ok());
  const absl::Status second = MemoryBudget::Reserve(MemoryUse::kWork, 6 * kMiB, "two").status();
  EXPECT_TRUE(absl::IsResourceExhausted(second));
  EXPECT_THAT(std::string(second.message()), ::testing::HasSubstr("two needs 6 MiB, and 4 of"));
  first->Resize(kMiB);
  EXPECT_TRUE(MemoryBudget::Reserve(MemoryUse::kWork, 6 * kMiB, "two").ok());
}

TEST(MemoryBudget, CountsASharedPieceOnceAndForAsLongAsItLives) {
  const std::size_t before = DerivedCache::TotalBytes();
  auto tile = std::make_shared<const ChargedTile>();
  {
    const std::vector<DerivedCache> forks(100);
    for (const DerivedCache& fork : forks) fork.Put("index", std::make_shared<TileTable>(tile));
    EXPECT_LT(DerivedCache::TotalBytes() - before, 2 * kMiB);
  }
  EXPECT_EQ(DerivedCache::TotalBytes() - before, kMiB);
  tile.reset();
  EXPECT_EQ(DerivedCache::TotalBytes(), before);
}

TEST(MemoryBudget, TheCacheGivesUpOnlyWhatIsNeededAndNotInUse) {
  const MemoryRoom room(4 * kMiB);
  const DerivedCache cache;
  const std::shared_ptr<TileTable> in_use = TableWithItsOwnTile();
  cache.Put("in use", in_use);
  cache.Put("old", TableWithItsOwnTile());
  cache.Put("new", TableWithItsOwnTile());
  EXPECT_FALSE(MemoryBudget::Reserve(MemoryUse::kWork, 5 * kMiB, "too much").ok());
  EXPECT_TRUE(MemoryBudget::Reserve(MemoryUse::kWork, kMiB, "work").ok());
  EXPECT_NE(cache.Find<TileTable>("in use"), nullptr);
  EXPECT_EQ(cache.Find<TileTable>("old"), nullptr);
  EXPECT_NE(cache.Find<TileTable>("new"), nullptr);
}

TEST(MemoryBudget, RegionLabelsStayOnTheBooksWhenTheVersionThatMadeThemHasGone) {
  const std::size_t before = DerivedCache::TotalBytes();
  std::vector<std::string> rows(128, std::string(128, '.'));
  for (int y = 1; y < 128; y += 2) rows[y].assign(128, '#');
  AsciiMap map(rows);
  map.View();
  const std::size_t first_version = DerivedCache::TotalBytes() - before;
  map.Set({0, 0}, AsciiMap::kWall);
  map.View();
  EXPECT_NEAR(DerivedCache::TotalBytes() - before, first_version, first_version / 20.0);
}

TEST(UnreadBytes, AStreamMayRunFarAheadOnlyWhileAllTogetherHoldLittle) {
  const MemoryRoom room(80 * kMiB);
  UnreadBytes first;
  UnreadBytes second;
  first.Add(7 * kMiB);
  second.Add(kMiB);
  EXPECT_FALSE(first.too_many() || second.too_many());
  first.Add(3 * kMiB);
  second.Add(1);
  EXPECT_TRUE(first.too_many() && second.too_many());
  second.Remove(kMiB);
  EXPECT_FALSE(second.too_many());
}

TEST(MemoryClaim, AYoungerOneLeavesRoomForTheEldestAndWaitsItsTurn) {
  const MemoryRoom room(10 * kMiB);
  MemoryClaim eldest;
  MemoryClaim younger;
  ASSERT_TRUE(eldest.TryGrow(2 * kMiB));
  EXPECT_TRUE(younger.TryGrow(4 * kMiB));
  std::future<absl::Status> grown = WaitingToGrow(younger, kMiB);
  EXPECT_TRUE(eldest.TryGrow(4 * kMiB));
  eldest.Release();
  EXPECT_TRUE(grown.get().ok());
  EXPECT_EQ(younger.bytes(), 5 * kMiB);
}

TEST(MemoryClaim, RefusesAtOnceWhatCouldNeverFit) {
  const MemoryRoom room(10 * kMiB);
  MemoryClaim running;
  ASSERT_TRUE(running.TryGrow(kMiB));
  EXPECT_TRUE(absl::IsResourceExhausted(MemoryClaim().Grow(11 * kMiB, AlwaysWanted)));
}

TEST(MemoryClaim, TheYoungerIsRefusedWhenEachWaitsForTheOther) {
  const MemoryRoom room(10 * kMiB);
  MemoryClaim eldest;
  MemoryClaim younger;
  ASSERT_TRUE(eldest.TryGrow(4 * kMiB));
  ASSERT_TRUE(younger.TryGrow(3 * kMiB));
  std::future<absl::Status> grown = WaitingToGrow(younger, 4 * kMiB);
  EXPECT_TRUE(eldest.Grow(5 * kMiB, AlwaysWanted).ok());
  EXPECT_TRUE(absl::IsResourceExhausted(grown.get()));
}

TEST(MemoryClaim, AWaitEndsWhenTheMemoryIsNoLongerWanted) {
  const MemoryRoom room(10 * kMiB);
  MemoryClaim running;
  ASSERT_TRUE(running.TryGrow(8 * kMiB));
  EXPECT_TRUE(
      absl::IsCancelled(MemoryClaim().Grow(4 * kMiB, [] { return absl::CancelledError("gone"); })));
}

}  // namespace
}  // namespace wayline::server
