#pragma once

#include <google/protobuf/descriptor.h>
#include <grpcpp/support/method_handler.h>

#include <functional>

#include "server/rpc/call.h"
#include "server/rpc/convert.h"
#include "server/rpc/gate.h"

namespace wayline::server {

// The base of each service. Its constructor says which member function answers which method, and
// with what access. A method is known by its request's type. Nothing of a stranger's request is
// read, and one that has unknown fields is refused.
template <typename Generated>
class GatedService : public Generated::Service {
 protected:
  explicit GatedService(Gate& gate) : gate_(gate) {}

  template <typename Self, typename Request, typename Response>
  void Unary(Access access, absl::Status (Self::*answer)(const Request&, Response&),
             CallKind kind = CallKind::kUnary) {
    OneRequest<Request>(access, kind, [this, answer](Call& call, const Request& request) {
      Response response;
      absl::Status status = RefuseUnknownFields(request);
      if (status.ok()) status = (static_cast<Self*>(this)->*answer)(request, response);
      if (status.ok()) call.Write(response);
      return status;
    });
  }

  // `answer` writes the responses.
  template <typename Self, typename Request>
  void ServerStream(Access access, absl::Status (Self::*answer)(Call&, const Request&)) {
    OneRequest<Request>(access, CallKind::kStream,
                        [this, answer](Call& call, const Request& request) {
                          absl::Status status = RefuseUnknownFields(request);
                          if (!status.ok()) return status;
                          return (static_cast<Self*>(this)->*answer)(call, request);
                        });
  }

  // `answer(call, request)` looks for unknown fields itself, and writes the responses.
  template <typename Request, typename Answer>
  void OneRequest(Access access, CallKind kind, Answer answer) {
    Serve<Request>(access, kind, [answer](Call& call) -> absl::Status {
      Parsed<Request> request;
      const absl::StatusOr<bool> came = call.Read(request);
      if (!came.ok()) return came.status();
      return *came ? answer(call, *request) : absl::InvalidArgumentError("the request is missing");
    });
  }

  // `body` reads the requests too.
  template <typename Request>
  void Serve(Access access, CallKind kind, const std::function<absl::Status(Call&)>& body) {
    const auto handle = [this, access, kind, body](GatedService* /*self*/,
                                                   grpc::ServerContext* context,
                                                   ByteStream* stream) {
      Call call(gate_, access, *context, *stream);
      return gate_.Admit(*context, access, kind, [&] { return body(call); });
    };
    // gRPC has no public way to serve a synchronous method as bytes. This is what its generated
    // code does, with other types.
    using Handler =
        grpc::internal::BidiStreamingHandler<GatedService, grpc::ByteBuffer, grpc::ByteBuffer>;
    const google::protobuf::ServiceDescriptor& service =
        *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
            Generated::service_full_name());
    for (int method = 0; method < service.method_count(); ++method) {
      if (service.method(method)->input_type() != Request::descriptor()) continue;
      this->MarkMethodStreamed(method, new Handler(handle, this));
    }
  }

 private:
  Gate& gate_;
};

}  // namespace wayline::server
