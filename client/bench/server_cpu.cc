#include "client/bench/server_cpu.h"

#include <thread>
#include <utility>

namespace wayline::bench {

ServerCpuMeter::ServerCpuMeter(Client client, Clock::duration warmup) : client_(std::move(client)) {
  first_ = std::async(std::launch::async, [this, warmup] {
    std::this_thread::sleep_for(warmup);
    return Read();
  });
  if (warmup == Clock::duration::zero()) first_.wait();
}

std::optional<ServerCpu> ServerCpuMeter::Finish() {
  const Reading first = first_.get();
  if (!first.status.ok()) return std::nullopt;
  const Reading last = Read();
  if (!last.status.ok() || last.status->cpu_ns() <= first.status->cpu_ns() ||
      last.status->queries_answered() <= first.status->queries_answered()) {
    return std::nullopt;
  }
  const double seconds = static_cast<double>(last.status->cpu_ns() - first.status->cpu_ns()) / 1e9;
  const auto queries =
      static_cast<double>(last.status->queries_answered() - first.status->queries_answered());
  return ServerCpu{.us_per_query = 1e6 * seconds / queries,
                   .cores = seconds / Seconds(last.time - first.time).count()};
}

}  // namespace wayline::bench
