#pragma once

#include <string>

#include "absl/status/status.h"
#include "client/common/table.h"
#include "client/studies/report/figure.h"

namespace wayline::studies {

// What a study hands to its user.
struct Report {
  Table table;
  Figure figure;
  std::string conclusion;  // Sentences for people, printed under the table. May be empty.
  absl::Status failure;    // Some rows are missing. The command prints the rest, and then fails.
};

// Whether `path` ends in .csv or .svg and could be written. Call it before a long run.
absl::Status CheckOutputPath(const std::string& path);

// Writes the table to a .csv file, or the figure to an .svg file.
absl::Status WriteReport(const Report& report, const std::string& path);

}  // namespace wayline::studies
