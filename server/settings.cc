#include "server/settings.h"

#include <fmt/core.h>
#include <sched.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "server/rpc/listener.h"
#include "server/runtime/process_memory.h"
#include "server/settings_file.h"

namespace wayline::server {
namespace {

constexpr int kWrongUsage = 2;
constexpr std::uint64_t kMebibyte = 1 << 20;
constexpr std::uint64_t kLargestLimit = 2'000'000'000;

constexpr const char* kFooter =
    R"(Each flag can also come from the environment, as WAYLINE_SERVER_MAX_STREAMS for --max-streams,
or from the config file, as `max-streams = 64`. Flags win over the environment, and that over the
file. SIGHUP reloads the token file; SIGTERM finishes what is in flight and exits.

Examples:
  wayline-server --maps maps/samples
  wayline-server --listen 0.0.0.0:7450 --token-file tokens --tls-cert cert.pem --tls-key key.pem
  wayline-server --store postgresql:///wayline --http-listen 127.0.0.1:7451
  wayline-server --data /var/lib/wayline --backup maps.backup)";

// Declares the whole-number flags, each with its default taken from the field that it sets.
class LimitFlags {
 public:
  LimitFlags(CLI::App& app, Settings& settings) : app_(app), by_flag_(settings.limits_by_flag) {}

  // A flag whose name ends in "-mib" sets bytes. A duration is in its field's own unit.
  template <typename Field>
  void Add(const std::string& name, Field& field, const std::string& help, std::uint64_t least = 1,
           std::uint64_t most = kLargestLimit) {
    const std::uint64_t unit = name.ends_with("-mib") ? kMebibyte : 1;
    std::uint64_t initial = 0;
    if constexpr (std::is_integral_v<Field>) {
      initial = field / unit;
    } else {
      initial = field.count();
    }
    Declare(name, help, initial, least, most,
            [&field, unit](std::uint64_t value) { field = static_cast<Field>(value * unit); });
  }

  // For a limit whose default depends on the map or on another limit. `usual` is the one shown.
  template <typename Field>
  void AddOptional(const std::string& name, std::optional<Field>& field, const std::string& help,
                   std::uint64_t usual, std::uint64_t least = 1) {
    const std::uint64_t unit = name.ends_with("-mib") ? kMebibyte : 1;
    Declare(name, help, usual, least, kLargestLimit,
            [&field, unit](std::uint64_t value) { field = static_cast<Field>(value * unit); });
  }

 private:
  void Declare(const std::string& name, const std::string& help, std::uint64_t initial,
               std::uint64_t least, std::uint64_t most,
               const std::function<void(std::uint64_t)>& set) {
    std::uint64_t& value = by_flag_[name] = initial;
    const auto parse = [=, &value](const std::string& text) {
      if (!absl::SimpleAtoi(text, &value) || value < least || value > most) {
        throw CLI::ValidationError(
            "--" + name,
            fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
      }
      set(value);
    };
    app_.add_option_function<std::string>("--" + name, parse, help)
        ->type_name("N")
        ->default_str(std::to_string(initial));
  }

  CLI::App& app_;
  std::map<std::string, std::uint64_t>& by_flag_;
};

int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void DeclareServing(CLI::App& app, Settings& settings) {
  const auto text = [&](const char* name, std::string& field, const char* type, const char* help) {
    return app.add_option(name, field, help)->type_name(type)->default_str(field);
  };
  LimitFlags limits(app, settings);
  app.option_defaults()->group("Serving");
  text("--listen", settings.listen, "HOST:PORT", "Or unix:PATH. Port 0 picks a free one");
  auto* data = text("--data", settings.data_directory, "DIR",
                    "The SQLite store; by default $XDG_DATA_HOME/wayline");
  text("--store", settings.store_url, "URL", "A postgresql:// store, which replicas share")
      ->excludes(data);
  text("--maps", settings.maps_directory, "DIR",
       "Import the maps that the store does not have yet");
  limits.Add("threads", settings.engine.threads, "Searches that run at once", 1, 512);

  app.option_defaults()->group("Access");
  text("--token-file", settings.token_file, "FILE", "Lines of `read TOKEN` or `write TOKEN`");
  auto* cert = text("--tls-cert", settings.tls_cert_file, "FILE", "The PEM certificate chain");
  auto* key = text("--tls-key", settings.tls_key_file, "FILE", "Its private key")->needs(cert);
  cert->needs(key);
  text("--tls-client-ca", settings.tls_client_ca_file, "FILE",
       "Require client certificates signed by this CA")
      ->needs(cert);
  app.add_flag("--allow-unauthenticated", settings.allow_unauthenticated,
               "Listen beyond loopback without tokens or client certificates");

  app.option_defaults()->group("Operations");
  text("--http-listen", settings.http_listen, "IP:PORT", "Serve /metrics, /livez and /readyz");
  text("--log-format", settings.log_format, "", "Of the log on stderr")
      ->check(CLI::IsMember({"text", "json"}));
  text("--log-level", settings.log_level, "", "The least that is logged")
      ->check(CLI::IsMember({"debug", "info", "warn", "error"}));
  auto* slow_log = text("--slow-query-log", settings.slow_query_log, "FILE",
                        "Append slow queries, for `wayline replay`");
  limits.Add("slow-query-ms", settings.slow_query_time, "The compute time that counts as slow", 0);
  app.get_option("--slow-query-ms")->needs(slow_log);
  limits.Add("shutdown-delay-ms", settings.shutdown_delay,
             "After SIGTERM, how long to serve on while reporting unready", 0);
  limits.Add("shutdown-timeout-ms", settings.shutdown_timeout,
             "Then, how long calls in flight may take", 0);
  auto* backup = text("--backup", settings.backup_file, "FILE",
                      "Copy the store, live or not, to a new file and exit");
  text("--restore", settings.restore_file, "FILE", "Add a backup's maps to the store and exit")
      ->excludes(backup);
}

void DeclareLimits(CLI::App& app, Settings& settings) {
  LimitFlags limits(app, settings);
  Engine::Options& engine = settings.engine;
  app.option_defaults()->group("Limits on queries");
  limits.Add("max-batch-queries", engine.max_batch_queries, "Queries in a batch");
  limits.Add("max-goals", engine.max_goals, "Goals, threats or steering obstacles in a query");
  limits.Add("max-avoided-cells", engine.max_avoided_cells, "Avoided cells in a query", 0);
  limits.Add("max-search-ms", engine.max_search_time, "Search time of a query");
  limits.Add("max-queued-queries", engine.max_queued_queries, "Unanswered queries in all");
  limits.Add("max-batches-in-flight", settings.max_batches_in_flight, "On one stream");
  limits.Add("max-streams", settings.max_streams, "Open streams in all", 1, 100'000);
  limits.Add("max-unary-calls", settings.max_unary_calls,
             "Unary calls in progress; one connection may have three quarters", 1, 100'000);
  limits.Add("max-stall-ms", settings.max_stall, "How long a client may hold up a transfer");
  limits.Add("version-wait-ms", engine.version_wait, "How long to wait for `min_version`", 0);
  limits.Add("max-seekers", settings.seekers.max_seekers, "Seekers with state");
  limits.Add("seeker-idle-seconds", settings.seekers.idle_expiry, "When an idle seeker is dropped");

  CatalogOptions& catalog = settings.catalog;
  app.option_defaults()->group("Limits on maps");
  limits.Add("max-map-side", catalog.max_map_side, "Cells a side", 1, kLargestMapSide);
  limits.Add("max-maps", catalog.max_maps, "Maps and forks");
  limits.Add("max-edit-cells", catalog.max_edit_cells, "Cells that one edit names");
  limits.Add("max-obstacles", catalog.max_obstacles, "Named obstacles on a map");
  limits.Add("lease-seconds", catalog.default_lease, "An ephemeral map's idle lease, by default");
  limits.Add("request-id-seconds", catalog.request_id_lifetime, "How long an edit's id is kept");
  limits.Add("checkpoint-edits", catalog.checkpoint_edits, "Edits of a map between compactions");

  app.option_defaults()->group("Limits on memory");
  limits.Add("max-memory-mib", settings.max_memory_bytes,
             "All memory; by default 3/4 of the machine's or the cgroup's. 0 is no cap", 0);
  limits.Add("max-map-memory-mib", catalog.max_memory_bytes, "Loaded maps");
  limits.Add("max-upload-mib", catalog.max_upload_bytes, "Uploads in progress");
  limits.Add("watch-history-mib", catalog.watch_history_bytes, "A map's recent changes", 0);
  limits.AddOptional("max-index-mib", settings.indexes.max_bytes_per_map,
                     "One map's indexes; 0 builds none. If not given, more for a large map", 512,
                     0);
  limits.AddOptional("max-index-cpu-ms", settings.indexes.max_cpu_time,
                     "CPU time to build an index of a 512 x 512 map; up to 16 times this for a "
                     "larger one. If not given, less for the quicker kinds",
                     30'000);
  limits.AddOptional(
      "max-derived-mib", settings.max_derived_bytes,
      "Bitmaps, regions and indexes in all. If not given, at least room for --max-index-mib",
      kUsualDerivedBytes / kMebibyte);
  limits.Add("max-seeker-mib", settings.seekers.max_bytes, "Seekers' state in all");
  limits.Add("max-buffer-mib", settings.max_buffer_bytes, "gRPC's network buffers", 16);
}

// CLI11 would rank the environment below the config file. Given first, a value is overridden by
// the command line and keeps the file's out.
void ApplyEnvironment(CLI::App& app) {
  for (CLI::Option* option : app.get_options()) {
    if (option == app.get_help_ptr() || option == app.get_version_ptr()) continue;
    const std::string variable =
        "WAYLINE_SERVER_" +
        absl::AsciiStrToUpper(absl::StrReplaceAll(option->get_lnames().front(), {{"-", "_"}}));
    const char* value = std::getenv(variable.c_str());
    if (value != nullptr && *value != '\0') option->add_result(value);
  }
}

// Hands the settings file to CLI11, whose own reader is for INI.
class TomlConfig : public CLI::ConfigBase {
 public:
  explicit TomlConfig(const CLI::App& app) : app_(app) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& input) const override {
    const auto settings = ReadSettingsFile(input, app_.get_config_ptr()->results().back());
    if (!settings.ok()) throw CLI::ConfigError(std::string(settings.status().message()));
    std::vector<CLI::ConfigItem> items;
    for (const FileSetting& setting : *settings) {
      const CLI::Option* option = app_.get_option_no_throw("--" + setting.flag);
      if (option == nullptr || !option->get_configurable()) {
        throw CLI::ConfigError(
            fmt::format("{}: there is no setting '{}'", setting.place, setting.flag));
      }
      if (option->empty()) places_["--" + setting.flag] = setting.place;
      const bool is_number = setting.number && option->get_type_name() == "N";
      items.push_back({.name = setting.flag,
                       .inputs = {is_number ? std::to_string(*setting.number) : setting.text}});
    }
    return items;
  }

  // Puts FILE:LINE before a message that names a flag which the file set.
  std::string Locate(const std::string& message) const {
    for (const absl::string_view word : absl::StrSplit(message, absl::ByAnyChar(" :,"))) {
      const auto place = places_.find(std::string(word));
      if (place != places_.end()) return fmt::format("{}: {}", place->second, message);
    }
    return message;
  }

 private:
  const CLI::App& app_;
  mutable std::map<std::string, std::string> places_;
};

std::string DefaultDataDirectory() {
  const char* data_home = std::getenv("XDG_DATA_HOME");
  if (data_home != nullptr && *data_home != '\0') return std::string(data_home) + "/wayline";
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home != '\0') return std::string(home) + "/.local/share/wayline";
  throw CLI::ValidationError("--data", "needed, since neither XDG_DATA_HOME nor HOME is set");
}

// Maps and seekers give way only at caps of their own, so those must leave room for work.
void FitWithinMemory(Settings& settings) {
  const std::uint64_t whole = settings.max_memory_bytes / kMebibyte;
  if (whole == 0) return;
  const auto lower = [&](const char* flag, std::size_t& bytes, std::uint64_t mebibytes) {
    bytes = std::min(bytes, mebibytes * kMebibyte);
    settings.limits_by_flag[flag] = bytes / kMebibyte;
  };
  lower("max-map-memory-mib", settings.catalog.max_memory_bytes, whole - whole / 3);
  lower("max-seeker-mib", settings.seekers.max_bytes, 1 + whole / 4);
  lower("max-buffer-mib", settings.max_buffer_bytes, std::max<std::uint64_t>(16, whole / 4));
}

void Complete(const CLI::App& app, Settings& settings) {
  // An unset shell variable must not turn a guard off, nor a backup into a server.
  for (const char* guard :
       {"--token-file", "--tls-cert", "--tls-key", "--tls-client-ca", "--backup", "--restore"}) {
    if (app.count(guard) > 0 && app.get_option(guard)->results().back().empty()) {
      throw CLI::ValidationError(guard, "the file's name is empty");
    }
  }
  const absl::StatusOr<bool> local = IsLocalAddress(settings.listen);
  if (!local.ok()) throw CLI::ValidationError("--listen", std::string(local.status().message()));
  const bool serves = settings.backup_file.empty() && settings.restore_file.empty();
  if (serves && !*local && settings.token_file.empty() && settings.tls_client_ca_file.empty() &&
      !settings.allow_unauthenticated) {
    throw CLI::ValidationError(
        "--listen", fmt::format("anyone who can reach {} could change the maps; give --token-file, "
                                "--tls-client-ca or --allow-unauthenticated",
                                settings.listen));
  }
  if (settings.data_directory.empty() && settings.store_url.empty()) {
    settings.data_directory = DefaultDataDirectory();
  }
  settings.catalog.version_wait = settings.engine.version_wait;
  FitWithinMemory(settings);
}

}  // namespace

std::optional<int> ReadSettings(int argc, char** argv, Settings& settings) {
  settings.engine.threads = UsableCores();
  settings.max_memory_bytes = UsableMemoryBytes() / 4 * 3;
  CLI::App app("Holds grid maps and answers path queries over gRPC.", "wayline-server");
  app.footer(kFooter);
  app.get_formatter()->column_width(36);
  app.set_version_flag("--version", "wayline-server " WAYLINE_VERSION);
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.set_config("--config", "", "A TOML file of flags")->type_name("FILE");
  const auto config = std::make_shared<TomlConfig>(app);
  app.config_formatter(config);
  app.failure_message([&](const CLI::App* failed, const CLI::Error& error) {
    return config->Locate(CLI::FailureMessage::simple(failed, error));
  });
  DeclareServing(app, settings);
  DeclareLimits(app, settings);
  try {
    ApplyEnvironment(app);
    app.parse(argc, argv);
    Complete(app, settings);
  } catch (const CLI::Error& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  return std::nullopt;
}

}  // namespace wayline::server
