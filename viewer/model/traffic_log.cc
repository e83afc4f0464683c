#include "viewer/model/traffic_log.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wayline::viewer {

void TrafficLog::Add(v1::WatchQueriesResponse response, double now, bool keep_read_only) {
  std::uint64_t matched = response.matched();
  for (v1::QueryRecord& record : *response.mutable_records()) {
    if (record.request().read_only() && !keep_read_only) {
      matched -= matched > 0 ? 1 : 0;
      continue;
    }
    open_latencies_us_.push_back((record.result().queue_ns() + record.result().compute_ns()) / 1e3);
    entries_.push_front({std::make_shared<const v1::QueryRecord>(std::move(record)), now});
  }
  if (entries_.size() > kMaxEntries) entries_.resize(kMaxEntries);
  matched_ += matched;
  dropped_ += response.dropped();
  open_matched_ += matched;
  open_us_ += response.interval_us();
  if (open_us_ >= 1'000'000) CloseSecond();
}

void TrafficLog::CloseSecond() {
  std::vector<float> sorted = std::exchange(open_latencies_us_, {});
  std::sort(sorted.begin(), sorted.end());
  const auto percentile = [&](std::size_t percent) {
    return sorted.empty() ? NAN : sorted[(sorted.size() * percent + 99) / 100 - 1];
  };
  seconds_.push_back({open_matched_ * 1e6F / open_us_, percentile(50), percentile(99)});
  if (seconds_.size() > kMaxSeconds) seconds_.pop_front();
  open_us_ = open_matched_ = 0;
}

}  // namespace wayline::viewer
