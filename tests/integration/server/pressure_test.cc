// Calls that would take the server's memory, threads or time from everybody else.
#include <gmock/gmock.h>
#include <google/protobuf/unknown_field_set.h>

#include <filesystem>
#include <fstream>
#include <list>
#include <thread>

#include "tests/integration/server/raw_client.h"

namespace wayline::test {
namespace {

using ::testing::HasSubstr;

// Field 1 holding `head` and then this many empty messages, each tagged `tag`.
std::string NestedEmptyParts(const std::string& head, char tag, int parts) {
  std::string inner = head;
  for (int i = 0; i < parts; ++i) inner.append({tag, 0});
  v1::StreamBatchesRequest outer;
  outer.GetReflection()->MutableUnknownFields(&outer)->AddLengthDelimited(1, inner);
  return outer.SerializeAsString();
}

// How often the process's threads have gone to sleep.
std::int64_t SleepsOf(pid_t pid) {
  std::int64_t sum = 0;
  for (const auto& thread :
       std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/task")) {
    std::ifstream status(thread.path() / "status");
    for (std::string word; status >> word;) {
      if (std::int64_t count = 0; word == "voluntary_ctxt_switches:" && status >> count) {
        sum += count;
      }
    }
  }
  return sum;
}

TEST(Pressure, AMessageThatSwellsWhenParsedIsRefusedAndItsStreamGoesOn) {
  const ServerProcess server;
  v1::Batch batch;
  batch.set_id(7);
  RawCall call(server, kStreamBatches);
  call.Write(NestedEmptyParts(batch.SerializeAsString(), v1::Batch::kGroupsFieldNumber << 3 | 2,
                              2'000'000));
  v1::StreamBatchesResponse response;
  ASSERT_TRUE(response.ParseFromString(call.Read().value_or("ended")));
  EXPECT_EQ(response.batch_id(), 7);
  EXPECT_THAT(response.error().message(), HasSubstr("over 128 MiB"));
  call.Write(StreamRequest(batch));
  ASSERT_TRUE(response.ParseFromString(call.Read().value_or("ended")));
  EXPECT_TRUE(response.done() && !response.has_error());
}

TEST(Pressure, SlowUnaryCallsAreCappedAndStatusStillAnswers) {
  const ServerProcess server({"--max-unary-calls", "4", "--max-search-ms", "3600000"});
  const Client client = server.Connect();
  v1::AnswerBatchRequest slow;
  *slow.mutable_batch() = EndlessBatch(server);
  std::list<RawCall> calls;
  for (int i = 0; i < 4; ++i) {
    calls.emplace_back(server, "/wayline.v1.PathService/AnswerBatch")
        .Write(slow.SerializeAsString());
  }
  ASSERT_TRUE(Eventually([&] { return client.GetStatus()->queries_queued() == calls.size(); }));
  RawCall refused(server, "/wayline.v1.PathService/AnswerBatch");
  EXPECT_THAT(refused.Finish().error_message(), HasSubstr("--max-unary-calls"));
  EXPECT_EQ(client.FindPath("open", {0, 0}, {3, 0}).value().cost(), 3);
  calls.clear();
  EXPECT_TRUE(Eventually([&] { return client.ListAlgorithms().ok(); }));
}

TEST(Pressure, AStatusCallTakesNoOtherCallsPlace) {
  const ServerProcess server({"--max-unary-calls", "1"});
  const Client client = server.Connect();
  const RawCall never_sends_its_request(server, "/wayline.v1.AdminService/GetStatus");
  ASSERT_TRUE(client.GetStatus().ok());
  EXPECT_TRUE(client.ListAlgorithms().ok());
}

TEST(Pressure, IdleStreamsDoNotWakeTheServer) {
  constexpr int kStreams = 100;
  const ServerProcess server;
  const Client client = server.Connect();
  std::list<RawCall> calls;
  for (int i = 0; i < kStreams; ++i) calls.emplace_back(server, kStreamBatches);
  ASSERT_TRUE(Eventually([&] { return client.GetStatus()->streams() == kStreams; }));
  EXPECT_TRUE(Eventually([&] {
    const std::int64_t before = SleepsOf(server.pid());
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    return std::abs(SleepsOf(server.pid()) - before) < kStreams / 2;
  }));
}

TEST(Pressure, TheBudgetHasADefaultAndTheOtherCapsFitWithinIt) {
  EXPECT_GT(ServerProcess().Connect().GetStatus()->limits().at("max-memory-mib"), 0);
  const auto limits = ServerProcess({"--max-memory-mib", "900"}).Connect().GetStatus()->limits();
  EXPECT_EQ(limits.at("max-map-memory-mib"), 600);
  EXPECT_EQ(limits.at("max-buffer-mib"), 225);
}

}  // namespace
}  // namespace wayline::test
