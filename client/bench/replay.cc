#include "client/bench/replay.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "client/common/input_lines.h"
#include "client/common/query_records.h"
#include "maps/formats/status_macros.h"
#include "wayline/results.h"

namespace wayline::bench {
namespace {

// Queries that arrived closer together than this are one burst.
constexpr double kBurstSeconds = 0.002;

double ArrivalSeconds(const v1::QueryRecord& record) {
  const v1::Result& result = record.result();
  return static_cast<double>(record.answered_unix_us()) / 1e6 -
         static_cast<double>(result.queue_ns()) / 1e9 -
         static_cast<double>(result.compute_ns()) / 1e9;
}

bool WasAMistake(const v1::QueryRecord& record) {
  const absl::Status status = StatusOf(record.result());
  return record.result().has_error() &&
         (absl::IsInvalidArgument(status) || absl::IsNotFound(status) ||
          absl::IsUnimplemented(status) || absl::IsOutOfRange(status));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Replay>> Replay::Create(std::vector<v1::QueryRecord> records,
                                                       const std::string& map,
                                                       const std::string& prefix) {
  std::erase_if(records, WasAMistake);
  if (records.empty()) return absl::InvalidArgumentError("it holds no query that was answered");
  std::ranges::stable_sort(records, {}, ArrivalSeconds);

  auto replay = std::make_unique<Replay>();
  std::map<std::string, std::size_t> groups;
  std::map<std::pair<std::string, std::string>, std::string> names;
  const double first = ArrivalSeconds(records.front());
  std::size_t bursts = 0;
  for (v1::QueryRecord& record : records) {
    v1::Group& group = *record.mutable_request();
    v1::Query query = std::move(*group.mutable_queries(0));
    const std::string recorded_map = group.map();
    group.clear_queries();
    group.clear_map_uid();
    group.clear_min_version();
    if (!map.empty() && !recorded_map.empty()) group.set_map(map);
    const auto rename = [&](const std::string& name) {
      const auto [entry, is_new] =
          names.try_emplace({recorded_map, name}, fmt::format("{}-{}", prefix, names.size()));
      if (is_new) replay->seekers_[group.map()].push_back(entry->second);
      return entry->second;
    };
    if (!query.seeker().empty()) query.set_seeker(rename(query.seeker()));
    if (!group.colony().empty()) group.set_colony(rename(group.colony()));

    const auto [entry, is_new] = groups.try_emplace(group.SerializeAsString(), groups.size());
    if (is_new) replay->groups_.push_back(std::move(group));
    double seconds = ArrivalSeconds(record) - first;
    if (bursts > 0 && seconds < replay->queries_.back().seconds + kBurstSeconds) {
      seconds = replay->queries_.back().seconds;
    } else {
      ++bursts;
    }
    replay->queries_.push_back({std::move(query), entry->second, seconds});
  }
  // The next lap begins after the usual pause between bursts.
  const double last = replay->queries_.back().seconds;
  replay->lap_seconds_ = bursts > 1 ? last + last / static_cast<double>(bursts - 1) : 1;
  return replay;
}

double Replay::SecondsUntil(std::uint64_t number) const {
  const std::uint64_t lap = number / size();
  return static_cast<double>(lap) * lap_seconds_ + queries_[number % size()].seconds;
}

absl::StatusOr<std::vector<v1::QueryRecord>> ReadRecords(const std::string& file) {
  std::vector<v1::QueryRecord> records;
  MAPS_RETURN_IF_ERROR(cli::ForEachLine(file, [&](std::string_view line, const std::string& place) {
    absl::StatusOr<v1::QueryRecord> record = cli::ParseRecord(line);
    if (!record.ok()) return cli::At(place, record.status());
    // Of the result, only its times and any error matter.
    if (!record->result().has_error()) record->mutable_result()->clear_kind();
    records.push_back(*std::move(record));
    return absl::OkStatus();
  }));
  return records;
}

}  // namespace wayline::bench
