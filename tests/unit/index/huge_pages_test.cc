#include "server/index/huge_pages.h"

#include <gmock/gmock.h>
#include <sys/mman.h>

#include <cstddef>
#include <cstring>
#include <random>
#include <utility>
#include <vector>

namespace wayline::server {
namespace {

// The largest, so that a few fill a page.
constexpr std::size_t kBlockBytes = kHugePage / 4;

TEST(Slabs, BlocksInUseNeverOverlap) {
  std::mt19937 random(1);
  std::vector<char*> blocks(20);
  for (int turn = 0; turn < 300; ++turn) {
    const auto owner = static_cast<char>(random() % blocks.size());
    char*& block = blocks[static_cast<unsigned char>(owner)];
    if (block == nullptr) {
      block = static_cast<char*>(std::memset(TakeFromSlab(kBlockBytes), owner, kBlockBytes));
    } else {
      ASSERT_THAT((std::vector{block[0], block[kBlockBytes - 1]}), testing::Each(owner));
      ReturnToSlab(std::exchange(block, nullptr), kBlockBytes);
    }
  }
  for (char* block : blocks) {
    if (block != nullptr) ReturnToSlab(block, kBlockBytes);
  }
}

TEST(Slabs, APageGoesBackWithItsLastBlock) {
  const auto is_mapped = [](void* block) { return msync(block, kBlockBytes, MS_ASYNC) == 0; };
  void* first = TakeFromSlab(kBlockBytes);
  void* second = TakeFromSlab(kBlockBytes);
  ReturnToSlab(first, kBlockBytes);
  EXPECT_TRUE(is_mapped(second));
  EXPECT_EQ(TakeFromSlab(kBlockBytes), first);
  ReturnToSlab(first, kBlockBytes);
  ReturnToSlab(second, kBlockBytes);
  EXPECT_FALSE(is_mapped(second));
}

}  // namespace
}  // namespace wayline::server
