#include "server/runtime/process_memory.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

#include "tests/support/memory_limit.h"

namespace wayline::server {
namespace {

std::size_t UsableMemoryGiven(const std::map<std::string, std::string>& files) {
  std::string pattern = ::testing::TempDir() + "wayline-root-XXXXXX";
  const std::filesystem::path root = mkdtemp(pattern.data());
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  const std::size_t usable = UsableMemoryBytes(root);
  std::filesystem::remove_all(root);
  return usable;
}

TEST(UsableMemory, IsTheLeastLimitOfTheCgroupAndThoseAboveIt) {
  EXPECT_EQ(UsableMemoryGiven({{"proc/self/cgroup", "0::/games/wayline\n"},
                               {"sys/fs/cgroup/games/wayline/memory.max", "max\n"},
                               {"sys/fs/cgroup/games/memory.max", "5000\n"},
                               {"sys/fs/cgroup/memory.max", "9000\n"}}),
            5000);
  EXPECT_EQ(UsableMemoryGiven({{"proc/self/cgroup", "5:cpu:/\n4:memory:/not/mounted\n"},
                               {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"}}),
            7000);
  EXPECT_GT(UsableMemoryGiven({}), 64 * kMiB);
}

TEST(MemoryAuditor, CountsResidentMemoryThatNobodyBooked) {
  MemoryAuditor auditor;
  EXPECT_TRUE(auditor.Audit());
  EXPECT_GT(MemoryBudget::Used(MemoryUse::kOther), kMiB);
  const MemoryLimit limit(kMiB);
  EXPECT_FALSE(auditor.Audit());
}

}  // namespace
}  // namespace wayline::server
