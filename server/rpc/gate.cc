#include "server/rpc/gate.h"

#include <fmt/core.h>
#include <grpcpp/server_context.h>

#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "server/rpc/convert.h"
#include "server/runtime/tokens.h"
#include "server/world/allocation_failure.h"
#include "server/world/memory_budget.h"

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

grpc::Status Gate::Admit(const grpc::ServerContext& call, Access access, CallKind kind, Body body) {
  ++calls_;
  const absl::Cleanup leave = [this] { --calls_; };
  const auto admit = [&] {
    if (absl::Status status = Authorize(call, access); !status.ok()) return status;
    if (closed_) return ShuttingDown();
    if (access == Access::kCreate && !MemoryBudget::MakeRoom(1)) {
      return MemoryBudget::Refusal("a new map", 1);
    }
    if (kind == CallKind::kStream) return RunStream(body);
    if (kind == CallKind::kStatus) return RunStatus(call.peer(), body);
    return RunUnary(call.peer(), body);
  };
  const OnFailedAllocation bookkeeping(OnFailedAllocation::kWait);
  try {
    return ToGrpc(UnlessOutOfMemory(admit));
  } catch (const std::system_error& error) {
    return ToGrpc(absl::ResourceExhaustedError(
        fmt::format("the system refused the server a thread or a file: {}", error.what())));
  }
}

absl::Status Gate::RunStream(Body body) {
  const int others = streams_++;
  const absl::Cleanup leave = [this] { --streams_; };
  if (others < max_streams_) return body();
  return absl::ResourceExhaustedError(
      fmt::format("the server has its limit of {} open streams (--max-streams)", max_streams_));
}

absl::Status Gate::RunStatus(const std::string& peer, Body body) {
  const int others = status_calls_++;
  const absl::Cleanup leave = [this] { --status_calls_; };
  return others < kSpareStatusCalls ? body() : RunUnary(peer, body);
}

absl::Status Gate::RunUnary(const std::string& peer, Body body) {
  const int most_for_one = max_unary_calls_ - max_unary_calls_ / 4;
  std::unique_lock lock(mutex_);
  const auto of_peer = unary_calls_by_peer_.try_emplace(peer).first;
  ++of_peer->second;
  ++unary_calls_;
  const bool room = of_peer->second <= most_for_one && unary_calls_ <= max_unary_calls_;
  lock.unlock();
  const absl::Cleanup leave = [&] {
    lock.lock();
    --unary_calls_;
    if (--of_peer->second == 0) unary_calls_by_peer_.erase(of_peer);
  };
  if (room) return body();
  return absl::ResourceExhaustedError(
      fmt::format("the server takes {} unary calls at once, and {} from one connection "
                  "(--max-unary-calls); a stream takes many batches",
                  max_unary_calls_, most_for_one));
}

bool Gate::Transfer(grpc::ServerContext& call, absl::FunctionRef<bool()> transfer) {
  std::unique_lock lock(mutex_);
  const auto place = transfers_.emplace(transfers_.end(), &call, std::chrono::steady_clock::now());
  lock.unlock();
  const absl::Cleanup leave = [&] {
    lock.lock();
    transfers_.erase(place);
  };
  const OnFailedAllocation inside_grpc(OnFailedAllocation::kWait);
  return transfer();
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

void Gate::WhileWatchingForClose(absl::FunctionRef<void()> on_close,
                                 absl::FunctionRef<void()> body) {
  std::unique_lock lock(mutex_);
  const auto place = on_close_.insert(on_close_.end(), on_close);
  lock.unlock();
  const absl::Cleanup leave = [&] {
    lock.lock();
    on_close_.erase(place);
  };
  body();
}

void Gate::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (const absl::FunctionRef<void()> on_close : on_close_) on_close();
}

void Gate::set_tokens(std::shared_ptr<const Tokens> tokens) {
  const std::lock_guard lock(mutex_);
  tokens_ = std::move(tokens);
}

}  // namespace wayline::server
