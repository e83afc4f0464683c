#include "client/bench/options.h"

#include <fmt/core.h>

#include <utility>

#include "absl/time/time.h"
#include "client/common/connection_flags.h"
#include "client/common/query_flags.h"
#include "client/studies/report/output.h"

namespace wayline::bench {
namespace {

absl::Status ParseAlgorithm(std::string_view text, Options::Algorithm& algorithm) {
  const std::size_t equals = text.find('=');
  algorithm.name = text.substr(0, equals);
  if (equals == text.npos || (cli::ParseValue(text.substr(equals + 1), algorithm.weight).ok() &&
                              algorithm.weight >= 1 && algorithm.weight <= 1000)) {
    return absl::OkStatus();
  }
  return cli::UsageError(
      fmt::format("'{}' is not NAME=WEIGHT, with a weight from 1 to 1000", text));
}

absl::Status ParseLatency(std::string_view text, double& microseconds) {
  absl::Duration duration;
  if (!absl::ParseDuration(std::string(text), &duration) || duration <= absl::ZeroDuration() ||
      duration > absl::Hours(1)) {
    return cli::UsageError(
        fmt::format("'{}' is not a time with its unit, as in 2ms or 500us", text));
  }
  microseconds = absl::ToDoubleMicroseconds(duration);
  return absl::OkStatus();
}

void DeclareLoad(cli::Command& command, Options& options) {
  command.Section("The load");
  command.Add("--seconds S", &options.seconds, "How long to measure").Range(0.01, 1e6);
  command.Add("--warmup S", &options.warmup_seconds, "Send unmeasured for this long first")
      .Range(0, 1e6);
  command
      .Add("--rate N", &options.rate,
           "Send N paths a second on a fixed schedule, and not as fast as they are answered")
      .Range(0.01, 1e9);
  command.Add("--ramp", &options.ramp, "Find the highest rate that meets --target-p99");
  command.Add("--steps N", &options.ramp_steps, "The rates that --ramp tries within --seconds")
      .Range(2, 100)
      .Default(std::to_string(kDefaultRampSteps));
  command.Add("--batch N", &options.batch_size, "Queries in each batch")
      .Range(1, 100'000)
      .Default("a hundredth of --rate, or else 20 ms of work; at most 256");
  command.Add("--in-flight N", &options.in_flight, "Without --rate: batches out on each stream")
      .Range(1, 1024)
      .Default(std::to_string(kDefaultInFlight));
  command.Add("--connections N", &options.connections, "Each has its own thread").Range(1, 256);
  command.Add("--streams N", &options.streams, "On each connection, each with its own routing key")
      .Range(1, 256);
}

void DeclareWorkload(cli::Command& command, Options& options) {
  command.Section("The workload");
  command.Add("--workload KIND", &options.workload, "Random pairs, short trips or chasing seekers")
      .Choices({"pairs", "trips", "chase"});
  command.Add(
      "--scenario FILE", &options.scenario,
      "The trips of a file that 'wayline path --queries' takes; a .scen file's costs are checked");
  command.Add("--radius N", &options.radius, "How far a trip goes, in cells")
      .Range(1, 100'000)
      .Default(std::to_string(kDefaultRadius));
  command.Add("--seekers N", &options.seekers, "How many chase")
      .Range(1, 1e6)
      .Default(std::to_string(kDefaultSeekers));
  command.Add("--edits N", &options.edit_rate, "Run on a scratch fork, edited N times a second")
      .Range(0.01, 1e6);
  command.Add("--editors N", &options.editors, "The threads that edit")
      .Range(1, 256)
      .Default(std::to_string(kDefaultEditors));
  command.Add("--durable-edits", &options.durable_edits, "The fork is durable, not ephemeral");
  command.Add("--seed N", &options.seed, "Fixes the queries");

  command.Section("The queries");
  command
      .AddParsed("--algorithm NAME[=WEIGHT]", "Several make a mix",
                 [&options](std::string_view text) {
                   return ParseAlgorithm(text, options.algorithms.emplace_back());
                 })
      .Repeatable()
      .Default("auto");
  cli::AddParamFlag(command, &options.group);
  cli::AddProfileFlags(command, options.group.mutable_profile());
  cli::AddLinkFlags(command, options.group.mutable_profile(), &options.no_links);
  cli::AddEncodingFlag(command, options.group.mutable_options());
}

}  // namespace

Options::Options() {
  connection.connect_timeout = std::chrono::seconds(1);
  connection.batch_timeout = std::chrono::seconds(2);
}

void Options::Declare(cli::Command& command) {
  command.Add("MAP", group.mutable_map(), "A map on the server").Required();
  DeclareLoad(command, *this);
  DeclareWorkload(command, *this);

  command.Section("Targets, each giving exit status 1 if it is missed");
  command.AddParsed("--target-p99 TIME", "As in 2ms or 500us",
                    [this](std::string_view text) { return ParseLatency(text, targets.p99_us); });
  command.Add("--target-rate N", &targets.paths_per_second, "Paths answered a second")
      .Range(0, 1e9);
  command.Add("--max-errors SHARE", &targets.error_share, "The share of queries that may fail")
      .Range(0, 1)
      .Default("0");

  command.Section("Output");
  command.Add("--json", &json, "Print the report as one JSON object");
  command.AddParsed("--out FILE", "Write latency plots (.svg) or the timeline (.csv)",
                    [this](std::string_view path) {
                      out = path;
                      return studies::CheckOutputPath(out);
                    });
  command.Add("--quiet", &quiet, "Show no progress");
  cli::AddConnectionFlags(command, &connection);

  command.Example("wayline-bench outdoor --seconds 10");
  command.Example("wayline-bench outdoor --rate 5000 --workload trips --edits 100 --out run.svg");
  command.Example("wayline-bench outdoor --ramp --target-p99 20ms --seconds 30");
  command.Example(
      "wayline-bench arena --scenario arena.map.scen --algorithm jps=9 --algorithm astar");
}

absl::Status Options::Check() const {
  const std::pair<bool, const char*> faults[] = {
      {ramp && targets.p99_us == 0, "--ramp needs --target-p99"},
      {ramp && rate > 0, "--ramp chooses the rate itself; leave out --rate"},
      {ramp_steps && !ramp, "--steps needs --ramp"},
      {in_flight && rate > 0, "--in-flight has no meaning with --rate"},
      {!scenario.empty() && workload != "pairs", "give either --scenario or --workload"},
      {!scenario.empty() && edit_rate > 0, "--edits would change the costs that --scenario checks"},
      {radius && workload != "trips", "--radius needs --workload trips"},
      {seekers && workload != "chase", "--seekers needs --workload chase"},
      {workload == "chase" && group.options().encoding() == v1::ENCODING_NONE,
       "chasing seekers walk their paths, so --encoding cannot be none"},
      {(editors || durable_edits) && edit_rate == 0, "--editors and --durable-edits need --edits"},
  };
  for (const auto& [present, message] : faults) {
    if (present) return cli::UsageError(message);
  }
  return absl::OkStatus();
}

}  // namespace wayline::bench
