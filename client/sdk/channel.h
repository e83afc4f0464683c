#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "wayline/options.h"

namespace grpc {
class Channel;
class ChannelCredentials;
class ClientContext;
class Status;
}  // namespace grpc

namespace wayline {
enum class ConnectionState;
}

namespace wayline::internal {

// One connection to the server, remade with backoff. Thread-safe; copies share the connection.
class Channel {
 public:
  // Checks the options and reads the TLS files.
  static absl::StatusOr<Channel> Open(ClientOptions options);

  // The same server over a connection of its own.
  Channel Another() const { return {options_, credentials_}; }

  const ClientOptions& options() const { return *options_; }
  const std::shared_ptr<grpc::Channel>& grpc() const { return channel_; }
  // Also starts connecting, if the channel is idle.
  ConnectionState state() const;

  // Adds the token and the routing header.
  void Label(grpc::ClientContext& context, std::string_view route) const;
  // A call's status in words that name the server. Every lost connection becomes kUnavailable.
  // `started` says whether the call ever left this process.
  absl::Status Explain(const grpc::Status& status, bool started) const;

 private:
  Channel(std::shared_ptr<const ClientOptions> options,
          std::shared_ptr<grpc::ChannelCredentials> credentials);

  std::shared_ptr<const ClientOptions> options_;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace wayline::internal
