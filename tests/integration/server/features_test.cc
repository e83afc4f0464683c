// A request sees links, floors and hexes only if it has opted into them.
#include <gmock/gmock.h>

#include <fstream>

#include "tests/integration/server/raw_client.h"

namespace wayline::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// "linked", "floors" and "hexes" are each a row of five cells. A free link skips the middle three,
// and stairs lead from 4,0 to 4,0@1.
class OptIn : public testing::Test {
 protected:
  OptIn() {
    const std::string row = server.folder().PathOf("row.txt");
    std::ofstream(row) << ".....\n";
    for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
             {"map", "put", "linked", row},
             {"map", "edit", "linked", "--link", "jump=0,0:4,0=0"},
             {"map", "put", "floors", row, row},
             {"map", "edit", "floors", "--link", "stairs=4,0:4,0@1"},
             {"map", "put", "hexes", row, "--topology", "hex-odd-r"}}) {
      EXPECT_EQ(server.Cli(command).err, "");
    }
  }

  // One query of each kind that names cells.
  static v1::Batch EveryQuery(const std::string& map) {
    v1::Batch batch;
    v1::Group& group = AddGroup(batch, map);
    const std::vector<Cell> ends = {{0, 0}, {4, 0}};
    AddPath(group, ends[0], ends[1]);
    AddArea(group, ends[0], 1);
    AddFlee(group, ends[0], {ends.data(), 1}, 4);
    AddValidate(group, ends);
    AddSight(group, ends[0], ends[1]);
    AddReachable(group, ends[0], ends[1]);
    AddRandomCell(group, ends[0], 2, 0);
    return batch;
  }

  std::vector<v1::Result> Answer(v1::Batch batch, const std::vector<v1::Feature>& features) const {
    batch.mutable_groups(0)->mutable_features()->Add(features.begin(), features.end());
    return server.Connect().Answer(batch);
  }

  absl::StatusOr<v1::GetFlowFieldResponse> FieldWithoutFeatures(const std::string& map) const {
    v1::GetFlowFieldRequest request;
    request.set_map(map);
    request.add_goals()->set_x(4);
    return server.Connect().GetFlowField(request);
  }

  const ServerProcess server;
};

TEST_F(OptIn, WithoutFeaturesAUnitNeverJumps) {
  const std::vector<v1::Result> plain = Answer(EveryQuery("linked"), {});
  EXPECT_EQ(plain[0].path().cost(), 4);
  EXPECT_THAT(plain[1].area().xy(), ElementsAre(0, 0, 1, 0));
  EXPECT_EQ(plain[2].path().cost(), 4);
  EXPECT_THAT(FieldWithoutFeatures("linked").value().costs(), ElementsAre(4, 3, 2, 1, 0));

  const std::vector<v1::Result> opted = Answer(EveryQuery("linked"), {v1::FEATURE_LINKS});
  for (const v1::PathAnswer& path : {opted[0].path(), opted[2].path()}) {
    ASSERT_EQ(path.links_size(), 1);
    EXPECT_EQ(path.links(0).name(), "jump");
  }
}

TEST_F(OptIn, WithoutFeaturesFloorsAndHexesAreUnsupported) {
  for (const auto& [map, feature] :
       {std::pair{"floors", v1::FEATURE_FLOORS}, {"hexes", v1::FEATURE_HEXES}}) {
    for (const v1::Result& result : Answer(EveryQuery(map), {v1::FEATURE_LINKS})) {
      EXPECT_EQ(result.error().reason(), "unsupported") << map;
    }
    EXPECT_TRUE(absl::IsUnimplemented(FieldWithoutFeatures(map).status()));
    for (const v1::Result& result : Answer(EveryQuery(map), {feature})) {
      EXPECT_FALSE(result.has_error()) << result.error().message();
    }
  }
}

TEST_F(OptIn, PlacesKeepTheirFloorsEvenOffTheMap) {
  v1::Batch batch;
  v1::Group& group = AddGroup(batch, "floors");
  AddPath(group, {0, 0}, {1, 0, 1});
  AddSight(group, {2, 0, 1}, {2, -40, 1});
  AddPath(group, {0, 0}, {0, 32});  // Where floor 1 lies inside the server.
  AddPath(group, {0, 0}, {0, 0, 2});
  AddSight(group, {0, 0}, {0, 2'000'000'000});
  const std::vector<v1::Result> results = Answer(batch, {v1::FEATURE_FLOORS, v1::FEATURE_LINKS});
  EXPECT_THAT(results[0].path().xy(), ElementsAre(0, 0, 4, 0, 4, 0, 1, 0));
  EXPECT_THAT(results[0].path().floors(), ElementsAre(0, 0, 1, 1));
  EXPECT_EQ(ToCell(results[1].sight().blocker()), (Cell{2, -1, 1}));
  EXPECT_EQ(results[2].path().reason(), v1::REASON_OUT_OF_BOUNDS);
  EXPECT_THAT(results[3].error().message(), HasSubstr("floor 2"));
  EXPECT_THAT(results[4].error().message(), HasSubstr("within 1000000"));
}

TEST_F(OptIn, ASeekersTrailShowsNoJump) {
  v1::Batch batch;
  AddPath(AddGroup(batch, "linked"), {1, 0}, {4, 0}).set_seeker("elf");
  ASSERT_EQ(Answer(batch, GridFeatures())[0].path().links_size(), 1);
  EXPECT_THAT(server.Connect().GetSeeker("linked", "elf").value().trail_xy(),
              ElementsAre(1, 0, 0, 0));
}

TEST_F(OptIn, AWatcherWithoutFeaturesIsShownOnlyWhatItCanRead) {
  RawCall watch(server, "/wayline.v1.WatchService/WatchQueries");
  watch.Write(v1::WatchQueriesRequest().SerializeAsString());
  ASSERT_TRUE(watch.Read());
  for (const auto& [map, goal] :
       {std::pair{"hexes", 4}, {"floors", 4}, {"linked", 4}, {"linked", 1}}) {
    v1::Batch batch;
    AddPath(AddGroup(batch, map), {0, 0}, {goal, 0});
    Answer(batch, GridFeatures());
  }
  v1::WatchQueriesResponse seen;
  while (seen.records().empty()) ASSERT_TRUE(seen.ParseFromString(watch.Read().value_or("ended")));
  EXPECT_THAT(seen.records(0).result().path().xy(), ElementsAre(0, 0, 1, 0));
}

}  // namespace
}  // namespace wayline::test
