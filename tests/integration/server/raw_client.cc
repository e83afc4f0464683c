#include "tests/integration/server/raw_client.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

namespace wayline::test {

RawCall::RawCall(const ServerProcess& server, const std::string& method, const std::string& token)
    : method_(method) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  channel_ =
      grpc::CreateCustomChannel(server.address(), grpc::InsecureChannelCredentials(), arguments);
  if (!token.empty()) context_.AddMetadata("authorization", "Bearer " + token);
  context_.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(2));
  stream_.reset(
      grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
          channel_.get(), {method_.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING}, &context_));
}

RawCall::~RawCall() {
  if (finished_) return;
  context_.TryCancel();
  Finish();
}

bool RawCall::Write(const std::string& message) {
  const grpc::Slice bytes(message);
  return stream_->Write(grpc::ByteBuffer(&bytes, 1));
}

std::optional<std::string> RawCall::Read() {
  grpc::ByteBuffer message;
  grpc::Slice bytes;
  if (!stream_->Read(&message) || !message.DumpToSingleSlice(&bytes).ok()) return std::nullopt;
  return std::string(bytes.begin(), bytes.end());
}

grpc::Status RawCall::Finish() {
  finished_ = true;
  stream_->WritesDone();
  while (Read()) {
  }
  return stream_->Finish();
}

std::string StreamRequest(const v1::Batch& batch) {
  v1::StreamBatchesRequest request;
  *request.mutable_batch() = batch;
  return request.SerializeAsString();
}

v1::Batch EndlessBatch(const ServerProcess& server) {
  server.PutMap("open", std::vector<std::string>(1000, std::string(1000, '.')));
  v1::Batch batch;
  v1::Group& group = AddGroup(batch, "open", "iddfs");
  group.mutable_profile()->set_diagonal(v1::DIAGONAL_NONE);
  AddPath(group, {0, 0}, {999, 999});
  return batch;
}

}  // namespace wayline::test
