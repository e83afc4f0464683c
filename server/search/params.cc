#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "server/search/algorithm.h"

namespace wayline::server {
namespace {

// How much of a client's text an error repeats.
constexpr std::size_t kEchoedBytes = 64;

std::string DescribeAllowed(const ParamSpec& spec) {
  if (spec.type == ParamSpec::Type::kChoice) {
    return fmt::format("one of {}", fmt::join(spec.choices, ", "));
  }
  return fmt::format("a {}number from {} to {}",
                     spec.type == ParamSpec::Type::kInteger ? "whole " : "", spec.min, spec.max);
}

std::optional<double> ParseValue(const ParamSpec& spec, std::string_view text) {
  if (spec.type == ParamSpec::Type::kChoice) {
    const auto choice = std::ranges::find(spec.choices, text);
    if (choice == spec.choices.end()) return std::nullopt;
    return choice - spec.choices.begin();
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool in_range = value >= spec.min && value <= spec.max;  // Never for NaN.
  if (error != std::errc() || end != text.data() + text.size() || !in_range) return std::nullopt;
  if (spec.type == ParamSpec::Type::kInteger && value != std::floor(value)) return std::nullopt;
  return value;
}

std::size_t PositionIn(std::span<const ParamSpec> schema, std::string_view name) {
  return std::ranges::find(schema, name, &ParamSpec::name) - schema.begin();
}

absl::Status UnknownParam(std::string_view algorithm, std::span<const ParamSpec> schema,
                          std::string_view name) {
  std::vector<std::string> allowed;
  for (const ParamSpec& spec : schema) {
    allowed.push_back(fmt::format("{} ({})", spec.name, DescribeAllowed(spec)));
  }
  if (allowed.empty()) allowed.emplace_back("none");
  return absl::InvalidArgumentError(fmt::format("{} has no parameter {:?}; it takes {}", algorithm,
                                                name.substr(0, kEchoedBytes),
                                                fmt::join(allowed, ", ")));
}

}  // namespace

absl::StatusOr<Params> Params::Parse(std::string_view algorithm, std::span<const ParamSpec> schema,
                                     const std::map<std::string, std::string>& given) {
  for (const auto& [name, text] : given) {
    if (PositionIn(schema, name) == schema.size()) return UnknownParam(algorithm, schema, name);
  }
  Params params;
  params.schema_ = schema;
  for (const ParamSpec& spec : schema) {
    const auto entry = given.find(std::string(spec.name));
    const std::string_view text = entry != given.end() ? entry->second : spec.default_value;
    const std::optional<double> value = ParseValue(spec, text);
    if (!value) {
      return absl::InvalidArgumentError(
          fmt::format("the {} of {} is {:?}, but must be {}", spec.name, algorithm,
                      text.substr(0, kEchoedBytes), DescribeAllowed(spec)));
    }
    params.values_.push_back(*value);
  }
  return params;
}

double Params::Number(std::string_view name) const { return values_.at(PositionIn(schema_, name)); }

std::string_view Params::Choice(std::string_view name) const {
  const std::size_t position = PositionIn(schema_, name);
  const auto choice = static_cast<std::size_t>(values_.at(position));
  return schema_[position].choices[choice];
}

}  // namespace wayline::server
