#include "viewer/model/watch_model.h"

#include <fmt/core.h>

#include <utility>

#include "viewer/model/request_cells.h"

namespace wayline::viewer {

v1::WatchQueriesRequest WatchFilter::ToRequest(const std::string& map) const {
  constexpr int kRecordsPerSecond = 200;  // More than anyone can read, and enough for a p99.
  v1::WatchQueriesRequest request;
  if (!all_maps) request.set_map(map);
  request.set_seeker(seeker);
  request.set_algorithm(algorithm);
  if (outcome == Outcome::kFound) request.set_outcome(v1::OUTCOME_FOUND);
  if (outcome == Outcome::kPartial) request.set_outcome(v1::OUTCOME_PARTIAL);
  if (outcome == Outcome::kNone) request.set_outcome(v1::OUTCOME_NONE);
  request.set_errors_only(outcome == Outcome::kError);
  request.set_max_records_per_second(kRecordsPerSecond);
  return request;
}

v1::Group ReplayRequest(const v1::QueryRecord& record, bool trace) {
  v1::Group group = record.request();
  group.set_read_only(true);
  group.clear_map_uid();
  group.clear_min_version();
  if (MovesUnits(QueryOf(group))) return group;  // These refuse options.
  v1::PathOptions& options = *group.mutable_options();
  options.set_max_trace_events(trace ? kMaxTraceEvents : 0);
  // The whole path is worth seeing even if the game did not ask for it.
  options.set_encoding(v1::ENCODING_TURNS);
  options.clear_max_steps();
  return group;
}

std::string MapChangeSince(const v1::Result& then, std::uint64_t uid, std::uint64_t version) {
  if (then.map_uid() == 0 || uid == 0) return {};  // No map answered.
  if (then.map_uid() != uid) return "The map has been removed and made again since this query.";
  if (then.map_version() >= version) return {};
  return fmt::format("The map has changed since this query: version {} then, {} now.",
                     then.map_version(), version);
}

void WatchModel::Update(bool wanted, const MapCopy* map) {
  std::string layout = map != nullptr ? map->info().layout().SerializeAsString() : "";
  if (filter != applied_ || layout != layout_) {
    layout_ = std::move(layout);
    sightings_ = {};
    heat_ = map != nullptr ? TrafficHeat(*map) : TrafficHeat();
  }
  if (filter != applied_) {
    applied_ = filter;
    feed_.reset();
    log_ = {};
    paused = false;
  }
  if (!wanted || paused || features_ != connection_.features()) feed_.reset();
  features_ = connection_.features();
  if (!feed_) listening_ = false;
  if (wanted && !paused) Listen(map);
  if (wanted) ExplainPicked(map);

  if (auto results = replay_job_.Take(); results && !results->empty()) {
    v1::Result& result = replayed_.emplace(std::move(results->front()));
    if (result.path().has_trace()) {
      trace_.Load(std::move(*result.mutable_path()->mutable_trace()));
      trace_.TogglePlay();
    }
  }
}

void WatchModel::ExplainPicked(const MapCopy* map) {
  if (picked_ && map != nullptr && picked_->request().map() == map_) {
    const std::pair state{map->info().uid(), map->info().version()};
    if (std::exchange(explained_on_, state) != state) {
      explainer_.Explain(ReplayRequest(*picked_, /*trace=*/false), picked_->result());
    }
  }
  explainer_.Update();
}

void WatchModel::Listen(const MapCopy* map) {
  constexpr double kRetrySeconds = 1;
  if (!feed_) {
    if (!connection_.connected() || connection_.now() < retry_at_) return;
    QueryWatch watch = connection_.client().WatchQueries(filter.ToRequest(map_));
    feed_.emplace(
        connection_.background(), [watch]() mutable { return watch.Next(); },
        [watch]() mutable { watch.Cancel(); });
  }
  for (auto& response : feed_->Take()) {
    status_ = response.status();
    listening_ = response.ok();
    if (!response.ok()) {
      feed_.reset();
      retry_at_ = connection_.now() + kRetrySeconds;
      continue;
    }
    for (const auto& entry : log_.Add(*std::move(response), connection_.now(), filter.read_only)) {
      if (map == nullptr || entry.record->request().map() != map_) continue;
      RecordShape shape = RecordShape::Of(*entry.record, map->info().layout());
      heat_.Add(shape);
      sightings_.Add({entry, std::move(shape)});
    }
  }
  sightings_.Expire(connection_.now());
}

void WatchModel::Pick(std::shared_ptr<const v1::QueryRecord> record) {
  picked_ = std::move(record);
  if (picked_) paused = true;
  replay_job_ = {};
  replayed_.reset();
  explainer_.Forget();
  explained_on_ = {};
  trace_.Load({});
}

void WatchModel::Replay() {
  if (!picked_) return;
  trace_.Load({});
  const v1::Group request =
      ReplayRequest(*picked_, connection_.CanTrace(picked_->request().algorithm()));
  replay_job_.Start(connection_.background(),
                    [client = connection_.client(), request] { return client.Answer(request); });
}

}  // namespace wayline::viewer
