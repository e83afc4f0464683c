#include "server/search/bucket_queue.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace wayline::server {
namespace {

TEST(BucketQueue, PopsInOrderOfKeyHoweverFarTheKeysSpread) {
  std::mt19937 random(1);
  BucketQueue queue;
  for (const std::uint64_t spread : {3, 2047, 2050, 5000, 100'000'000}) {
    // Each round leaves items behind for Reset to forget.
    queue.Reset(1000);
    std::vector<std::uint64_t> keys;
    std::multiset<std::uint64_t> waiting;
    for (int turn = 0; turn < 5000; ++turn) {
      for (int pushes = random() % 3 + (waiting.empty() ? 1 : 0); pushes > 0; --pushes) {
        keys.push_back(queue.key() + random() % spread);
        waiting.insert(keys.back());
        queue.Push(keys.back(), keys.size() - 1);
      }
      ASSERT_EQ(keys[queue.Pop()], *waiting.begin());
      ASSERT_EQ(queue.key(), *waiting.begin());
      waiting.erase(waiting.begin());
      ASSERT_EQ(queue.empty(), waiting.empty());
    }
  }
}

TEST(BucketQueue, TakesAKeyThatHasPassedForTheCurrentOne) {
  BucketQueue queue;
  queue.Reset(10);
  queue.Push(11, 1);
  queue.Push(9, 2);
  EXPECT_EQ(queue.Pop(), 2);
  EXPECT_EQ(queue.key(), 10);
}

}  // namespace
}  // namespace wayline::server
