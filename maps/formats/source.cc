#include "maps/formats/source.h"

#include <fmt/format.h>

#include <algorithm>

#include "maps/formats/text.h"

namespace wayline::maps {

absl::Status Source::DecodeAsText() {
  std::string storage;
  const absl::StatusOr<std::string_view> text = DecodeText(content_, storage);
  if (!text.ok()) return Refuse(MessageOf(text.status()));
  if (Trim(*text).empty()) return Refuse("the file is empty");
  if (*text != content_) content_ = std::string(*text);
  return absl::OkStatus();
}

absl::Status Source::Refuse(int line, std::string_view cause) const {
  return absl::InvalidArgumentError(line > 0 ? fmt::format("{}:{}: {}", name_, line, cause)
                                             : fmt::format("{}: {}", name_, cause));
}

absl::Status Source::CheckSize(std::int64_t width, std::int64_t height, int line) const {
  if (width < 1 || height < 1) {
    return Refuse(line, fmt::format("the map is empty: {} x {} cells", width, height));
  }
  if (std::max(width, height) > options_.max_side) {
    return Refuse(line, fmt::format("{} x {} cells is past the limit of {} a side (--max-side)",
                                    width, height, options_.max_side));
  }
  return absl::OkStatus();
}

absl::Status Source::CheckFloors(std::int64_t width, std::int64_t height,
                                 std::int64_t floors) const {
  if (floors < 1 || floors > kMaxFloors) {
    return Refuse(fmt::format("a map has 1 to {} floors, not {}", kMaxFloors, floors));
  }
  const std::int64_t side = options_.max_side;
  if (width * height * floors <= side * side) return absl::OkStatus();
  return Refuse(fmt::format(
      "{0} floors of {1} x {2} are past the limit of {3} x {3} cells in all (--max-side)", floors,
      width, height, side));
}

absl::Status Source::AcceptOnly(std::string_view format,
                                std::initializer_list<Option> accepted) const {
  const struct {
    Option option;
    bool given;
    std::string_view flag;
    std::string_view home;
  } flags[] = {
      {Option::kLayer, !options_.layers.empty(), "--layer", "Tiled and LDtk maps"},
      {Option::kLevel, !options_.levels.empty(), "--level", "LDtk projects"},
      {Option::kLevel, !options_.arrangement.empty(), "--levels", "LDtk projects"},
      {Option::kColor, !options_.colors.empty(), "--color", "images"},
      {Option::kThreshold, options_.threshold.has_value(), "--threshold", "images"},
      {Option::kNumbersAsCosts, options_.numbers_as_costs, "--numbers-as-costs",
       "CSV and JSON arrays of numbers"},
      {Option::kSkipRows, options_.skip_rows.has_value(), "--skip-rows", "text grids and CSV"},
      {Option::kClasses, options_.classes, "--classes", "Tiled maps"},
      {Option::kNoCosts, options_.no_costs, "--no-costs", "Tiled and LDtk maps"},
      {Option::kProject, !options_.project.empty(), "--project", "Tiled maps"},
      {Option::kLinks, !options_.link_fields.empty(), "--link-field", "Tiled and LDtk maps"},
      {Option::kLinks, options_.no_links, "--no-links", "Tiled and LDtk maps"},
  };
  for (const auto& [option, given, flag, home] : flags) {
    if (given && std::ranges::find(accepted, option) == accepted.end()) {
      return Refuse(fmt::format("{} is for {}, and this file's format is {}", flag, home, format));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Source> Source::OpenCompanion(std::string_view role, const std::string& path) const {
  const std::string name = fmt::format("{}: {} {}", name_, role, Quoted(path));
  if (!companions_)
    return absl::NotFoundError(name + ": a map read from memory has no other files");
  absl::StatusOr<std::string> bytes = companions_(path);
  if (!bytes.ok()) {
    return absl::Status(bytes.status().code(),
                        fmt::format("{}: {}", name, MessageOf(bytes.status())));
  }
  return Source(name, *std::move(bytes), options_, companions_);
}

}  // namespace wayline::maps
