#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/catalog/delta.h"
#include "server/catalog/types.h"
#include "server/storage/change.h"
#include "server/storage/store.h"

// The seam between the catalog and a kind of map. The catalog deals with names, versions, the log,
// forks, watchers and replicas, and asks a MapBody about all that depends on the map's shape. Each
// kind has a folder, and a line in map_kinds.cc.

namespace wayline::server {

// In order of placing. Their terrains are ids.
using Obstacles = std::vector<std::shared_ptr<const Obstacle>>;

// Whether removing an obstacle or a link that is not there refuses the edit.
enum class IfMissing : std::uint8_t { kRefuse, kIgnore };

struct EditedBody {
  BodyPtr body;
  // The positions of the changes that were ignored, in order.
  std::vector<std::size_t> ignored;
  // What applying the changes again would take. At 1, reading a checkpoint is surely quicker.
  double replay_work = 0;
};

// A map as it was put. It and its forks are stored as their differences from this. Immutable.
class BaseMap {
 public:
  explicit BaseMap(std::uint64_t id) : id_(id) {}
  virtual ~BaseMap() = default;

  std::uint64_t id() const { return id_; }

  // The layout record must begin with the topology.
  virtual StoredBase Encode() const = 0;
  // The map after a checkpoint and the edit records that follow it. It shares what it can with the
  // other maps in memory.
  virtual absl::StatusOr<EditedBody> Restore(std::string_view checkpoint,
                                             std::span<const std::string> log) const = 0;

 private:
  std::uint64_t id_;
};
using BasePtr = std::shared_ptr<const BaseMap>;

// What one version of a map holds. Immutable, and shared by forks. Its parts charge themselves to
// the memory budget (counted.h).
class MapBody {
 public:
  virtual ~MapBody() = default;

  virtual BasePtr base() const = 0;
  virtual const MapLayout& layout() const = 0;
  // The store keeps this too, and a load checks it.
  virtual std::int64_t BlockedCells() const = 0;
  virtual std::size_t link_count() const = 0;
  virtual std::size_t obstacle_count() const = 0;
  // These two are empty unless it is made of cells.
  virtual const Obstacles& obstacles() const = 0;
  // Up to `limit` links whose names follow `name`, in order.
  virtual std::vector<PlacedLink> LinksAfter(std::string_view name, std::size_t limit) const = 0;

  // Applies all of the changes or says why not. They have passed CheckEdit.
  virtual absl::StatusOr<EditedBody> Apply(std::span<const Change> changes,
                                           IfMissing if_missing) const = 0;
  // What a watcher of `before`, an earlier version, must be told. It may stop once it has passed
  // `max_bytes`.
  virtual Delta ChangesSince(const MapBody& before, std::size_t max_bytes) const = 0;

  // How it differs from its base.
  virtual std::string EncodeCheckpoint() const = 0;
  // The same map on a new base, which holds as much of it as a base can.
  virtual BodyPtr Rebase() const = 0;

  // Gives the snapshot what queries read.
  virtual void ShowIn(MapSnapshot& snapshot) const = 0;
  // Binds the default profile, so that forks start from what that derives.
  virtual void PrepareForForks() const = 0;
  // Binds the connection's profile. kAborted if the unit could not get there.
  virtual absl::Status CheckConnected(const Connection& connection) const = 0;
};

// How the stored records of a kind of map are read. Errors are those of RecordReader.
struct MapKind {
  absl::StatusOr<MapLayout> (*decode_layout)(std::string_view record);
  absl::StatusOr<BasePtr> (*decode_base)(std::uint64_t id, const StoredBase& stored);
  // Whether it could be read, without its base.
  absl::Status (*verify_checkpoint)(std::string_view record);
};

// The kind whose topology the layout record names.
absl::StatusOr<const MapKind*> KindOf(std::string_view layout_record);

// The error for removing what is not there. `what` is "obstacle" or "link".
absl::Status Missing(std::string_view what, std::string_view name);

// Says of a stored map that it "is damaged" or "was made by a newer release", with the cause.
// A lack of memory is no such cause.
absl::Status UnreadableMap(std::string_view name, const absl::Status& cause);

}  // namespace wayline::server
