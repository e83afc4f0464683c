#pragma once

#include <filesystem>

#include "absl/status/status.h"
#include "server/catalog/catalog.h"

namespace wayline::server {

// Puts each map file of the folder whose name the catalog does not have yet. A file that cannot be
// imported is logged as an error and the others go on; only an unreadable folder fails.
absl::Status ImportMaps(const std::filesystem::path& folder, Catalog& catalog);

}  // namespace wayline::server
