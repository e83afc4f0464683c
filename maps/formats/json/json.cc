#include "maps/formats/json/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

constexpr int kMaxJsonDepth = 128;
constexpr std::int64_t kMaxJsonValues = 20'000'000;

// Counts brackets and commas outside strings, which bounds the tree's depth and size.
absl::Status CheckJsonLimits(const Source& source) {
  const std::string_view text = source.content();
  int depth = 0;
  std::int64_t values = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      at += c == '\\' ? 1 : 0;
      continue;
    }
    const bool opens = c == '[' || c == '{';
    depth += opens ? 1 : c == ']' || c == '}' ? -1 : 0;
    values += opens || c == ',' ? 1 : 0;
    if (depth > kMaxJsonDepth) {
      return source.Refuse(LineAt(text, at),
                           fmt::format("nested past the limit of {} levels", kMaxJsonDepth));
    }
    if (values > kMaxJsonValues) {
      return source.Refuse(
          fmt::format("past the limit of {} JSON values; save so large a map as "
                      "CSV or PNG, or from Tiled as base64",
                      kMaxJsonValues));
    }
  }
  return absl::OkStatus();
}

// The parser's message, without its numbering and its quotation of the file.
std::string JsonComplaint(std::string_view message) {
  const size_t dash = message.find(" - ");
  message.remove_prefix(dash != std::string_view::npos ? dash + 3 : message.find(']') + 2);
  message = message.substr(0, message.find("; last read"));
  return fmt::format("not valid JSON: {}", message.substr(0, 200));
}

bool IsWholeIn(const Json& value, double least, double most) {
  if (!value.is_number()) return false;
  const auto number = value.get<double>();
  return number == std::floor(number) && number >= least && number <= most;
}

}  // namespace

absl::StatusOr<Json> ParseJson(const Source& source) {
  MAPS_RETURN_IF_ERROR(CheckJsonLimits(source));
  try {
    return Json::parse(source.content());
  } catch (const Json::parse_error& error) {
    return source.Refuse(LineAt(source.content(), error.byte - 1), JsonComplaint(error.what()));
  } catch (const Json::exception& error) {
    return source.Refuse(JsonComplaint(error.what()));
  }
}

const Json* FindField(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

std::string DescribeJson(const Json& value) {
  if (value.is_string()) return Quoted(value.get_ref<const std::string&>());
  if (value.is_number()) return fmt::format("{}", value.get<double>());
  if (value.is_boolean()) return value.get<bool>() ? "true" : "false";
  return value.is_null() ? "null" : fmt::format("an {}", value.type_name());
}

void RefuseUnknownKeys(JsonFields& fields, const Json& object,
                       const std::vector<std::string>& keys) {
  if (!object.is_object()) return;
  for (auto field = object.begin(); field != object.end(); ++field) {
    if (std::ranges::find(keys, field.key()) != keys.end()) continue;
    fields.Fail(
        fmt::format("unknown key {}; the keys here are {}", Quoted(field.key()), QuotedList(keys)));
    return;
  }
}

bool HasJsonKey(std::string_view text, std::string_view key, std::string_view value) {
  const std::string quoted = fmt::format("\"{}\"", key);
  for (size_t at = 0; (at = text.find(quoted, at)) != std::string_view::npos;) {
    at += quoted.size();
    const std::string_view after = Trim(text.substr(at, 256));
    if (after.starts_with(':') && Trim(after.substr(1)).starts_with(value)) return true;
  }
  return false;
}

const Json* JsonFields::Find(const Json& object, const char* key, bool required, TypeTest has_type,
                             std::string_view type) {
  if (!status_.ok()) return nullptr;
  const Json* value = FindField(object, key);
  if (!object.is_object()) {
    Fail(fmt::format("expected an object with \"{}\", but found {}", key, DescribeJson(object)));
  } else if (value == nullptr) {
    if (required) Fail(fmt::format("\"{}\" is missing", key));
  } else if (!(value->*has_type)()) {
    Fail(fmt::format("\"{}\" must be {}, but is {}", key, type, DescribeJson(*value)));
  }
  return status_.ok() ? value : nullptr;
}

int JsonFields::Int(const Json& object, const char* key, std::optional<int> fallback) {
  const Json* value = Find(object, key, !fallback, &Json::is_number, "a number");
  if (value == nullptr) return fallback.value_or(0);
  if (IsWholeIn(*value, std::numeric_limits<int>::min(), std::numeric_limits<int>::max())) {
    return value->get<int>();
  }
  Fail(fmt::format("\"{}\" must be a 32-bit whole number, but is {}", key, DescribeJson(*value)));
  return 0;
}

std::uint32_t JsonFields::Unsigned(const Json& value, const char* key) {
  if (IsWholeIn(value, 0, std::numeric_limits<std::uint32_t>::max())) {
    return value.get<std::uint32_t>();
  }
  if (status_.ok()) {
    Fail(fmt::format("\"{}\" holds {}, not a whole number from 0 up", key, DescribeJson(value)));
  }
  return 0;
}

double JsonFields::Number(const Json& object, const char* key, std::optional<double> fallback) {
  const Json* value = Find(object, key, !fallback, &Json::is_number, "a number");
  return value != nullptr ? value->get<double>() : fallback.value_or(0);
}

bool JsonFields::Bool(const Json& object, const char* key, std::optional<bool> fallback) {
  const Json* value = Find(object, key, !fallback, &Json::is_boolean, "true or false");
  return value != nullptr ? value->get<bool>() : fallback.value_or(false);
}

std::string JsonFields::String(const Json& object, const char* key,
                               std::optional<std::string_view> fallback) {
  const Json* value = Find(object, key, !fallback, &Json::is_string, "a string");
  return value != nullptr ? value->get<std::string>() : std::string(fallback.value_or(""));
}

const Json& JsonFields::Array(const Json& object, const char* key) {
  static const Json kEmpty = Json::array();
  const Json* value = Find(object, key, false, &Json::is_array, "an array");
  return value != nullptr ? *value : kEmpty;
}

const Json& JsonFields::Object(const Json& object, const char* key) {
  static const Json kEmpty = Json::object();
  const Json* value = Find(object, key, false, &Json::is_object, "an object");
  return value != nullptr ? *value : kEmpty;
}

}  // namespace wayline::maps
