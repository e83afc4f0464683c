#include "client/bench/benchmark.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <utility>

#include "client/bench/editors.h"
#include "client/bench/load.h"
#include "client/common/input_lines.h"
#include "client/common/open_map.h"
#include "maps/formats/status_macros.h"

namespace wayline::bench {
namespace {

using std::chrono::milliseconds;

// The program ends within five seconds of its planned length, whatever the server does. Setting up
// and waiting for the last answers share the first of these; clearing up has the second.
constexpr milliseconds kOvertime(4000);
constexpr milliseconds kClearingUp(500);

// A client whose calls give up after `patience`.
absl::StatusOr<Client> Impatient(ClientOptions options, Clock::duration patience) {
  options.call_timeout = std::max(std::chrono::ceil<milliseconds>(patience), milliseconds(1));
  return Client::Connect(std::move(options));
}

absl::StatusOr<std::vector<cli::QueryLine>> ReadTrips(const std::string& file,
                                                      const v1::MapInfo& map) {
  const cli::QuerySyntax syntax{"START GOAL...", 2, cli::QuerySyntax::kMany};
  const cli::Positions positions(map.layout());
  std::vector<cli::QueryLine> trips;
  const auto add = [&](std::string_view line) -> absl::Status {
    MAPS_ASSIGN_OR_RETURN(auto trip, cli::ParseQueryLine(line, syntax, positions));
    return trip ? cli::CheckMadeFor(map, trips.emplace_back(*std::move(trip))) : absl::OkStatus();
  };
  MAPS_RETURN_IF_ERROR(cli::ForEachLine(file, [&](std::string_view line, const std::string& place) {
    return cli::At(place, add(line));
  }));
  return trips;
}

class Benchmark {
 public:
  explicit Benchmark(Options options) : options_(std::move(options)) {}
  ~Benchmark() { ClearUp(); }

  absl::StatusOr<Findings> Run() {
    MAPS_RETURN_IF_ERROR(OptIn());
    MAPS_RETURN_IF_ERROR(ChooseWorkload());
    MAPS_RETURN_IF_ERROR(ForkForEdits());
    MAPS_RETURN_IF_ERROR(OpenStreams());
    MAPS_RETURN_IF_ERROR(TryEachAlgorithm());

    std::optional<Editors> editors;
    if (options_.edit_rate > 0) {
      MAPS_ASSIGN_OR_RETURN(Client client, Impatient(options_.connection, overtime_ / 2));
      editors.emplace(std::move(client), fork_, region_, options_.edit_rate,
                      options_.editors.value_or(kDefaultEditors), options_.seed + 1);
      overtime_ /= 2;
    }
    Findings findings{.map = options_.group.map(), .target_p99_us = options_.targets.p99_us};
    options_.ramp ? MeasureRamp(findings) : MeasureOnce(findings);
    findings.setup = DescribeSetup(findings.run.batch_size);
    if (editors) {
      findings.edits = editors->Stop();
      if (findings.edits->errors > 0) {
        findings.missed.push_back(fmt::format("{} failed; the first: {}",
                                              cli::Count(findings.edits->errors, "edit"),
                                              findings.edits->first_error));
      }
    }
    return findings;
  }

 private:
  // Runs a step of the setup, and takes the time that the server took out of the overtime.
  absl::Status Call(const std::function<absl::Status(const Client&)>& step) {
    const Clock::time_point began = Clock::now();
    MAPS_ASSIGN_OR_RETURN(const Client client, Impatient(options_.connection, overtime_));
    absl::Status status = step(client);
    overtime_ = std::max<Clock::duration>(overtime_ - (Clock::now() - began), milliseconds(100));
    return status;
  }

  int StreamCount() const { return options_.connections * options_.streams; }

  // Gives every later client the features that the map needs.
  absl::Status OptIn() {
    MAPS_RETURN_IF_ERROR(Call([&](const Client& client) -> absl::Status {
      MAPS_ASSIGN_OR_RETURN(map_, client.GetMap(options_.group.map()));
      return absl::OkStatus();
    }));
    options_.connection.features = cli::FeaturesFor(map_, {.no_links = options_.no_links});
    cli::FitProfile(options_.connection.features, *options_.group.mutable_profile());
    return absl::OkStatus();
  }

  absl::Status ChooseWorkload() {
    if (!options_.scenario.empty()) return ReadScenario();
    MapData map;
    MAPS_RETURN_IF_ERROR(Call([&](const Client& client) -> absl::Status {
      MAPS_ASSIGN_OR_RETURN(map, client.ReadMap(options_.group.map()));
      return absl::OkStatus();
    }));
    MAPS_ASSIGN_OR_RETURN(region_, Region::Largest(map, options_.group.profile()));
    if (options_.workload == "pairs") {
      workload_name_ = "random pairs";
      workload_ = RandomPairs(region_, options_.seed);
    } else if (options_.workload == "trips") {
      const int radius = options_.radius.value_or(kDefaultRadius);
      workload_name_ = fmt::format("trips of up to {} cells", radius);
      workload_ = ShortTrips(region_, radius, options_.seed);
    } else {
      // A multiple of the streams, so that each seeker stays on one.
      const int each = (options_.seekers.value_or(kDefaultSeekers) - 1) / StreamCount() + 1;
      for (int i = 0; i < each * StreamCount(); ++i)
        seekers_.push_back(fmt::format("{}-{}", name_, i));
      workload_name_ = cli::Count(seekers_.size(), "chasing seeker");
      workload_ = Chases(region_, seekers_, options_.seed);
    }
    return absl::OkStatus();
  }

  absl::Status ReadScenario() {
    MAPS_ASSIGN_OR_RETURN(std::vector<cli::QueryLine> trips, ReadTrips(options_.scenario, map_));
    if (trips.empty()) return absl::InvalidArgumentError(options_.scenario + " holds no trips");
    const v1::Profile& profile = options_.group.profile();
    // A scenario's costs are those of the default unit, on squares and on foot.
    if (!options_.connection.features.empty() || profile.size_cells() > 1 ||
        !profile.costs().empty() ||
        (profile.diagonal() != v1::DIAGONAL_UNSPECIFIED &&
         profile.diagonal() != v1::DIAGONAL_STRICT)) {
      for (cli::QueryLine& trip : trips) trip.scenario.reset();
    }
    workload_name_ =
        fmt::format("{} from a file (costs {}checked)", cli::Count(trips.size(), "trip"),
                    trips.front().scenario ? "" : "not ");
    workload_ = Scenario(std::move(trips));
    return absl::OkStatus();
  }

  // Edits go to a fork, so that the user's map is never changed.
  absl::Status ForkForEdits() {
    if (options_.edit_rate == 0) return absl::OkStatus();
    return Call([&](const Client& client) {
      const auto fork = client.ForkMap(options_.group.map(), name_,
                                       options_.durable_edits ? v1::Lifetime() : Ephemeral(60));
      if (fork.ok()) fork_ = name_;
      return fork.status();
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
    std::vector<Options::Algorithm> algorithms = options_.algorithms;
    if (algorithms.empty()) algorithms.push_back({"auto"});
    for (const auto& [name, weight] : algorithms) {
      traffic_.mix.insert(traffic_.mix.end(), weight, static_cast<int>(traffic_.groups.size()));
      v1::Group& group = traffic_.groups.emplace_back(options_.group);
      group.set_algorithm(name);
      if (!fork_.empty()) group.set_map(fork_);
      if (!seekers_.empty()) group.mutable_options()->set_partial(true);
    }
    std::ranges::shuffle(traffic_.mix, Random(options_.seed));
    traffic_.workload = workload_.get();
    return absl::OkStatus();
  }

  // A trivial query on each stream opens it, and turns a mistake in the flags into one clear error.
  absl::Status TryEachAlgorithm() {
    v1::Batch probe;
    for (const v1::Group& group : traffic_.groups) AddPath(*probe.add_groups() = group, {}, {});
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
    std::vector<std::string> names;
    for (const v1::Group& group : traffic_.groups) names.push_back(group.algorithm());
    std::string pace = options_.ramp ? "ramp" : "closed loop";
    if (options_.rate > 0) pace = fmt::format("{} a second", options_.rate);
    return fmt::format("{} by {}; {}, in batches of {} on {}", workload_name_,
                       fmt::join(names, " and "), pace, batch_size,
                       cli::Count(StreamCount(), "stream"));
  }

  LoadPlan WholePlan() const {
    LoadPlan plan{.rate = options_.rate,
                  .batch_size = options_.batch_size,
                  .in_flight = options_.in_flight.value_or(kDefaultInFlight),
                  .warmup = ToClock(options_.warmup_seconds),
                  .length = ToClock(options_.seconds),
                  .batch_timeout = options_.connection.batch_timeout};
    plan.give_up = Clock::now() + plan.warmup + plan.length + overtime_;
    return plan;
  }

  void ShowProgress(const std::string& line) const {
    if (!options_.quiet) fmt::print(stderr, "{}\n", line);
  }

  void MeasureOnce(Findings& findings) {
    findings.run = RunLoad(traffic_, WholePlan(),
                           [&](const Window& window) { ShowProgress(ProgressText(window)); });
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
      return RunLoad(traffic_, plan, nullptr);
    };
    Ramp ramp = RunRamp(options_.ramp_steps.value_or(kDefaultRampSteps), options_.targets, run_step,
                        [&](const Ramp::Step& step) { ShowProgress(ProgressText(step)); });
    findings.run = ramp.steps[ramp.best.value_or(ramp.steps.size() - 1)].run;
    findings.missed = options_.targets.MissedBy(findings.run);
    if (!ramp.best) findings.missed.insert(findings.missed.begin(), "no rate met the target");
    findings.ramp = std::move(ramp);
  }

  void ClearUp() {
    if (fork_.empty() && seekers_.empty()) return;
    const absl::StatusOr<Client> client = Impatient(options_.connection, kClearingUp);
    if (!client.ok()) return;
    if (fork_.empty()) {
      // Those that are not released expire.
      client->ReleaseSeekers(options_.group.map(), seekers_).IgnoreError();
    } else if (!client->DeleteMap(fork_).ok() && options_.durable_edits) {
      fmt::print(stderr, "wayline-bench: if the map {0} is left, run: wayline map rm {0}\n", fork_);
    }
  }

  Options options_;
  // Of this run's fork and seekers.
  const std::string name_ = fmt::format("bench-{:08x}", std::random_device()());
  Clock::duration overtime_ = kOvertime;
  v1::MapInfo map_;
  Region region_;
  std::unique_ptr<Workload> workload_;
  std::string workload_name_;
  std::vector<std::string> seekers_;
  std::string fork_;
  Traffic traffic_;
};

}  // namespace

absl::StatusOr<Findings> RunBenchmark(const Options& options) { return Benchmark(options).Run(); }

}  // namespace wayline::bench
