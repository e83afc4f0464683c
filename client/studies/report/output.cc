#include "client/studies/report/output.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace wayline::studies {
namespace {

absl::Status CannotWrite(const std::string& path, int error) {
  return absl::FailedPreconditionError(
      fmt::format("cannot write {}: {}", path, std::generic_category().message(error)));
}

}  // namespace

absl::Status CheckOutputPath(const std::string& path) {
  if (!path.ends_with(".csv") && !path.ends_with(".svg")) {
    return absl::InvalidArgumentError(
        fmt::format("{}: name a .csv file for the table, or an .svg file for the plot", path));
  }
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return CannotWrite(path, EISDIR);
  const std::filesystem::path target = std::filesystem::exists(path, ignored)
                                           ? std::filesystem::path(path)
                                           : std::filesystem::path(path).parent_path() / ".";
  return access(target.c_str(), W_OK) == 0 ? absl::OkStatus() : CannotWrite(path, errno);
}

absl::Status WriteReport(const Report& report, const std::string& path) {
  if (absl::Status usable = CheckOutputPath(path); !usable.ok()) return usable;
  std::ofstream file(path, std::ios::binary);
  file << (path.ends_with(".csv") ? report.table.Csv() : RenderSvg(report.figure));
  file.close();
  return file ? absl::OkStatus() : CannotWrite(path, errno);
}

}  // namespace wayline::studies
