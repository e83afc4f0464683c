#include "viewer/model/traffic_log.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wayline::viewer {
namespace {

TrafficLog::Times TimesOf(std::vector<float> sample) {
  std::sort(sample.begin(), sample.end());
  const auto percentile = [&](std::size_t percent) {
    return sample.empty() ? NAN : sample[(sample.size() * percent + 99) / 100 - 1];
  };
  return {percentile(50), percentile(99)};
}

}  // namespace

std::vector<TrafficLog::Entry> TrafficLog::Add(v1::WatchQueriesResponse response, double now,
                                               bool keep_read_only) {
  std::vector<Entry> added;
  std::uint64_t matched = response.matched();
  for (v1::QueryRecord& record : *response.mutable_records()) {
    if (record.request().read_only() && !keep_read_only) {
      matched -= matched > 0 ? 1 : 0;
      continue;
    }
    open_queue_ns_.push_back(record.result().queue_ns());
    open_compute_ns_.push_back(record.result().compute_ns());
    const std::size_t bytes = record.ByteSizeLong();
    added.push_back({std::make_shared<const v1::QueryRecord>(std::move(record)), now, bytes});
    entries_.push_front(added.back());
    bytes_ += bytes;
  }
  for (; entries_.size() > kMaxEntries || bytes_ > kMaxBytes; entries_.pop_back()) {
    bytes_ -= entries_.back().bytes;
  }
  matched_ += matched;
  dropped_ += response.dropped();
  open_matched_ += matched;
  open_us_ += response.interval_us();
  if (open_us_ >= 1'000'000) CloseSecond();
  return added;
}

void TrafficLog::CloseSecond() {
  seconds_.push_back({open_matched_ * 1e6F / open_us_, TimesOf(std::exchange(open_queue_ns_, {})),
                      TimesOf(std::exchange(open_compute_ns_, {}))});
  if (seconds_.size() > kMaxSeconds) seconds_.pop_front();
  open_us_ = open_matched_ = 0;
}

}  // namespace wayline::viewer
