#include "client/bench/benchmark.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <utility>

#include "client/bench/callers.h"
#include "client/bench/cast.h"
#include "client/bench/load.h"
#include "client/bench/server_cpu.h"
#include "client/common/open_map.h"
#include "maps/formats/status_macros.h"

namespace wayline::bench {
namespace {

using std::chrono::milliseconds;

// The program ends within five seconds of its planned length, whatever the server does. Setting up
// and waiting for the last answers share the first of these; clearing up has the second.
constexpr milliseconds kOvertime(4000);
constexpr milliseconds kClearingUp(500);
constexpr milliseconds kReadingCpu(200);

constexpr int kFieldThreads = 4;

// A client whose calls give up after `patience`.
absl::StatusOr<Client> Impatient(ClientOptions options, Clock::duration patience) {
  options.call_timeout = std::max(std::chrono::ceil<milliseconds>(patience), milliseconds(1));
  return Client::Connect(std::move(options));
}

// Each edit moves one small obstacle, so the map's character stays the same however long they run.
Callers::Call MoveAnObstacle(const Client& client, const std::string& map, const Cast& cast) {
  return [client, map, &cast](int thread, Random& random) {
    v1::EditMapRequest edit;
    edit.set_name(map);
    const std::string name = "bench-" + std::to_string(thread);
    if (cast.region) {
      const Cell cell = cast.region->Draw(random);
      AddObstacle(edit, name, {cell.x, cell.y, 1, 1, cell.floor});
    } else {
      const auto [x, y, z] = cast.mesh_region->Draw(random);
      AddBox(edit, name, {x - 0.5, y - 0.5, z - 0.5}, {x + 0.5, y + 1, z + 0.5});
    }
    return client.EditMap(std::move(edit)).status();
  };
}

Callers::Call AskForAField(const Client& client, const v1::Group& like, const Region& region) {
  v1::GetFlowFieldRequest shared;
  shared.set_map(like.map());
  *shared.mutable_profile() = like.profile();
  *shared.mutable_extra_costs() = like.extra_costs();
  shared.set_max_cost(like.options().max_cost());
  return [client, shared, &region](int /*thread*/, Random& random) {
    v1::GetFlowFieldRequest request = shared;
    SetCell(request.add_goals(), region.Draw(random));
    return client.GetCompactField(std::move(request)).status();
  };
}

// Stops the callers, if there are any, and notes their failures as missed.
std::optional<CallMeasurement> Finish(std::optional<Callers>& callers, const char* noun,
                                      std::vector<std::string>& missed) {
  if (!callers) return std::nullopt;
  CallMeasurement calls = callers->Stop();
  if (calls.errors > 0) {
    missed.push_back(
        fmt::format("{} failed; the first: {}", cli::Count(calls.errors, noun), calls.first_error));
  }
  return calls;
}

class Benchmark {
 public:
  explicit Benchmark(Options options) : options_(std::move(options)) {}
  ~Benchmark() { ClearUp(); }

  absl::StatusOr<Findings> Run() {
    MAPS_RETURN_IF_ERROR(OptIn());
    MAPS_RETURN_IF_ERROR(Call([&](const Client& client) -> absl::Status {
      MAPS_ASSIGN_OR_RETURN(cast_, ChooseCast(client, options_, map_, name_));
      return absl::OkStatus();
    }));
    Findings findings{.map = options_.group.map().empty() ? options_.replay : options_.group.map(),
                      .cores_for = options_.cores_for,
                      .target_p99_us = options_.targets.p99_us};
    MAPS_RETURN_IF_ERROR(ForkForEdits());
    MAPS_RETURN_IF_ERROR(OpenStreams());
    MAPS_RETURN_IF_ERROR(Probe());
    MAPS_ASSIGN_OR_RETURN(meter_client_, Impatient(options_.connection, kReadingCpu));

    std::optional<Callers> editors;
    std::optional<Callers> fields;
    if (options_.edit_rate > 0 || options_.field_rate > 0) {
      overtime_ /= 2;
      MAPS_ASSIGN_OR_RETURN(const Client client, Impatient(options_.connection, overtime_));
      if (options_.edit_rate > 0) {
        editors.emplace(MoveAnObstacle(client, fork_, *cast_), options_.edit_rate,
                        options_.editors.value_or(kDefaultEditors), options_.seed + 1);
      }
      if (options_.field_rate > 0) {
        fields.emplace(AskForAField(client, options_.group, *cast_->region), options_.field_rate,
                       kFieldThreads, options_.seed + 1);
      }
    }
    options_.ramp ? MeasureRamp(findings) : MeasureOnce(findings);
    findings.setup = DescribeSetup(findings.run.batch_size);
    findings.edits = Finish(editors, "edit", findings.missed);
    findings.fields = Finish(fields, "field", findings.missed);
    return findings;
  }

 private:
  // Runs a step of the setup, and takes the time that the server took out of the overtime.
  absl::Status Call(const std::function<absl::Status(const Client&)>& step) {
    const Clock::time_point began = Clock::now();
    MAPS_ASSIGN_OR_RETURN(const Client client, Impatient(options_.connection, overtime_));
    absl::Status status = step(client);
    overtime_ = std::max<Clock::duration>(overtime_ - (Clock::now() - began), milliseconds(500));
    return status;
  }

  // Gives every later client the features that the map needs.
  absl::Status OptIn() {
    if (options_.group.map().empty()) return absl::OkStatus();
    MAPS_RETURN_IF_ERROR(Call([&](const Client& client) -> absl::Status {
      MAPS_ASSIGN_OR_RETURN(map_, client.GetMap(options_.group.map()));
      return absl::OkStatus();
    }));
    options_.connection.features = cli::FeaturesFor(map_, {.no_links = options_.no_links});
    cli::FitProfile(options_.connection.features, *options_.group.mutable_profile());
    return options_.FitTo(cli::KindOf(map_));
  }

  // Edits go to a fork, so that the user's map is never changed.
  absl::Status ForkForEdits() {
    if (options_.edit_rate == 0) return absl::OkStatus();
    return Call([&](const Client& client) {
      const auto fork = client.ForkMap(options_.group.map(), name_,
                                       options_.durable_edits ? v1::Lifetime() : Ephemeral(60));
      if (!fork.ok()) return fork.status();
      fork_ = name_;
      options_.group.set_map(fork_);
      for (v1::Group& group : cast_->groups) group.set_map(fork_);
      return absl::OkStatus();
    });
  }

  absl::Status OpenStreams() {
    for (int connection = 0; connection < options_.connections; ++connection) {
      MAPS_ASSIGN_OR_RETURN(const Client client, Client::Connect(options_.connection));
      for (int stream = 0; stream < options_.streams; ++stream) {
        const std::size_t number = traffic_.streams.size();
        traffic_.streams.push_back(
            number == 0 ? client
                        : client.WithRoute(fmt::format("{}-{}", client.options().route, number)));
      }
    }
    traffic_.groups = cast_->groups;
    traffic_.mix = cast_->mix;
    traffic_.workload = cast_->workload.get();
    return absl::OkStatus();
  }

  // Trivial queries on each stream open it, and turn a mistake in the flags into one clear error.
  absl::Status Probe() {
    v1::Batch probe;
    if (cast_->replay != nullptr) {
      cast_->workload->Add(*probe.add_groups() = traffic_.groups.front(), 0);
    } else {
      for (const v1::Group& group : traffic_.groups) {
        cast_->workload->AddProbes(*probe.add_groups() = group);
      }
    }
    const Clock::time_point began = Clock::now();
    const Clock::time_point give_up = began + overtime_ / 2;
    std::vector<PendingBatch> probes;
    for (const Client& stream : traffic_.streams) probes.push_back(stream.Submit(probe));
    for (PendingBatch& pending : probes) {
      if (!pending.WaitFor(give_up - Clock::now())) continue;
      for (const v1::Result& result : pending.Take()) {
        const absl::Status status = StatusOf(result);
        // A busy server is something to measure.
        if (!absl::IsDeadlineExceeded(status) && !absl::IsResourceExhausted(status)) {
          MAPS_RETURN_IF_ERROR(status);
        }
      }
    }
    overtime_ -= Clock::now() - began;
    return absl::OkStatus();
  }

  std::string DescribeSetup(int batch_size) const {
    std::string pace = options_.ramp ? "ramp" : "closed loop";
    if (options_.rate > 0) pace = fmt::format("{} a second", options_.rate);
    if (options_.speed > 0) pace = fmt::format("{} times as fast", options_.speed);
    return fmt::format("{}; {}, in batches of {}{} on {}", cast_->description, pace,
                       options_.speed > 0 ? "up to " : "", batch_size,
                       cli::Count(options_.StreamCount(), "stream"));
  }

  LoadPlan WholePlan() const {
    LoadPlan plan{.rate = options_.rate,
                  .batch_size = options_.batch_size,
                  .in_flight = options_.in_flight.value_or(kDefaultInFlight),
                  .warmup = ToClock(options_.warmup_seconds),
                  .length = ToClock(options_.seconds),
                  .batch_timeout = options_.connection.batch_timeout};
    if (options_.MovesTeams()) {
      plan.batch_size = options_.batch_size.value_or(1);
      plan.in_flight = options_.in_flight.value_or(
          std::max(options_.SeekersOnEachStream() / *plan.batch_size, 1));
    }
    if (options_.speed > 0) {
      plan.rate = cast_->replay->rate() * options_.speed;
      plan.schedule = [this](std::uint64_t number) {
        return cast_->replay->SecondsUntil(number) / options_.speed;
      };
    }
    plan.give_up = Clock::now() + plan.warmup + plan.length + overtime_;
    return plan;
  }

  void ShowProgress(const std::string& line) const {
    if (!options_.quiet) fmt::print(stderr, "{}\n", line);
  }

  Measurement Measure(const LoadPlan& plan, const std::function<void(const Window&)>& on_window) {
    ServerCpuMeter meter(*meter_client_, plan.warmup);
    Measurement run = RunLoad(traffic_, plan, on_window);
    run.server_cpu = meter.Finish();
    return run;
  }

  void MeasureOnce(Findings& findings) {
    findings.run =
        Measure(WholePlan(), [&](const Window& window) { ShowProgress(ProgressText(window)); });
    findings.missed = options_.targets.MissedBy(findings.run);
  }

  void MeasureRamp(Findings& findings) {
    const LoadPlan whole = WholePlan();
    const Clock::time_point end = Clock::now() + whole.warmup + whole.length;
    const auto run_step = [&](double rate, int steps_left) -> std::optional<Measurement> {
      LoadPlan plan = whole;
      plan.rate = rate;
      if (rate > 0) {
        plan.warmup = {};
        if (Clock::now() >= end) return std::nullopt;
        // An overloaded step has failed long before the usual timeout, and holds up the next.
        const auto hopeless =
            std::chrono::ceil<milliseconds>(ToClock(options_.targets.p99_us * 1e-5));
        plan.batch_timeout = std::min(plan.batch_timeout, std::max(hopeless, milliseconds(100)));
      }
      plan.length = std::max<Clock::duration>((end - Clock::now() - plan.warmup) / steps_left,
                                              milliseconds(1));
      return Measure(plan, nullptr);
    };
    Ramp ramp = RunRamp(options_.ramp_steps.value_or(kDefaultRampSteps), options_.targets, run_step,
                        [&](const Ramp::Step& step) { ShowProgress(ProgressText(step)); });
    findings.run = ramp.steps[ramp.best.value_or(ramp.steps.size() - 1)].run;
    findings.missed = options_.targets.MissedBy(findings.run);
    if (!ramp.best) findings.missed.insert(findings.missed.begin(), "no rate met the target");
    findings.ramp = std::move(ramp);
  }

  void ClearUp() {
    if (!cast_ || (fork_.empty() && cast_->seekers.empty())) return;
    const absl::StatusOr<Client> client = Impatient(options_.connection, kClearingUp);
    if (!client.ok()) return;
    if (fork_.empty()) {
      // Those that are not released expire.
      for (const auto& [map, seekers] : cast_->seekers) {
        if (absl::IsDeadlineExceeded(client->ReleaseSeekers(map, seekers).status())) break;
      }
    } else if (!client->DeleteMap(fork_).ok() && options_.durable_edits) {
      fmt::print(stderr, "wayline-bench: if the map {0} is left, run: wayline map rm {0}\n", fork_);
    }
  }

  Options options_;
  // Of this run's fork and seekers.
  const std::string name_ = fmt::format("bench-{:08x}", std::random_device()());
  Clock::duration overtime_ = kOvertime;
  v1::MapInfo map_;
  std::unique_ptr<Cast> cast_;
  std::optional<Client> meter_client_;
  std::string fork_;
  Traffic traffic_;
};

}  // namespace

absl::StatusOr<Findings> RunBenchmark(const Options& options) { return Benchmark(options).Run(); }

}  // namespace wayline::bench
