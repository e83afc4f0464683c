#include "server/runtime/process_memory.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"

namespace wayline::server {
namespace {

// The least number in a file of this name, from the cgroup up to the mount point. In a container
// only the mount point may exist.
std::size_t LeastLimit(const std::filesystem::path& mount, const std::filesystem::path& cgroup,
                       const char* file) {
  std::size_t least = MemoryBudget::kUnlimited;
  for (std::filesystem::path folder = cgroup.relative_path();; folder = folder.parent_path()) {
    if (std::size_t limit = 0; std::ifstream(mount / folder / file) >> limit) {
      least = std::min(least, limit);
    }
    if (folder.empty()) return least;
  }
}

std::size_t CgroupLimit(const std::filesystem::path& root) {
  const std::filesystem::path mount = root / "sys/fs/cgroup";
  std::size_t least = MemoryBudget::kUnlimited;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    // NUMBER:CONTROLLERS:PATH, with no controllers in version 2.
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    if (fields[1].empty()) {
      for (const char* file : {"memory.max", "memory.high"}) {
        least = std::min(least, LeastLimit(mount, fields[2], file));
      }
    } else if (fields[1] == "memory") {
      least = std::min(least, LeastLimit(mount / "memory", fields[2], "memory.limit_in_bytes"));
    }
  }
  return least;
}

}  // namespace

std::size_t ResidentBytes() {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

std::size_t UsableMemoryBytes(const std::filesystem::path& root) {
  const std::size_t machine = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  std::size_t least = std::min(machine, CgroupLimit(root));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit = {}; getrlimit(resource, &limit) == 0) {
      least = std::min<std::size_t>(least, limit.rlim_cur);
    }
  }
  return least;
}

void MemoryAuditor::BookTheRest() {
  const auto booked_by_others = [&] { return MemoryBudget::Used() - rest_.bytes(); };
  // Read on both sides, so that what is taken or freed meanwhile does not look unbooked.
  const std::size_t before = booked_by_others();
  const std::size_t resident = ResidentBytes();
  rest_.Resize(resident - std::min(resident, std::max(before, booked_by_others())));
}

bool MemoryAuditor::Audit() {
  constexpr auto kTrimEvery = std::chrono::seconds(10);
  BookTheRest();
  // glibc keeps what large searches and old indexes freed, unless it is asked.
  if (rest_.bytes() > rest_when_trimmed_ + MemoryBudget::Limit() / 32 ||
      MemoryBudget::Free() == 0 || Clock::now() - trimmed_ >= kTrimEvery) {
    malloc_trim(0);
    BookTheRest();
    trimmed_ = Clock::now();
    rest_when_trimmed_ = rest_.bytes();
  }
  return MemoryBudget::MakeRoom(0);
}

}  // namespace wayline::server
