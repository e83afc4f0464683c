#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "wayline/features.h"

namespace wayline {

struct ClientOptions {
  // The defaults below, overridden by WAYLINE_SERVER, WAYLINE_TOKEN, WAYLINE_ROUTE, WAYLINE_TLS,
  // WAYLINE_TLS_CA, WAYLINE_TLS_CERT, WAYLINE_TLS_KEY and WAYLINE_TLS_SERVER_NAME.
  static ClientOptions FromEnvironment();

  // HOST:PORT or unix:PATH.
  std::string address = "127.0.0.1:7450";
  std::string token;
  // Behind a proxy, calls with one routing key reach one replica.
  std::string route = "default";

  // Setting any of the four strings below turns TLS on as well.
  bool tls = false;
  // PEM. Without it, the system's certificate authorities are trusted.
  std::string tls_ca_file;
  // PEM, for mutual TLS.
  std::string tls_cert_file;
  std::string tls_key_file;
  // The name that the server's certificate must bear, if it is not the host of `address`.
  std::string tls_server_name;

  // Work waits this long for a server that is away, then fails as unavailable.
  std::chrono::milliseconds connect_timeout{3'000};
  // For a batch without a `timeout_ms` of its own.
  std::chrono::milliseconds batch_timeout{30'000};
  // For each other call, retries included. Watches have no limit.
  std::chrono::milliseconds call_timeout{60'000};

  // A batch that would take the client's unanswered queries past this fails as overloaded.
  std::size_t max_pending_queries = std::size_t{1} << 18;
  // For each routing key; later batches wait in the client. One below the server's limit, so that
  // the server goes on reading and a cancellation gets through.
  std::size_t max_batches_in_flight = 31;
  // A larger batch fails here, since the server would end the whole stream over it.
  std::size_t max_batch_bytes = std::size_t{4} << 20;

  // What the program understands, sent with each request that lists no features of its own. With
  // none, units take no links, and meshes and maps of hexes or of several floors are `unsupported`.
  // No environment variable sets it, since only the program can know.
  Features features;
};

}  // namespace wayline
