#include <gmock/gmock.h>

#include "tests/integration/server/raw_client.h"

namespace wayline::test {
namespace {

// Watches while `batch` is answered, and merges the responses until `matched` queries are counted.
v1::WatchQueriesResponse WatchWhile(const ServerProcess& server,
                                    const v1::WatchQueriesRequest& filters, const v1::Batch& batch,
                                    std::uint64_t matched) {
  RawCall watch(server, "/wayline.v1.WatchService/WatchQueries");
  watch.Write(filters.SerializeAsString());
  EXPECT_TRUE(watch.Read()) << "the first response says that the watch has begun";
  server.Connect().Answer(batch);
  v1::WatchQueriesResponse all;
  while (all.matched() < matched) {
    v1::WatchQueriesResponse next;
    if (!next.ParseFromString(watch.Read().value_or("ended"))) break;
    all.mutable_records()->MergeFrom(next.records());
    all.set_matched(all.matched() + next.matched());
    all.set_dropped(all.dropped() + next.dropped());
  }
  return all;
}

TEST(WatchQueries, ARecordHoldsTheWholeRequestAndItsResult) {
  const ServerProcess server;
  server.PutMap("m", {"...#."});
  v1::Batch batch;
  v1::Group& group = AddGroup(batch, "m", "weighted-astar");
  (*group.mutable_params())["weight"] = "3";
  group.mutable_options()->set_max_steps(1);
  OverrideCost(*group.mutable_profile(), ".", 2);
  AddPath(group, {0, 0}, {2, 0}).set_seeker("elf");
  AddPath(group, {0, 0}, {4, 0}).set_seeker("orc");
  AddPath(group, {1, 0}, {2, 0}).set_seeker("orc");
  v1::WatchQueriesRequest filters;
  filters.set_seeker("orc");
  filters.set_outcome(v1::OUTCOME_FOUND);

  const v1::WatchQueriesResponse seen = WatchWhile(server, filters, batch, 1);
  ASSERT_EQ(seen.records_size(), 1);
  v1::Group request = seen.records(0).request();
  request.mutable_queries(0)->clear_id();
  group.mutable_queries()->DeleteSubrange(0, 2);
  EXPECT_EQ(request.DebugString(), group.DebugString());
  EXPECT_EQ(seen.records(0).result().path().cost(), 2);
}

TEST(WatchQueries, ARecordKeepsItsColony) {
  const ServerProcess server;
  server.PutMap("m", {"..."});
  v1::Batch batch;
  AddPath(AddGroup(batch, "m", "aco"), {0, 0}, {2, 0});
  batch.mutable_groups(0)->set_colony("ants");
  EXPECT_EQ(WatchWhile(server, {}, batch, 1).records().at(0).request().colony(), "ants");
}

TEST(WatchQueries, CountsEveryQueryThatItDoesNotSend) {
  const ServerProcess server;
  server.PutMap("m", {"..."});
  v1::Batch batch;
  v1::Group& group = AddGroup(batch, "m");
  for (int i = 0; i < 5000; ++i) AddPath(group, {0, 0}, {2, 0});
  v1::WatchQueriesRequest filters;
  filters.set_max_records_per_second(20);

  const v1::WatchQueriesResponse seen = WatchWhile(server, filters, batch, 5000);
  EXPECT_GT(seen.records_size(), 0);
  EXPECT_GT(seen.dropped(), 2500);
  EXPECT_EQ(seen.records_size() + seen.dropped(), seen.matched());
}

}  // namespace
}  // namespace wayline::test
