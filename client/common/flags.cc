#include "client/common/flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "absl/strings/cord.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "wayline/cells.h"

namespace wayline::cli {
namespace {

constexpr char kUsagePayload[] = "wayline/usage";

template <typename Number>
bool ParseWhole(std::string_view text, Number& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

template <typename Integer>
absl::Status ParseInteger(std::string_view text, Integer& value) {
  if (ParseWhole(text, value)) return absl::OkStatus();
  const bool digits = !text.empty() && text.find_first_not_of("-0123456789") == text.npos;
  if (!digits) return UsageError(fmt::format("'{}' is not a whole number", text));
  return UsageError(fmt::format("'{}' is not from {} to {}", text,
                                std::numeric_limits<Integer>::min(),
                                std::numeric_limits<Integer>::max()));
}

// Puts `check` before the flag's parser.
Flag& Guard(Flag& flag, Flag::Parser check) {
  flag.parse = [check = std::move(check), parse = std::move(flag.parse)](std::string_view text) {
    const absl::Status status = check(text);
    return status.ok() ? parse(text) : status;
  };
  return flag;
}

}  // namespace

absl::Status UsageError(std::string_view message) {
  absl::Status status = absl::InvalidArgumentError(std::string(message));
  status.SetPayload(kUsagePayload, absl::Cord());
  return status;
}

bool IsUsageError(const absl::Status& status) {
  return status.GetPayload(kUsagePayload).has_value();
}

absl::Status ParseValue(std::string_view text, std::string& value) {
  value = text;
  return absl::OkStatus();
}

absl::Status ParseValue(std::string_view text, int& value) { return ParseInteger(text, value); }

absl::Status ParseValue(std::string_view text, std::int64_t& value) {
  return ParseInteger(text, value);
}

absl::Status ParseValue(std::string_view text, std::uint32_t& value) {
  return ParseInteger(text, value);
}

absl::Status ParseValue(std::string_view text, std::uint64_t& value) {
  return ParseInteger(text, value);
}

absl::Status ParseValue(std::string_view text, double& value) {
  if (ParseWhole(text, value) && std::isfinite(value)) return absl::OkStatus();
  return UsageError(fmt::format("'{}' is not a finite number", text));
}

absl::Status ParseValue(std::string_view text, Cell& value) {
  std::string_view xy = text;
  absl::Status floor = TakeFloor(xy, value.floor);
  const std::size_t comma = xy.find(',');
  if (comma != xy.npos && ParseWhole(xy.substr(0, comma), value.x) &&
      ParseWhole(xy.substr(comma + 1), value.y)) {
    return floor;
  }
  return UsageError(
      fmt::format("'{}' is not a cell; write X,Y in whole numbers, as in 3,14", text));
}

absl::Status TakeFloor(std::string_view& text, int& floor) {
  const std::string_view whole = text;
  const std::size_t at = whole.find('@');
  text = whole.substr(0, at);
  floor = 0;
  if (at == whole.npos || (ParseWhole(whole.substr(at + 1), floor) && floor >= 0)) {
    return absl::OkStatus();
  }
  return UsageError(fmt::format("'{}' does not end in a floor from 0, as 3,14@1 does", whole));
}

absl::Status ParseValue(std::string_view text, std::chrono::milliseconds& value) {
  absl::Duration duration;
  if ((!absl::ParseDuration(std::string(text), &duration) &&
       !absl::ParseDuration(std::string(text) + "s", &duration)) ||
      duration < absl::ZeroDuration() || duration > absl::Hours(24 * 49)) {
    return UsageError(fmt::format("'{}' is not a time up to 49 days, such as 1.5 or 250ms", text));
  }
  value = absl::ToChronoMilliseconds(absl::Ceil(duration, absl::Milliseconds(1)));
  return absl::OkStatus();
}

std::string FormatNumber(double value) { return fmt::format("{}", value); }

Flag& Flag::Required() {
  required = true;
  return *this;
}

Flag& Flag::Repeatable() {
  repeatable = true;
  return *this;
}

Flag& Flag::Choices(std::vector<std::string> allowed) {
  const std::string list = fmt::format("{}", fmt::join(allowed, ", "));
  help += ": " + list;
  return Guard(*this, [allowed = std::move(allowed), list](std::string_view text) {
    if (std::ranges::find(allowed, text) != allowed.end()) return absl::OkStatus();
    return UsageError(fmt::format("'{}' is not one of {}", text, list));
  });
}

Flag& Flag::Range(double min, double max) {
  return Guard(*this, [min, max](std::string_view text) {
    if (double value = 0; ParseWhole(text, value) && value >= min && value <= max) {
      return absl::OkStatus();
    }
    return UsageError(fmt::format("'{}' is not a number from {} to {}", text, min, max));
  });
}

Flag& Flag::Default(std::string text) {
  default_text = std::move(text);
  return *this;
}

Flag& Flag::OnlyFor(MapKind kind) {
  only_for = kind;
  help += kind == MapKind::kGrid ? " [grids]" : " [meshes]";
  return Guard(*this, [this](std::string_view /*text*/) {
    given = true;
    return absl::OkStatus();
  });
}

absl::Status Command::CheckFlagsSuit(MapKind kind, std::string_view map) const {
  for (const Flag& flag : flags_) {
    if (!flag.given || flag.only_for == kind) continue;
    const bool grid = kind == MapKind::kGrid;
    return UsageError(fmt::format("{} is for {}, and '{}' is a {}", flag.name,
                                  grid ? "meshes" : "grids", map, grid ? "grid" : "mesh"));
  }
  return absl::OkStatus();
}

Command& Command::AddCommand(std::string name, std::string summary) {
  return commands_.emplace_back(std::move(name), std::move(summary));
}

Flag& Command::AddParsed(std::string_view usage, std::string help, Flag::Parser parse) {
  const std::vector<std::string> words = absl::StrSplit(std::string(usage), ' ');
  return flags_.emplace_back(Flag{.name = words.front(),
                                  .value_names = {words.begin() + 1, words.end()},
                                  .help = std::move(help),
                                  .section = section_,
                                  .parse = std::move(parse)});
}

}  // namespace wayline::cli
