#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/storage/store.h"

namespace wayline::server {

// Both create the store if it is missing, and refuse one of a newer format.

// The embedded store. Refuses a directory that another server has open.
absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::filesystem::path& directory);

// A store that any number of servers share. libpq's PG* variables fill in what `url` leaves out.
absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(const std::string& url);

}  // namespace wayline::server
