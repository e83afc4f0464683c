#include <climits>
#include <map>
#include <random>

#include "server/world/memory_budget.h"
#include "tests/unit/catalog/fixtures.h"

namespace wayline::server {
namespace {

TEST(Floors, LieOnOneSheetWithAGutterBetween) {
  EXPECT_EQ(Floors(5, 32).sheet_height(), 32);
  EXPECT_EQ(Floors(5, 31, 2).pitch(), 32);
  const Floors floors(5, 32, 3);
  EXPECT_EQ(floors.pitch(), 64);
  EXPECT_EQ(floors.sheet_height(), 160);
  EXPECT_EQ(floors.ToSheet({{4, 31}, 2}), (Cell{4, 159}));
  EXPECT_EQ(floors.ToPlace({4, 159}), (Place{{4, 31}, 2}));
  EXPECT_TRUE(floors.SameFloor({0, 64}, {4, 95}));
  EXPECT_FALSE(floors.SameFloor({0, 31}, {0, 64}));
  for (const int row : {-1, 32, 63, 96, 160}) EXPECT_FALSE(floors.OnAFloor({0, row})) << row;
}

TEST(Floors, NeverTakeACellPastTheEdgeForOneOfTheNextFloor) {
  const Floors floors(5, 3, 2);
  for (const Place place : {Place{{0, 32}, 0}, Place{{0, -32}, 1}, Place{{0, INT_MAX}, 1}}) {
    EXPECT_THAT(floors.Locate(place, "the goal").status(),
                FailsWith(StatusCode::kInvalidArgument, "outside the 5 x 3 map"));
  }
  EXPECT_THAT(floors.Locate(Rect{0, 0, 1, 33}, 0).status(),
              FailsWith(StatusCode::kInvalidArgument, "not within"));
  EXPECT_THAT(floors.Locate(Place{{1, 1}, INT_MIN}, "the goal").status(),
              FailsWith(StatusCode::kInvalidArgument, "the map has floors 0 to 1"));
}

TEST(Floors, HaveLimitsThatAreNamed) {
  EXPECT_THAT(Floors(1024, 1024, 64).Check(8192), Succeeds());
  const std::pair<Floors, const char*> cases[] = {{{1, 1, 65}, "1 to 64"},
                                                  {{1, 1, -1}, "1 to 64"},
                                                  {{1025, 1024, 64}, "limit is 67108864"},
                                                  {{1, 8192, 16}, "the limit is 15"}};
  for (const auto& [floors, cause] : cases) {
    EXPECT_THAT(floors.Check(8192), FailsWith(StatusCode::kInvalidArgument, cause));
  }
}

TEST(MapContent, CountsNoGutterAsBlocked) {
  const ContentPtr content = DrawFloors({{"r.", ".#"}, {"~~", ".."}});
  EXPECT_EQ(content->BlockedCells(), 1);
  EXPECT_EQ(content->cells().At({1, 2}), content->legend().wall());
  EXPECT_THAT(RowsOf(*content), ElementsAre("r.", ".#", "~~", ".."));
}

using LinksByName = std::map<std::string, Link>;

LinksByName ByName(const Links& links) {
  LinksByName all;
  links.ForEach([&](const LinkPtr& link) {
    EXPECT_TRUE(all.empty() || all.rbegin()->first < link->name) << "out of order";
    all[link->name] = *link;
  });
  return all;
}

TEST(Links, AgreeWithAPlainMapAsPagesSplitAndJoin) {
  std::mt19937 random(1);
  std::vector<std::pair<Links, LinksByName>> versions(1);
  for (int round = 0; round < 40; ++round) {
    LinksByName model = versions.back().second;
    Links::Editor editor(versions.back().first);
    const unsigned percent_removals = round < 15 ? 20 : 97;
    for (int left = round % 2 == 0 ? 3 : 500; left > 0; --left) {
      const std::string name = std::to_string(random() % 1500);
      if (random() % 100 < percent_removals) {
        ASSERT_EQ(editor.Remove(name), model.erase(name) == 1);
      } else {
        editor.Put(model[name] = {.name = name, .cost = static_cast<double>(random() % 2)});
      }
    }
    const Links links = std::move(editor).Finish();
    ASSERT_TRUE(ByName(links) == model);
    ASSERT_EQ(links.size(), model.size());
    ASSERT_EQ(links.Find("7") != nullptr, model.contains("7"));
    ASSERT_EQ(std::ssize(links.After("7", kMaxLinks)),
              std::distance(model.upper_bound("7"), model.end()));

    auto [earlier, patched] = versions[random() % versions.size()];
    const LinksByName unpatched = patched;
    const LinkChanges changes = links.ChangesSince(earlier);
    for (const LinkPtr& link : changes.removed) ASSERT_EQ(patched.erase(link->name), 1);
    for (const LinkPtr& link : changes.added) {
      ASSERT_TRUE(patched.emplace(link->name, *link).second);
      ASSERT_FALSE(unpatched.contains(link->name) && unpatched.at(link->name) == *link);
    }
    ASSERT_TRUE(patched == model);
    versions.emplace_back(links, std::move(model));
  }
}

TEST(Links, AnEditOfAFullSetCopiesLittle) {
  Links::Editor filling;
  for (std::size_t i = 0; i < kMaxLinks; ++i) filling.Put({.name = std::to_string(i)});
  const Links full = std::move(filling).Finish();
  const std::size_t before = MemoryBudget::Used(MemoryUse::kMaps);
  Links::Editor editor(full);
  editor.Put({.name = "4000", .cost = 7});
  const Links edited = std::move(editor).Finish();
  EXPECT_LT(MemoryBudget::Used(MemoryUse::kMaps) - before, 20'000);
  EXPECT_EQ(edited.ChangesSince(full).added.size(), 1);
  EXPECT_EQ(full.Find("4000")->cost, 1);
}

TEST(Ground, OutlivesEditsThatOnlyMoveObstacles) {
  const ScratchStore store;
  TestCatalog catalog(store);
  catalog.Put("m", {"...."});
  const auto content = [&](const char* name = "m") { return catalog.Get(name).value()->content; };
  const ContentPtr bare = content();
  EXPECT_EQ(bare->ground(), bare);
  for (int x = 0; x < 3; ++x) {
    catalog.Apply("m", {Obstacle{"cart", {{x, 0, 1, 1}}}});
    EXPECT_EQ(content()->ground(), bare);
  }
  catalog.Apply("m", {RemoveObstacle{"cart"}});
  EXPECT_EQ(content(), bare);

  ASSERT_THAT(catalog->Fork("m", "f").status(), Succeeds());
  catalog.Apply("f", {Obstacle{"cart", {{3, 0, 1, 1}}}});
  catalog.Apply("m", {Obstacle{"cart", {{0, 0, 1, 1}}}});
  catalog.Restart();
  const ContentPtr shared = content("f")->ground();
  EXPECT_EQ(content()->ground(), shared);

  catalog.Apply("m", {SetCell({0, 0}, "r")});
  EXPECT_THAT(RowsOf(*content()), ElementsAre("#..."));
  EXPECT_THAT(RowsOf(*content()->ground()), ElementsAre("r..."));
}

}  // namespace
}  // namespace wayline::server
