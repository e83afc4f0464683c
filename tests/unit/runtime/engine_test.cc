#include "server/runtime/engine.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <future>
#include <new>

#include "server/catalog/catalog.h"
#include "server/storage/open.h"
#include "tests/support/ascii_map.h"
#include "tests/support/memory_limit.h"

namespace wayline::server {
namespace {

using ::testing::HasSubstr;

constexpr std::uint64_t kTooLargeToEncode = 1 << 30;

struct Heard {
  absl::Status error;
  SearchResult path;
  std::uint64_t version = 0;
  int order = 0;
};

// Collects a batch's replies by id.
class Collector : public ReplySink {
 public:
  void Encode(Reply& reply, std::string& /*bytes*/) override {
    if (reply.id == kTooLargeToEncode && !std::holds_alternative<absl::Status>(reply.answer)) {
      throw std::bad_alloc();
    }
    static std::atomic<int> replies_so_far = 0;
    Heard heard = {.version = reply.snapshot != nullptr ? reply.snapshot->version : 0,
                   .order = ++replies_so_far};
    if (const auto* path = std::get_if<const SearchResult*>(&reply.answer)) heard.path = **path;
    if (const auto* error = std::get_if<absl::Status>(&reply.answer)) heard.error = *error;
    const std::lock_guard lock(mutex_);
    EXPECT_TRUE(heard_.emplace(reply.id, heard).second) << "a second reply to " << reply.id;
  }
  void Send(std::string /*bytes*/, bool last) override {
    if (last) done_.set_value();
  }

  std::map<std::uint64_t, Heard> Wait() {
    finished_.wait();
    return heard_;
  }

  BatchHandle handle;

 private:
  std::mutex mutex_;
  std::map<std::uint64_t, Heard> heard_;
  std::promise<void> done_;
  std::future<void> finished_ = done_.get_future();
};

Query PathTo(std::uint64_t id, Cell goal, const std::string& seeker = "") {
  return {.id = id, .seeker = seeker, .question = PathQuery{{0, 0}, {goal}}};
}

class EngineTest : public ::testing::Test {
 protected:
  EngineTest() {
    std::string folder = ::testing::TempDir() + "wayline-engine-XXXXXX";
    folder_ = mkdtemp(folder.data());
    catalog_ = Catalog::Open(OpenSqliteStore(folder_).value(), indexes_, {}).value();
    Put("small", std::vector<std::string>(8, std::string(8, '.')));
  }
  ~EngineTest() override {
    engine_.reset();
    catalog_.reset();
    std::filesystem::remove_all(folder_);
  }

  void Put(const std::string& name, const std::vector<std::string>& rows) {
    ASSERT_TRUE(catalog_->Put(name, AsciiMap(rows).content(), {{.ephemeral = true}, true}).ok());
  }

  // A search of many minutes: each depth of iddfs walks the open map again.
  Group EndlessGroup() {
    Put("open", std::vector<std::string>(1000, std::string(1000, '.')));
    return {.map = "open",
            .profile = {Diagonal::kNone},
            .algorithm = "iddfs",
            .queries = {PathTo(1, {999, 999})}};
  }

  std::shared_ptr<Collector> Submit(Batch batch) {
    if (!engine_) engine_.emplace(*catalog_, indexes_, seekers_, options_);
    auto collector = std::make_shared<Collector>();
    collector->handle = engine_->Submit(lane_, std::move(batch), collector);
    return collector;
  }

  std::string folder_;
  IndexBuilder indexes_{{.max_bytes_per_map = 0}};
  SeekerTable seekers_{{}};
  std::unique_ptr<Catalog> catalog_;
  Engine::Options options_ = {.max_search_time = std::chrono::hours(1),
                              .version_wait = std::chrono::hours(1)};
  std::shared_ptr<Scheduler::Lane> lane_ = std::make_shared<Scheduler::Lane>();
  std::optional<Engine> engine_;
};

TEST_F(EngineTest, EachQueryOfALargeBatchGetsOneReplyAndABadGroupFailsAlone) {
  options_.threads = 4;
  Batch batch = {.groups = {{.map = "small"},
                            {.map = "nowhere", .queries = {PathTo(5000, {1, 1})}},
                            {.map = "small", .map_uid = 1, .queries = {PathTo(5001, {1, 1})}},
                            {.map = "small", .algorithm = "x", .queries = {PathTo(5002, {1, 1})}},
                            {.queries = {PathTo(5003, {1, 1})}},
                            {.map = "small"}}};
  for (int i = 0; i < 1000; ++i) batch.groups[0].queries.push_back(PathTo(i, {i % 8, 0}));
  auto heard = Submit(batch)->Wait();
  ASSERT_EQ(heard.size(), 1004);
  for (int i = 0; i < 1000; ++i) EXPECT_EQ(heard[i].path.cost, i % 8);
  EXPECT_THAT(heard[5000].error.ToString(), HasSubstr("small"));
  EXPECT_THAT(heard[5001].error.ToString(), HasSubstr("is gone"));
  EXPECT_THAT(heard[5002].error.ToString(), HasSubstr("dijkstra"));
  EXPECT_THAT(heard[5003].error.ToString(), HasSubstr("needs a map"));
  EXPECT_EQ(engine_->queued_queries(), 0);
  EXPECT_EQ(engine_->metrics().answered(), 1000);
  EXPECT_EQ(engine_->metrics().failed(), 4);
}

TEST_F(EngineTest, QueriesTakeTheGoalsAndAvoidedCellsThatTheirGroupShares) {
  const auto from = [](std::uint64_t id, Cell start) {
    return Query{.id = id, .question = PathQuery{start}};
  };
  Group group = {.map = "small",
                 .profile = {Diagonal::kNone},
                 .goals = {{7, 0}, {0, 4}},
                 .avoid = {{0, 1}, {6, 0}},
                 .queries = {from(1, {0, 0}), from(2, {6, 0}), PathTo(3, {0, 2}), from(4, {0, 0})}};
  group.queries[3].avoid = {{1, 0}};
  auto heard = Submit({.groups = {group}})->Wait();
  EXPECT_EQ(heard[1].path.algorithm, "flow-field");
  EXPECT_EQ(heard[1].path.cost, 6);
  EXPECT_EQ(heard[1].path.goal_index, 1);
  EXPECT_EQ(heard[2].path.cost, 1) << "a unit ignores the avoided cell that it stands on";
  EXPECT_EQ(heard[3].path.cost, 4) << "its own goal counts";
  EXPECT_EQ(heard[4].path.reason, Reason::kUnreachable) << "both lists are avoided";
}

TEST_F(EngineTest, AnEmptyBatchEnds) { EXPECT_TRUE(Submit({})->Wait().empty()); }

TEST_F(EngineTest, QuickQueriesPassALongSearchWhichCancellingThenStops) {
  const auto endless = Submit({.groups = {EndlessGroup()}});
  const auto quick = Submit({.groups = {{.map = "small", .queries = {PathTo(1, {3, 0})}}}});
  EXPECT_EQ(quick->Wait()[1].path.cost, 3);
  endless->handle.Cancel(absl::CancelledError("enough"));
  EXPECT_EQ(endless->Wait()[1].error, absl::CancelledError("enough"));
}

TEST_F(EngineTest, TheBatchsTimeoutStopsASearch) {
  const absl::Status error =
      Submit({std::chrono::milliseconds(20), {EndlessGroup()}})->Wait()[1].error;
  EXPECT_EQ(error, absl::DeadlineExceededError("the batch's timeout of 20 ms passed"));
}

TEST_F(EngineTest, TheSearchLimitStopsASearch) {
  options_.max_search_time = std::chrono::milliseconds(20);
  EXPECT_THAT(Submit({.groups = {EndlessGroup()}})->Wait()[1].error.ToString(),
              HasSubstr("--max-search-ms"));
}

TEST_F(EngineTest, AWaitForAVersionHoldsUpNobodyAndEndsWhenItComes) {
  const Group waits = {.map = "small", .min_version = 2, .queries = {PathTo(1, {1, 0})}};
  const auto waiting = Submit({.groups = {waits}});
  EXPECT_EQ(Submit({.groups = {{.map = "small", .queries = waits.queries}}})->Wait()[1].version, 1);
  Put("small", {".~"});
  const Heard heard = waiting->Wait()[1];
  EXPECT_EQ(heard.version, 2);
  EXPECT_EQ(heard.path.cost, 9);
}

TEST_F(EngineTest, AVersionThatNeverComesIsAnError) {
  options_.version_wait = std::chrono::milliseconds(150);
  const Group waits = {.map = "small", .min_version = 2, .queries = {PathTo(1, {1, 0})}};
  EXPECT_TRUE(absl::IsFailedPrecondition(Submit({.groups = {waits}})->Wait()[1].error));
}

TEST_F(EngineTest, ASeekersQueriesRunInOrderAcrossBatchesAndThreads) {
  options_.threads = 8;
  std::vector<std::shared_ptr<Collector>> batches;
  for (int number = 0; number < 10; ++number) {
    Group group = {.map = "small", .algorithm = "aco"};
    for (int i = 0; i < 100; ++i) group.queries.push_back(PathTo(i, {7, 7}, std::to_string(i % 5)));
    batches.push_back(Submit({.groups = {group}}));
  }
  int fresh_starts = 0;
  for (const auto& batch : batches) {
    for (const auto& [id, heard] : batch->Wait()) {
      if (heard.path.resumed) continue;
      ++fresh_starts;
      EXPECT_TRUE(batch == batches.front() && id < 5) << id;
    }
  }
  EXPECT_EQ(fresh_starts, 5);
  EXPECT_EQ(seekers_.List("small", "", 1, Clock::now()).at(0).queries, 200);
}

TEST_F(EngineTest, ASeekersQueryWaitsForItsEarlierOne) {
  Group slow = EndlessGroup();
  slow.queries[0].seeker = "orc";
  const auto first = Submit({.groups = {slow}});
  const auto second = Submit({.groups = {{.map = "open", .queries = {PathTo(1, {1, 0}, "orc")}}}});
  const auto other = Submit({.groups = {{.map = "open", .queries = {PathTo(1, {1, 0}, "elf")}}}});
  const int other_order = other->Wait()[1].order;
  first->handle.Cancel(absl::CancelledError(""));
  EXPECT_GT(second->Wait()[1].order, other_order);
  EXPECT_EQ(second->Wait()[1].path.cost, 1);
}

TEST_F(EngineTest, AWaitForASeekersTurnEndsOnTimeoutOrCancellation) {
  Group slow = EndlessGroup();
  slow.queries[0].seeker = "orc";
  const Group quick = {.map = "open", .queries = {PathTo(1, {1, 0}, "orc")}};
  const auto first = Submit({.groups = {slow}});
  const auto timed = Submit({std::chrono::milliseconds(0), {quick}});
  const auto cancelled = Submit({.groups = {quick}});
  const auto patient = Submit({.groups = {quick}});
  engine_->ExpireWaits();
  EXPECT_TRUE(absl::IsDeadlineExceeded(timed->Wait()[1].error));
  cancelled->handle.Cancel(absl::CancelledError(""));
  EXPECT_TRUE(absl::IsCancelled(cancelled->Wait()[1].error));
  first->handle.Cancel(absl::CancelledError(""));
  EXPECT_EQ(patient->Wait()[1].path.cost, 1);
}

TEST_F(EngineTest, MoreWaitingGroupsThanThereAreThreadsHoldUpNobody) {
  Batch batch;
  for (int i = 0; i < 1100; ++i) {
    batch.groups.push_back({.map = "small", .min_version = 2, .queries = {PathTo(i, {1, 0})}});
  }
  const auto waiting = Submit(batch);
  EXPECT_EQ(
      Submit({.groups = {{.map = "small", .queries = {PathTo(1, {1, 0})}}}})->Wait()[1].version, 1);
  Put("small", {".."});
  const auto heard = waiting->Wait();
  EXPECT_EQ(std::ranges::count_if(heard, [](const auto& one) { return one.second.version == 2; }),
            1100);
}

TEST_F(EngineTest, ALargeMapIsDerivedAndAnswered) {
  Put("large", std::vector<std::string>(1100, std::string(1100, '.')));
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(
        Submit({.groups = {{.map = "large", .queries = {PathTo(1, {9, 0})}}}})->Wait()[1].path.cost,
        9);
    EXPECT_EQ(MapView::WorkToCreate(*catalog_->Peek("large"), {}), MapView::Work::kNothing);
    ASSERT_TRUE(catalog_->Apply("large", {{Paint{"#", {{50 + round, 50, 1, 1}}}}}).ok());
    const MapSnapshot edited = *catalog_->Peek("large");
    EXPECT_EQ(MapView::WorkToCreate(edited, {}), MapView::Work::kChangedTiles);
    EXPECT_EQ(MapView::WorkToCreate(edited, {.size = 2}), MapView::Work::kEverything);
  }
}

TEST_F(EngineTest, AMapThatIsGoneIsReportedWithoutWaitingForItsVersion) {
  const Group group = {
      .map = "small", .map_uid = 1, .min_version = 9, .queries = {PathTo(1, {1, 0})}};
  EXPECT_THAT(Submit({.groups = {group}})->Wait()[1].error.ToString(), HasSubstr("is gone"));
}

TEST_F(EngineTest, AReadOnlyQueryResumesASeekerButNeverMakesOrChangesOne) {
  Group group = {.map = "small", .algorithm = "aco", .queries = {PathTo(1, {7, 7}, "orc")}};
  const auto resumes = [&](bool read_only) {
    group.read_only = read_only;
    return Submit({.groups = {group}})->Wait()[1].path.resumed;
  };
  EXPECT_FALSE(resumes(true));
  EXPECT_FALSE(resumes(false));
  EXPECT_TRUE(resumes(true));
  EXPECT_EQ(seekers_.List("small", "", 1, Clock::now()).at(0).queries, 1);
}

TEST_F(EngineTest, AFailedAllocationFailsOnlyItsQuery) {
  auto heard = Submit({.groups = {{.map = "small",
                                   .queries = {PathTo(1, {1, 0}), PathTo(kTooLargeToEncode, {2, 0}),
                                               PathTo(3, {3, 0})}}}})
                   ->Wait();
  EXPECT_TRUE(absl::IsResourceExhausted(heard[kTooLargeToEncode].error));
  EXPECT_EQ(heard[1].path.cost + heard[3].path.cost, 4);
}

// Each of these searches takes 4 MiB of scratch.
TEST_F(EngineTest, SearchesThatDoNotFitTogetherTakeTurnsAndOneThatCannotFitIsRefused) {
  options_.threads = 3;
  Put("open", std::vector<std::string>(512, std::string(512, '.')));
  const Group flood = {.map = "open", .algorithm = "bfs", .queries = {PathTo(1, {511, 511})}};
  {
    const MemoryRoom room(2 * kMiB);
    EXPECT_THAT(Submit({.groups = {flood}})->Wait()[1].error.ToString(),
                HasSubstr("--max-memory-mib"));
  }
  const MemoryRoom room(16 * kMiB);
  std::vector<std::shared_ptr<Collector>> batches(4);
  for (auto& batch : batches) batch = Submit({.groups = {flood}});
  for (const auto& batch : batches) EXPECT_EQ(batch->Wait()[1].error, absl::OkStatus());
}

TEST_F(EngineTest, ASteeredUnitWithAHugeVelocityIsRefusedBeforeItMindsEveryWall) {
  std::vector<std::string> rows(800, std::string(800, '.'));
  for (int y = 1; y < 800; y += 2) rows[y].assign(800, '#');
  Put("stripes", rows);
  const SteerQuery query = {.unit = {{400.5, 400.5}, {1e6, 0}, 0.4}, .goal = {9, 8}};
  EXPECT_THAT(Submit({.groups = {{.map = "stripes", .queries = {{.id = 1, .question = query}}}}})
                  ->Wait()[1]
                  .error.ToString(),
              HasSubstr("walls at once"));
}

TEST_F(EngineTest, RefusesABatchPastItsLimitOrTheQueues) {
  options_.max_batch_queries = 3;
  options_.max_queued_queries = 3;
  const auto endless = Submit({.groups = {EndlessGroup()}});
  EXPECT_TRUE(absl::IsInvalidArgument(engine_->Admit(4).status()));
  EXPECT_TRUE(absl::IsResourceExhausted(engine_->Admit(3).status()));
  endless->handle.Cancel(absl::CancelledError(""));
  endless->Wait();
  EXPECT_TRUE(engine_->Admit(3).ok());
}

}  // namespace
}  // namespace wayline::server
