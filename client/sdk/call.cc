#include "client/sdk/call.h"

#include "client/sdk/grpc_stream.h"

namespace wayline::internal {

struct Call::Rpc {
  explicit Rpc(Channel opened) : channel(std::move(opened)) {}

  // Waits for the one operation in progress.
  bool Await() {
    void* tag = nullptr;
    bool ok = false;
    return completions.Next(&tag, &ok) && ok;
  }

  const Channel channel;
  grpc::CompletionQueue completions;
  grpc::ClientContext context;
  std::unique_ptr<GrpcStream> stream;
  bool started = false;
  bool needs_finish = false;
  bool unreadable = false;
};

Call::Call(const Channel& channel, std::string_view route, std::string_view method,
           Clock::time_point deadline)
    : rpc_(std::make_unique<Rpc>(channel)) {
  rpc_->context.set_deadline(ToGrpcTime(deadline));
  rpc_->stream = PrepareStream(channel, route, method, rpc_->context, rpc_->completions);
}

Call::~Call() {
  if (rpc_->needs_finish) {
    Cancel();
    Finish().IgnoreError();
  }
  rpc_->completions.Shutdown();
  rpc_->Await();
}

bool Call::Start() {
  rpc_->needs_finish = true;
  rpc_->stream->StartCall(this);
  rpc_->started = rpc_->Await();
  return rpc_->started;
}

bool Call::Write(const Message& message) {
  rpc_->stream->Write(ToBytes(message), this);
  return rpc_->Await();
}

bool Call::WriteLast(const Message& message) {
  rpc_->stream->WriteLast(ToBytes(message), grpc::WriteOptions(), this);
  return rpc_->Await();
}

bool Call::Read(Message& message) {
  grpc::ByteBuffer bytes;
  rpc_->stream->Read(&bytes, this);
  if (!rpc_->Await()) return false;
  if (TakeMessage(bytes, message)) return true;
  rpc_->unreadable = true;
  Cancel();
  return false;
}

absl::Status Call::Finish(bool lasting) {
  grpc::Status status;
  rpc_->needs_finish = false;
  rpc_->stream->Finish(&status, this);
  rpc_->Await();
  if (lasting) status = EndOfLastingStream(status);
  return rpc_->channel.Explain(rpc_->unreadable ? UnreadableResponse() : status, rpc_->started);
}

void Call::Cancel() { rpc_->context.TryCancel(); }

}  // namespace wayline::internal
