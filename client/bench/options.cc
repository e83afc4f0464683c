#include "client/bench/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/time/time.h"
#include "client/bench/query_mix.h"
#include "client/common/connection_flags.h"
#include "client/common/cost_flags.h"
#include "client/common/query_flags.h"
#include "client/studies/report/output.h"

namespace wayline::bench {
namespace {

absl::Status ParseShare(std::string_view text, Options::Share& share) {
  const std::size_t equals = text.find('=');
  share.name = text.substr(0, equals);
  if (equals == text.npos || (cli::ParseValue(text.substr(equals + 1), share.weight).ok() &&
                              share.weight >= 1 && share.weight <= 1000)) {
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
           "Send N queries a second on a fixed schedule, and not as fast as they are answered")
      .Range(0.01, 1e9);
  command
      .Add("--speed X", &options.speed, "With --replay: keep the recorded timing, X times as fast")
      .Range(0.001, 1e6);
  command.Add("--ramp", &options.ramp, "Find the highest rate that meets --target-p99");
  command.Add("--steps N", &options.ramp_steps, "The rates that --ramp tries within --seconds")
      .Range(2, 100)
      .Default(std::to_string(kDefaultRampSteps));
  command.Add("--batch N", &options.batch_size, "Queries in each batch")
      .Range(1, 100'000)
      .Default("a hundredth of --rate, or else 20 ms of work; at most 256; one tick or plan");
  command.Add("--in-flight N", &options.in_flight, "Without --rate: batches out on each stream")
      .Range(1, 1024)
      .Default(fmt::format("{}, or one for each squad or crowd", kDefaultInFlight));
  command.Add("--connections N", &options.connections, "Each has its own thread").Range(1, 256);
  command.Add("--streams N", &options.streams, "On each connection, each with its own routing key")
      .Range(1, 256);
}

void DeclareWorkload(cli::Command& command, Options& options) {
  command.Section("The workload");
  command
      .Add("--workload KIND", &options.workload,
           "Random pairs, short trips, chasing seekers, or many units that get past each other")
      .Choices({"pairs", "trips", "chase", "squad", "plan", "crowd"});
  command.Add("--replay FILE", &options.replay,
              "The queries that 'wayline watch --json' recorded, with their own options");
  command.Add(
      "--scenario FILE", &options.scenario,
      "The trips of a file that 'wayline path --queries' takes; a .scen file's costs are checked");
  command
      .Add("--radius N", &options.radius,
           "How far a trip, or a unit of a squad, plan or crowd, goes")
      .Range(1, 100'000)
      .Default(fmt::format("{} for trips, and otherwise no limit", kDefaultRadius));
  command.Add("--seekers N", &options.seekers, "How many chase, or how many squads or crowds move")
      .Range(1, 1e6)
      .Default(fmt::format("{} that chase, or one on each stream", kDefaultSeekers));
  command.Add("--units N", &options.units, "In each squad, plan or crowd")
      .Range(1, 16'384)
      .Default(std::to_string(kDefaultUnits));
  command.Add("--budget-ms N", &options.budget_ms, "For each plan")
      .Range(1, 600'000)
      .Default(std::to_string(kDefaultBudgetMs));
  command.Add("--fields N", &options.field_rate, "Also ask for N flow fields a second")
      .Range(0.01, 1e6)
      .OnlyFor(cli::MapKind::kGrid);
  command.Add("--edits N", &options.edit_rate, "Run on a scratch fork, edited N times a second")
      .Range(0.01, 1e6);
  command.Add("--editors N", &options.editors, "The threads that edit")
      .Range(1, 256)
      .Default(std::to_string(kDefaultEditors));
  command.Add("--durable-edits", &options.durable_edits, "The fork is durable, not ephemeral");
  command.Add("--seed N", &options.seed, "Fixes the queries");
}

void DeclareQueries(cli::Command& command, Options& options) {
  using cli::MapKind;
  command.Section("The queries");
  command
      .AddParsed("--query KIND[=WEIGHT]", "Several make a mix: " + QueryKindNames(),
                 [&options](std::string_view text) {
                   Options::Share& kind = options.kinds.emplace_back();
                   const absl::Status status = ParseShare(text, kind);
                   return status.ok() ? QueryKindNamed(kind.name).status() : status;
                 })
      .Repeatable()
      .Default("path");
  command.Add("--goals N", &options.goals, "Of each path; or the starts and goals of a matrix")
      .Range(1, 4096)
      .Default("1, or 8");
  command.Add("--shared-goals", &options.shared_goals, "All paths lead to the same goals")
      .OnlyFor(MapKind::kGrid);
  command.Add("--avoid-cells N", &options.avoided_cells, "Each query avoids N cells near its start")
      .Range(1, 4096)
      .OnlyFor(MapKind::kGrid);
  cli::AddField(command, "--range R", &options.path, &v1::PathQuery::set_range_cells,
                "Arrive within R of a goal");
  cli::AddField(command, "--sight", &options.path, &v1::PathQuery::set_require_sight,
                "With --range, arrive only where the goal is in sight")
      .OnlyFor(MapKind::kGrid);
  command.Add("--colony", &options.colony, "With aco, all share one colony")
      .OnlyFor(MapKind::kGrid);
  command
      .AddParsed("--algorithm NAME[=WEIGHT]", "Several make a mix",
                 [&options](std::string_view text) {
                   return ParseShare(text, options.algorithms.emplace_back());
                 })
      .Repeatable()
      .Default("auto");
  cli::AddParamFlag(command, &options.group);
  cli::AddProfileFlags(command, options.group.mutable_profile());
  cli::AddLinkFlags(command, options.group.mutable_profile(), &options.no_links);
  cli::AddCostFlags(command, &options.group);
  cli::AddSeeThroughFlag(command, options.group.mutable_profile());
}

void DeclarePathOptions(cli::Command& command, Options& options) {
  using cli::MapKind;
  using Path = v1::PathOptions;
  Path* path = options.group.mutable_options();
  command.Section("Paths, as for 'wayline path'");
  cli::AddEncodingFlag(command, path);
  cli::AddPathCostFlags(command, path);
  cli::AddField(command, "--partial", path, &Path::set_partial, "Go as near as the unit can");
  cli::AddField(command, "--smooth", path, &Path::set_smooth, "Straighten each path")
      .OnlyFor(MapKind::kGrid);
  cli::AddField(command, "--max-steps N", path, &Path::set_max_steps, "Send only the first N steps")
      .Range(1, 1e9)
      .OnlyFor(MapKind::kGrid);
  cli::AddField(command, "--max-expansions N", path, &Path::set_max_expansions,
                "Stop each search after N expansions")
      .Range(1, cli::kLargestWhole);
  cli::AddField(command, "--trace N", path, &Path::set_max_trace_events,
                "Record up to N events of each search")
      .Range(1, 1e9)
      .OnlyFor(MapKind::kGrid);
  command.Add("--snap RADIUS", &options.snap, "Move a start or goal to open ground from this far")
      .Range(0, 1e6);
  command
      .AddParsed("--follow-ground", "Add a point wherever the ground's slope changes",
                 [&options](std::string_view) {
                   options.group.mutable_mesh_options()->set_follow_ground(true);
                   return absl::OkStatus();
                 })
      .OnlyFor(MapKind::kMesh);
}

}  // namespace

Options::Options() {
  connection.connect_timeout = std::chrono::seconds(1);
  connection.batch_timeout = std::chrono::seconds(2);
}

void Options::Declare(cli::Command& command) {
  command.Add("MAP", group.mutable_map(), "A map on the server; a replay may keep its own");
  declared_in = &command;
  DeclareLoad(command, *this);
  DeclareWorkload(command, *this);
  DeclareQueries(command, *this);
  DeclarePathOptions(command, *this);

  command.Section("Targets, each giving exit status 1 if it is missed");
  command.AddParsed("--target-p99 TIME", "As in 2ms or 500us",
                    [this](std::string_view text) { return ParseLatency(text, targets.p99_us); });
  command.Add("--target-rate N", &targets.paths_per_second, "Queries answered a second")
      .Range(0, 1e9);
  command.Add("--max-errors SHARE", &targets.error_share, "The share of queries that may fail")
      .Range(0, 1)
      .Default("0");

  command.Section("Output");
  command.Add("--cores-for N", &cores_for, "Say how many cores N such queries a second need")
      .Range(0.01, 1e12);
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
  command.Example("wayline-bench outdoor --query path=8 --query sight=4 --query flee --smooth");
  command.Example("wayline-bench outdoor --workload crowd --units 1000 --rate 10");
  command.Example("wayline-bench --replay evening.jsonl --speed 20 --cores-for 100000");
}

absl::Status Options::Check() const {
  const bool replays = !replay.empty();
  const bool draws = !replays && scenario.empty() && (workload == "pairs" || workload == "trips");
  const bool shapes_queries =
      !kinds.empty() || goals || shared_goals || avoided_cells > 0 || path.ByteSizeLong() > 0;
  const bool shapes_paths = !algorithms.empty() || !group.params().empty() || snap || colony ||
                            group.options().ByteSizeLong() > 0 || group.has_mesh_options();
  const bool shapes_unit =
      group.profile().ByteSizeLong() > 0 || !group.extra_costs().empty() || no_links;
  const bool follows_paths = std::ranges::any_of(
      kinds, [](const Share& kind) { return kind.name == "validate" || kind.name == "intercept"; });
  const std::pair<bool, const char*> faults[] = {
      {group.map().empty() && !replays, "MAP is required"},
      {group.map().empty() && (edit_rate > 0 || field_rate > 0), "--edits and --fields need a MAP"},
      {replays && (!scenario.empty() || workload != "pairs"),
       "give only one of --replay, --scenario and --workload"},
      {replays && (shapes_paths || shapes_unit),
       "recorded queries keep their own algorithm, unit and options"},
      {speed > 0 && !replays, "--speed needs --replay"},
      {speed > 0 && (rate > 0 || ramp || in_flight),
       "--speed sets the pace; leave out --rate, --ramp and --in-flight"},
      {shapes_queries && !draws,
       "--query, --goals, --shared-goals, --avoid-cells, --range and --sight need --workload pairs "
       "or trips"},
      {shared_goals && workload == "trips", "--shared-goals needs --workload pairs"},
      {path.require_sight() && path.range_cells() == 0, "--sight needs --range"},
      {follows_paths &&
           (group.options().smooth() || group.options().encoding() == v1::ENCODING_NONE),
       "validate and intercept follow earlier paths, which cannot be smooth or have no encoding"},
      {shapes_paths && MovesTeams(), "squads, plans and crowds take no algorithm or path option"},
      {units && !MovesTeams(), "--units needs --workload squad, plan or crowd"},
      {budget_ms && workload != "plan", "--budget-ms needs --workload plan"},
      {workload == "plan" && connection.batch_timeout.count() > 0 &&
           budget_ms.value_or(kDefaultBudgetMs) >= connection.batch_timeout.count(),
       "a plan takes all of its --budget-ms, so --timeout must be longer"},
      {ramp && targets.p99_us == 0, "--ramp needs --target-p99"},
      {ramp && rate > 0, "--ramp chooses the rate itself; leave out --rate"},
      {ramp_steps && !ramp, "--steps needs --ramp"},
      {in_flight && rate > 0, "--in-flight has no meaning with --rate"},
      {!scenario.empty() && workload != "pairs", "give either --scenario or --workload"},
      {!scenario.empty() && edit_rate > 0, "--edits would change the costs that --scenario checks"},
      {radius && workload != "trips" && !MovesTeams(),
       "--radius needs --workload trips, squad, plan or crowd"},
      {seekers && workload != "chase" && workload != "squad" && workload != "crowd",
       "--seekers needs --workload chase, squad or crowd"},
      {workload == "chase" && group.options().encoding() == v1::ENCODING_NONE,
       "chasing seekers walk their paths, so --encoding cannot be none"},
      {(editors || durable_edits) && edit_rate == 0, "--editors and --durable-edits need --edits"},
  };
  for (const auto& [present, message] : faults) {
    if (present) return cli::UsageError(message);
  }
  return absl::OkStatus();
}

absl::Status Options::FitTo(cli::MapKind kind) {
  if (snap && kind == cli::MapKind::kMesh) {
    group.mutable_mesh_options()->set_snap_radius(*snap);
  } else if (snap) {
    if (*snap != std::floor(*snap)) return cli::UsageError("--snap takes whole cells on a grid");
    group.mutable_options()->set_snap_radius_cells(static_cast<std::uint32_t>(*snap));
  }
  return declared_in == nullptr ? absl::OkStatus() : declared_in->CheckFlagsSuit(kind, group.map());
}

int Options::SeekersOnEachStream() const {
  return (seekers.value_or(MovesTeams() ? 1 : kDefaultSeekers) - 1) / StreamCount() + 1;
}

}  // namespace wayline::bench
