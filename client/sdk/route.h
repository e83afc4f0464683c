#pragma once

#include <memory>
#include <string>

#include "client/sdk/channel.h"
#include "client/sdk/network_thread.h"

namespace wayline::internal {

// What a Client refers to: a routing key, and what it shares with the client that it came from.
class Route {
 public:
  // Their `route` is this key.
  ClientOptions options;
  Channel channel;
  std::shared_ptr<NetworkThread> network;
};

}  // namespace wayline::internal
