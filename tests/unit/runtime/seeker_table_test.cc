#include "server/runtime/seeker_table.h"

#include <gmock/gmock.h>

namespace wayline::server {
namespace {

using ::testing::ElementsAre;
using namespace std::chrono_literals;

struct VisitCount : SeekerState {
  std::string_view method() const override { return "count"; }
  std::size_t bytes() const override { return 10'000; }
  std::unique_ptr<SeekerState> Clone() const override {
    return std::make_unique<VisitCount>(*this);
  }
  void Describe(SeekerReport& report) const override { report.trail.push_back({visits, 0}); }

  int visits = 0;
};

constexpr SeekerTable::TimePoint kStart;

// One whole turn. Returns how many the seeker's state has seen.
int Visit(SeekerTable& table, const SeekerKey& key, std::uint64_t uid = 1,
          SeekerTable::TimePoint now = kStart) {
  EXPECT_TRUE(table.JoinLine(key, {}));
  const auto state = table.Use(key, uid, now);
  const int visits = ++state->memory.FindOrAdd<VisitCount>().visits;
  table.EndTurn(key, state.get());
  return visits;
}

std::vector<std::string> IdsOn(const SeekerTable& table, const std::string& map,
                               const std::string& after = "", std::size_t limit = 100) {
  std::vector<std::string> ids;
  for (const SeekerInfo& info : table.List(map, after, limit, kStart)) ids.push_back(info.id);
  return ids;
}

TEST(SeekerTable, StateBelongsToOneIdOnOneMapUid) {
  SeekerTable table({});
  EXPECT_EQ(Visit(table, {"m", "a"}), 1);
  EXPECT_EQ(Visit(table, {"m", "a"}), 2);
  EXPECT_EQ(Visit(table, {"m", "b"}), 1);
  EXPECT_EQ(Visit(table, {"n", "a"}), 1);
  EXPECT_EQ(Visit(table, {"m", "a"}, /*uid=*/2), 1);
  EXPECT_THAT(IdsOn(table, "m"), ElementsAre("a", "b"));
  EXPECT_THAT(IdsOn(table, "m", "a", 1), ElementsAre("b"));
  EXPECT_EQ(table.ReleaseUid(1), 2);
  EXPECT_EQ(table.ReleaseMap("m"), 1);
  EXPECT_EQ(table.bytes(), 0);
}

TEST(SeekerTable, TurnsComeInOrderOfJoining) {
  SeekerTable table({});
  const SeekerKey key = {"m", "a"};
  std::vector<int> turns;
  ASSERT_TRUE(table.JoinLine(key, {}));
  for (const int turn : {1, 2})
    EXPECT_FALSE(
        table.JoinLine(key, {nullptr, [&, turn](bool /*has_turn*/) { turns.push_back(turn); }}));
  table.EndTurn(key, nullptr);
  EXPECT_THAT(turns, ElementsAre(1));
  table.EndTurn(key, nullptr);
  table.EndTurn(key, nullptr);
  EXPECT_THAT(turns, ElementsAre(1, 2));
  EXPECT_EQ(table.size(), 0);
}

TEST(SeekerTable, DropsTheLeastRecentlyUsedPastEitherCap) {
  for (const auto& options : {SeekerTable::Options{.max_seekers = 2}, {.max_bytes = 25'000}}) {
    SeekerTable table(options);
    for (const char* id : {"a", "b", "a", "c"}) Visit(table, {"m", id});
    EXPECT_THAT(IdsOn(table, "m"), ElementsAre("a", "c"));
  }
}

TEST(SeekerTable, LookingAndCopyingDoNotKeepASeekerFromExpiring) {
  SeekerTable table({.idle_expiry = 60s});
  const SeekerKey old = {"m", "old"};
  Visit(table, old);
  Visit(table, {"m", "new"}, 1, kStart + 30s);
  ASSERT_TRUE(table.JoinLine(old, {}));
  table.Copy(old, 1).Find<VisitCount>()->visits = 99;
  table.EndTurn(old, nullptr);
  EXPECT_THAT(table.Inspect(old, kStart + 59s).value().second.trail, ElementsAre(Cell{1, 0}));
  EXPECT_EQ(table.ExpireIdle(kStart + 60s), 1);
  EXPECT_THAT(IdsOn(table, "m"), ElementsAre("new"));
}

TEST(SeekerTable, AStateReleasedDuringItsQueryStaysReleased) {
  SeekerTable table({});
  const SeekerKey key = {"m", "a"};
  ASSERT_TRUE(table.JoinLine(key, {}));
  const auto state = table.Use(key, 1, kStart);
  EXPECT_EQ(table.Release(key), 1);
  ++state->memory.FindOrAdd<VisitCount>().visits;
  table.EndTurn(key, state.get());
  EXPECT_EQ(Visit(table, key), 1);
}

}  // namespace
}  // namespace wayline::server
