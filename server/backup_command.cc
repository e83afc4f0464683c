#include "server/backup_command.h"

#include <fmt/core.h>

#include <csignal>

#include "server/catalog/backup.h"
#include "server/storage/open.h"

namespace wayline::server {
namespace {

int ReportFailure(const absl::Status& status) {
  fmt::print(stderr, "{}\n", std::string{status.message()});
  return 1;
}

std::string CountOfMaps(std::size_t maps) {
  return fmt::format("{} map{}", maps, maps == 1 ? "" : "s");
}

}  // namespace

int RunBackup(const Settings& settings) {
  std::signal(SIGXFSZ, SIG_IGN);  // So that the partial file is removed.
  const auto store = settings.store_url.empty() ? OpenSqliteForBackup(settings.data_directory)
                                                : OpenPostgresStore(settings.store_url);
  if (!store.ok()) return ReportFailure(store.status());
  const absl::StatusOr<BackupReport> report = BackUp(**store, settings.backup_file);
  if (!report.ok()) return ReportFailure(report.status());
  fmt::print("backed up {} to {}\n", CountOfMaps(report->maps), settings.backup_file);
  for (const std::string& damage : report->damaged) fmt::print(stderr, "left out: {}\n", damage);
  return report->damaged.empty() ? 0 : 1;
}

int RunRestore(const Settings& settings) {
  const auto store = settings.store_url.empty() ? OpenSqliteForRestore(settings.data_directory)
                                                : OpenPostgresStore(settings.store_url);
  if (!store.ok()) return ReportFailure(store.status());
  const absl::StatusOr<std::size_t> maps = Restore(settings.restore_file, **store);
  if (!maps.ok()) return ReportFailure(maps.status());
  fmt::print("restored {} from {}\n", CountOfMaps(*maps), settings.restore_file);
  return 0;
}

}  // namespace wayline::server
