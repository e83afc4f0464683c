#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "server/rpc/backend.h"
#include "wayline/v1/watch.pb.h"

namespace wayline::server {

// The body of WatchService.WatchMap. `write` returns false once the client has gone. `check` is
// called at least four times a second while nothing is being written; its error ends the stream.
absl::Status StreamMapChanges(const Backend& backend, const v1::WatchMapRequest& request,
                              absl::FunctionRef<bool(const v1::WatchMapResponse&)> write,
                              absl::FunctionRef<absl::Status()> check);

}  // namespace wayline::server
