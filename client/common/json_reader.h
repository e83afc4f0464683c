#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"

namespace wayline::cli {

// One JSON object of a command's input. It remembers the first thing that is wrong, in it or in any
// object within it, so that a command can take many values and check once. A null counts as
// missing, and a missing value as wrong unless the function has a fallback.
class JsonReader {
 public:
  explicit JsonReader(std::string_view text);

  // Any other key is wrong.
  void AllowKeys(std::initializer_list<std::string_view> keys) const;
  bool Has(const char* key) const { return Find(key) != nullptr; }
  std::vector<std::string> Keys() const;

  double Number(const char* key) const;
  std::uint64_t Id(const char* key) const;
  int Whole(const char* key, int least, int most, int fallback) const;
  bool Switch(const char* key) const;  // False if missing.
  bool IsText(const char* key) const;
  std::string Text(const char* key) const;
  std::vector<std::string> Texts(const char* key) const;  // Empty if missing.
  // Gives `most` numbers, with 0 for those left out. `form` is for the message: "[X,Y]".
  std::vector<double> Numbers(const char* key, std::size_t fewest, std::size_t most,
                              std::string_view form) const;

  // Empty if missing.
  JsonReader Object(const char* key) const;
  // None if missing. Messages name each by `noun` and its number, from `first`.
  std::vector<JsonReader> Objects(const char* key, std::string_view noun, int first) const;

  void Fail(std::string_view cause) const;
  // "KEY" must be given as WHAT.
  void Expect(const char* key, std::string_view what) const;
  const absl::Status& status() const;

 private:
  struct Document;

  JsonReader(const JsonReader& parent, const nlohmann::json& object, std::string_view name);
  const nlohmann::json* Find(const char* key) const;

  std::shared_ptr<Document> document_;
  const nlohmann::json* object_;
  std::string place_;  // Begins each message.
};

}  // namespace wayline::cli
