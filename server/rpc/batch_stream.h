#pragma once

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/sync_stream.h>

#include "absl/status/status.h"
#include "server/rpc/backend.h"

namespace wayline::server {

// Messages are bytes here, so that workers can serialise results in parallel, and so that a
// malformed request can be told from the end of the stream.
using ByteStream = grpc::ServerReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

// The body of PathService.StreamBatches. Returns when no batch is in flight any more.
absl::Status ServeBatchStream(const Backend& backend, grpc::ServerContext& call,
                              ByteStream& stream);

}  // namespace wayline::server
