// The figures of docs/performance.md, each from a real server on loopback.

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <random>
#include <stdexcept>
#include <thread>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/synchronization/mutex.h"
#include "maps/generate/generate.h"
#include "tests/benchmarks/served_map.h"

ABSL_FLAG(std::string, only, "", "Run one part: latency, throughput or forks");
ABSL_FLAG(std::string, kind, "dungeon", "The kind of generated map");
ABSL_FLAG(std::string, store, "", "A postgresql:// URL of an empty database, in place of SQLite");
ABSL_FLAG(int, editors, 16, "Concurrent clients that edit");
ABSL_FLAG(int, rate, 2000, "Edits a second beside the queries");
ABSL_FLAG(int, large, 4096, "The side of the larger map in the latency part");
ABSL_FLAG(int, fork_edits, 20, "Edits of each fork");
ABSL_FLAG(double, seconds, 3, "Of each phase of the throughput part");

namespace wayline::test {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// A server with one generated map, whose index is ready.
class Bench : public ServedMap {
 public:
  Bench(int side, const v1::Lifetime& lifetime, const std::string& store = "")
      : Bench(maps::GenerateMap({.kind = absl::GetFlag(FLAGS_kind), .width = side, .height = side})
                  .value(),
              lifetime,
              store.empty() ? std::vector<std::string>()
                            : std::vector<std::string>{"--store", store}) {}

  Cell AnyOpen(std::mt19937& random) const { return open_[random() % open_.size()]; }

  Cell OpenNear(Cell cell, int span, std::mt19937& random) const {
    while (true) {
      const Cell other = AnyOpen(random);
      if (std::max(std::abs(other.x - cell.x), std::abs(other.y - cell.y)) <= span) return other;
    }
  }

  v1::Group RandomPaths(const std::string& map, const char* algorithm, int count,
                        std::mt19937& random) const {
    v1::Batch batch;
    v1::Group& group = AddGroup(batch, map, algorithm);
    for (int i = 0; i < count; ++i) AddPath(group, AnyOpen(random), AnyOpen(random));
    return group;
  }

 private:
  Bench(const maps::GridMap& map, const v1::Lifetime& lifetime,
        const std::vector<std::string>& flags)
      : ServedMap(map, lifetime, flags) {
    for (int i = 0; i < map.width * map.height; ++i) {
      if (!map.legend[map.cells[i]].blocked) open_.push_back({i % map.width, i / map.width});
    }
    AwaitIndex();
  }

  std::vector<Cell> open_;
};

std::uint64_t Paint(const Client& client, const std::string& map, Cell cell, const char* symbol) {
  v1::EditMapRequest edit;
  edit.set_name(map);
  AddPaint(edit, {cell.x, cell.y}, symbol);
  return client.EditMap(edit).value().version();
}

void AnswerAll(const Client& client, const v1::Group& group) {
  for (const v1::Result& result : client.Answer(group)) {
    if (!result.has_path()) throw std::runtime_error(result.error().message());
  }
}

double Quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

// Blocks the middle cell of a path, and asks for that path again.
void MeasureLatency(int side, int span) {
  constexpr std::size_t kWarmUps = 10;
  constexpr std::size_t kTrials = 100;
  const Bench bench(side, Ephemeral());
  std::mt19937 random(1);
  std::vector<double> cpu_ms;
  std::vector<double> round_trip_ms;
  for (std::size_t trial = 0; cpu_ms.size() < kTrials; ++trial) {
    const Cell start = bench.AnyOpen(random);
    const Cell goal = bench.OpenNear(start, span, random);
    const std::vector<Cell> before = PathCells(bench.client.FindPath("m", start, goal).value());
    if (before.size() < 3) continue;
    const Cell cut = before[before.size() / 2];

    const double cpu_before = bench.CpuSeconds();
    const Clock::time_point begun = Clock::now();
    Paint(bench.client, "m", cut, "#");
    const v1::PathAnswer after = bench.client.FindPath("m", start, goal).value();
    if (trial >= kWarmUps) {
      round_trip_ms.push_back(1e3 * Seconds(Clock::now() - begun).count());
      cpu_ms.push_back(1e3 * (bench.CpuSeconds() - cpu_before));
    }
    if (std::ranges::count(PathCells(after), cut) > 0) throw std::runtime_error("a stale answer");
    Paint(bench.client, "m", cut, ".");
  }
  fmt::print(
      "edit to answer, {0} x {0}, goal within {1} cells: server CPU p50 {2:.2f} ms, p95 {3:.2f} "
      "ms; "
      "both round trips p50 {4:.2f} ms\n",
      side, span, Quantile(cpu_ms, 0.5), Quantile(cpu_ms, 0.95), Quantile(round_trip_ms, 0.5));
}

struct Phase {
  double edits_per_second = 0;
  double paths_per_second = 0;
  double server_cores = 0;
};

// Each editor blocks and reopens cells, at its share of `rate`, or as fast as it can at 0.
Phase RunPhase(const Bench& bench, int editors, int rate, int queriers) {
  std::atomic<int> edits = 0;
  std::atomic<int> paths = 0;
  const double cpu_before = bench.CpuSeconds();
  const Clock::time_point begun = Clock::now();
  const auto end = begun + Seconds(absl::GetFlag(FLAGS_seconds));
  std::vector<std::jthread> threads;
  threads.reserve(editors + queriers);
  for (int editor = 0; editor < editors; ++editor) {
    threads.emplace_back([&, editor, client = bench.server.Connect()] {
      std::mt19937 random(editor);
      Cell cell;
      for (int n = 0; Clock::now() < end || n % 2 == 1; ++n, ++edits) {
        if (rate > 0) std::this_thread::sleep_until(begun + Seconds(n * editors + editor) / rate);
        if (n % 2 == 0) cell = bench.AnyOpen(random);
        Paint(client, "m", cell, n % 2 == 0 ? "#" : ".");
      }
    });
  }
  for (int querier = 0; querier < queriers; ++querier) {
    threads.emplace_back([&, querier, client = bench.server.Connect()] {
      std::mt19937 random(querier);
      for (; Clock::now() < end; paths += 256) {
        AnswerAll(client, bench.RandomPaths("m", "jps", 256, random));
      }
    });
  }
  threads.clear();
  const double elapsed = Seconds(Clock::now() - begun).count();
  return {edits / elapsed, paths / elapsed, (bench.CpuSeconds() - cpu_before) / elapsed};
}

void MeasureThroughput() {
  const Bench bench(512, {}, absl::GetFlag(FLAGS_store));
  const int editors = absl::GetFlag(FLAGS_editors);
  const int queriers = static_cast<int>(std::thread::hardware_concurrency());
  const Phase quiet = RunPhase(bench, 0, 0, queriers);
  const Phase both = RunPhase(bench, editors, absl::GetFlag(FLAGS_rate), queriers);
  const Phase edits = RunPhase(bench, editors, 0, 0);
  fmt::print("jps alone: {:.0f} paths/s on {:.2f} cores\n", quiet.paths_per_second,
             quiet.server_cores);
  fmt::print("jps beside {:.0f} durable edits/s: {:.0f} paths/s ({:.0f}%) on {:.2f} cores\n",
             both.edits_per_second, both.paths_per_second,
             100 * both.paths_per_second / quiet.paths_per_second, both.server_cores);
  fmt::print("durable edits alone, {} clients: {:.0f} edits/s, {:.0f} us of server CPU each\n",
             editors, edits.edits_per_second, 1e6 * edits.server_cores / edits.edits_per_second);
}

void MeasureForks() {
  constexpr int kForks = 1000;
  constexpr int kClients = 8;
  const int edits_each = absl::GetFlag(FLAGS_fork_edits);
  Bench bench(512, {});
  const auto for_each_fork = [&](const auto& work) {
    std::vector<std::jthread> threads(kClients);
    for (int first = 0; first < kClients; ++first) {
      threads[first] = std::jthread([&, first, client = bench.server.Connect()] {
        std::mt19937 random(first);
        for (int i = first; i < kForks; i += kClients) work(client, fmt::format("f{}", i), random);
      });
    }
  };
  const auto query = [&](const Client& client, const std::string& fork, std::mt19937& random) {
    AnswerAll(client, bench.RandomPaths(fork, "auto", 4, random));
  };
  for_each_fork([&](const Client& client, const std::string& fork, std::mt19937& random) {
    client.ForkMap("m", fork).value();
    for (int n = 0; n < edits_each; ++n) Paint(client, fork, bench.AnyOpen(random), "#");
    query(client, fork, random);
  });
  for_each_fork(query);
  const double live = bench.PeakResidentMegabytes();
  bench.server.Restart();
  bench.AwaitIndex();
  for_each_fork(query);
  fmt::print(
      "{} forks with {} edits each, all queried: peak {:.0f} MB; after a restart {:.0f} MB\n",
      kForks, edits_each, live, bench.PeakResidentMegabytes());
}

int RunEditBenchmarks(const std::string& only) {
  if (!only.empty() && only != "latency" && only != "throughput" && only != "forks") {
    fmt::print(stderr, "--only takes latency, throughput or forks\n");
    return 2;
  }
  if (only.empty() || only == "latency") {
    MeasureLatency(512, 512);
    MeasureLatency(absl::GetFlag(FLAGS_large), 512);
  }
  if (only.empty() || only == "throughput") MeasureThroughput();
  if (only.empty() || only == "forks") MeasureForks();
  return 0;
}

}  // namespace
}  // namespace wayline::test

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);  // As the server does.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  setenv("WAYLINE_BIN", WAYLINE_BIN, /*replace=*/0);
  try {
    return wayline::test::RunEditBenchmarks(absl::GetFlag(FLAGS_only));
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
