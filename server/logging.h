#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"

namespace wayline::server {

// Sends spdlog's default logger to stderr, as "text" or "json". Either way an entry is one line,
// whatever it quotes.
void SetUpLogging(const std::string& format, const std::string& level);

// Gives a function that appends a line to the file, from any thread, without waiting for the disk.
// The file is rotated as it grows.
absl::StatusOr<std::function<void(const std::string&)>> OpenLineLog(const std::string& path);

}  // namespace wayline::server
