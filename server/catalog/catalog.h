#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/catalog/map_body.h"
#include "server/catalog/types.h"
#include "server/index/index_builder.h"
#include "server/storage/store.h"
#include "server/world/snapshot.h"

namespace wayline::server {

class MapWatch;
struct MeshSource;

// The named maps. Each change is validated, stored, published and only then acknowledged.
// Thread-safe; changes to one map are serialised, and readers never wait for them.
//
// Any call may fail with kUnavailable if it needs a store that is away, with kDataLoss if it needs
// a damaged map, with kUnimplemented if it needs one that a newer release made, and with
// kResourceExhausted at the cap on maps or memory.
class Catalog {
 public:
  using Options = CatalogOptions;
  using Deadline = std::chrono::steady_clock::time_point;

  // `indexes` must outlive the catalog. Maps load on first use.
  static absl::StatusOr<std::unique_ptr<Catalog>> Open(std::unique_ptr<Store> store,
                                                       IndexBuilder& indexes, Options options);
  ~Catalog();

  // The latest version, or null if the map is not in memory. Never waits for a writer or the store.
  // Like every use of a map, it renews the lease.
  SnapshotPtr Peek(std::string_view name);

  // Loads the map if need be, and waits until `deadline` for `min_version`, also of a map that
  // does not exist yet. kNotFound lists some that do; kFailedPrecondition means that the version
  // never came.
  absl::StatusOr<SnapshotPtr> Get(std::string_view name, std::uint64_t min_version,
                                  Deadline deadline);
  // As Get, but first asks a shared store for news, if it is there.
  absl::StatusOr<MapInfo> Describe(std::string_view name, std::uint64_t min_version = 0);
  // Up to `limit` maps whose names follow `after`, in order. Loads none.
  absl::StatusOr<std::vector<MapInfo>> List(std::string_view after, std::size_t limit);
  // Likewise, of a grid. A mesh's are in its snapshot, which Describe gives.
  absl::StatusOr<std::vector<Obstacle>> ListObstacles(std::string_view name, std::string_view after,
                                                      std::size_t limit,
                                                      const Features& features = Features::All());
  absl::StatusOr<std::vector<PlacedLink>> ListLinks(std::string_view name, std::string_view after,
                                                    std::size_t limit);

  // kAlreadyExists if the name is taken and not to be replaced.
  absl::StatusOr<MapInfo> Put(std::string_view name, BodyPtr body, const PutOptions& options = {});
  // The same for a grid, whose size it checks.
  absl::StatusOr<MapInfo> Put(std::string_view name, ContentPtr content,
                              const PutOptions& options = {});
  // The same for a mesh, which it checks and joins. A link with an end off the mesh is left out,
  // with a note.
  absl::StatusOr<MapInfo> PutMesh(std::string_view name, MeshSource source,
                                  PutOptions options = {});
  absl::StatusOr<MapInfo> Fork(std::string_view name, std::string_view new_name,
                               const Lifetime& lifetime = {}, std::uint64_t min_version = 0);
  // Applies all of the edit or nothing. kAborted means that a condition was not met, and kNotFound
  // that there is no such map or that it has another uid.
  absl::StatusOr<EditResult> Apply(std::string_view name, const Edit& edit);
  absl::Status Remove(std::string_view name, std::uint64_t if_uid = 0);

  // Follows a map from a cursor, or from a snapshot. The watch must not outlive the catalog.
  absl::StatusOr<std::unique_ptr<MapWatch>> Watch(std::string_view name, WatchCursor cursor = {},
                                                  const Features& features = Features::All());

  const Options& options() const;
  IndexStatus IndexOf(const SnapshotPtr& snapshot) const;
  // Cheap, and never waits for the store.
  CatalogStats Stats() const;

  // Ends all waits and watches, now and later, with kUnavailable. Everything else goes on working.
  void Stop();

 private:
  struct Parts;
  explicit Catalog(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace wayline::server
