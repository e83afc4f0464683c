// Kinds of fault that pathfinders are known to ship, each tried on every algorithm.

#include <climits>
#include <numbers>

#include "tests/conformance/every_algorithm.h"

namespace wayline::server {
namespace {

using std::numbers::sqrt2;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;

class KnownFaults : public EveryAlgorithm {};
INSTANTIATE_TEST_SUITE_P(Registry, KnownFaults, WholeRegistry(), NameOfAlgorithm);

PathQuery Across(const AsciiMap& map) { return {map['S'], {map['G']}}; }
Asking Under(Diagonal rule) { return {.profile = {.diagonal = rule}}; }

// The drawing in its eight rotations and reflections.
std::vector<AsciiMap> EveryWayRound(std::vector<std::string> rows) {
  std::vector<AsciiMap> maps;
  for (int turn = 0; turn < 4; ++turn) {
    maps.emplace_back(rows);
    std::vector<std::string> transposed(rows[0].size());
    for (const std::string& row : rows) {
      for (std::size_t x = 0; x < row.size(); ++x) transposed[x] += row[x];
    }
    maps.emplace_back(transposed);
    rows.assign(transposed.rbegin(), transposed.rend());
  }
  return maps;
}

// clang-format off

TEST_P(KnownFaults, ADiagonalWallIsCrossedOnlyUnderAlways) {
  for (const AsciiMap& map : EveryWayRound({"S..#.",
                                            "..#..",
                                            ".#..G"})) {
    for (const Diagonal rule : {Diagonal::kNone, Diagonal::kStrict, Diagonal::kOneSide}) {
      Expect(map, Across(map), Under(rule), HasNoPath(Reason::kUnreachable));
    }
    Expect(map, Across(map), Under(Diagonal::kAlways), FindsWayWhereCheapestIs(2 + 2 * sqrt2));
  }
}

TEST_P(KnownFaults, ACornerIsCutOnlyUnderALooseRule) {
  for (const AsciiMap& map : EveryWayRound({"S#G",
                                            "..."})) {
    Expect(map, Across(map), Under(Diagonal::kNone), FindsWayWhereCheapestIs(4));
    Expect(map, Across(map), Under(Diagonal::kStrict), FindsWayWhereCheapestIs(4));
    Expect(map, Across(map), Under(Diagonal::kOneSide), FindsWayWhereCheapestIs(2 * sqrt2));
  }
}

TEST_P(KnownFaults, TheCornerOfAnAvoidedCellIsNotCutEither) {
  for (const AsciiMap& map : EveryWayRound({"SaG",
                                            "..."})) {
    Expect(map, Across(map), {.avoid = {map['a']}}, FindsWayWhereCheapestIs(4));
    Expect(map, Across(map), {}, FindsWayWhereCheapestIs(2));
  }
}

TEST_P(KnownFaults, StartEqualToGoalIsAPathOfOneCell) {
  const AsciiMap map({"#S#"});
  for (const Encoding encoding : {Encoding::kTurns, Encoding::kCells}) {
    Expect(map, {map['S'], {map['S']}}, {.options = {.encoding = encoding}},
           AllOf(IsLegalPathCosting(0), Field(&Answered::path, ElementsAre(map['S']))));
  }
}

TEST_P(KnownFaults, BlockedEndsAreToldApart) {
  const AsciiMap map({"S#G~"});
  const Cell wall = {1, 0};
  const Profile no_swamp = {.costs = {{"~", std::nullopt}}};
  Expect(map, {wall, {map['G']}}, {.profile = no_swamp}, HasNoPath(Reason::kStartBlocked));
  Expect(map, {wall, {wall}}, {.profile = no_swamp}, HasNoPath(Reason::kStartBlocked));
  Expect(map, {map['S'], {wall}}, {.profile = no_swamp}, HasNoPath(Reason::kGoalBlocked));
  Expect(map, {map['G'], {{3, 0}}}, {.profile = no_swamp}, HasNoPath(Reason::kGoalBlocked));
  Expect(map, Across(map), {.profile = no_swamp, .avoid = {map['G']}},
         HasNoPath(Reason::kGoalBlocked));
  Expect(map, Across(map), {.profile = {.size = 2}}, HasNoPath(Reason::kStartBlocked));
}

TEST_P(KnownFaults, ABlockedGoalIsApproachedOnlyOnRequestAndNeverCalledFound) {
  for (const AsciiMap& map : EveryWayRound({"S..en"})) {
    AsciiMap walled = map;
    walled.Set(map['n'], AsciiMap::kWall);
    Expect(walled, {map['S'], {map['n']}}, {.options = {.partial = true}},
           IsPartialPathTo(map['e'], Reason::kGoalBlocked));
    Expect(walled, {map['S'], {map['n']}, 1}, {}, FindsWayWhereCheapestIs(3));
    Expect(walled, {map['S'], {map['n']}, 0.99}, {}, HasNoPath(Reason::kUnreachable));
  }
}

TEST_P(KnownFaults, ARoadCheaperThanOneIsFound) {
  for (const AsciiMap& map : EveryWayRound({"rrrrrrr",
                                            ".......",
                                            "S.....G"})) {
    Expect(map, Across(map), Under(Diagonal::kNone), FindsWayWhereCheapestIs(4.75));
  }
}

TEST_P(KnownFaults, ARoadMadeByAnOverrideIsFound) {
  const AsciiMap map({"~~~~~~~",
                      ".......",
                      "S.....G"});
  Expect(map, Across(map), {.profile = {.diagonal = Diagonal::kNone, .costs = {{"~", 0.01}}}},
         FindsWayWhereCheapestIs(3.07));
}

TEST_P(KnownFaults, AnOblongMapKeepsXAndYApart) {
  for (const AsciiMap& map : EveryWayRound({".....#G",
                                            ".#...#.",
                                            "S#....."})) {
    Expect(map, Across(map), Under(Diagonal::kNone), FindsWayWhereCheapestIs(12));
  }
}

TEST_P(KnownFaults, PastAnEdgeIsNotTheNextRow) {
  const AsciiMap map({"S..",
                      "..G"});
  for (const Cell outside : {Cell{3, 0}, {-1, 1}, {0, 2}, {0, -1}, {65536, 0},
                             {INT_MAX, INT_MAX}, {INT_MIN, 0}}) {
    Expect(map, {map['S'], {outside}}, {}, HasNoPath(Reason::kOutOfBounds));
    Expect(map, {outside, {map['G']}}, {.avoid = {map['S']}}, HasNoPath(Reason::kOutOfBounds));
    Expect(map, Across(map), {.avoid = {outside}}, FindsWayWhereCheapestIs(1 + sqrt2));
  }
}

TEST_P(KnownFaults, NoStepWrapsAroundAnEdge) {
  for (const int width : {32, 64, 128}) {
    const std::string middle = "." + std::string(width - 3, '#') + "..";
    const AsciiMap map({std::string(width, '.'), middle, middle});
    Expect(map, {{width - 1, 1}, {{0, 2}}}, Under(Diagonal::kNone),
           FindsWayWhereCheapestIs(width + 2));
  }
}

TEST_P(KnownFaults, DearGroundIsWalkedAround) {
  for (const AsciiMap& map : EveryWayRound({".......",
                                            "S.~~~.G"})) {
    Expect(map, Across(map), {}, FindsWayWhereCheapestIs(4 + 2 * sqrt2));
  }
}

TEST_P(KnownFaults, FirstContactIsNotTheAnswer) {
  for (const AsciiMap& map : EveryWayRound({"S....",
                                            ".#...",
                                            "....G"})) {
    Expect(map, Across(map), {}, FindsWayWhereCheapestIs(2 + 2 * sqrt2));
  }
  const AsciiMap swamp({"S~G",
                        ".#.",
                        "..."});
  Expect(swamp, Across(swamp), {}, FindsWayWhereCheapestIs(6));
}

TEST_P(KnownFaults, TheEnteredCellIsTheOneCharged) {
  const AsciiMap map({"S.~"});
  Expect(map, {map['S'], {{2, 0}}}, Under(Diagonal::kNone), FindsWayWhereCheapestIs(10));
  Expect(map, {{2, 0}, {map['S']}}, Under(Diagonal::kNone), FindsWayWhereCheapestIs(2));
}

TEST_P(KnownFaults, AWalledInGoalCostsNoSearch) {
  const AsciiMap map({"S.......",
                      "....###.",
                      "....#G#.",
                      "....###."});
  const auto no_search = AllOf(HasNoPath(Reason::kUnreachable), Field(&Answered::expanded, 0));
  Expect(map, Across(map), {}, no_search);
  Expect(map, {map['S'], {map['G']}, 1.5}, {}, no_search);
}

TEST_P(KnownFaults, AnEditIsSeenByTheNextQuery) {
  AsciiMap map({"S.d.G",
                "##.##",
                "##a##"});
  const Asking avoiding = {.avoid = {map['a']}};
  Expect(map, Across(map), avoiding, FindsWayWhereCheapestIs(4));
  map.Set(map['d'], AsciiMap::kWall);
  Expect(map, Across(map), avoiding, HasNoPath(Reason::kUnreachable));
  map.Set(map['d'], AsciiMap::kGround);
  Expect(map, Across(map), avoiding, FindsWayWhereCheapestIs(4));
}

// clang-format on

}  // namespace
}  // namespace wayline::server
