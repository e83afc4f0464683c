// What the commands print: JSON lines, and figures for people.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace wayline::cli {

// One JSON value, as its text.
class Json {
 public:
  // null.
  Json() = default;
  // Values convert by themselves, so that an object reads like its output.
  // NOLINTBEGIN(google-explicit-constructor)
  Json(bool value) : text_(value ? "true" : "false") {}
  Json(std::integral auto value) : text_(std::to_string(value)) {}
  // In full precision; null if not finite.
  Json(double value);
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view{text}) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  // NOLINTEND(google-explicit-constructor)

  static Json Object() { return Raw("{}"); }
  static Json Array() { return Raw("[]"); }
  static Json Pair(const Json& x, const Json& y) {
    return Raw('[' + x.text_ + ',' + y.text_ + ']');
  }
  template <typename Range, typename Convert>
  static Json ArrayOf(const Range& items, Convert convert) {
    Json array = Array();
    for (const auto& item : items) array.Push(convert(item));
    return array;
  }
  template <typename Range>
  static Json ArrayOf(const Range& items) {
    return ArrayOf(items, [](const auto& item) { return Json(item); });
  }

  // Adds to an object.
  Json& Set(std::string_view key, const Json& value);
  // Adds to an array.
  Json& Push(const Json& value);

  const std::string& text() const { return text_; }

 private:
  static Json Raw(std::string text) {
    Json json;
    json.text_ = std::move(text);
    return json;
  }

  std::string text_ = "null";
};

// To stdout. A failed write is reported when the command ends.
void Print(std::string_view text);
void PrintLine(std::string_view line);
inline void PrintJson(const Json& json) { PrintLine(json.text()); }
// To stderr, after the program's name.
void PrintNote(std::string_view message);

// "850 ns", "12.3 us", "4.56 ms" or "1.2 s".
std::string FormatNanoseconds(double nanoseconds);
// "512 B" or "1.5 MiB".
std::string FormatBytes(std::uint64_t bytes);
// "1 cell" or "2 cells".
std::string Count(std::uint64_t count, std::string_view noun);

}  // namespace wayline::cli
