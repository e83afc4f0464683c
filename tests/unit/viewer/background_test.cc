#include "viewer/model/background.h"

#include <gmock/gmock.h>

#include <latch>
#include <thread>

#include "viewer/model/feed.h"
#include "viewer/ui/input_queue.h"

namespace wayline::viewer {
namespace {

constexpr std::chrono::minutes kLongEnough(5);

TEST(Job, GivesItsResultOnceAndWakesTheOwner) {
  std::latch release(1);
  std::atomic<int> wakes = 0;
  Background background([&] { ++wakes; });
  Job<int> job;
  job.Start(background, [&] {
    release.wait();
    return 42;
  });
  EXPECT_EQ(job.Take(), std::nullopt);
  EXPECT_TRUE(job.running());
  EXPECT_FALSE(background.WaitFor(std::chrono::milliseconds(0)));

  release.count_down();
  ASSERT_TRUE(background.WaitFor(kLongEnough));
  EXPECT_EQ(wakes, 1);
  EXPECT_EQ(job.Take(), 42);
  EXPECT_EQ(job.Take(), std::nullopt);
}

TEST(Job, ALateAnswerDoesNotReplaceANewerOne) {
  std::latch release(1);
  Background background;
  Job<int> job;
  job.Start(background, [&] {
    release.wait();
    return 1;
  });
  job.Start(background, [] { return 2; });
  release.count_down();
  ASSERT_TRUE(background.WaitFor(kLongEnough));
  EXPECT_EQ(job.Take(), 2);
}

TEST(Job, ADiscardedResultIsDestroyedOnAnotherThread) {
  std::atomic<std::thread::id> destroyer = std::this_thread::get_id();
  Background background;
  Job<std::shared_ptr<void>> job;
  job.Start(background, [&] {
    return std::shared_ptr<void>(nullptr, [&](void*) { destroyer = std::this_thread::get_id(); });
  });
  ASSERT_TRUE(background.WaitFor(kLongEnough));
  job.Discard(background);
  ASSERT_TRUE(background.WaitFor(kLongEnough));
  EXPECT_NE(destroyer.load(), std::this_thread::get_id());
}

TEST(Feed, DeliversInOrderUpToTheFirstFailure) {
  Background background;
  const auto next = [count = std::make_shared<int>()]() -> absl::StatusOr<int> {
    if (++*count == 3) return absl::NotFoundError("gone");
    return *count;
  };
  Feed<int> feed(background, next, [] {});
  ASSERT_TRUE(background.WaitFor(kLongEnough));
  EXPECT_EQ(feed.Take(), (Feed<int>::Items{1, 2, absl::NotFoundError("gone")}));
}

TEST(Feed, DroppingItEndsAnEndlessStream) {
  Background background;
  bool cancelled = false;
  {
    const Feed<int> feed(
        background, [] { return 1; }, [&] { cancelled = true; });
  }
  EXPECT_TRUE(cancelled);
  EXPECT_TRUE(background.WaitFor(kLongEnough));
}

TEST(InputQueue, AClickWithinOneSlowFrameHappensWhereItWasMade) {
  using Kind = InputEvent::Kind;
  InputQueue queue;
  for (const InputEvent event : {InputEvent{.x = 1},
                                 {.x = 2},
                                 {Kind::kButton, 0, true},
                                 {Kind::kButton, 0, false},
                                 {.x = 3}}) {
    queue.Push(event);
  }
  EXPECT_EQ(queue.TakeFrame().back().x, 2);
  EXPECT_THAT(queue.TakeFrame(), testing::ElementsAre(testing::Field(&InputEvent::down, true)));
  EXPECT_THAT(queue.TakeFrame(), testing::ElementsAre(testing::Field(&InputEvent::down, false)));
  EXPECT_EQ(queue.TakeFrame().back().x, 3);
  EXPECT_TRUE(queue.empty());
}

}  // namespace
}  // namespace wayline::viewer
