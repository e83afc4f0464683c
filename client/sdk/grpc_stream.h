// Every RPC goes through gRPC's untyped stream, so the SDK needs no generated service code.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <memory>
#include <string>
#include <string_view>

#include "client/sdk/channel.h"
#include "client/sdk/retry.h"

namespace wayline::internal {

using GrpcStream =
    grpc::ClientAsyncReaderWriter<google::protobuf::MessageLite, google::protobuf::MessageLite>;

// `method` is "Service/Method". `context` must outlive the stream.
inline std::unique_ptr<GrpcStream> PrepareStream(const Channel& channel, std::string_view route,
                                                 std::string_view method,
                                                 grpc::ClientContext& context,
                                                 grpc::CompletionQueue& completions) {
  using Message = google::protobuf::MessageLite;
  channel.Label(context, route);
  return grpc::TemplatedGenericStub<Message, Message>(channel.grpc())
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
