#include "server/runtime/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <mutex>
#include <vector>

#include "server/runtime/error_reason.h"

namespace wayline::server {

struct Metrics::Impl : prometheus::Collectable {
  struct Reading {
    std::string name;
    std::string help;
    std::function<double()> read;
  };

  Impl() {
    auto& answered = prometheus::BuildCounter()
                         .Name("wayline_answers_total")
                         .Help("Queries answered, by outcome; 'other' is any query but a path's")
                         .Register(registry);
    for (const char* outcome : {"other", "found", "partial", "none"}) {
      answers.push_back(&answered.Add({{"outcome", outcome}}));
    }
    auto& failed = prometheus::BuildCounter()
                       .Name("wayline_errors_total")
                       .Help("Queries that ended in an error, by reason")
                       .Register(registry);
    for (std::size_t code = 0; code < Tally().errors_.size(); ++code) {
      const std::string reason(ErrorReason(static_cast<absl::StatusCode>(code)));
      errors.push_back(&failed.Add({{"reason", reason}}));
    }
  }

  prometheus::Histogram& AddTimes(const std::string& name, const std::string& help) {
    prometheus::Histogram::BucketBoundaries ends;
    for (int i = 0; i + 1 < Tally::kBuckets; ++i) ends.push_back(std::pow(4, i) / 1e6);
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry).Add({}, ends);
  }

  std::vector<prometheus::MetricFamily> Collect() const override {
    std::vector<prometheus::MetricFamily> families = registry.Collect();
    const std::lock_guard lock(mutex);
    for (const Reading& reading : readings) {
      prometheus::ClientMetric metric;
      metric.counter.value = metric.gauge.value = reading.read();
      const bool counts = reading.name.ends_with("_total");
      families.push_back({reading.name,
                          reading.help,
                          counts ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge,
                          {metric}});
    }
    return families;
  }

  prometheus::Registry registry;
  std::vector<prometheus::Counter*> answers;
  std::vector<prometheus::Counter*> errors;
  std::atomic<std::uint64_t> answered_total = 0;
  std::atomic<std::uint64_t> failed_total = 0;
  prometheus::Histogram& queue = AddTimes("wayline_queue_seconds", "Time that a query waited");
  prometheus::Histogram& compute = AddTimes("wayline_compute_seconds", "Time that a query ran");
  mutable std::mutex mutex;
  std::vector<Reading> readings;
};

void Metrics::Tally::Times::Add(std::chrono::nanoseconds time) {
  const std::uint64_t whole_microseconds = std::max<std::int64_t>(time.count() - 1, 0) / 1000;
  ++counts[std::min<int>((std::bit_width(whole_microseconds) + 1) / 2, kBuckets - 1)];
  sum += time;
}

void Metrics::Tally::Add(const Reply& reply) {
  if (const auto* path = std::get_if<const SearchResult*>(&reply.answer)) {
    ++answers_[static_cast<int>((*path)->outcome)];
  } else if (const auto* on_mesh = std::get_if<const MeshPath*>(&reply.answer)) {
    ++answers_[static_cast<int>((*on_mesh)->outcome)];
  } else if (const auto* error = std::get_if<absl::Status>(&reply.answer)) {
    ++errors_[static_cast<int>(error->code())];
  } else {
    ++answers_[0];
  }
  queue_.Add(reply.queue_time);
  compute_.Add(reply.compute_time);
}

Metrics::Metrics() : impl_(std::make_shared<Impl>()) {}
Metrics::~Metrics() = default;

void Metrics::Record(const Tally& tally) {
  for (std::size_t outcome = 0; outcome < tally.answers_.size(); ++outcome) {
    if (tally.answers_[outcome] == 0) continue;
    impl_->answers[outcome]->Increment(tally.answers_[outcome]);
    impl_->answered_total += tally.answers_[outcome];
  }
  for (std::size_t code = 0; code < tally.errors_.size(); ++code) {
    if (tally.errors_[code] > 0)
      RecordErrors(static_cast<absl::StatusCode>(code), tally.errors_[code]);
  }
  const auto observe = [](prometheus::Histogram& histogram, const Tally::Times& times) {
    histogram.ObserveMultiple({times.counts.begin(), times.counts.end()},
                              std::chrono::duration<double>(times.sum).count());
  };
  observe(impl_->queue, tally.queue_);
  observe(impl_->compute, tally.compute_);
}

void Metrics::RecordErrors(absl::StatusCode code, std::uint64_t queries) {
  impl_->errors[static_cast<int>(code)]->Increment(static_cast<double>(queries));
  impl_->failed_total += queries;
}

std::uint64_t Metrics::answered() const { return impl_->answered_total; }
std::uint64_t Metrics::failed() const { return impl_->failed_total; }

void Metrics::AddReading(std::string name, std::string help, std::function<double()> read) {
  const std::lock_guard lock(impl_->mutex);
  impl_->readings.push_back({std::move(name), std::move(help), std::move(read)});
}

std::shared_ptr<prometheus::Collectable> Metrics::collectable() const { return impl_; }

}  // namespace wayline::server
