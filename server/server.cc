#include "server/server.h"

#include <spdlog/spdlog.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

#include "server/import_maps.h"
#include "server/logging.h"
#include "server/runtime/process_memory.h"
#include "server/runtime/tokens.h"
#include "server/storage/open.h"
#include "server/world/allocation_failure.h"

namespace wayline::server {
namespace {

// gRPC threads beyond one for each call that the gate lets in: to poll, to refuse, and for health.
constexpr int kSpareGrpcThreads = 512;

absl::StatusOr<std::string> ReadSecretFile(const std::string& path) {
  std::ostringstream text;
  errno = 0;
  if (text << std::ifstream(path, std::ios::binary).rdbuf()) return text.str();
  return absl::InvalidArgumentError(
      fmt::format("{}: {}", path, errno != 0 ? std::strerror(errno) : "the file is empty"));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const Settings& settings) {
  const std::size_t index_bytes = settings.indexes.max_bytes_per_map.value_or(0);
  DerivedCache::SetTotalCap(settings.max_derived_bytes.value_or(
      std::max(kUsualDerivedBytes, index_bytes + index_bytes / 4)));
  OnFailedAllocation::InstallHandler();
  if (settings.max_memory_bytes > 0) MemoryBudget::SetLimit(settings.max_memory_bytes);
  std::unique_ptr<Server> server(new Server(settings));
  for (const auto step :
       {&Server::ReloadTokens, &Server::OpenCatalog, &Server::StartEngine, &Server::Listen}) {
    if (absl::Status status = (*server.*step)(); !status.ok()) return status;
  }
  server->ready_ = true;
  return server;
}

absl::Status Server::ReloadTokens() {
  if (settings_.token_file.empty()) return absl::OkStatus();
  const absl::StatusOr<std::string> text = ReadSecretFile(settings_.token_file);
  if (!text.ok()) return text.status();
  absl::StatusOr<Tokens> tokens = Tokens::Parse(*text, settings_.token_file);
  if (!tokens.ok()) return tokens.status();
  const std::size_t count = tokens->size();
  gate_.set_tokens(std::make_shared<const Tokens>(*std::move(tokens)));
  spdlog::info("read {} tokens from {}", count, settings_.token_file);
  return absl::OkStatus();
}

absl::Status Server::OpenCatalog() {
  absl::StatusOr<std::unique_ptr<Store>> store = settings_.store_url.empty()
                                                     ? OpenSqliteStore(settings_.data_directory)
                                                     : OpenPostgresStore(settings_.store_url);
  if (!store.ok()) return store.status();
  Catalog::Options options = settings_.catalog;
  options.on_removed = [this](std::uint64_t uid) { seekers_.ReleaseUid(uid); };
  absl::StatusOr<std::unique_ptr<Catalog>> catalog =
      Catalog::Open(*std::move(store), indexes_, std::move(options));
  if (!catalog.ok()) return catalog.status();
  catalog_ = *std::move(catalog);
  if (settings_.maps_directory.empty()) return absl::OkStatus();
  return ImportMaps(settings_.maps_directory, *catalog_);
}

absl::Status Server::StartEngine() {
  QueryFeed::SlowLog slow_log = {settings_.slow_query_time};
  if (!settings_.slow_query_log.empty()) {
    auto write = OpenLineLog(settings_.slow_query_log);
    if (!write.ok()) return write.status();
    slow_log.write = *std::move(write);
  }
  feed_.emplace(std::move(slow_log));
  engine_.emplace(*catalog_, indexes_, seekers_, settings_.engine);
  backend_.emplace(Backend{*catalog_, indexes_, *engine_, gate_, *feed_,
                           settings_.engine.version_wait, settings_.max_batches_in_flight});
  AddReadings();
  return absl::OkStatus();
}

void Server::AddReadings() {
  const auto add = [&](const char* name, const char* help, std::function<double()> read) {
    engine_->metrics().AddReading(fmt::format("wayline_{}", name), help, std::move(read));
  };
  const auto stat = [this](auto field) { return [=, this] { return catalog_->Stats().*field; }; };
  add("ready", "1 while the server takes new work", [this] { return ready_.load(); });
  add("queued_queries", "Queries not yet answered", [this] { return engine_->queued_queries(); });
  add("streams", "Open streams", [this] { return gate_.streams(); });
  add("unauthorized_calls_total", "Calls refused for their token",
      [this] { return gate_.unauthorized_calls(); });
  add("store_available", "1 while the store answers", stat(&CatalogStats::store_available));
  add("maps_loaded", "Maps in memory", stat(&CatalogStats::maps_loaded));
  add("map_loads_total", "Maps loaded from the store", stat(&CatalogStats::loads));
  add("map_unloads_total", "Maps unloaded under the memory cap", stat(&CatalogStats::unloads));
  add("edits_total", "Edits applied", stat(&CatalogStats::edits_applied));
  add("edits_refused_total", "Edits refused", stat(&CatalogStats::edits_refused));
  add("seekers", "Seekers with state", [this] { return seekers_.size(); });
  add("map_bytes", "Memory of loaded maps", stat(&CatalogStats::bytes));
  add("derived_bytes", "Memory of bitmaps, regions and indexes", DerivedCache::TotalBytes);
  add("seeker_bytes", "Memory of seekers' state", [this] { return seekers_.bytes(); });
  add("work_bytes", "Memory of calls in flight, and scratch",
      [] { return MemoryBudget::Used(MemoryUse::kWork); });
  add("budget_used_bytes", "All memory that counts toward --max-memory-mib",
      [] { return MemoryBudget::Used(); });
  add("resident_bytes", "Resident memory of the process", ResidentBytes);
}

absl::Status Server::Listen() {
  const auto ready = [this] { return ready_.load(); };
  if (!settings_.http_listen.empty()) {
    auto http = HttpEndpoint::Start(settings_.http_listen, engine_->metrics(), ready);
    if (!http.ok()) return http.status();
    http_ = *std::move(http);
    spdlog::info("serving HTTP on port {}", http_->port());
  }
  Listener::Options options = {.address = settings_.listen,
                               .max_threads = gate_.max_calls() + kSpareGrpcThreads,
                               .max_buffer_bytes = settings_.max_buffer_bytes};
  for (const auto& [file, pem] : {std::pair{settings_.tls_cert_file, &options.certificate},
                                  {settings_.tls_key_file, &options.private_key},
                                  {settings_.tls_client_ca_file, &options.client_ca}}) {
    if (file.empty()) continue;
    absl::StatusOr<std::string> text = ReadSecretFile(file);
    if (!text.ok()) return text.status();
    *pem = *std::move(text);
  }
  auto listener =
      Listener::Start(*backend_, options, {WAYLINE_VERSION, settings_.limits_by_flag, ready});
  if (!listener.ok()) return listener.status();
  listener_ = *std::move(listener);
  return absl::OkStatus();
}

void Server::Tend() {
  const OnFailedAllocation bookkeeping(OnFailedAllocation::kWait);
  gate_.CancelStalled(settings_.max_stall);
  engine_->ExpireWaits();
  seekers_.ExpireIdle(Clock::now());
  const bool was_within = std::exchange(within_memory_, auditor_.Audit());
  if (was_within && !within_memory_) spdlog::warn("past --max-memory-mib: refusing new work");
}

void Server::Stop() {
  ready_ = false;
  listener_->ReportUnhealthy();
  std::this_thread::sleep_for(settings_.shutdown_delay);
  gate_.Close();
  catalog_->Stop();
  listener_->Stop(settings_.shutdown_timeout);
}

}  // namespace wayline::server
