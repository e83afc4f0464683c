#include "server/rpc/listener.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <grpc/grpc.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>
#include <spdlog/spdlog.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <thread>

#include "absl/strings/numbers.h"
#include "server/rpc/gate.h"
#include "server/rpc/health.h"
#include "server/rpc/map_service.h"

namespace wayline::server {
namespace {

constexpr std::string_view kUnixScheme = "unix:";
constexpr std::chrono::milliseconds kStopTick{10};
constexpr int kTicksForLastReplies = 50;

// gRPC would take over the path from a running server without a word.
bool SomeoneListensAt(const std::string& path) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof(address.sun_path) - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool answered = connect(probe, reinterpret_cast<sockaddr*>(&address), sizeof(address)) == 0;
  close(probe);
  return answered;
}

// Reflection is gRPC's own service and never passes the gate, so it is checked from outside. An
// interceptor cannot choose a status: a caller with no good token sees CANCELLED.
class ReflectionGuard : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  explicit ReflectionGuard(const Gate& gate) : gate_(gate) {}

  grpc::experimental::Interceptor* CreateServerInterceptor(
      grpc::experimental::ServerRpcInfo* call) override {
    if (call->method() == nullptr ||
        !std::string_view(call->method()).starts_with("/grpc.reflection.")) {
      return nullptr;
    }
    return new Check(gate_, *static_cast<grpc::ServerContext*>(call->server_context()));
  }

 private:
  class Check : public grpc::experimental::Interceptor {
   public:
    Check(const Gate& gate, grpc::ServerContext& call) : gate_(gate), call_(call) {}

    void Intercept(grpc::experimental::InterceptorBatchMethods* methods) override {
      using grpc::experimental::InterceptionHookPoints;
      if (methods->QueryInterceptionHookPoint(InterceptionHookPoints::POST_RECV_INITIAL_METADATA) &&
          !gate_.Authorize(call_, Access::kRead).ok()) {
        call_.TryCancel();
      }
      methods->Proceed();
    }

   private:
    const Gate& gate_;
    grpc::ServerContext& call_;
  };

  const Gate& gate_;
};

std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const Listener::Options& options) {
  if (options.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions tls(
      options.client_ca.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  tls.pem_root_certs = options.client_ca;
  tls.pem_key_cert_pairs.push_back({options.private_key, options.certificate});
  return grpc::SslServerCredentials(tls);
}

void Configure(const Listener::Options& options, grpc::ServerBuilder& builder) {
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // Or two servers share a port.
  // Clients may ping an idle connection, and one whose peer has vanished is closed.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 1'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 8);  // Idle threads kept for reuse.
  // A compressed message would be inflated whole before its size is checked.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.SetResourceQuota(
      grpc::ResourceQuota().SetMaxThreads(options.max_threads).Resize(options.max_buffer_bytes));
}

void LogFromGrpc(gpr_log_func_args* line) {
  spdlog::log(line->severity == GPR_LOG_SEVERITY_ERROR ? spdlog::level::warn : spdlog::level::debug,
              "gRPC: {}", line->message);
}

}  // namespace

absl::StatusOr<bool> IsLocalAddress(const std::string& address) {
  if (address.starts_with(kUnixScheme) && address != kUnixScheme) return true;
  const std::size_t colon = address.rfind(':');
  int port = 0;
  if (colon == std::string::npos || colon == 0 ||
      !absl::SimpleAtoi(address.substr(colon + 1), &port) || port < 0 || port > 65'535) {
    return absl::InvalidArgumentError(
        fmt::format("'{}' is not HOST:PORT, with a port of 0 to 65535, or unix:PATH", address));
  }
  const std::string host = address.substr(0, colon);
  in_addr ipv4;
  if (inet_pton(AF_INET, host.c_str(), &ipv4) == 1)
    return ntohl(ipv4.s_addr) >> 24 == IN_LOOPBACKNET;
  return host == "localhost" || host == "[::1]";
}

absl::StatusOr<std::unique_ptr<Listener>> Listener::Start(const Backend& backend,
                                                          const Options& options,
                                                          ServerFacts facts) {
  const bool unix_socket = options.address.starts_with(kUnixScheme);
  if (unix_socket && SomeoneListensAt(options.address.substr(kUnixScheme.size()))) {
    return absl::UnavailableError(
        fmt::format("cannot listen on {}: another server does", options.address));
  }
  gpr_set_log_function(LogFromGrpc);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  std::unique_ptr<Listener> listener(new Listener(backend.gate));
  listener->services_.push_back(MakeAdminService(backend, std::move(facts)));
  for (const auto make : {MakeMapService, MakePathService, MakeSeekerService, MakeWatchService}) {
    listener->services_.push_back(make(backend));
  }
  grpc::ServerBuilder builder;
  Configure(options, builder);
  for (const auto& service : listener->services_) builder.RegisterService(service.get());
  std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> guards;
  guards.push_back(std::make_unique<ReflectionGuard>(backend.gate));
  builder.experimental().SetInterceptorCreators(std::move(guards));
  int port = 0;
  builder.AddListeningPort(options.address, CredentialsFor(options), &port);
  listener->server_ = builder.BuildAndStart();
  if (!listener->server_) {
    return absl::UnavailableError(fmt::format(
        "cannot listen on {}: the address is taken or is not this machine's{}", options.address,
        options.certificate.empty() ? "" : ", or the TLS files do not hold a matching PEM pair"));
  }
  ReportServicesHealthy(*listener->server_);
  const std::string_view host =
      std::string_view(options.address).substr(0, options.address.rfind(':'));
  listener->address_ = unix_socket ? options.address : fmt::format("{}:{}", host, port);
  return listener;
}

Listener::Listener(const Gate& gate) : gate_(gate) {}

Listener::~Listener() {
  if (server_) Stop({});
}

void Listener::ReportUnhealthy() { server_->GetHealthCheckService()->Shutdown(); }

void Listener::Stop(std::chrono::milliseconds patience) {
  // Shutdown also waits for health watches, reflection streams and idle clients that ignore its
  // goodbye. Those are cut once Wayline's own calls have ended.
  std::jthread cut_the_rest([this](const std::stop_token& stop) {
    for (int quiet_ticks = 0; !stop.stop_requested(); std::this_thread::sleep_for(kStopTick)) {
      quiet_ticks = gate_.calls() == 0 ? quiet_ticks + 1 : 0;
      if (quiet_ticks >= kTicksForLastReplies) grpc_server_cancel_all_calls(server_->c_server());
    }
  });
  server_->Shutdown(std::chrono::system_clock::now() + patience);
  cut_the_rest = {};
  server_ = nullptr;
}

}  // namespace wayline::server
