#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "server/catalog/types.h"
#include "server/index/index_builder.h"
#include "server/runtime/engine.h"
#include "server/runtime/seeker_table.h"

namespace wayline::server {

// Everything that an operator can set. settings.cc names and describes each flag.
inline constexpr std::size_t kUsualDerivedBytes = std::size_t{2} << 30;

struct Settings {
  std::string listen = "127.0.0.1:7450";
  std::string http_listen;
  std::string data_directory;
  std::string store_url;
  std::string maps_directory;
  std::string backup_file;  // With either of these, the program does that and does not serve.
  std::string restore_file;

  std::string token_file;
  std::string tls_cert_file;
  std::string tls_key_file;
  std::string tls_client_ca_file;
  bool allow_unauthenticated = false;

  std::string log_format = "text";
  std::string log_level = "info";
  std::string slow_query_log;
  std::chrono::milliseconds slow_query_time{100};

  int max_batches_in_flight = 32;
  int max_streams = 1024;
  int max_unary_calls = 1024;
  std::optional<std::size_t> max_derived_bytes;
  std::size_t max_buffer_bytes = std::size_t{256} << 20;
  std::size_t max_memory_bytes = 0;  // 0 is no cap.
  std::chrono::milliseconds max_stall{30'000};
  std::chrono::milliseconds shutdown_delay{0};
  std::chrono::milliseconds shutdown_timeout{10'000};

  Engine::Options engine;
  SeekerTable::Options seekers;
  CatalogOptions catalog;
  IndexBuilder::Options indexes;

  std::map<std::string, std::uint64_t> limits_by_flag;  // Those above, for the status call.
};

// Reads the command line, then the environment, then the config file; the first to set a flag wins.
// Returns an exit status if the program should end, having printed the help or the fault.
std::optional<int> ReadSettings(int argc, char** argv, Settings& settings);

}  // namespace wayline::server
