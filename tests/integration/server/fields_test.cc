// Flow fields by window, cropped and in the compact form.
#include <gmock/gmock.h>

#include <limits>

#include "tests/support/server_process.h"

namespace wayline::test {
namespace {

using ::testing::ElementsAre;

v1::GetFlowFieldRequest FieldTo(const std::string& map, Cell goal) {
  v1::GetFlowFieldRequest request;
  request.set_map(map);
  SetCell(request.add_goals(), goal);
  return request;
}

TEST(Fields, AWindowsWaysMayLeadOutOfItInEveryForm) {
  const ServerProcess server;
  server.PutMap("m", {"..#.", "..#.", "...."});
  const Client client = server.Connect();
  v1::GetFlowFieldRequest request = FieldTo("m", {3, 0});
  SetRect(request.mutable_window(), {1, 0, 3, 1});
  constexpr float kNone = std::numeric_limits<float>::infinity();

  const v1::GetFlowFieldResponse lists = client.GetFlowField(request).value();
  EXPECT_THAT(lists.costs(), ElementsAre(6, kNone, 0));
  EXPECT_THAT(lists.directions(), ElementsAre(v1::DIRECTION_SOUTH, 0, 0));

  const CompactField bytes = client.GetCompactField(request).value();
  EXPECT_THAT(bytes.directions,
              ElementsAre(v1::DIRECTION_SOUTH, CompactField::kNoWay, CompactField::kAtGoal));
  EXPECT_TRUE(bytes.costs.empty());
  EXPECT_EQ(bytes.Next({1, 0}), (Cell{1, 1}));
  EXPECT_EQ(bytes.Next({2, 0}), std::nullopt);
  EXPECT_EQ(bytes.Next({1, 1}), std::nullopt);

  request.set_form(v1::FIELD_FORM_BYTES_AND_FLOATS);
  EXPECT_THAT(client.GetCompactField(request)->costs, ElementsAre(6, kNone, 0));

  SetRect(request.mutable_window(), {1, 0, 4, 1});
  EXPECT_TRUE(absl::IsInvalidArgument(client.GetCompactField(request).status()));
}

TEST(Fields, ACroppedOneHoldsOnlyWhatItsCostReaches) {
  const ServerProcess server;
  server.PutMap("m", std::vector(200, std::string(200, '.')));
  const Client client = server.Connect();
  v1::GetFlowFieldRequest request = FieldTo("m", {64, 1});
  request.set_max_cost(2);
  request.set_crop(true);
  const CompactField field = client.GetCompactField(request).value();
  EXPECT_EQ(field.area, (Rect{62, 0, 5, 4}));
  EXPECT_EQ(field.Next({62, 1}), (Cell{63, 1}));
  SetRect(request.mutable_window(), {0, 0, 9, 9});
  EXPECT_TRUE(client.GetCompactField(request).value().directions.empty());
}

TEST(Fields, OneOverFloorsNamesItsLinks) {
  const ServerProcess server;
  const std::string ground = server.folder().Write("ground.txt", "...\n");
  const std::string attic = server.folder().Write("attic.txt", "#..\n");
  ASSERT_EQ(server.Cli({"map", "put", "m", ground, attic}).err, "");
  ClientOptions options = server.options();
  options.features = GridFeatures();
  const Client client = ServerProcess::Connect(options);
  v1::EditMapRequest edit;
  edit.set_name("m");
  AddLink(edit, "stairs", {2, 0, 1}, {2, 0, 0}, 5);
  ASSERT_TRUE(client.EditMap(edit).ok());

  v1::GetFlowFieldRequest request = FieldTo("m", {0, 0});
  const CompactField whole = client.GetCompactField(request).value();
  EXPECT_THAT(whole.directions,
              ElementsAre(CompactField::kAtGoal, v1::DIRECTION_WEST, v1::DIRECTION_WEST,
                          CompactField::kNoWay, v1::DIRECTION_EAST, CompactField::kByLink));
  EXPECT_EQ(whole.Next({2, 0, 1}), (Cell{2, 0, 0}));
  SetRect(request.mutable_window(), {1, 0, 2, 1, 1});
  const v1::GetFlowFieldResponse upstairs = client.GetFlowField(request).value();
  EXPECT_THAT(upstairs.costs(), ElementsAre(8, 7));
  EXPECT_EQ(upstairs.links(0).name(), "stairs");
}

}  // namespace
}  // namespace wayline::test
