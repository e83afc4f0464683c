#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/storage/format.h"

namespace wayline::server {

class Database;
class Sql;

// A fresh uid or base id: random, never 0, and below 2^53 so that JSON carries it.
std::uint64_t NewStoreId();

// A stored map is a base, which its forks share, a checkpoint of how it differs from that base, and
// a log of the edits since. Strings that are not names hold records (record_io.h).
struct MapHead {
  std::string name;
  std::uint64_t uid = 0;
  std::uint64_t version = 0;
  std::uint64_t base = 0;
  std::uint64_t checkpoint_version = 0;
  std::int64_t blocked_cells = 0;
  std::string forked_from;

  bool operator==(const MapHead&) const = default;
};

struct StoredBase {
  std::string layout;
  std::string cells;
};

// An edit that was applied under a request id.
struct Receipt {
  std::string request_id;
  std::uint64_t version = 0;
  std::uint32_t fingerprint = 0;  // Of its changes.
  std::chrono::system_clock::time_point expires;
};

// What one transaction does to one map.
struct MapWrite {
  MapHead head;  // As it will be.
  bool remove = false;
  // Set when the map is created or replaced, which empties its log. If the store lacks
  // `head.base`, this is called for it.
  std::function<StoredBase()> new_base;
  std::optional<std::string> checkpoint;  // Of `head.checkpoint_version`.
  std::vector<std::string> edits;         // The last one makes `head.version`.
  std::vector<Receipt> receipts;
  std::uint64_t digest = 0;          // Of `head.version`. With 0, readers work one out (digest.h).
  std::optional<std::size_t> links;  // How many it has, if that changes. A new map has none.
};

// The store at one moment. Valid only inside the call that it is given to. A method that fails
// unwinds to that call, which returns the error.
class StoreReader {
 public:
  explicit StoreReader(Sql& sql) : sql_(sql) {}

  StoreFormat Format();

  std::optional<MapHead> Head(std::string_view name);
  // In order of name.
  std::vector<MapHead> HeadsAfter(std::string_view name, std::size_t limit);
  std::size_t CountMaps();
  std::size_t CountLinks(const MapHead& head);

  // These three are empty if the record is missing.
  std::string Layout(std::uint64_t base);
  std::string Cells(std::uint64_t base);
  std::string Checkpoint(const MapHead& head);
  // The edits that lead from `version` to the head, unless the log lacks one of them.
  std::optional<std::vector<std::string>> EditsAfter(const MapHead& head, std::uint64_t version);

  // Of the head's version (digest.h).
  std::uint64_t Digest(const MapHead& head);

  // Neither gives a receipt that has expired.
  std::optional<Receipt> FindReceipt(const MapHead& head, std::string_view request_id);
  std::vector<Receipt> Receipts(const MapHead& head);

  // Stops the unwinding of kDataLoss from `reads`, so that the caller can tell which map it hit.
  absl::Status CatchingDamage(const std::function<void()>& reads);

 private:
  Sql& sql_;
  std::optional<StoreFormat> format_;
};

// The durable maps, in SQLite or PostgreSQL (see open.h). Thread-safe. Errors are kUnavailable for
// a store that is away, full or failing, and kDataLoss for one that is damaged.
class Store {
 public:
  // Given the name of a map that another server changed, or nothing if any may have changed.
  using Listener = std::function<void(std::optional<std::string> name)>;

  // Creates the tables, or checks their format.
  static absl::StatusOr<std::unique_ptr<Store>> Open(std::unique_ptr<Database> database);
  ~Store();

  // "sqlite" or "postgresql".
  std::string_view kind() const;
  // Whether other servers may write to it.
  bool shared() const;
  // False from a failure until the store next works.
  bool available() const;

  absl::Status Read(const std::function<absl::Status(StoreReader&)>& read);

  // Keeps other servers from changing the map, calls `decide` once, and commits what that returns,
  // if anything, moving the store to the format that its records need. The write is synced when
  // this returns. Within one process, the caller must serialise the updates of a name.
  using Decide = std::function<absl::StatusOr<std::optional<MapWrite>>(StoreReader&)>;
  absl::Status Update(std::string_view name, const Decide& decide);

  // Adds the maps that `next` gives until it gives nothing, in one transaction. kAlreadyExists if a
  // name is taken. Nothing else in the process may be writing.
  absl::Status Import(const std::function<std::optional<MapWrite>()>& next);

  absl::Status DropExpiredReceipts();

  // The listener is called on a thread of the store's. Null ends the calls.
  void Listen(const Listener& listener);

 private:
  explicit Store(std::unique_ptr<Database> database);

  std::unique_ptr<Database> database_;
};

}  // namespace wayline::server
