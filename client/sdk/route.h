#pragma once

#include <memory>
#include <string>

#include "client/sdk/channel.h"
#include "client/sdk/network_thread.h"

namespace wayline::internal {

// What a Client refers to: a routing key, and what it shares with the client that it came from.
class Route {
 public:
  // Gives the client's features to a request that lists none.
  template <typename Request>
  void OptIn(Request& request) const {
    if (request.features().empty()) {
      request.mutable_features()->Add(options.features.begin(), options.features.end());
    }
  }

  // Their `route` is this key.
  ClientOptions options;
  Channel channel;
  std::shared_ptr<NetworkThread> network;
};

}  // namespace wayline::internal
