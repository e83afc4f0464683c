// What the server does with requests and clients that the SDK would never be or send.
#include <gmock/gmock.h>
#include <google/protobuf/unknown_field_set.h>

#include <cmath>

#include "tests/integration/server/raw_client.h"

namespace wayline::test {
namespace {

using ::testing::HasSubstr;

void AddUnknownField(google::protobuf::Message& message) {
  message.GetReflection()->MutableUnknownFields(&message)->AddVarint(99, 1);
}

v1::Batch OnePathBatch() {
  v1::Batch batch;
  AddPath(AddGroup(batch, "m"), {0, 0}, {2, 0});
  return batch;
}

v1::StreamBatchesResponse ReadResponse(RawCall& call) {
  v1::StreamBatchesResponse response;
  EXPECT_TRUE(response.ParseFromString(call.Read().value_or("ended")));
  return response;
}

TEST(Wire, ABadQueryGetsItsOwnErrorAndTheStreamGoesOn) {
  const ServerProcess server({"--max-goals", "2", "--max-avoided-cells", "1"});
  server.PutMap("m", {"..."});
  using Spoil = std::function<void(v1::Group&, v1::Query&)>;
  const std::vector<std::pair<std::string, Spoil>> faults = {
      {"field 99 of wayline.v1.Group", [](auto& g, auto&) { AddUnknownField(g); }},
      {"field 99 of wayline.v1.Query", [](auto&, auto& q) { AddUnknownField(q); }},
      {"field 99 of wayline.v1.PathQuery",
       [](auto&, auto& q) { AddUnknownField(*q.mutable_path()); }},
      {"field 99 of wayline.v1.Cell",
       [](auto&, auto& q) { AddUnknownField(*q.mutable_path()->mutable_goals(0)); }},
      {"field 99 of wayline.v1.Cell",
       [](auto&, auto& q) { AddUnknownField(*q.mutable_sight()->mutable_to()); }},
      {"field 99 of wayline.v1.PathOptions",
       [](auto& g, auto&) { AddUnknownField(*g.mutable_options()); }},
      {"value 9 of wayline.v1.Profile.diagonal",
       [](auto& g, auto&) { g.mutable_profile()->set_diagonal(static_cast<v1::Diagonal>(9)); }},
      {"asks nothing", [](auto&, auto& q) { q.clear_kind(); }},
      {"no goals", [](auto&, auto& q) { q.mutable_path()->clear_goals(); }},
      {"--max-goals",
       [](auto&, auto& q) { q.mutable_path()->add_goals(), q.mutable_path()->add_goals(); }},
      {"pairs of x and y", [](auto&, auto& q) { q.add_avoid_xy(1); }},
      {"--max-avoided-cells", [](auto&, auto& q) { q.mutable_avoid_xy()->Resize(4, 1); }},
      {"range is nan", [](auto&, auto& q) { q.mutable_path()->set_range_cells(std::nan("")); }},
      {"seeker id", [](auto&, auto& q) { q.set_seeker(std::string(129, 's')); }},
      {"unit size", [](auto& g, auto&) { g.mutable_profile()->set_size_cells(~0U); }},
  };
  RawCall call(server, kStreamBatches);
  for (const auto& [cause, spoil] : faults) {
    v1::Batch batch = OnePathBatch();
    spoil(*batch.mutable_groups(0), *batch.mutable_groups(0)->mutable_queries(0));
    ASSERT_TRUE(call.Write(StreamRequest(batch)));
    const v1::Error error = ReadResponse(call).results(0).error();
    EXPECT_EQ(error.reason(), "invalid") << cause;
    EXPECT_THAT(error.message(), HasSubstr(cause));
  }
  ASSERT_TRUE(call.Write(StreamRequest(OnePathBatch())));
  EXPECT_EQ(ReadResponse(call).results(0).path().cost(), 2);
  EXPECT_TRUE(call.Finish().ok());
}

TEST(Wire, ABatchPastALimitIsRefusedWholeAndAtOnce) {
  const ServerProcess server({"--max-batch-queries", "40", "--max-queued-queries", "32"});
  RawCall call(server, kStreamBatches);
  ASSERT_TRUE(call.Write(StreamRequest(EndlessBatch(server))));
  for (const auto& [queries, reason] : {std::pair{41, "invalid"}, {32, "overloaded"}}) {
    v1::Batch batch;
    batch.set_id(queries);
    v1::Group& group = AddGroup(batch, "open");
    for (int i = 0; i < queries; ++i) AddPath(group, {0, 0}, {1, 1});
    ASSERT_TRUE(call.Write(StreamRequest(batch)));
    const v1::StreamBatchesResponse response = ReadResponse(call);
    EXPECT_EQ(response.batch_id(), queries);
    EXPECT_EQ(response.error().reason(), reason);
    EXPECT_TRUE(response.done());
  }
}

TEST(Wire, GarbageAndHugeMessagesEndOnlyTheirOwnStream) {
  const ServerProcess server;
  server.PutMap("m", {"..."});
  RawCall bystander(server, kStreamBatches);
  RawCall garbage(server, kStreamBatches);
  garbage.Write("\xff\xff\xff not a request");
  EXPECT_THAT(garbage.Finish().error_message(), HasSubstr("not a StreamBatchesRequest"));
  RawCall huge(server, kStreamBatches);
  huge.Write(std::string(20 << 20, '\0'));
  EXPECT_EQ(huge.Finish().error_code(), grpc::StatusCode::RESOURCE_EXHAUSTED);
  ASSERT_TRUE(bystander.Write(StreamRequest(OnePathBatch())));
  EXPECT_EQ(ReadResponse(bystander).results(0).path().cost(), 2);
}

TEST(Wire, AClientThatVanishesLeavesNoSearchRunning) {
  const ServerProcess server({"--max-search-ms", "3600000"});
  const Client client = server.Connect();
  {
    RawCall call(server, kStreamBatches);
    const std::string endless = StreamRequest(EndlessBatch(server));
    for (int i = 0; i < 40; ++i) ASSERT_TRUE(call.Write(endless));
    ASSERT_TRUE(Eventually([&] { return client.GetStatus()->queries_queued() >= 32; }));
    EXPECT_EQ(client.GetStatus()->queries_queued(), 32) << "the server read past its limit";
  }
  EXPECT_TRUE(Eventually([&] {
    const v1::GetStatusResponse status = client.GetStatus().value();
    return status.queries_queued() == 0 && status.streams() == 0;
  }));
}

TEST(Wire, AClientThatNeverReadsIsCutOffWithMostOfItsWorkUndone) {
  const ServerProcess server({"--max-stall-ms", "500"});
  server.PutMap("m", {std::string(8000, '.')});
  v1::Batch batch;  // Some 1.3 GB of results in all.
  v1::Group& group = AddGroup(batch, "m");
  group.mutable_options()->set_encoding(v1::ENCODING_CELLS);
  for (int i = 0; i < 14'000; ++i) AddPath(group, {0, 0}, {7999, 0});
  RawCall deaf(server, kStreamBatches);
  for (int i = 0; i < 4; ++i) deaf.Write(StreamRequest(batch));
  const Client client = server.Connect();
  ASSERT_TRUE(Eventually([&] {
    const v1::GetStatusResponse status = client.GetStatus().value();
    return status.queries_failed() > 0 && status.streams() == 0;
  }));
  EXPECT_LT(client.GetStatus()->queries_answered(), 10'000);
  EXPECT_EQ(client.FindPath("m", {0, 0}, {5, 0})->cost(), 5);
}

TEST(Wire, StreamsPastTheCapAreRefusedByName) {
  const ServerProcess server({"--max-streams", "1"});
  RawCall first(server, kStreamBatches);
  first.Write(StreamRequest({}));
  EXPECT_TRUE(ReadResponse(first).done());
  EXPECT_THAT(RawCall(server, kStreamBatches).Finish().error_message(), HasSubstr("--max-streams"));
}

TEST(Wire, TheUnaryFormKeepsOrderAndFailsWhatDoesNotFit) {
  const ServerProcess server;
  server.PutMap("m", {std::string(8000, '.')});
  v1::AnswerBatchRequest request;
  v1::Group& group = AddGroup(*request.mutable_batch(), "m");
  group.mutable_options()->set_encoding(v1::ENCODING_CELLS);
  for (int i = 0; i < 200; ++i) AddPath(group, {0, 0}, {7999 - i, 0}).set_id(1000 - i);
  RawCall call(server, "/wayline.v1.PathService/AnswerBatch");
  call.Write(request.SerializeAsString());
  v1::AnswerBatchResponse response;
  ASSERT_TRUE(response.ParseFromString(call.Read().value_or("ended")));
  ASSERT_EQ(response.results_size(), 200);
  int answered = 0;
  for (int i = 0; i < 200; ++i) {
    const v1::Result& result = response.results(i);
    EXPECT_EQ(result.id(), 1000 - i);
    if (result.has_error()) {
      EXPECT_THAT(result.error().message(), HasSubstr("use StreamBatches"));
    } else {
      EXPECT_EQ(result.path().cost(), 7999 - i);
      ++answered;
    }
  }
  EXPECT_THAT(answered, ::testing::AllOf(::testing::Gt(50), ::testing::Lt(100)));
}

}  // namespace
}  // namespace wayline::test
