// Floors, hexes, links and hazards, as the catalog keeps them.

#include <limits>

#include "tests/unit/catalog/fixtures.h"

namespace wayline::server {
namespace {

class Tower : public testing::Test {
 protected:
  Tower() {
    catalog->Put("m", DrawFloors({{"..#.", "..#."}, {"....", "r~.."}}), {.furnishings = {stairs}})
        .value();
  }
  absl::Status Try(const Edit& edit) { return catalog->Apply("m", edit).status(); }
  std::vector<PlacedLink> LinksOf(const char* name = "m") {
    return catalog->ListLinks(name, "", 99).value();
  }

  const PlacedLink stairs{"stairs", {{0, 0}, 0}, {{0, 0}, 1}, 2.5, "stair", 1, true};
  const PlacedLink drop{"drop", {{3, 0}, 1}, {{3, 0}, 0}, 0};
  ScratchStore store;
  TestCatalog catalog{store, {.checkpoint_edits = 3}};
};

TEST_F(Tower, IsEditedFloorByFloor) {
  catalog.Apply("m", {Paint{"~", {{0, 0, 2, 1, 1}}},
                      Obstacle{"o", {{3, 1, 1, 1, 0}, {3, 1, 1, 1, 1}}}, drop});
  EXPECT_THAT(catalog.Rows("m"), ElementsAre("..#.", "..##", "~~..", "r~.#"));
  EXPECT_THAT(LinksOf(), ElementsAre(drop, stairs));
  EXPECT_THAT(catalog->ListLinks("m", "drop", 9).value(), ElementsAre(stairs));
  EXPECT_EQ(catalog->Describe("m")->blocked_cells, 4);
}

TEST_F(Tower, RefusesABadLinkOrFloorAndChangesNothing) {
  const Place here{{0, 0}, 0};
  const std::pair<Change, const char*> cases[] = {
      {PlacedLink{"l", here, {{0, 32}, 0}}, "in the link 'l', the cell 0,32@0 is outside"},
      {PlacedLink{"l", {{0, 0}, 2}, here}, "there is no floor 2"},
      {PlacedLink{"l", here, here, -1}, "the cost of the link 'l' is -1"},
      {PlacedLink{"l", here, here, std::numeric_limits<double>::quiet_NaN()}, "cost"},
      {PlacedLink{"l", here, here, kMaxLinkCost + 1}, "cost"},
      {PlacedLink{"l", here, here, 1, "two\nlines"}, "kind"},
      {PlacedLink{"", here, here}, "a link's name"},
      {RemoveLink{"ghost"}, "no link named 'ghost'"},
      {Paint{"#", {{0, 0, 2, 2, -1}}}, "there is no floor -1"},
      {Obstacle{"o", {{0, 1, 1, 2, 0}}}, "not within"}};
  for (const auto& [change, cause] : cases) {
    EXPECT_THAT(Try({{drop, change}}), FailsWith(StatusCode::kInvalidArgument, cause));
  }
  EXPECT_EQ(catalog->Peek("m")->version, 1);
  EXPECT_THAT(LinksOf(), ElementsAre(stairs));
}

TEST_F(Tower, RefusesAPutWhoseFurnishingsAreWrong) {
  const auto put = [&](std::vector<Change> furnishings) {
    return catalog->Put("m", DrawFloors({{"...."}, {"...."}}), {{}, true, std::move(furnishings)})
        .status();
  };
  EXPECT_THAT(put({drop, stairs, drop}),
              FailsWith(StatusCode::kInvalidArgument, "two links named 'drop'"));
  EXPECT_THAT(put({Obstacle{"o", {{0, 1, 1, 1}}}}),
              FailsWith(StatusCode::kInvalidArgument, "outside"));
  EXPECT_EQ(catalog->Peek("m")->version, 1);
  ASSERT_THAT(put({}), Succeeds());
  catalog.Restart();
  EXPECT_EQ(catalog->List("", 1).value()[0].links, 0);
  EXPECT_THAT(LinksOf(), ElementsAre());
}

TEST_F(Tower, HoldsAsManyLinksAsTheLimitAndNoMore) {
  std::vector<Change> many;
  for (std::size_t i = 1; i < kMaxLinks; ++i) many.emplace_back(PlacedLink{std::to_string(i)});
  ASSERT_THAT(catalog->Fork("m", "f", kEphemeral).status(), Succeeds());
  catalog.Apply("f", many);
  EXPECT_THAT(catalog->Apply("f", {{drop}}).status(),
              FailsWith(StatusCode::kInvalidArgument, "limit is 65536"));
  EXPECT_EQ(catalog.Apply("f", {drop, RemoveLink{"1"}}), 3);
}

TEST_F(Tower, KeepsAPairConnectedInItsDirection) {
  const Place hall{{1, 1}, 0};
  const Place pit{{3, 1}, 0};
  const auto keep = [&](const Change& change, Place from, Place to,
                        Profile profile = {.takes_links = true}) {
    return Try({.changes = {change}, .keep_connected = {{from, to, std::move(profile)}}});
  };
  const auto is_cut = FailsWith(StatusCode::kAborted, "would not be connected");
  EXPECT_THAT(keep(drop, pit, hall),
              FailsWith(StatusCode::kAborted, "3,1@0 would not be connected to 1,1@0"));
  EXPECT_THAT(keep(drop, hall, pit, {}), is_cut);
  EXPECT_THAT(keep(drop, hall, pit), Succeeds());
  EXPECT_THAT(keep(RemoveLink{"stairs"}, hall, pit), is_cut);
  EXPECT_THAT(keep(Paint{"#", {{3, 0, 1, 1, 1}}}, hall, pit), is_cut);
  EXPECT_THAT(keep(drop, hall, {{0, 0}, 2}), FailsWith(StatusCode::kInvalidArgument, "no floor 2"));
}

TEST_F(Tower, KeepsItsLinksAndAForksAtEveryPointOfTheLog) {
  ASSERT_THAT(catalog->Fork("m", "f").status(), Succeeds());
  PlacedLink moved = stairs;
  moved.to.cell.x = 2;
  const Obstacle fire{"fire", {{0, 0, 4, 1, 0}, {0, 0, 1, 1, 1}}, "~", true};
  for (const Change& change :
       std::vector<Change>{drop, moved, fire, RemoveLink{"stairs"}, SetCell({0, 0}),
                           SetCell({1, 1}), stairs, RemoveLink{"drop"}}) {
    catalog.Apply("m", {change});
    const std::vector<PlacedLink> links = LinksOf();
    const std::vector<std::string> rows = catalog.Rows("m");
    catalog.Restart();
    const MapInfo listed = catalog->List("f", 1).value()[0];
    EXPECT_EQ(listed.links, links.size());
    EXPECT_EQ(listed.layout.floors, 2);
    EXPECT_EQ(LinksOf(), links);
    EXPECT_EQ(catalog.Rows("m"), rows);
  }
  EXPECT_THAT(catalog.Rows("m"), ElementsAre("#~#~", ".##.", "~...", "r~.."));
  EXPECT_THAT(LinksOf("f"), ElementsAre(stairs));
}

TEST_F(Tower, TellsWatchersWhichLinksCameAndWent) {
  const auto watch = catalog->Watch("m", {catalog->Peek("m")->uid, 1}).value();
  catalog.Apply("m", {drop, RemoveLink{"stairs"}, Paint{"#", {{2, 1, 1, 1, 1}}}});
  PlacedLink dearer = drop;
  dearer.cost = 9;
  catalog.Apply("m", {dearer});
  const std::vector<DeltaPtr> deltas = NextStep(*watch).deltas;
  ASSERT_EQ(deltas.size(), 2);
  EXPECT_THAT(deltas[0]->placed_links, ElementsAre(drop));
  EXPECT_THAT(deltas[0]->removed_links, ElementsAre("stairs"));
  EXPECT_EQ(deltas[0]->patches.at(0).rect, (FloorRect{2, 1, 1, 1, 1}));
  EXPECT_THAT(deltas[1]->placed_links, ElementsAre(dearer));
  EXPECT_THAT(deltas[1]->removed_links, ElementsAre());
}

TEST_F(Tower, IsKeptFromAClientThatWouldMisreadIt) {
  const auto needs = [](const char* feature) {
    return FailsWith(StatusCode::kUnimplemented, feature);
  };
  EXPECT_THAT(Try({.changes = {SetCell({0, 1})}, .features = {}}), needs("FEATURE_FLOORS"));
  EXPECT_THAT(catalog->ListObstacles("m", "", 9, {}).status(), needs("FEATURE_FLOORS"));
  EXPECT_THAT(catalog->Watch("m", {catalog->Peek("m")->uid, 1}, {}).status(),
              needs("FEATURE_FLOORS"));

  const auto watch = catalog->Watch("m", {}, {.floors = true}).value();
  EXPECT_TRUE(NextStep(*watch).snapshot);
  catalog->Put("m", DrawFloors({{".."}}, Topology::kHexEvenQ), {.replace = true}).value();
  EXPECT_THAT(watch->Next(Catalog::Deadline::max()).status(), needs("FEATURE_HEXES"));
}

TEST_F(Tower, IgnoresAMissingNameOnlyIfAsked) {
  const Edit edit{
      .changes = {RemoveObstacle{"ghost"}, RemoveLink{"stairs"}, RemoveLink{"stairs"}, drop},
      .request_id = "id",
      .ignore_missing = true};
  ASSERT_THAT(Try(edit), Succeeds());
  catalog.Restart();
  EXPECT_THAT(LinksOf(), ElementsAre(drop));
  EXPECT_TRUE(catalog->Apply("m", edit).value().repeated_request);
  EXPECT_THAT(Try({.changes = {RemoveLink{"ghost"}, SetCell({9, 9})}, .ignore_missing = true}),
              FailsWith(StatusCode::kInvalidArgument, "outside"));
}

TEST(Hazards, ShowOnlyOverWhatIsPassableNow) {
  const ScratchStore store;
  const TestCatalog catalog(store);
  catalog.Put("m", {".#r.."});
  catalog.Apply("m",
                {Obstacle{"door", {{3, 0, 1, 1}}}, Obstacle{"fire", {{0, 0, 5, 1}}, "~", true}});
  EXPECT_THAT(catalog.Rows("m"), ElementsAre("~#~#~"));
  catalog.Apply("m", {RemoveObstacle{"door"}, SetCell({0, 0}), SetCell({1, 0}, ".")});
  EXPECT_THAT(catalog.Rows("m"), ElementsAre("#~~~~"));
  catalog.Apply("m", {RemoveObstacle{"fire"}});
  EXPECT_THAT(catalog.Rows("m"), ElementsAre("#.r.."));
}

TEST(Forks, AreNotChargedForTheObstaclesAndLinksThatTheyShare) {
  const ScratchStore store;
  TestCatalog catalog(store);
  PutOptions options;
  for (int i = 0; i < 2000; ++i) options.furnishings.emplace_back(PlacedLink{std::to_string(i)});
  for (int i = 0; i < 50; ++i) {
    options.furnishings.emplace_back(
        Obstacle{std::to_string(i), std::vector<FloorRect>(200, {0, 0, 1, 1})});
  }
  const std::size_t empty = catalog->Stats().bytes;
  catalog.Put("m", {".."}, options);
  const std::size_t one = catalog->Stats().bytes - empty;
  EXPECT_GT(one, 400'000);
  const std::vector<std::string> names = {"a", "b", "c", "d", "e"};
  for (const std::string& name : names) {
    ASSERT_THAT(catalog->Fork("m", name).status(), Succeeds());
    catalog.Apply(name, {RemoveLink{"7"}, RemoveObstacle{"7"}});
  }
  EXPECT_LT(catalog->Stats().bytes - empty, one * 5 / 4);
  catalog.Restart();
  for (const std::string& name : names) EXPECT_EQ(catalog->Describe(name)->links, 1999);
  EXPECT_LT(catalog->Stats().bytes - empty, one * 5 / 4);
}

}  // namespace
}  // namespace wayline::server
