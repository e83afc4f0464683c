#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace wayline::server {

struct FileSetting {
  std::string flag;                    // Without its dashes.
  std::string text;                    // A string's content, or any other value as it is written.
  std::optional<std::int64_t> number;  // If it is one of TOML's integers, such as 2_000.
  std::string place;                   // FILE:LINE.
};

// Reads a TOML file of flags, in the order of its lines. It also takes the INI forms that can mean
// only one thing: a word without quotes, a flag without a value, `;` comments and `[default]`.
// An error begins with FILE:LINE.
absl::StatusOr<std::vector<FileSetting>> ReadSettingsFile(std::istream& input,
                                                          const std::string& name);

}  // namespace wayline::server
