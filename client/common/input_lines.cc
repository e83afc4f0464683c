#include "client/common/input_lines.h"

#include <fmt/core.h>

#include <cstdio>
#include <iostream>

#include "maps/formats/files.h"
#include "maps/formats/scenario.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::cli {

absl::Status ForEachLine(
    const std::string& file,
    const std::function<absl::Status(std::string_view line, const std::string& place)>& take) {
  const auto offer = [&](std::string_view line, std::string_view name, std::int64_t number) {
    line = maps::Trim(line);
    if (line.empty() || maps::IsCommentLine(line)) return absl::OkStatus();
    return take(line, fmt::format("{}:{}", name, number));
  };
  if (file == "-") {
    constexpr std::string_view kBom = "\xEF\xBB\xBF";
    std::int64_t number = 0;
    for (std::string line; std::getline(std::cin, line);) {
      if (number == 0 && (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF"))) {
        return absl::InvalidArgumentError("stdin is UTF-16; give the file by name, or as UTF-8");
      }
      if (line.starts_with(kBom)) line.erase(0, kBom.size());
      MAPS_RETURN_IF_ERROR(offer(line, "stdin", ++number));
      if (std::fflush(stdout) != 0) break;
    }
    return absl::OkStatus();
  }

  MAPS_ASSIGN_OR_RETURN(const std::string bytes, maps::ReadWholeFile(file));
  std::string storage;
  const absl::StatusOr<std::string_view> text = maps::DecodeText(bytes, storage);
  if (!text.ok()) return At(file, text.status());
  maps::LineReader lines(*text);
  while (const auto line = lines.Next()) {
    MAPS_RETURN_IF_ERROR(offer(*line, file, lines.number()));
  }
  return absl::OkStatus();
}

absl::Status At(const std::string& place, const absl::Status& status) {
  return {status.code(), place + ": " + std::string{status.message()}};
}

}  // namespace wayline::cli
