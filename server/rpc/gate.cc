#include "server/rpc/gate.h"

#include <fmt/core.h>
#include <grpcpp/server_context.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "server/rpc/convert.h"
#include "server/runtime/tokens.h"

namespace wayline::server {
namespace {

// A status travels in a header, and clients drop the call if their 8 KiB for those overflow.
constexpr std::size_t kMaxStatusMessageBytes = 2000;

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()),
          ValidUtf8(std::string(status.message().substr(0, kMaxStatusMessageBytes)))};
}

std::string_view BearerToken(const grpc::ServerContext& call) {
  constexpr std::string_view kScheme = "bearer ";
  const auto& metadata = call.client_metadata();
  const auto header = metadata.find("authorization");
  if (header == metadata.end()) return {};
  const std::string_view value(header->second.data(), header->second.size());
  if (!absl::StartsWithIgnoreCase({value.data(), value.size()}, {kScheme.data(), kScheme.size()})) {
    return {};
  }
  return value.substr(kScheme.size());
}

}  // namespace

absl::Status ShuttingDown() { return absl::UnavailableError("the server is shutting down"); }

grpc::Status Gate::Run(const grpc::ServerContext& call, Access access, Body body) const {
  ++calls_;
  const absl::Cleanup leave = [this] { --calls_; };
  absl::Status status = Authorize(call, access);
  if (status.ok() && closed_) status = ShuttingDown();
  if (status.ok() && access == Access::kCreate) status = CheckMemory();
  return ToGrpc(status.ok() ? body() : status);
}

grpc::Status Gate::Stream(const grpc::ServerContext& call, Access access, Body body) {
  return Run(call, access, [&] {
    const int others = streams_++;
    const absl::Cleanup leave = [this] { --streams_; };
    if (others < max_streams_) return body();
    return absl::ResourceExhaustedError(
        fmt::format("the server has its limit of {} open streams (--max-streams)", max_streams_));
  });
}

absl::Status Gate::Receive(grpc::ServerContext& call, absl::FunctionRef<bool()> read,
                           const google::protobuf::Message& request, bool check_fields) {
  if (!Transfer(call, read)) {
    return absl::InvalidArgumentError(fmt::format(
        "the request is missing, or is not a {}; is every name UTF-8?", request.GetTypeName()));
  }
  return check_fields ? RefuseUnknownFields(request) : absl::OkStatus();
}

bool Gate::Transfer(grpc::ServerContext& call, absl::FunctionRef<bool()> transfer) {
  std::unique_lock lock(mutex_);
  const auto place = transfers_.emplace(transfers_.end(), &call, std::chrono::steady_clock::now());
  lock.unlock();
  const bool done = transfer();
  lock.lock();
  transfers_.erase(place);
  return done;
}

void Gate::CancelStalled(std::chrono::milliseconds longest) {
  const std::lock_guard lock(mutex_);
  const auto too_old = std::chrono::steady_clock::now() - longest;
  for (const auto& [call, since] : transfers_) {
    if (since > too_old) break;
    call->TryCancel();
  }
}

absl::Status Gate::Authorize(const grpc::ServerContext& call, Access access) const {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Tokens> tokens = tokens_;
  lock.unlock();
  if (!tokens) return absl::OkStatus();
  const std::string_view token = BearerToken(call);
  const Role role = tokens->RoleOf(token);
  if (role == Role::kWrite || (role == Role::kRead && access == Access::kRead)) {
    return absl::OkStatus();
  }
  ++unauthorized_calls_;
  if (role == Role::kRead) {
    return absl::PermissionDeniedError("this call needs a write token, and yours can only read");
  }
  return absl::UnauthenticatedError(
      token.empty() ? "this server needs a token: give one with --token or WAYLINE_TOKEN"
                    : "the server does not know this token");
}

absl::Status Gate::CheckMemory() const {
  if (!short_of_memory_) return absl::OkStatus();
  return absl::ResourceExhaustedError("the server is past its memory cap (--max-memory-mib)");
}

void Gate::set_tokens(std::shared_ptr<const Tokens> tokens) {
  const std::lock_guard lock(mutex_);
  tokens_ = std::move(tokens);
}

}  // namespace wayline::server
