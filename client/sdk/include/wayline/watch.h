#pragma once

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "wayline/v1/watch.pb.h"

namespace wayline {

namespace internal {
template <typename Update>
class WatchSource {
 public:
  virtual ~WatchSource() = default;
  virtual absl::StatusOr<Update> Next() = 0;
  virtual void Cancel() = 0;
};
}  // namespace internal

// A stream of updates that one thread reads. Copies refer to the same stream.
template <typename Update>
class Watch {
 public:
  explicit Watch(std::shared_ptr<internal::WatchSource<Update>> source)
      : source_(std::move(source)) {}

  // Blocks until the next update; the first call opens the stream. A broken stream is resumed.
  // Fails with kUnavailable if the server stays away for the connect timeout: call again to go on
  // from the same place. kCancelled follows Cancel(), and kNotFound the map's removal.
  absl::StatusOr<Update> Next() { return source_->Next(); }

  // Ends the watch for good. Safe from any thread, also while Next() blocks.
  void Cancel() { source_->Cancel(); }

 private:
  std::shared_ptr<internal::WatchSource<Update>> source_;
};

// Each update is one whole version, never `continued`. MapData or MeshData applies it.
using MapWatch = Watch<v1::WatchMapResponse>;
using QueryWatch = Watch<v1::WatchQueriesResponse>;

}  // namespace wayline
