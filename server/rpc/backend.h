#pragma once

#include <chrono>

namespace wayline::server {

class Catalog;
class Engine;
class Gate;
class IndexBuilder;
class QueryFeed;

// What the services delegate to. All of it outlives them.
struct Backend {
  Catalog& catalog;
  IndexBuilder& indexes;
  Engine& engine;
  Gate& gate;
  QueryFeed& feed;
  std::chrono::milliseconds version_wait;  // How long a request waits for its `min_version`.
  int max_batches_in_flight;               // On one stream.
};

}  // namespace wayline::server
