#include <climits>

#include "tests/unit/catalog/fixtures.h"

namespace wayline::server {
namespace {

// On a durable map and on an ephemeral one.
class Edits : public testing::TestWithParam<bool> {
 protected:
  absl::Status Try(const Edit& edit) { return catalog->Apply("m", edit).status(); }
  void ExpectUntouched() {
    EXPECT_EQ(catalog->Peek("m")->version, 1);
    EXPECT_EQ(catalog.Rows("m"), lane);
  }

  const std::vector<std::string> lane = {"..#..",  //
                                         ".....",  //
                                         "..#.."};
  ScratchStore store;
  TestCatalog catalog{store, {.max_edit_cells = 40, .max_obstacles = 3}};
  const Lifetime lifetime{.ephemeral = GetParam()};
  const std::uint64_t uid = catalog.Put("m", lane, {lifetime}).uid;
};
INSTANTIATE_TEST_SUITE_P(, Edits, testing::Bool(),
                         [](const auto& info) { return info.param ? "ephemeral" : "durable"; });

TEST_P(Edits, ApplyInOrderAsOneVersionAndLeaveEarlierSnapshotsAlone) {
  const SnapshotPtr before = catalog->Peek("m");
  EXPECT_EQ(catalog.Apply("m", {Paint{"~", {{1, 0, 3, 2}}}, SetCell({2, 1}, "r")}), 2);
  EXPECT_THAT(catalog.Rows("m"), ElementsAre(".~~~.", ".~r~.", "..#.."));
  EXPECT_EQ(RowsOf(*before->content), lane);
}

TEST_P(Edits, WithAnyCellOffTheMapAreRefusedWhole) {
  const FloorRect rects[] = {{5, 0, 1, 1},   {0, -1, 1, 1},      {4, 2, 2, 1},      {0, 0, 0, 1},
                             {2, 2, -1, -1}, {INT_MAX, 0, 2, 1}, {INT_MIN, 0, 1, 1}};
  for (const FloorRect& rect : rects) {
    for (const Change& change : {Change(Paint{"#", {rect}}), Change(Obstacle{"o", {rect}})}) {
      EXPECT_THAT(Try({{SetCell({0, 0}), change}}),
                  FailsWith(StatusCode::kInvalidArgument, "the 5 x 3 map"));
    }
  }
  ExpectUntouched();
}

TEST_P(Edits, ThatMakeNoSenseOrPassALimitAreRefusedWithTheCause) {
  const FloorRect all{0, 0, 5, 3};
  const FloorRect one{0, 0, 1, 1};
  const std::pair<Edit, const char*> cases[] = {
      {{}, "no changes"},
      {{{SetCell({0, 0}, "?")}}, "no terrain has the symbol"},
      {{{Paint{256U, {one}}}}, "no terrain has the id"},
      {{{Paint{"#", {}}}}, "no cells"},
      {{{RemoveObstacle{"ghost"}}}, "'ghost'"},
      {{{Obstacle{"", {one}}}}, "name"},
      {{{Obstacle{"two\nlines", {one}}}}, "control"},
      {{{Obstacle{"o", {}}}}, "0 rectangles"},
      {{{Paint{"#", {all, all, all}}}}, "limit of 40"},
      {{{Paint{"#", {{1, 1, INT_MAX, INT_MAX}}}}}, "limit of 40"},
      {{{Obstacle{"a", {one}}, Obstacle{"b", {one}}, Obstacle{"c", {one}}, Obstacle{"d", {one}}}},
       "limit is 3"},
      {{{SetCell({0, 0})}, std::string(129, 'x')}, "request id"},
      {{.changes = {SetCell({0, 0})}, .keep_connected = {{{{1, 1}}, {{5, 1}}}}}, "outside"}};
  for (const auto& [edit, cause] : cases) {
    EXPECT_THAT(Try(edit), FailsWith(StatusCode::kInvalidArgument, cause));
  }
  ExpectUntouched();
  EXPECT_EQ(catalog->Stats().edits_refused, std::size(cases));
  EXPECT_EQ(catalog->Stats().edits_applied, 0);
}

TEST_P(Edits, HonourTheExpectedVersionAndUid) {
  EXPECT_THAT(Try({.changes = {SetCell({0, 0})}, .if_version = 2}),
              FailsWith(StatusCode::kAborted, "at version 1, not 2"));
  EXPECT_THAT(Try({.changes = {SetCell({0, 0})}, .if_uid = uid + 1}),
              FailsWith(StatusCode::kNotFound, "another one"));
  ExpectUntouched();
  EXPECT_THAT(Try({.changes = {SetCell({0, 0})}, .if_version = 1, .if_uid = uid}), Succeeds());
}

TEST_P(Edits, KeepPairsConnectedForTheirOwnProfile) {
  const auto block = [&](Cell cell, const Profile& profile = {}) {
    return Try({.changes = {SetCell(cell)}, .keep_connected = {{{{0, 0}}, {{4, 0}}, profile}}});
  };
  for (const Cell cell : {Cell{2, 1}, Cell{1, 1}, Cell{0, 0}, Cell{4, 0}}) {
    EXPECT_THAT(block(cell), FailsWith(StatusCode::kAborted, "0,0 would not be connected to 4,0"));
  }
  EXPECT_THAT(block({0, 2}, {.size = 2}), FailsWith(StatusCode::kAborted, "connected"));
  ExpectUntouched();
  EXPECT_THAT(block({1, 1}, {.diagonal = Diagonal::kAlways}), Succeeds());
}

TEST_P(Edits, WithOneRequestIdApplyOnce) {
  const Edit close{.changes = {SetCell({2, 1})}, .request_id = "close", .if_version = 1};
  EXPECT_FALSE(catalog->Apply("m", close)->repeated_request);
  catalog.Apply("m", {SetCell({2, 1}, ".")});
  const EditResult retry = catalog->Apply("m", close).value();
  EXPECT_TRUE(retry.repeated_request);
  EXPECT_EQ(retry.version, 2);
  EXPECT_EQ(catalog.Rows("m"), lane);
  EXPECT_THAT(Try({{SetCell({0, 0})}, "close"}),
              FailsWith(StatusCode::kInvalidArgument, "used for other changes"));
}

TEST_P(Edits, LeaveARequestIdFreeWhenRefusedOrWhenTheMapIsAnother) {
  EXPECT_FALSE(Try({{SetCell({9, 9})}, "id"}).ok());
  EXPECT_FALSE(catalog->Apply("m", {{SetCell({0, 0})}, "id"}).value().repeated_request);
  const auto watch = catalog->Watch("m").value();  // Keeps the name's entry.
  ASSERT_THAT(catalog->Remove("m"), Succeeds());
  catalog.Put("m", lane, {lifetime});
  EXPECT_FALSE(catalog->Apply("m", {{SetCell({0, 0})}, "id"}).value().repeated_request);
}

TEST_P(Edits, ForgetARequestIdAfterItsTime) {
  const ScratchStore other;
  const TestCatalog forgetful(other, {.request_id_lifetime = std::chrono::seconds(0)});
  forgetful.Put("m", lane, {lifetime});
  EXPECT_EQ(forgetful->Apply("m", {{SetCell({0, 0})}, "id"}).value().version, 2);
  EXPECT_EQ(forgetful->Apply("m", {{SetCell({0, 0})}, "id"}).value().version, 3);
}

TEST_P(Edits, RemoveOverlappingObstaclesOneByOne) {
  catalog.Apply("m", {Obstacle{"wall", {{0, 1, 3, 1}}}, Obstacle{"mud", {{2, 0, 2, 2}}, "~"}});
  EXPECT_THAT(catalog.Rows("m"), ElementsAre("..~~.", "##~~.", "..#.."));
  catalog.Apply("m", {Paint{"r", {{0, 1, 5, 1}}}});
  EXPECT_THAT(catalog.Rows("m"), ElementsAre("..~~.", "##~~r", "..#.."));
  catalog.Apply("m", {RemoveObstacle{"mud"}});
  EXPECT_THAT(catalog.Rows("m"), ElementsAre("..#..", "###rr", "..#.."));
  catalog.Apply("m", {Obstacle{"wall", {{4, 2, 1, 1}}}});
  EXPECT_THAT(catalog.Rows("m"), ElementsAre("..#..", "rrrrr", "..#.#"));
  catalog.Apply("m", {RemoveObstacle{"wall"}});
  EXPECT_THAT(catalog.Rows("m"), ElementsAre("..#..", "rrrrr", "..#.."));
}

TEST_P(Edits, ThatChangeNoCellMakeAVersionButKeepTheContent) {
  const ContentPtr before = catalog->Peek("m")->content;
  EXPECT_EQ(catalog.Apply("m", {SetCell({2, 0}), Obstacle{"o", {{2, 2, 1, 1}}}}), 2);
  EXPECT_EQ(catalog->Peek("m")->content, before);
}

TEST_P(Edits, OfAForkAndOfItsTemplateStayApart) {
  catalog.Apply("m", {Obstacle{"door", {{2, 1, 1, 1}}}});
  const MapInfo fork = catalog->Fork("m", "f", lifetime).value();
  EXPECT_NE(fork.uid, uid);
  EXPECT_EQ(fork.version, 1);
  EXPECT_EQ(fork.forked_from, "m");
  EXPECT_EQ(fork.snapshot->content, catalog->Peek("m")->content);
  catalog.Apply("f", {RemoveObstacle{"door"}});
  catalog.Apply("m", {SetCell({0, 0})});
  EXPECT_EQ(catalog.Rows("f"), lane);
  EXPECT_THAT(catalog.Rows("m"), ElementsAre("#.#..", "..#..", "..#.."));
}

TEST_P(Edits, AreUndoneByAReplacementWhichKeepsTheUid) {
  catalog.Apply("m", {Obstacle{"door", {{2, 1, 1, 1}}}});
  const ContentPtr other = AsciiMap({"r~"}).content();
  EXPECT_THAT(catalog->Put("m", other).status(), FailsWith(StatusCode::kAlreadyExists, "'m'"));
  EXPECT_THAT(catalog->Put("m", other, {{.ephemeral = !GetParam()}, true}).status(),
              FailsWith(StatusCode::kInvalidArgument, "remove it first"));
  const MapInfo replaced = catalog->Put("m", other, {lifetime, true}).value();
  EXPECT_EQ(replaced.uid, uid);
  EXPECT_EQ(replaced.version, 3);
  EXPECT_THAT(catalog.Rows("m"), ElementsAre("r~"));
  EXPECT_TRUE(catalog->ListObstacles("m", "", 9).value().empty());
}

}  // namespace
}  // namespace wayline::server
