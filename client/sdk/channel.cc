#include "client/sdk/channel.h"

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "client/sdk/retry.h"
#include "wayline/client.h"

namespace wayline::internal {
namespace {

absl::Status CheckOptions(const ClientOptions& options) {
  const std::string& address = options.address;
  const std::size_t colon = address.rfind(':');
  int port = 0;
  const bool has_port = colon != std::string::npos && colon > 0 &&
                        absl::SimpleAtoi(address.substr(colon + 1), &port) && port > 0 &&
                        port <= 65535;
  const bool is_socket = address.starts_with("unix:") && !address.ends_with(':');
  if (!(has_port || is_socket) || address.starts_with("http://") ||
      address.starts_with("https://")) {
    return absl::InvalidArgumentError(absl::StrCat("the server's address is '", address,
                                                   "', but must be HOST:PORT or unix:PATH"));
  }
  if (!std::ranges::all_of(options.token, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError("a token is printable ASCII, with no spaces or line ends");
  }
  if (options.tls_cert_file.empty() != options.tls_key_file.empty()) {
    return absl::InvalidArgumentError("mutual TLS needs both a certificate and its key");
  }
  constexpr std::chrono::days kLongest(49);  // What a batch's `timeout_ms` can hold.
  if (options.connect_timeout.count() < 0 || options.batch_timeout.count() <= 0 ||
      options.call_timeout.count() <= 0 ||
      std::max({options.connect_timeout, options.batch_timeout, options.call_timeout}) > kLongest) {
    return absl::InvalidArgumentError("a timeout must be from 1 ms to 49 days");
  }
  if (options.max_pending_queries == 0 || options.max_batches_in_flight == 0) {
    return absl::InvalidArgumentError("the limits on pending queries and batches must be above 0");
  }
  return absl::OkStatus();
}

// Leaves `pem` empty if there is no `file`.
absl::Status ReadPem(const std::string& file, const char* block, std::string& pem) {
  if (file.empty()) return absl::OkStatus();
  std::ifstream in(file, std::ios::binary);
  if (!in) {
    return absl::InvalidArgumentError(
        absl::StrCat(file, ": ", std::generic_category().message(errno)));
  }
  pem.resize(std::size_t{4} << 20);  // Room for any bundle of authorities.
  pem.resize(in.read(pem.data(), static_cast<std::streamsize>(pem.size())).gcount());
  if (!absl::StrContains(pem, absl::StrCat(block, "-----"))) {
    return absl::InvalidArgumentError(absl::StrCat(file, ": holds no ", block, " in PEM form"));
  }
  return absl::OkStatus();
}

bool UsesTls(const ClientOptions& options) {
  return options.tls || !options.tls_ca_file.empty() || !options.tls_cert_file.empty() ||
         !options.tls_server_name.empty();
}

// A header holds only printable ASCII, while a routing key may be any text.
std::string PercentEncode(std::string_view text) {
  std::string encoded;
  for (const unsigned char byte : text) {
    if (absl::ascii_isgraph(byte) && byte != '%') {
      encoded += static_cast<char>(byte);
    } else {
      absl::StrAppend(&encoded, "%", absl::Hex(byte, absl::kZeroPad2));
    }
  }
  return encoded;
}

}  // namespace

absl::StatusOr<Channel> Channel::Open(ClientOptions options) {
  absl::Status status = CheckOptions(options);
  grpc::SslCredentialsOptions tls;
  status.Update(ReadPem(options.tls_ca_file, "CERTIFICATE", tls.pem_root_certs));
  status.Update(ReadPem(options.tls_cert_file, "CERTIFICATE", tls.pem_cert_chain));
  status.Update(ReadPem(options.tls_key_file, "PRIVATE KEY", tls.pem_private_key));
  if (!status.ok()) return status;
  auto credentials =
      UsesTls(options) ? grpc::SslCredentials(tls) : grpc::InsecureChannelCredentials();
  return Channel(std::make_shared<const ClientOptions>(std::move(options)), std::move(credentials));
}

Channel::Channel(std::shared_ptr<const ClientOptions> options,
                 std::shared_ptr<grpc::ChannelCredentials> credentials)
    : options_(std::move(options)), credentials_(std::move(credentials)) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);  // Only the SDK knows what is safe to repeat.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1'000);
  // Despite its name, this is the time allowed for one attempt to connect.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 5'000);
  // Finds a peer that vanished without closing the connection.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetMaxReceiveMessageSize(64 << 20);
  if (!options_->tls_server_name.empty()) {
    arguments.SetSslTargetNameOverride(options_->tls_server_name);
  }
  channel_ = grpc::CreateCustomChannel(options_->address, credentials_, arguments);
}

ConnectionState Channel::state() const {
  switch (channel_->GetState(/*try_to_connect=*/true)) {
    case GRPC_CHANNEL_READY:
      return ConnectionState::kConnected;
    case GRPC_CHANNEL_IDLE:
    case GRPC_CHANNEL_CONNECTING:
      return ConnectionState::kConnecting;
    default:
      return ConnectionState::kDisconnected;
  }
}

void Channel::Label(grpc::ClientContext& context, std::string_view route) const {
  if (!options_->token.empty()) context.AddMetadata("authorization", "Bearer " + options_->token);
  context.AddMetadata("wayline-route", route.empty() ? "default" : PercentEncode(route));
}

absl::Status Channel::Explain(const grpc::Status& status, bool started) const {
  const std::string& address = options_->address;
  absl::Status plain(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  if (absl::IsDeadlineExceeded(plain) && plain.message() == "Deadline Exceeded") {
    return absl::DeadlineExceededError(absl::StrCat("no answer from ", address, " in time"));
  }
  if (absl::IsUnimplemented(plain) && plain.message().empty()) {
    return absl::UnimplementedError(
        absl::StrCat(address, " does not know this call; is it an older server, or not Wayline?"));
  }
  if (!IsConnectionLoss(plain)) return plain;
  if (started) {
    return absl::UnavailableError(absl::StrCat(address, " is unavailable: ", plain.message()));
  }
  // gRPC's account of a failed connection ends with the cause.
  std::string cause = status.error_message();
  if (const std::size_t colon = cause.rfind(": ");
      colon != std::string::npos && absl::StrContains(cause, "last error")) {
    cause.erase(0, colon + 2);
  }
  const char* hint = "is wayline-server running there?";
  const std::string lower = absl::AsciiStrToLower(status.error_message());
  const auto mentions = [&](const char* words) { return absl::StrContains(lower, words); };
  if (std::ranges::any_of(
          std::array{"socket closed", "reset by peer", "broken pipe", "handshake", "peer name"},
          mentions)) {
    hint = UsesTls(*options_) ? "check that it speaks TLS, and the certificates on both sides"
                              : "does it expect TLS?";
  }
  return absl::UnavailableError(absl::StrCat("cannot reach ", address, ": ", cause, "; ", hint));
}

}  // namespace wayline::internal
