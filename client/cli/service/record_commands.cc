// wayline watch and wayline replay: the commands that deal in records of other clients' queries.
#include <fmt/core.h>

#include <cstdio>
#include <map>
#include <utility>

#include "client/cli/commands.h"
#include "client/cli/queries/result_text.h"
#include "client/common/input_lines.h"
#include "client/common/open_map.h"
#include "client/common/points.h"
#include "client/common/query_flags.h"
#include "client/common/query_records.h"
#include "client/common/text.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

struct WatchFlags {
  v1::WatchQueriesRequest filter;
  std::uint64_t count = 0;
};

std::string Timed(const v1::Result& result) {
  return fmt::format("{}; {}{}{} on version {}", ResultHeadline(result, {}),
                     result.path().algorithm(), result.has_path() ? " took " : "",
                     FormatNanoseconds(result.compute_ns()), result.map_version());
}

// "maze 1,1 to 39,19 (seeker wolf)"
std::string DescribeRequest(const v1::Group& request) {
  std::string text = request.map().empty() ? "-" : request.map();
  for (const v1::Query& query : request.queries()) {
    if (query.has_path()) {
      text += ' ' + Positions().ToText(ToCell(query.path().start())) + " to";
      for (const v1::Cell& goal : query.path().goals())
        text += ' ' + Positions().ToText(ToCell(goal));
      if (query.path().goals().empty())
        text += ' ' + Count(request.goals_xy_size() / 2, "shared goal");
    } else if (query.has_mesh_path()) {
      text += ' ' + PointText(query.mesh_path().start()) + " to";
      for (const v1::Vector3& goal : query.mesh_path().goals()) text += ' ' + PointText(goal);
    } else if (const auto* kind = v1::Query::descriptor()->FindFieldByNumber(query.kind_case())) {
      text += ' ' + kind->name();
    }
    if (!query.seeker().empty()) text += " (seeker " + query.seeker() + ")";
  }
  return Printable(text);
}

absl::Status WatchQueries(const Client& client, const WatchFlags& flags, bool json) {
  QueryWatch watch = client.WithFeatures(GridAndMeshFeatures()).WatchQueries(flags.filter);
  bool told_of_gaps = false;
  for (std::uint64_t printed = 0; std::fflush(stdout) == 0;) {
    absl::StatusOr<v1::WatchQueriesResponse> sample = watch.Next();
    for (const Features& fewer : {GridFeatures(), Features()}) {
      if (!IsUnknownToServer(sample.status())) break;
      watch = client.WithFeatures(fewer).WatchQueries(flags.filter);
      sample = watch.Next();
    }
    MAPS_RETURN_IF_ERROR(sample.status());
    if (json && sample->dropped() > 0 && !std::exchange(told_of_gaps, true)) {
      PrintNote(fmt::format("this is a sample: {} of the last {} queries are left out; see --rate",
                            sample->dropped(), sample->matched()));
    }
    for (const v1::QueryRecord& record : sample->records()) {
      MAPS_ASSIGN_OR_RETURN(const std::string line, json ? FormatRecord(record)
                                                         : DescribeRequest(record.request()) +
                                                               ": " + Timed(record.result()));
      PrintLine(line);
      if (++printed == flags.count) return absl::OkStatus();
    }
  }
  return absl::OkStatus();
}

void PrintReplay(const v1::QueryRecord& record, const v1::Result& result,
                 const Positions& positions, bool json) {
  const auto& queries = record.request().queries();
  if (json) {
    const auto kind = queries.empty() ? v1::Query::kPath : queries[0].kind_case();
    const v1::Query* query = queries.empty() ? nullptr : &queries[0];
    const Json recorded =
        record.has_result() ? ResultJson(kind, record.result(), positions, query) : Json();
    return PrintJson(ResultJson(kind, result, positions, query)
                         .Set("map", record.request().map())
                         .Set("recorded", recorded));
  }
  if (queries.empty()) return PrintLine(ResultLine(result, {}));
  PrintLine(DescribeRequest(record.request()));
  if (record.has_result()) PrintLine("  then: " + Timed(record.result()));
  PrintLine("  now:  " + Timed(result));
}

absl::Status Replay(const Client& client, const std::string& file, bool json) {
  Tally tally;
  std::map<std::string, Positions> positions;  // By map.
  MAPS_RETURN_IF_ERROR(ForEachLine(file, [&](std::string_view line, const std::string& place) {
    const absl::StatusOr<v1::QueryRecord> parsed = ParseRecord(line);
    const absl::Status& status = parsed.status();
    const v1::QueryRecord& record = parsed.ok() ? *parsed : v1::QueryRecord::default_instance();
    v1::Group group = record.request();
    group.set_read_only(true);
    // A log is often replayed on another server, whose copy of the map has a history of its own.
    group.clear_map_uid();
    group.clear_min_version();
    const v1::Result result =
        status.ok() ? client.Answer(std::move(group)).front() : FailedResult(At(place, status));
    tally.Add(result);
    const auto [known, is_new] = positions.try_emplace(record.request().map());
    if (is_new && !known->first.empty()) {
      if (const auto map = client.GetMap(known->first); map.ok())
        known->second = Positions(map->layout());
    }
    PrintReplay(record, result, known->second, json);
    return absl::OkStatus();
  }));
  return tally.status();
}

v1::Outcome OutcomeNamed(std::string_view name) {
  if (name == "found") return v1::OUTCOME_FOUND;
  if (name == "partial") return v1::OUTCOME_PARTIAL;
  return name == "none" ? v1::OUTCOME_NONE : v1::OUTCOME_UNSPECIFIED;
}

}  // namespace

void AddRecordCommands(Command& root, const Context& context) {
  Command& watch = root.AddCommand("watch", "Follow a sample of the queries being answered");
  auto& flags = watch.Make<WatchFlags>();
  watch.Add("MAP", flags.filter.mutable_map(), "Only on this map");
  watch.Add("--seeker ID", flags.filter.mutable_seeker(), "Only this seeker's");
  watch.Add("--algorithm NAME", flags.filter.mutable_algorithm(), "Only with this algorithm");
  watch
      .AddParsed("--outcome OUTCOME", "Only with this outcome",
                 [&flags](std::string_view name) {
                   flags.filter.set_outcome(OutcomeNamed(name));
                   flags.filter.set_errors_only(name == "error");
                   return absl::OkStatus();
                 })
      .Choices({"found", "partial", "none", "error"});
  AddField(watch, "--rate N", &flags.filter, &v1::WatchQueriesRequest::set_max_records_per_second,
           "At most N queries a second");
  watch.Add("--count N", &flags.count, "Stop after N queries");
  watch.Note(
      "With --json each line is a record that 'wayline replay' and 'wayline-bench' take: the query "
      "with all that its group set, its result, and when it was answered.");
  watch.Example("wayline watch maze --outcome none --count 10 --json > failures.jsonl");
  OnRunConnected(watch, context,
                 [&](const Client& client) { return WatchQueries(client, flags, context.json); });

  Command& replay = root.AddCommand("replay", "Ask the queries of a slow-query log again");
  auto& file = replay.Make<std::string>();
  replay.Add("FILE", &file, "A query record on each line; - for stdin").Required();
  replay.Note("Each runs alone and read-only, on the map's current version, so no seeker changes.");
  replay.Example("tail -n 5 slow-queries.jsonl | wayline replay -");
  OnRunConnected(replay, context,
                 [&](const Client& client) { return Replay(client, file, context.json); });
}

}  // namespace wayline::cli
