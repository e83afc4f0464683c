#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/storage/store.h"

namespace wayline::server {

struct BackupReport {
  std::size_t maps = 0;              // How many were copied.
  std::vector<std::string> damaged;  // A message for each map that was left out.
};

// These open an embedded store whether or not a server has it open, and for nothing else.
absl::StatusOr<std::unique_ptr<Store>> OpenSqliteForBackup(const std::filesystem::path& directory);
absl::StatusOr<std::unique_ptr<Store>> OpenSqliteForRestore(const std::filesystem::path& directory);

// Copies the store as it is at one moment into a new file, while servers go on using it. The file
// appears only when it is whole, and can be restored to either kind of store. It has the
// earliest format that can hold the maps.
absl::StatusOr<BackupReport> BackUp(Store& store, const std::filesystem::path& file);

// Adds all the maps of a backup and says how many, or adds none if a name is taken or one is
// damaged. They get new uids, since their versions may since have meant other cells.
absl::StatusOr<std::size_t> Restore(const std::filesystem::path& file, Store& store);

// What a check found out about a stored map.
struct StoredMapVerdict {
  absl::Status fault;  // Why it cannot be read, if it cannot.
};

// Checks each record of a map. Bases in `sound_bases` are skipped, and sound ones are added. It
// fails if there is no memory for the check, which says nothing about the map.
absl::StatusOr<StoredMapVerdict> VerifyStoredMap(StoreReader& reader, const MapHead& head,
                                                 std::set<std::uint64_t>& sound_bases);

}  // namespace wayline::server
