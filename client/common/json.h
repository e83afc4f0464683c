#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace wayline::cli {

// One JSON value to print. nlohmann::json holds and writes it; this class adds the conventions of
// our output, and spares each command the time that the library's header takes to compile.
// Keys keep their order, a whole number has no ".0", and a number that is not finite is null.
class Json {
 public:
  // null.
  Json();
  // Values convert by themselves, so that an object reads like its output.
  // NOLINTBEGIN(google-explicit-constructor)
  Json(bool value);
  Json(std::int64_t value);
  Json(std::uint64_t value);
  template <std::integral T>
  Json(T value)
      : Json(std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{value}) {}
  Json(double value);
  // A byte that is not UTF-8 is written as U+FFFD.
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view{text}) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  // NOLINTEND(google-explicit-constructor)
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(Json other) noexcept;
  ~Json();

  static Json Object();
  static Json Array();
  static Json Pair(Json x, Json y) { return Array().Push(std::move(x)).Push(std::move(y)); }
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
  Json& Set(std::string_view key, Json value) &;
  Json Set(std::string_view key, Json value) && { return std::move(Set(key, std::move(value))); }
  // Adds to an array.
  Json& Push(Json value) &;
  Json Push(Json value) && { return std::move(Push(std::move(value))); }
  // Adds an array of numbers, such as a position, without a Json for each: paths have many.
  Json& PushNumbers(std::initializer_list<double> numbers);

  // On one line.
  std::string text() const;

 private:
  std::unique_ptr<nlohmann::ordered_json> value_;
};

}  // namespace wayline::cli
