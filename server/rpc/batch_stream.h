#pragma once

#include "absl/status/status.h"
#include "server/rpc/backend.h"

namespace wayline::server {

class Call;

// The body of PathService.StreamBatches. Returns when no batch is in flight any more.
absl::Status ServeBatchStream(const Backend& backend, Call& call);

}  // namespace wayline::server
