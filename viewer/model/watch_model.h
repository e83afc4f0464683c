#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "viewer/model/connection.h"
#include "viewer/model/explainer.h"
#include "viewer/model/feed.h"
#include "viewer/model/map_copy.h"
#include "viewer/model/sightings.h"
#include "viewer/model/trace_player.h"
#include "viewer/model/traffic_heat.h"
#include "viewer/model/traffic_log.h"

namespace wayline::viewer {

// The server applies it before sampling, so a rare query is not lost among common ones.
struct WatchFilter {
  enum class Outcome { kAny, kFound, kPartial, kNone, kError };

  v1::WatchQueriesRequest ToRequest(const std::string& map) const;

  std::string seeker;
  std::string algorithm;
  Outcome outcome = Outcome::kAny;
  bool all_maps = false;
  bool read_only = false;  // Also show read-only queries, such as this viewer's.

  friend bool operator==(const WatchFilter&, const WatchFilter&) = default;
};

// The recorded request on the map as it is now, on a copy of its seeker's state.
v1::Group ReplayRequest(const v1::QueryRecord& record, bool trace);

// How the map that answered `then` differs from the given one, in words. Empty if it does not.
std::string MapChangeSince(const v1::Result& then, std::uint64_t uid, std::uint64_t version);

// Other clients' queries on one map.
class WatchModel {
 public:
  WatchModel(const Connection& connection, std::string map)
      : connection_(connection), map_(std::move(map)) {}

  // The stream is open only while `wanted` and not paused. A new filter starts a new log.
  // `map` is null until it has arrived.
  void Update(bool wanted, const MapCopy* map);

  const TrafficLog& log() const { return log_; }
  // These two hold only what was asked of this map.
  const Sightings& sightings() const { return sightings_; }
  TrafficHeat& heat() { return heat_; }
  // The server has begun to report.
  bool listening() const { return listening_; }
  const absl::Status& status() const { return status_; }

  // Pauses, unless `record` is null.
  void Pick(std::shared_ptr<const v1::QueryRecord> record);
  const v1::QueryRecord* picked() const { return picked_.get(); }
  // Of the picked query, on the map as it is now.
  const Explainer& explainer() const { return explainer_; }

  // Sends the picked query again, and plays its trace.
  void Replay();
  bool replaying() const { return replay_job_.running(); }
  const v1::Result* replayed() const { return replayed_ ? &*replayed_ : nullptr; }
  TracePlayer& trace() { return trace_; }

  WatchFilter filter;
  bool paused = false;

 private:
  void Listen(const MapCopy* map);
  void ExplainPicked(const MapCopy* map);

  const Connection& connection_;
  std::string map_;

  WatchFilter applied_;
  std::optional<Feed<v1::WatchQueriesResponse>> feed_;
  Features features_;  // Of the feed.
  double retry_at_ = 0;
  bool listening_ = false;
  absl::Status status_;
  TrafficLog log_;
  Sightings sightings_;
  TrafficHeat heat_;
  std::string layout_;  // Of the map that those two lie on.

  std::shared_ptr<const v1::QueryRecord> picked_;
  Job<Results> replay_job_;
  std::optional<v1::Result> replayed_;
  TracePlayer trace_;
  Explainer explainer_{connection_};
  std::pair<std::uint64_t, std::uint64_t> explained_on_;  // The uid and the version.
};

}  // namespace wayline::viewer
