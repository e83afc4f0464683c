// Compares `auto` with Dijkstra's search on random worlds under random edits. See docs/indexes.md.

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "tests/benchmarks/differential/differential.h"

ABSL_FLAG(std::int64_t, queries, 10'000'000, "Stop after the world that brings this many.");
ABSL_FLAG(std::uint64_t, seed, 1, "Of the first world. The others count up from it.");
ABSL_FLAG(int, side, 200, "About the longest side of a map, from 8 to 2,048.");
ABSL_FLAG(unsigned, threads, std::thread::hardware_concurrency(), "Worlds at a time.");

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using wayline::server::AnswerCounts;
  absl::ParseCommandLine(argc, argv);
  const wayline::server::DifferentialSize size = {
      .max_side = std::clamp(absl::GetFlag(FLAGS_side), 8, 2048)};
  std::mutex mutex;
  std::uint64_t next_seed = absl::GetFlag(FLAGS_seed);
  std::int64_t queries = 0;
  int failures = 0;
  AnswerCounts totals;

  const auto work = [&] {
    std::unique_lock lock(mutex);
    while (queries < absl::GetFlag(FLAGS_queries) && failures < 10) {
      const std::uint64_t seed = next_seed++;
      lock.unlock();
      AnswerCounts counts;
      const absl::Status status = CompareWithDijkstra(seed, size, counts);
      lock.lock();
      if (!status.ok()) fmt::print(stderr, "{}\n", std::string(status.message()));
      failures += status.ok() ? 0 : 1;
      for (const auto& [method, count] : counts) {
        totals[method] += count;
        queries += count;
      }
    }
  };
  {
    std::vector<std::jthread> threads(std::max(absl::GetFlag(FLAGS_threads), 1U));
    for (std::jthread& thread : threads) thread = std::jthread(work);
  }
  for (const auto& [method, count] : totals) fmt::print("{:28} {:10}\n", method, count);
  fmt::print("{} queries on {} worlds; {} worlds with a wrong answer\n", queries,
             next_seed - absl::GetFlag(FLAGS_seed), failures);
  return failures == 0 ? 0 : 1;
}
