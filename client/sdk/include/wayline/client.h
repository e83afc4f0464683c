// The Wayline SDK. The messages are those of proto/wayline/v1, which documents each field.
//
//   absl::StatusOr<wayline::Client> client = wayline::Client::Connect();
//   wayline::v1::Batch batch;
//   wayline::AddPath(wayline::AddGroup(batch, "dungeon"), {1, 1}, {40, 25});
//   wayline::PendingBatch pending = client->Submit(std::move(batch));
//   ...
//   if (pending.Ready()) Use(pending.Take());  // On a later tick.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "wayline/cells.h"
#include "wayline/compact_field.h"
#include "wayline/explanations.h"
#include "wayline/features.h"
#include "wayline/hexes.h"
#include "wayline/map_data.h"
#include "wayline/mesh_data.h"
#include "wayline/mesh_requests.h"
#include "wayline/options.h"
#include "wayline/pending_batch.h"
#include "wayline/requests.h"
#include "wayline/results.h"
#include "wayline/units.h"
#include "wayline/v1/admin.pb.h"
#include "wayline/v1/maps.pb.h"
#include "wayline/v1/paths.pb.h"
#include "wayline/v1/seekers.pb.h"
#include "wayline/watch.h"

namespace wayline {

namespace internal {
class Route;
}

enum class ConnectionState { kConnecting, kConnected, kDisconnected };

// A handle to one server, or to one proxy before many. Thread-safe, and cheap to copy: copies share
// their connections. When the last one goes, its unanswered queries end as `cancelled`.
//
// Only Submit, state, and the With and Watch functions return without waiting for the server.
class Client {
 public:
  // Fails only on bad options. The connection is made in the background, and remade with backoff.
  static absl::StatusOr<Client> Connect(ClientOptions options = ClientOptions::FromEnvironment());

  // A client whose calls carry another routing key and whose batches have their own stream. Use one
  // key for each zone or match.
  Client WithRoute(std::string_view key) const;
  // A client that opts into these features in place of this one's. It shares the stream.
  Client WithFeatures(Features features) const;

  const ClientOptions& options() const;
  ConnectionState state() const;

  // Batches. Every query ends in an answer or an error. After a broken connection, those without an
  // answer are sent again, unless they may already have changed a seeker.

  PendingBatch Submit(v1::Batch batch) const;
  // `on_done` gets the results, and Take() none.
  PendingBatch Submit(v1::Batch batch, ResultsCallback on_done) const;
  // Submit, then Take.
  Results Answer(v1::Batch batch) const;
  Results Answer(v1::Group group) const;
  // One path by `auto`. "There is no path" is an answer, not a failure.
  absl::StatusOr<v1::PathAnswer> FindPath(std::string_view map, Cell start, Cell goal) const;

  // The whole field, or its window, with the chunks merged.
  absl::StatusOr<v1::GetFlowFieldResponse> GetFlowField(
      const v1::GetFlowFieldRequest& request) const;
  // The same at a byte a position, and a float too if the request's form asks for that.
  absl::StatusOr<CompactField> GetCompactField(v1::GetFlowFieldRequest request) const;
  absl::StatusOr<std::vector<v1::Algorithm>> ListAlgorithms() const;

  // Maps.

  // `cells` holds the terrain ids row by row and floor by floor, and travels in chunks.
  absl::StatusOr<v1::MapInfo> PutMap(const v1::PutMapHeader& header,
                                     std::span<const std::uint8_t> cells) const;
  // The map appears with its obstacles and links, or not at all.
  absl::StatusOr<v1::MapInfo> PutMap(const v1::PutMapHeader& header,
                                     std::span<const std::uint8_t> cells,
                                     const v1::Furnishings& furnishings) const;
  absl::StatusOr<v1::MapInfo> GetMap(std::string_view name, std::uint64_t min_version = 0) const;
  absl::StatusOr<MapData> ReadMap(std::string_view name, std::uint64_t min_version = 0) const;
  // What PutMap takes to make the same map again.
  absl::StatusOr<MapParts> ExportMap(std::string_view name, std::uint64_t min_version = 0) const;
  absl::StatusOr<std::vector<v1::MapInfo>> ListMaps() const;
  absl::Status DeleteMap(std::string_view name, std::uint64_t if_uid = 0) const;
  // An edit without a request id is given one, so that it applies once however often it is resent.
  // kAborted means that a condition was not met.
  absl::StatusOr<v1::EditMapResponse> EditMap(v1::EditMapRequest edit) const;
  absl::StatusOr<v1::MapInfo> ForkMap(std::string_view name, std::string_view new_name,
                                      const v1::Lifetime& lifetime = {},
                                      std::uint64_t min_version = 0) const;
  absl::StatusOr<std::vector<v1::Obstacle>> ListObstacles(std::string_view map) const;
  absl::StatusOr<std::vector<v1::Link>> ListLinks(std::string_view map) const;

  // Meshes, which need MeshFeatures(). The calls above that do not deal in cells take them too.

  // Of the header's layout it takes the legend and the join height, and fills in the rest.
  // The reply has the map, and notes on what was left out.
  absl::StatusOr<v1::PutMapResponse> PutMesh(const v1::PutMapHeader& header, const Mesh& mesh,
                                             const v1::Furnishings& furnishings = {}) const;
  absl::StatusOr<MeshData> ReadMesh(std::string_view name, std::uint64_t min_version = 0) const;
  absl::StatusOr<std::vector<v1::MeshObstacle>> ListMeshObstacles(std::string_view map) const;
  absl::StatusOr<std::vector<v1::MeshLink>> ListMeshLinks(std::string_view map) const;
  absl::StatusOr<v1::PathAnswer> FindMeshPath(std::string_view map, Vector3 start,
                                              Vector3 goal) const;

  // Seekers. An empty `map` means those that steer without one.

  absl::StatusOr<std::vector<v1::SeekerInfo>> ListSeekers(std::string_view map) const;
  absl::StatusOr<v1::GetSeekerResponse> GetSeeker(std::string_view map, std::string_view id) const;
  // Both return how many seekers had state.
  absl::StatusOr<std::uint64_t> ReleaseSeekers(std::string_view map,
                                               std::span<const std::string> ids) const;
  absl::StatusOr<std::uint64_t> ReleaseAllSeekers(std::string_view map) const;

  // Watching. Each watch has a connection of its own, so that an unread one holds up nothing.

  // Every version after the given one; with none given, a snapshot first. With the version's
  // digest, as MapData keeps it, a version that a failover has lost is answered by a snapshot too.
  MapWatch WatchMap(std::string_view name, std::uint64_t uid = 0, std::uint64_t version = 0,
                    std::uint64_t digest = 0) const;
  QueryWatch WatchQueries(const v1::WatchQueriesRequest& filter) const;

  absl::StatusOr<v1::GetStatusResponse> GetStatus() const;

 private:
  explicit Client(std::shared_ptr<internal::Route> route) : route_(std::move(route)) {}

  std::shared_ptr<internal::Route> route_;
};

}  // namespace wayline
