#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "maps/formats/read.h"

namespace wayline::maps {

// The options that only some formats have.
enum class Option {
  kLayer,
  kLevel,
  kColor,
  kThreshold,
  kNumbersAsCosts,
  kSkipRows,
  kClasses,
  kNoCosts,
  kProject,
  kLinks
};

// A file that is being read: its content, and how to refuse it.
class Source {
 public:
  // `options` and `companions` must outlive it.
  Source(std::string name, std::string bytes, const ReadOptions& options,
         const CompanionReader& companions, std::optional<std::filesystem::path> folder = {})
      : name_(std::move(name)),
        content_(std::move(bytes)),
        options_(options),
        companions_(companions),
        folder_(std::move(folder)) {}

  // Turns the content into UTF-8 without a BOM. Refuses binary data and blank files.
  absl::Status DecodeAsText();

  std::string_view content() const { return content_; }
  const ReadOptions& options() const { return options_; }
  // Where the file lies, as an absolute path, unless it is read from memory.
  const std::optional<std::filesystem::path>& folder() const { return folder_; }

  // "NAME: cause", or "NAME:LINE: cause" for a line above 0.
  absl::Status Refuse(std::string_view cause) const { return Refuse(0, cause); }
  absl::Status Refuse(int line, std::string_view cause) const;

  // Refuses a size below 1 or past the limit.
  absl::Status CheckSize(std::int64_t width, std::int64_t height, int line = 0) const;

  // Refuses too many floors, or more cells in all than one floor of the largest size has.
  absl::Status CheckFloors(std::int64_t width, std::int64_t height, std::int64_t floors) const;

  // Refuses any option that was given but is not in `accepted`.
  absl::Status AcceptOnly(std::string_view format, std::initializer_list<Option> accepted) const;

  // A stretch of this file, to be read by itself.
  Source Part(std::string bytes) const { return {name_, std::move(bytes), options_, companions_}; }

  // Opens a file that the map refers to. `role`, such as "tileset", is for messages.
  absl::StatusOr<Source> OpenCompanion(std::string_view role, const std::string& path) const;

 private:
  std::string name_;
  std::string content_;
  const ReadOptions& options_;
  const CompanionReader& companions_;
  std::optional<std::filesystem::path> folder_;
};

}  // namespace wayline::maps
