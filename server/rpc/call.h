#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/sync_stream.h>

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "server/rpc/gate.h"
#include "server/rpc/wire_bytes.h"

namespace wayline::server {

// Messages pass as bytes, so that they are parsed within the memory budget, a malformed one can be
// told from the end of the stream, and workers can serialise results in parallel.
using ByteStream = grpc::ServerReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

// One call that the gate has let in. One thread may read while another writes.
class Call {
 public:
  Call(Gate& gate, Access access, grpc::ServerContext& context, ByteStream& stream)
      : gate_(gate), access_(access), context_(context), stream_(stream) {}

  // The next request, or false after the last. A client that is slow to send it is cut off.
  template <typename Request>
  absl::StatusOr<bool> Read(Parsed<Request>& request) {
    grpc::ByteBuffer bytes;
    if (!gate_.Transfer(context_, [&] { return stream_.Read(&bytes); })) return false;
    if (absl::Status status = request.ParseFrom(bytes); !status.ok()) return status;
    return true;
  }
  // Likewise, but unparsed, and the client may take as long as it likes.
  bool AwaitBytes(grpc::ByteBuffer& bytes) { return stream_.Read(&bytes); }

  // False if the client has gone, or was cut off for not reading.
  bool Write(const grpc::ByteBuffer& bytes) {
    return gate_.Transfer(context_, [&] { return stream_.Write(bytes); });
  }
  bool Write(const google::protobuf::Message& response) {
    return Write(response.SerializeAsString());
  }
  bool Write(std::string serialised) {
    const OutgoingBytes bytes(std::move(serialised));
    const grpc::Slice whole = bytes.SliceOf(bytes.view());
    return Write(grpc::ByteBuffer(&whole, 1));
  }

  // A long call asks now and then, so that withdrawing its token ends it.
  absl::Status Authorize() const { return gate_.Authorize(context_, access_); }
  bool cancelled() const { return context_.IsCancelled(); }
  void Cancel() { context_.TryCancel(); }
  std::string peer() const { return context_.peer(); }

 private:
  Gate& gate_;
  const Access access_;
  grpc::ServerContext& context_;
  ByteStream& stream_;
};

}  // namespace wayline::server
