#pragma once

#include <google/protobuf/arena.h>
#include <google/protobuf/message.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/slice.h>

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "server/world/memory_budget.h"

// Between messages and gRPC's bytes, on the books of the memory budget.

namespace wayline::server {

// The memory of one request.
class RequestArena {
 public:
  // Whether parsing failed for what the bytes hold, and not for their size.
  bool malformed() const { return malformed_; }

 protected:
  RequestArena();
  ~RequestArena();

  google::protobuf::Arena& arena() { return arena_; }
  absl::Status Parse(grpc::ByteBuffer& bytes, google::protobuf::Message& message);

 private:
  MemoryCharge charge_{MemoryUse::kWork};
  google::protobuf::Arena arena_;
  bool malformed_ = false;
};

template <typename Message>
class Parsed : public RequestArena {
 public:
  // A message can take a hundred times its size on the wire, so this stops when it has taken more
  // than any sound request does, or more than the budget has. What was read by then stays.
  // `bytes` is left empty.
  absl::Status ParseFrom(grpc::ByteBuffer& bytes) { return Parse(bytes, message_); }

  const Message& operator*() const { return message_; }
  const Message* operator->() const { return &message_; }

 private:
  Message& message_ = *google::protobuf::Arena::CreateMessage<Message>(&arena());
};

// Bytes on their way out. They are charged until gRPC has let go of the last slice of them, and are
// never copied into gRPC's own memory, where a failed allocation ends the process.
class OutgoingBytes {
 public:
  explicit OutgoingBytes(std::string bytes);

  std::string_view view() const { return held_->bytes; }
  // `part` lies within view().
  grpc::Slice SliceOf(std::string_view part) const;

 private:
  struct Held {
    std::string bytes;
    MemoryCharge charge{MemoryUse::kWork, bytes.capacity()};
  };

  std::shared_ptr<const Held> held_;
};

}  // namespace wayline::server
