// Every RPC goes through gRPC's untyped stream, so the SDK needs no generated service code.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/proto_buffer_reader.h>
#include <grpcpp/support/slice.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "client/sdk/channel.h"
#include "client/sdk/retry.h"
#include "google/protobuf/message_lite.h"

namespace wayline::internal {

using GrpcStream = grpc::GenericClientAsyncReaderWriter;

inline grpc::ByteBuffer ToBytes(const google::protobuf::MessageLite& message) {
  grpc::Slice slice(message.ByteSizeLong());
  // The slice is new and not yet shared, though it offers no way to write.
  message.SerializeWithCachedSizesToArray(const_cast<std::uint8_t*>(slice.begin()));
  return {&slice, 1};
}

// Empties `bytes`. False if they are no such message.
inline bool TakeMessage(grpc::ByteBuffer& bytes, google::protobuf::MessageLite& message) {
  grpc::ByteBuffer taken;
  taken.Swap(&bytes);
  grpc::ProtoBufferReader reader(&taken);
  return message.ParseFromZeroCopyStream(&reader);
}

// What a call ends with after TakeMessage has failed.
inline grpc::Status UnreadableResponse() {
  return {grpc::INTERNAL, "the server sent a message that cannot be read"};
}

// How a batch stream or a watch ended. The server ends neither with INTERNAL, so that is a cut.
inline grpc::Status EndOfLastingStream(const grpc::Status& status) {
  if (status.error_code() != grpc::INTERNAL) return status;
  return {grpc::UNAVAILABLE, status.error_message()};
}

// `method` is "Service/Method". `context` must outlive the stream.
inline std::unique_ptr<GrpcStream> PrepareStream(const Channel& channel, std::string_view route,
                                                 std::string_view method,
                                                 grpc::ClientContext& context,
                                                 grpc::CompletionQueue& completions) {
  channel.Label(context, route);
  return grpc::GenericStub(channel.grpc())
      .PrepareCall(&context, "/wayline.v1." + std::string(method), &completions);
}

// On gRPC's monotonic clock, so that setting the time of day moves no deadline.
inline gpr_timespec ToGrpcTime(Clock::time_point time) {
  if (time == Clock::time_point::max()) return gpr_inf_future(GPR_CLOCK_MONOTONIC);
  const std::chrono::nanoseconds left = time - Clock::now();
  return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                      gpr_time_from_nanos(left.count(), GPR_TIMESPAN));
}

}  // namespace wayline::internal
