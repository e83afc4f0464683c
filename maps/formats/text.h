#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace wayline::maps {

// `bytes` without a BOM, converted to UTF-8 if it is UTF-16. The result points into `bytes` or
// `storage`. Fails for binary data; other bytes are not checked.
absl::StatusOr<std::string_view> DecodeText(std::string_view bytes, std::string& storage);

// Steps through lines that end in LF, CRLF or CR.
class LineReader {
 public:
  explicit LineReader(std::string_view text) : rest_(text) {}

  std::optional<std::string_view> Next();
  int number() const { return number_; }  // Of the last line given, from 1.

 private:
  std::string_view rest_;
  int number_ = 0;
};

// The line, from 1, that holds the byte at `offset`.
int LineAt(std::string_view text, size_t offset);

// The length in bytes of the first character; 0 if `text` is empty or does not start with UTF-8.
size_t CharacterLength(std::string_view text);
std::string ToUtf8(char32_t character);
// One character, and not a control character.
bool IsSymbol(std::string_view text);

inline constexpr std::string_view kWhitespace = " \t\r\n";
std::string_view Trim(std::string_view text);
std::string_view TrimEnd(std::string_view text, std::string_view characters = kWhitespace);
std::string Lowercase(std::string_view text);
bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words);
// Removes and returns the next run of characters that are not `separators`; "" at the end.
std::string_view TakeWord(std::string_view& text, std::string_view separators = kWhitespace);

// The whole of `text` must be the number, whatever the locale. ParseNumber accepts inf and nan.
std::optional<std::int64_t> ParseInteger(std::string_view text);
std::optional<double> ParseNumber(std::string_view text);

inline std::string MessageOf(const absl::Status& status) {
  return {status.message().data(), status.message().size()};
}

// Text from a file, made fit for a message: quoted, shortened and escaped.
std::string Quoted(std::string_view text);
std::string QuotedList(const std::vector<std::string>& items);

}  // namespace wayline::maps
