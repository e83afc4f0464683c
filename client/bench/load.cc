#include "client/bench/load.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <map>
#include <memory>
#include <thread>
#include <utility>

#include "client/bench/mailbox.h"

namespace wayline::bench {
namespace {

using std::chrono::nanoseconds;

bool FoundNothing(const v1::Result& result) {
  return (result.has_path() && result.path().outcome() != v1::OUTCOME_FOUND) ||
         (result.has_plan() && result.plan().outcome() != v1::PLAN_OUTCOME_FOUND);
}

class LoadRun {
 public:
  LoadRun(Traffic& traffic, const LoadPlan& plan, std::function<void(const Window&)> on_window)
      : traffic_(traffic),
        plan_(plan),
        on_window_(std::move(on_window)),
        out_by_stream_(traffic.streams.size()) {
    traffic_.asked.resize(traffic_.streams.size());
  }

  Measurement Run() {
    const Seconds process_before = CpuTime(CLOCK_PROCESS_CPUTIME_ID);
    const Seconds thread_before = CpuTime(CLOCK_THREAD_CPUTIME_ID);
    plan_.rate > 0 ? SendOnSchedule() : SendAsAnswered();
    while (!out_.empty() && Clock::now() < plan_.give_up) {
      mailbox_->Wait(std::min(plan_.give_up, window_end_));
      Collect();
    }
    for (auto& [id, batch] : out_) {
      batch.pending.Cancel();
      if (batch.due >= start_) CountError("unanswered", "no answer by the end", batch.kinds.size());
    }
    const Clock::time_point now = Clock::now();
    if (now - window_start_ > kWindow / 2 || run_.timeline.empty()) CloseWindow(now);

    for (auto& [kind, measured] : by_kind_) {
      const auto* field = v1::Query::descriptor()->FindFieldByNumber(kind);
      if (field != nullptr) run_.by_kind[field->name()] = std::move(measured);
    }
    run_.rate = plan_.rate;
    run_.batch_size = plan_.schedule ? largest_batch_ : BatchSize();
    run_.seconds = Seconds(std::max(last_answer_, end_) - start_).count();
    const Seconds elapsed = std::max(now, end_) - began_;
    run_.client_cores = (CpuTime(CLOCK_PROCESS_CPUTIME_ID) - process_before) / elapsed;
    run_.busiest_thread =
        std::max(CpuTime(CLOCK_THREAD_CPUTIME_ID) - thread_before, mailbox_->BusiestThread()) /
        elapsed;
    return std::move(run_);
  }

 private:
  static constexpr std::chrono::milliseconds kWindow{1000};
  static constexpr int kLargestBurst = 4096;

  struct Outstanding {
    std::size_t stream = 0;
    std::vector<v1::Query::KindCase> kinds;  // Of its queries, in order.
    Clock::time_point due;
    Clock::time_point submitted;
    PendingBatch pending;
  };

  // A schedule sends a hundred batches a second. A closed loop keeps a batch's work small, or slow
  // searches would time out in a queue of its own making.
  int BatchSize() const {
    constexpr double kLargest = 256;  // Past this, batching gains little.
    constexpr std::chrono::milliseconds kWorkInBatch(20);
    if (plan_.batch_size) return *plan_.batch_size;
    if (plan_.schedule) return kLargestBurst;
    double size = plan_.rate / 100;
    if (plan_.rate == 0 && computed_ > 0) {
      size = Seconds(kWorkInBatch) / std::max(compute_time_, nanoseconds(1)) * computed_;
    }
    return static_cast<int>(std::clamp(size, 1.0, kLargest));
  }

  double DueSeconds(std::uint64_t number) const {
    return plan_.schedule ? plan_.schedule(number) : static_cast<double>(number) / plan_.rate;
  }

  // The first query from `first` on that is due at `seconds` or later.
  std::uint64_t FirstDueFrom(double seconds, std::uint64_t first = 0) const {
    std::uint64_t stride = 1;
    for (; DueSeconds(first + stride - 1) < seconds; stride *= 2) first += stride;
    for (; stride > 0; stride /= 2) first += DueSeconds(first + stride - 1) < seconds ? stride : 0;
    return first;
  }

  // The schedule never waits for an answer, so a stall shows in every query that it delays.
  void SendOnSchedule() {
    constexpr double kOneBurstSeconds = 0.001;
    const Clock::time_point too_late = end_ + std::chrono::milliseconds(500);
    const std::uint64_t total =
        std::max<std::uint64_t>(FirstDueFrom(Seconds(end_ - began_).count() - 1e-10), 1);
    std::uint64_t sent = 0;
    while (sent < total && Clock::now() < too_late) {
      const Clock::time_point due = began_ + ToClock(DueSeconds(sent));
      const std::size_t stream = batches_ % traffic_.streams.size();
      std::uint64_t queries = std::min<std::uint64_t>(BatchSize(), total - sent);
      if (plan_.schedule) {
        queries = std::min(queries, FirstDueFrom(DueSeconds(sent) + kOneBurstSeconds, sent) - sent);
      }
      v1::Batch batch = Build(stream, queries);
      while (window_end_ < due) {
        std::this_thread::sleep_until(window_end_);
        Collect();
      }
      std::this_thread::sleep_until(due);
      Submit(stream, std::move(batch), due);
      sent += queries;
      Collect();
    }
    run_.unsent = total - sent;
  }

  void SendAsAnswered() {
    while (Clock::now() < end_) {
      for (std::size_t stream = 0; stream < traffic_.streams.size(); ++stream) {
        while (out_by_stream_[stream] < plan_.in_flight) {
          v1::Batch batch = Build(stream, BatchSize());
          Submit(stream, std::move(batch), Clock::now());
        }
      }
      mailbox_->Wait(std::min(end_, window_end_));
      Collect();
    }
  }

  v1::Batch Build(std::size_t stream, std::uint64_t queries) {
    v1::Batch batch;
    batch.set_timeout_ms(plan_.batch_timeout.count());
    std::map<std::size_t, v1::Group*> groups;
    for (std::uint64_t i = 0; i < queries; ++i) {
      // Streams take the numbers in turn, so that each keeps its own seekers.
      const std::uint64_t number = traffic_.asked[stream]++ * traffic_.streams.size() + stream;
      const std::uint64_t id = traffic_.workload->IdOf(number);
      std::optional<std::size_t> choice = traffic_.workload->GroupOf(id);
      if (!choice) choice = traffic_.mix[id % traffic_.mix.size()];
      v1::Group*& group = groups[*choice];
      if (group == nullptr) group = &(*batch.add_groups() = traffic_.groups[*choice]);
      traffic_.workload->Add(*group, id).set_id(id);
    }
    return batch;
  }

  void Submit(std::size_t stream, v1::Batch batch, Clock::time_point due) {
    std::vector<v1::Query::KindCase> kinds;
    for (const v1::Group& group : batch.groups()) {
      for (const v1::Query& query : group.queries()) kinds.push_back(query.kind_case());
    }
    const int queries = static_cast<int>(kinds.size());
    largest_batch_ = std::max(largest_batch_, queries);
    const std::uint64_t id = batches_++;
    const Clock::time_point now = Clock::now();
    PendingBatch pending = traffic_.streams[stream].Submit(
        std::move(batch), [mailbox = mailbox_, id](Results results) {
          mailbox->Deliver({id, Clock::now(), std::move(results)});
        });
    out_.emplace(id, Outstanding{stream, std::move(kinds), due, now, std::move(pending)});
    ++out_by_stream_[stream];
    if (due < start_) return;
    run_.sent += queries;
    run_.send_lag.Add(now - due);
  }

  void Collect() {
    for (const Reply& reply : mailbox_->Take()) {
      const Outstanding batch = std::move(out_.extract(reply.batch).mapped());
      --out_by_stream_[batch.stream];
      for (const v1::Result& result : reply.results) {
        compute_time_ += nanoseconds(result.compute_ns());
        computed_ += result.has_error() ? 0 : 1;
      }
      if (batch.due >= start_) {
        Record(batch, reply);
        continue;
      }
      for (const v1::Result& result : reply.results) {
        if (!result.has_error()) traffic_.workload->Accept(result.id(), result);
      }
    }
    if (const Clock::time_point now = Clock::now(); now >= window_end_) CloseWindow(now);
  }

  void Record(const Outstanding& batch, const Reply& reply) {
    std::uint64_t answered = 0;
    nanoseconds server_time{};
    for (std::size_t i = 0; i < reply.results.size(); ++i) {
      const v1::Result& result = reply.results[i];
      const nanoseconds queue(result.queue_ns());
      const nanoseconds compute(result.compute_ns());
      server_time = std::max(server_time, queue + compute);
      if (result.has_error()) {
        CountError(result.error().reason(), result.error().message(), 1);
      } else if (!traffic_.workload->Accept(result.id(), result)) {
        CountError("wrong_cost", "an answer differs from the scenario's cost", 1);
      } else {
        ++answered;
        run_.not_found += FoundNothing(result) ? 1 : 0;
        run_.queue.Add(queue);
        run_.compute.Add(compute);
        KindMeasurement& kind = by_kind_[batch.kinds[i]];
        kind.compute.Add(compute);
        kind.total_compute += compute;
      }
    }
    run_.answered += answered;
    run_.latency.Add(reply.arrived - batch.due, answered);
    window_latency_.Add(reply.arrived - batch.due, answered);
    // Of a query that failed, the server's time is not known.
    if (answered == batch.kinds.size()) {
      run_.wire.Add(reply.arrived - batch.submitted - server_time, answered);
    }
    if (answered > 0) last_answer_ = std::max(last_answer_, reply.arrived);
  }

  void CountError(const std::string& reason, const std::string& message, std::uint64_t count) {
    if (run_.errors == 0) run_.first_error = message;
    run_.errors += count;
    run_.errors_by_reason[reason] += count;
    window_errors_ += count;
  }

  void CloseWindow(Clock::time_point now) {
    const Histogram latency = std::exchange(window_latency_, {});
    now = std::max(now, window_start_ + std::chrono::milliseconds(1));
    run_.timeline.push_back(
        {.end_seconds = Seconds(now - start_).count(),
         .paths_per_second = latency.count() / Seconds(now - window_start_).count(),
         .p50_us = latency.PercentileUs(0.5),
         .p99_us = latency.PercentileUs(0.99),
         .errors = std::exchange(window_errors_, 0)});
    window_start_ = now;
    while (window_end_ <= now) window_end_ += kWindow;
    if (on_window_) on_window_(run_.timeline.back());
  }

  Traffic& traffic_;
  const LoadPlan plan_;
  const std::function<void(const Window&)> on_window_;
  const Clock::time_point began_ = Clock::now();
  const Clock::time_point start_ = began_ + plan_.warmup;
  const Clock::time_point end_ = start_ + plan_.length;

  // Shared with callbacks that may outlive the run.
  const std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  std::map<std::uint64_t, Outstanding> out_;
  std::vector<int> out_by_stream_;
  std::uint64_t batches_ = 0;
  int largest_batch_ = 0;
  // Of every answer so far, the warm-up's too.
  nanoseconds compute_time_{};
  std::uint64_t computed_ = 0;

  Measurement run_;
  std::map<v1::Query::KindCase, KindMeasurement> by_kind_;
  Clock::time_point last_answer_;
  Clock::time_point window_start_ = start_;
  Clock::time_point window_end_ = start_ + kWindow;
  Histogram window_latency_;
  std::uint64_t window_errors_ = 0;
};

}  // namespace

Measurement RunLoad(Traffic& traffic, const LoadPlan& plan,
                    const std::function<void(const Window&)>& on_window) {
  return LoadRun(traffic, plan, on_window).Run();
}

}  // namespace wayline::bench
