#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <optional>

#include "tests/integration/sdk/fixtures.h"

namespace wayline::test {
namespace {

class Batches : public testing::Test {
 protected:
  Batches() {
    server_.PutMap("m", {".#...",  //
                         "...#.",  //
                         "####."});
  }

  // Would search for minutes.
  v1::Batch EndlessSearch() const {
    server_.PutMap("long", Serpentine(512, 513));
    v1::Batch batch = OnePath("long", {0, 0}, {0, 512});
    batch.mutable_groups(0)->set_algorithm("iddfs");
    return batch;
  }

  ServerProcess server_;
  Client client_ = server_.Connect();
};

TEST_F(Batches, NoPathIsAnAnswerAndAnUnknownMapAnError) {
  EXPECT_NEAR(client_.FindPath("m", {0, 0}, {4, 2}).value().cost(), 8, 1e-9);
  EXPECT_EQ(client_.FindPath("m", {0, 0}, {1, 0}).value().reason(), v1::REASON_GOAL_BLOCKED);
  EXPECT_TRUE(absl::IsNotFound(client_.FindPath("other", {0, 0}, {1, 0}).status()));
  EXPECT_EQ(client_.state(), ConnectionState::kConnected);
}

TEST_F(Batches, EveryKindIsAnsweredInOrderAroundABadGroup) {
  v1::Batch batch;
  AddPath(AddGroup(batch, "m", "no-such-algorithm"), {0, 0}, {0, 1}).set_id(5);
  v1::Group& group = AddGroup(batch, "m");
  AddSight(group, {0, 0}, {2, 0}).set_id(5);
  AddReachable(group, {0, 0}, {4, 2});
  AddArea(group, {0, 0}, 2);
  AddRandomCell(group, {4, 2}, 1, 7);
  AddFlee(group, {0, 1}, std::vector<Cell>{{0, 0}}, 2);
  AddValidate(group, std::vector<Cell>{{0, 0}, {0, 1}, {2, 1}});

  const Results results = client_.Answer(batch);
  ASSERT_EQ(results.size(), 7U);
  EXPECT_TRUE(absl::IsInvalidArgument(StatusOf(results[0])));
  EXPECT_EQ(results[1].id(), 5U);
  EXPECT_EQ(ToCell(results[1].sight().blocker()), (Cell{1, 0}));
  EXPECT_TRUE(results[2].reachable().reachable());
  EXPECT_EQ(results[3].area().costs_size(), 3);
  EXPECT_EQ(results[4].random_cell().cell().x(), 4);
  EXPECT_EQ(Waypoints(results[5].path()).back(), (Cell{2, 1}));
  EXPECT_NEAR(results[6].validate().cost(), 3, 1e-9);
}

TEST_F(Batches, ManyThreadsAndRoutesEachGetTheirOwnAnswers) {
  std::atomic<int> right = 0;
  {
    std::vector<std::jthread> threads;
    threads.reserve(3);
    for (int x = 0; x < 3; ++x) {
      threads.emplace_back([&, x] {
        const Client client = x == 0 ? client_ : client_.WithRoute("zone ñ\n" + std::to_string(x));
        std::vector<PendingBatch> pending(100);  // More than fit in flight.
        for (PendingBatch& batch : pending) batch = client.Submit(OnePath("m", {0, 1}, {x, 1}));
        for (PendingBatch& batch : pending) {
          const v1::Result result = batch.Take().at(0);
          right += result.has_path() && result.path().cost() == x ? 1 : 0;
        }
      });
    }
  }
  EXPECT_EQ(right, 300);
  EXPECT_EQ(client_.GetStatus().value().streams(), 3U);
}

TEST_F(Batches, APathLargerThanAMessageArrivesWhole) {
  server_.PutMap("long", Serpentine(2048, 1201));
  v1::Batch batch = OnePath("long", {0, 0}, {0, 1200});
  batch.mutable_groups(0)->set_algorithm("jps");
  batch.mutable_groups(0)->mutable_options()->set_encoding(v1::ENCODING_CELLS);
  const v1::Result result = client_.Answer(batch).at(0);
  EXPECT_GT(result.ByteSizeLong(), 4U << 20);
  EXPECT_FALSE(result.continued());
  const std::vector<Cell> cells = Waypoints(result.path());
  ASSERT_EQ(cells.size(), 600U * 2049 + 1);
  EXPECT_TRUE(cells == PathCells(result.path())) << "the pieces do not join up";
}

TEST_F(Batches, CancellingStopsTheServersSearch) {
  PendingBatch pending = client_.Submit(EndlessSearch());
  ASSERT_TRUE(client_.FindPath("m", {0, 0}, {4, 2}).ok());
  EXPECT_FALSE(pending.Ready());
  pending.Cancel();
  EXPECT_EQ(pending.Take().at(0).error().reason(), "cancelled");
  EXPECT_TRUE(Eventually([&] { return client_.GetStatus().value().queries_failed() == 1; }));
}

TEST_F(Batches, ATimeoutIsAnErrorAndTheStreamGoesOn) {
  v1::Batch batch = EndlessSearch();
  batch.set_timeout_ms(30);
  EXPECT_EQ(client_.Answer(batch).at(0).error().reason(), "deadline");
  EXPECT_TRUE(client_.FindPath("m", {0, 0}, {4, 2}).ok());
}

TEST_F(Batches, AFullClientRefusesAtOnceAndRecovers) {
  ClientOptions options = server_.options();
  options.max_pending_queries = 1;
  const Client client = ServerProcess::Connect(options);
  PendingBatch slow = client.Submit(EndlessSearch());
  PendingBatch refused = client.Submit(OnePath("m", {0, 0}, {4, 2}));
  EXPECT_TRUE(refused.Ready());
  EXPECT_EQ(refused.Take().at(0).error().reason(), "overloaded");
  slow.Cancel();
  slow.Take();
  EXPECT_TRUE(client.FindPath("m", {0, 0}, {4, 2}).ok());
}

TEST_F(Batches, ClosingTheClientEndsItsBatches) {
  PendingBatch pending = server_.Connect().Submit(EndlessSearch());
  EXPECT_TRUE(pending.Ready());
  pending.Cancel();
  EXPECT_EQ(pending.Take().at(0).error().reason(), "cancelled");
}

TEST_F(Batches, ACallbackMaySubmitAgain) {
  std::promise<double> cost;
  client_.Submit(OnePath("m", {0, 0}, {0, 1}), [&](const Results& first) {
    client_.Submit(OnePath("m", Waypoints(first.at(0).path()).back(), {2, 1}),
                   [&](const Results& second) { cost.set_value(second.at(0).path().cost()); });
  });
  EXPECT_EQ(cost.get_future().get(), 2);
}

TEST_F(Batches, SeekersCanBeListedInspectedAndReleased) {
  v1::Batch batch;
  v1::Group& group = AddGroup(batch, "m", "aco");
  for (const char* id : {"b", "a", "c"}) AddPath(group, {0, 0}, {4, 2}).set_seeker(id);
  client_.Answer(batch);
  EXPECT_EQ(client_.ListSeekers("m").value().at(0).id(), "a");
  EXPECT_EQ(client_.GetSeeker("m", "b").value().seeker().queries(), 1U);
  EXPECT_EQ(client_.ReleaseSeekers("m", std::vector<std::string>{"a", "z"}).value(), 1U);
  EXPECT_EQ(client_.ReleaseAllSeekers("m").value(), 2U);
}

TEST_F(Batches, AQueryWatchSeesOtherClients) {
  v1::WatchQueriesRequest filter;
  filter.set_map("m");
  QueryWatch watch = server_.Connect().WatchQueries(filter);
  std::optional<v1::QueryRecord> record;
  const std::jthread asker([&](const std::stop_token& stop) {
    Eventually([&] {
      return !client_.FindPath("m", {0, 0}, {4, 2}).ok() || stop.stop_requested();
    });
  });
  while (!record) {
    const v1::WatchQueriesResponse sample = watch.Next().value();
    if (!sample.records().empty()) record = sample.records(0);
  }
  EXPECT_NEAR(record->result().path().cost(), 8, 1e-9);
}

}  // namespace
}  // namespace wayline::test
