#include "maps/formats/files.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace wayline::maps {
namespace {

absl::Status LastFileError(const std::filesystem::path& path, std::string_view action) {
  const int code = errno;
  return {code == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kInvalidArgument,
          fmt::format("{}: cannot {} it: {}", path.string(), action,
                      std::generic_category().message(code))};
}

}  // namespace

absl::StatusOr<std::string> ReadWholeFile(const std::filesystem::path& path) {
  const auto too_large = [&] {
    return absl::InvalidArgumentError(
        fmt::format("{}: larger than the limit of {} MiB", path.string(), kMaxFileBytes >> 20));
  };
  std::string bytes;
  std::error_code has_no_size;
  if (const auto size = std::filesystem::file_size(path, has_no_size); !has_no_size) {
    if (size > kMaxFileBytes) return too_large();
    bytes.reserve(size);
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) return LastFileError(path, "read");
  std::array<char, 1 << 16> block;
  while (file.read(block.data(), block.size()).gcount() > 0) {
    if (bytes.size() + file.gcount() > kMaxFileBytes) return too_large();
    bytes.append(block.data(), file.gcount());
  }
  if (file.bad()) return LastFileError(path, "read");
  return bytes;
}

absl::Status WriteWholeFile(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  if (file << bytes) file.close();
  return file ? absl::OkStatus() : LastFileError(path, "write");
}

}  // namespace wayline::maps
