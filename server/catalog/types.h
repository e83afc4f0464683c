#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "server/spaces/profile.h"
#include "server/storage/change.h"
#include "server/world/features.h"
#include "server/world/snapshot.h"

namespace wayline::server {

class MapBody;
using BodyPtr = std::shared_ptr<const MapBody>;

struct CatalogOptions {
  int max_map_side = 8192;
  // Those in the store and this server's ephemeral ones, forks included.
  std::size_t max_maps = 20'000;
  // For cells, obstacles, links and histories, which also get at most three quarters of the memory
  // budget. Past it the durable maps used least recently are unloaded, and what still does not fit
  // is refused.
  std::size_t max_memory_bytes = std::size_t{2} << 30;
  // For all the uploads in progress.
  std::size_t max_upload_bytes = std::size_t{256} << 20;
  // The sum of the areas that one edit names, and of those of one map's obstacles.
  std::int64_t max_edit_cells = std::int64_t{1} << 26;
  std::size_t max_obstacles = 16'384;  // On one map.
  // How long a map call waits for its `min_version`.
  std::chrono::milliseconds version_wait{2000};
  // Of an ephemeral map that states none.
  std::chrono::seconds default_lease{600};
  // How long a request id is remembered.
  std::chrono::seconds request_id_lifetime{600};
  // Each map's recent changes. A watcher that is further behind gets a snapshot.
  std::size_t watch_history_bytes = std::size_t{1} << 20;
  // A checkpoint is written after this many edits of a map.
  std::size_t checkpoint_edits = 1000;

  // Called when a map in memory is removed or its lease ends. It must not call the catalog.
  std::function<void(std::uint64_t uid)> on_removed;
};

struct Lifetime {
  bool ephemeral = false;
  std::chrono::milliseconds idle_lease{0};  // 0 takes the default.
};

struct PutOptions {
  Lifetime lifetime;
  bool replace = false;
  // Obstacles and links that the first version has.
  std::vector<Change> furnishings;
};

// Holds if a unit at `from` can reach `to`.
struct Connection {
  Place from;
  Place to;
  Profile profile;
  // On a mesh, in place of `from` and `to`. They are placed as the ends of a link are.
  std::optional<std::array<Point3, 2>> on_mesh;
};

// Conditions and the request id are unset when 0 or empty.
struct Edit {
  std::vector<Change> changes;
  std::string request_id;
  std::uint64_t if_version = 0;
  std::uint64_t if_uid = 0;
  std::vector<Connection> keep_connected;
  // Removing an obstacle or a link that is not there is then no error.
  bool ignore_missing = false;
  Features features = Features::All();
};

struct EditResult {
  std::uint64_t uid = 0;
  std::uint64_t version = 0;
  bool repeated_request = false;
};

// How much a mesh holds as it was put.
struct MeshLayout {
  std::size_t vertices = 0;
  std::size_t polygons = 0;
  std::size_t corners = 0;
  std::size_t detail_triangles = 0;
  double join_height = 0;
  Box3 bounds;
};

// What no edit changes.
struct MapLayout {
  Topology topology = Topology::kSquareGrid;
  int width = 0;  // Of one floor. 0 for a mesh.
  int height = 0;
  int floors = 1;
  Placement placement;
  std::vector<Terrain> legend;
  MeshLayout mesh;
};

// All that is known of a map without its cells.
struct MapInfo {
  std::string name;
  std::uint64_t uid = 0;
  std::uint64_t version = 0;
  MapLayout layout;  // Its legend is empty if it cannot be read.
  std::int64_t blocked_cells = 0;
  std::size_t links = 0;
  Lifetime lifetime;
  std::string forked_from;
  // Both are null in a listing, for a map that is not in memory.
  SnapshotPtr snapshot;
  BodyPtr body;
  absl::Status damage;             // Why the stored map cannot be read.
  std::vector<std::string> notes;  // From a put: what it left out or had to decide.
};

// What a watcher holds.
struct WatchCursor {
  // A cursor without a digest is taken at its word.
  bool IsAt(std::uint64_t other_version, std::uint64_t other_digest) const {
    return version == other_version && (digest == 0 || digest == other_digest);
  }

  std::uint64_t uid = 0;
  std::uint64_t version = 0;
  std::uint64_t digest = 0;
};

struct CatalogStats {
  std::string_view store_kind;  // "sqlite" or "postgresql".
  bool store_available = true;
  std::size_t maps_loaded = 0;  // Ephemeral ones included.
  std::size_t ephemeral_maps = 0;
  std::size_t bytes = 0;  // What counts toward `max_memory_bytes`.
  std::uint64_t edits_applied = 0;
  std::uint64_t edits_refused = 0;
  std::uint64_t loads = 0;
  std::uint64_t unloads = 0;
};

// Refuses all but 1 to 128 letters, digits, ".", "_" and "-".
absl::Status CheckMapName(std::string_view name);

}  // namespace wayline::server
