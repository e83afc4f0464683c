#pragma once

#include <atomic>
#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/catalog/catalog.h"
#include "wayline/v1/maps.pb.h"

namespace wayline::server {

// Receives maps, within one budget of memory for all uploads in progress. An upload is charged for
// what it has sent, so a header alone holds nothing. Thread-safe.
class MapUploads {
 public:
  explicit MapUploads(Catalog& catalog) : catalog_(catalog) {}

  // Puts the map if all of it comes. `read` gives the next message, and false at the end.
  // `check` is asked after each of those; its error ends the upload.
  absl::StatusOr<MapInfo> Receive(absl::FunctionRef<bool(v1::PutMapRequest&)> read,
                                  absl::FunctionRef<absl::Status()> check);

 private:
  Catalog& catalog_;
  std::atomic<std::size_t> bytes_in_progress_ = 0;
};

}  // namespace wayline::server
