#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace wayline::maps {

inline constexpr size_t kMaxFileBytes = size_t{512} << 20;

// Reads a file or a pipe of at most kMaxFileBytes. An error's message begins with the path.
absl::StatusOr<std::string> ReadWholeFile(const std::filesystem::path& path);

absl::Status WriteWholeFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace wayline::maps
