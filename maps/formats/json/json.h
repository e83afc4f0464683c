#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/source.h"

namespace wayline::maps {

using Json = nlohmann::json;

// Refuses deep nesting and too many values before it builds the tree.
absl::StatusOr<Json> ParseJson(const Source& source);

// Reads the fields of JSON objects, and remembers the first that is missing or of the wrong type,
// so that a reader can take many and check once. A null counts as missing, and a field is
// required unless it has a fallback.
class JsonFields {
 public:
  explicit JsonFields(const Source& source) : source_(source) {}

  int Int(const Json& object, const char* key, std::optional<int> fallback = {});
  double Number(const Json& object, const char* key, std::optional<double> fallback = {});
  bool Bool(const Json& object, const char* key, std::optional<bool> fallback = {});
  std::string String(const Json& object, const char* key,
                     std::optional<std::string_view> fallback = {});
  // These two are empty if missing.
  const Json& Array(const Json& object, const char* key);
  const Json& Object(const Json& object, const char* key);

  // `value` as a whole number from 0 to 2^32 - 1; `key` is for messages.
  std::uint32_t Unsigned(const Json& value, const char* key);

  void Fail(std::string_view cause) { status_.Update(source_.Refuse(cause)); }
  const absl::Status& status() const { return status_; }

 private:
  using TypeTest = bool (Json::*)() const noexcept;
  const Json* Find(const Json& object, const char* key, bool required, TypeTest has_type,
                   std::string_view type);

  const Source& source_;
  absl::Status status_;
};

// The field, or nullptr if it is missing or null, or `object` is no object.
const Json* FindField(const Json& object, const char* key);

// In our own formats a misspelt "blocked" would otherwise open a wall.
void RefuseUnknownKeys(JsonFields& fields, const Json& object,
                       const std::vector<std::string>& keys);

// Without parsing: whether some object has this key, with a value whose text begins with `value`.
bool HasJsonKey(std::string_view text, std::string_view key, std::string_view value);

// A short account of a value, for messages.
std::string DescribeJson(const Json& value);

}  // namespace wayline::maps
