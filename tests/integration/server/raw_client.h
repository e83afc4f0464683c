#pragma once

#include <grpcpp/client_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/sync_stream.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "tests/support/eventually.h"
#include "tests/support/server_process.h"

namespace wayline::test {

// A call of any method, in bytes and on a connection of its own: what the SDK would never send.
class RawCall {
 public:
  RawCall(const ServerProcess& server, const std::string& method, const std::string& token = "");
  // Vanishes, unless Finish was called.
  ~RawCall();

  bool Write(const std::string& message);
  std::optional<std::string> Read();
  // Ends the requests, and skips the responses that are left.
  grpc::Status Finish();

 private:
  std::string method_;
  grpc::ClientContext context_;
  std::shared_ptr<grpc::Channel> channel_;
  std::unique_ptr<grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>> stream_;
  bool finished_ = false;
};

inline constexpr const char* kStreamBatches = "/wayline.v1.PathService/StreamBatches";

// As a serialised StreamBatchesRequest.
std::string StreamRequest(const v1::Batch& batch);

// Puts the map "open", and gives a batch whose one search on it takes many minutes.
v1::Batch EndlessBatch(const ServerProcess& server);

}  // namespace wayline::test
