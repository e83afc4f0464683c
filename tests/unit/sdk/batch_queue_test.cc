#include "client/sdk/batch_queue.h"

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <vector>

#include "wayline/requests.h"

namespace wayline::internal {
namespace {

using std::chrono::milliseconds;
using Words = std::vector<std::string>;

class BatchQueueTest : public testing::Test {
 protected:
  // A batch with a timeout of ten seconds, and a query for each seeker id.
  PendingBatch Add(const Words& seekers, bool read_only = false) {
    v1::Batch batch;
    batch.set_id(++last_id_);
    v1::Group& group = AddGroup(batch, "m");
    group.set_read_only(read_only);
    for (const std::string& seeker : seekers) {
      v1::Query& query = AddPath(group, {0, 0}, {1, 1});
      query.set_seeker(seeker);
      query.set_id(700);
    }
    auto state = std::make_shared<BatchState>(batch, At(10'000), BatchState::Hooks());
    queue_.Add(state, At(0));
    return PendingBatch(state);
  }

  static Clock::time_point At(int ms) { return Clock::time_point(milliseconds(ms)); }

  void Respond(std::uint64_t batch, std::uint64_t query, std::initializer_list<int> xy,
               bool continued = false, bool done = false) {
    v1::StreamBatchesResponse response;
    response.set_batch_id(batch);
    response.set_done(done);
    v1::Result& result = *response.add_results();
    result.set_id(query);
    result.set_continued(continued);
    result.mutable_path()->mutable_xy()->Add(xy.begin(), xy.end());
    queue_.OnResponse(response);
  }

  void LoseConnection(int ms) { queue_.OnStreamEnd(absl::UnavailableError("gone"), At(ms)); }

  // Each result's error reason, or its path's numbers.
  static Words Outcomes(PendingBatch batch) {
    if (!batch.Ready()) return {"pending"};
    Words words;
    for (const v1::Result& result : batch.Take()) {
      EXPECT_EQ(result.id(), 700U);
      EXPECT_FALSE(result.continued());
      std::string& word = words.emplace_back(result.error().reason());
      for (const int number : result.path().xy()) word += std::to_string(number);
    }
    return words;
  }

  ClientOptions options_;
  BatchQueue queue_{options_};
  std::uint64_t last_id_ = 0;
};

TEST_F(BatchQueueTest, PutsResultsInOrderAndMergesSplitOnes) {
  const PendingBatch batch = Add({"", ""});
  queue_.NextRequest(At(0));
  Respond(1, 1, {1, 2}, true);
  Respond(1, 1, {3, 4}, true);
  Respond(1, 1, {5, 6});
  EXPECT_FALSE(batch.Ready());
  Respond(1, 0, {7, 8});
  EXPECT_EQ(Outcomes(batch), (Words{"78", "123456"}));
}

TEST_F(BatchQueueTest, DropsStraysAndFailsWhatTheServerLeftOut) {
  const PendingBatch batch = Add({"", ""});
  queue_.NextRequest(At(0));
  Respond(9, 0, {9, 9});
  Respond(1, 5, {9, 9});
  Respond(1, 0, {1, 2});
  Respond(1, 0, {9, 9}, false, true);
  EXPECT_EQ(Outcomes(batch), (Words{"12", "internal"}));
}

TEST_F(BatchQueueTest, ResendsOnlyWhatIsUnansweredAndSafe) {
  const PendingBatch batch = Add({"", "wolf", ""});
  queue_.NextRequest(At(0));
  Respond(1, 0, {1, 2});
  Respond(1, 2, {9, 9}, true);
  LoseConnection(100);

  const v1::Batch& again = queue_.NextRequest(At(400))->batch();
  EXPECT_EQ(again.timeout_ms(), 9600U);
  ASSERT_EQ(again.groups(0).queries_size(), 1);
  EXPECT_EQ(again.groups(0).queries(0).id(), 2U);
  Respond(1, 2, {3, 4});
  EXPECT_EQ(Outcomes(batch), (Words{"12", "unavailable", "34"}));
}

TEST_F(BatchQueueTest, ASeekersQuerySurvivesIfReadOnlyOrNeverSent) {
  Add({"wolf"}, true);
  Add({"wolf"});
  queue_.NextRequest(At(0));
  LoseConnection(0);
  EXPECT_EQ(queue_.NextRequest(At(0))->batch().id(), 1U);
  EXPECT_EQ(queue_.NextRequest(At(0))->batch().id(), 2U);
}

TEST_F(BatchQueueTest, GivesUpOnAServerThatStaysAway) {
  const PendingBatch batch = Add({""});
  LoseConnection(100);
  LoseConnection(3099);
  EXPECT_FALSE(batch.Ready());
  LoseConnection(3100);
  EXPECT_EQ(Outcomes(batch), Words{"unavailable"});
}

TEST_F(BatchQueueTest, DoesNotRetryARefusal) {
  const PendingBatch batch = Add({""});
  queue_.NextRequest(At(0));
  queue_.OnStreamEnd(absl::UnauthenticatedError("no token"), At(0));
  EXPECT_EQ(Outcomes(batch), Words{"unauthenticated"});
}

TEST_F(BatchQueueTest, ResendsAfterAResetStreamButNotAfterBeingShed) {
  const PendingBatch batch = Add({""});
  for (const absl::Status& reset :
       {absl::CancelledError("CANCELLED"),
        absl::ResourceExhaustedError("Received RST_STREAM with error code 11")}) {
    ASSERT_NE(queue_.NextRequest(At(0)), nullptr);
    queue_.OnStreamEnd(reset, At(0));
  }
  EXPECT_FALSE(batch.Ready());
  queue_.OnStreamEnd(absl::ResourceExhaustedError("too many streams"), At(0));
  EXPECT_EQ(Outcomes(batch), Words{"overloaded"});
}

TEST_F(BatchQueueTest, TimesOutAndCancelsOnASilentServer) {
  const PendingBatch batch = Add({"", ""});
  queue_.NextRequest(At(0));
  Respond(1, 1, {1, 2});
  const Clock::time_point due = queue_.Expire(At(10'000));
  EXPECT_FALSE(batch.Ready());
  queue_.Expire(due);
  EXPECT_EQ(Outcomes(batch), (Words{"deadline", "12"}));
  EXPECT_EQ(queue_.NextRequest(due)->cancel_batch_id(), 1U);
}

TEST_F(BatchQueueTest, HoldsBatchesPastTheWindowButLetsCancellationsThrough) {
  options_.max_batches_in_flight = 1;
  const PendingBatch first = Add({""});
  const PendingBatch second = Add({""});
  Add({""});
  queue_.NextRequest(At(0));
  EXPECT_EQ(queue_.NextRequest(At(0)), nullptr);

  queue_.Cancel(1);
  queue_.Cancel(2);
  EXPECT_EQ(Outcomes(first), Words{"cancelled"});
  EXPECT_EQ(Outcomes(second), Words{"cancelled"});
  EXPECT_EQ(queue_.NextRequest(At(0))->cancel_batch_id(), 1U);
  EXPECT_EQ(queue_.NextRequest(At(0)), nullptr);
  Respond(1, 0, {}, false, true);
  EXPECT_EQ(queue_.NextRequest(At(0))->batch().id(), 3U);
}

TEST_F(BatchQueueTest, NeverSendsWhatWouldEndTheStream) {
  options_.max_batch_bytes = 100;
  EXPECT_EQ(Outcomes(Add({std::string(101, 'x')})), Words{"invalid"});
  EXPECT_EQ(Outcomes(Add({"\xff"})), Words{"invalid"});
  EXPECT_EQ(Outcomes(Add({})), Words{});
  EXPECT_EQ(queue_.NextRequest(At(0)), nullptr);
  EXPECT_EQ(Outcomes(Add({"lobo-ñ"})), Words{"pending"});
}

}  // namespace
}  // namespace wayline::internal
