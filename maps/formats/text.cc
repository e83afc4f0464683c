#include "maps/formats/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"

namespace wayline::maps {
namespace {

absl::StatusOr<std::string> Utf16ToUtf8(std::string_view bytes, bool big_endian) {
  const auto unit_at = [&](size_t at) -> char32_t {
    const auto first = static_cast<std::uint8_t>(bytes[at]);
    const auto second = static_cast<std::uint8_t>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  const auto broken = absl::InvalidArgumentError("this is not valid UTF-16; save it as UTF-8");
  if (bytes.size() % 2 != 0) return broken;
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 2) {
    char32_t character = unit_at(at);
    if (character >= 0xD800 && character < 0xE000) {
      at += 2;
      if (character >= 0xDC00 || at == bytes.size() || unit_at(at) >> 10 != 0x37) return broken;
      character = 0x10000 + ((character & 0x3FF) << 10 | (unit_at(at) & 0x3FF));
    }
    text += ToUtf8(character);
  }
  return text;
}

template <typename Number>
std::optional<Number> ParseWhole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

}  // namespace

absl::StatusOr<std::string_view> DecodeText(std::string_view bytes, std::string& storage) {
  // Without a BOM, UTF-16 shows in the zero half of its first character.
  const bool little = bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == '\0');
  const bool big = bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == '\0');
  if (little != big) {
    absl::StatusOr<std::string> converted = Utf16ToUtf8(bytes, big);
    if (!converted.ok()) return converted.status();
    storage = *std::move(converted);
    bytes = storage;
  }
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.ends_with('\x1A')) bytes.remove_suffix(1);  // DOS's end-of-file mark.
  if (bytes.find('\0') != std::string_view::npos) {
    return absl::InvalidArgumentError("this is binary data, not text in UTF-8 or UTF-16");
  }
  return bytes;
}

std::optional<std::string_view> LineReader::Next() {
  if (rest_.empty()) return std::nullopt;
  const size_t length =
      std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) - rest_.begin();
  const std::string_view line = rest_.substr(0, length);
  rest_.remove_prefix(length);
  // CR CR LF is what Windows makes of a CRLF written in text mode.
  for (const std::string_view ending : {"\n", "\r\n", "\r\r\n", "\r"}) {
    if (!rest_.starts_with(ending)) continue;
    rest_.remove_prefix(ending.size());
    break;
  }
  ++number_;
  return line;
}

int LineAt(std::string_view text, size_t offset) {
  LineReader lines(text.substr(0, offset + 1));
  while (lines.Next()) {
  }
  return std::max(lines.number(), 1);
}

size_t CharacterLength(std::string_view text) {
  if (text.empty()) return 0;
  const auto lead = static_cast<std::uint8_t>(text[0]);
  if (lead < 0x80) return 1;
  const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  char32_t character = lead & (0x7F >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    character = character << 6 | (text[i] & 0x3F);
  }
  const bool overlong = (length == 3 && character < 0x800) || (length == 4 && character < 0x10000);
  const bool surrogate = character >= 0xD800 && character < 0xE000;
  return overlong || surrogate || character > 0x10FFFF ? 0 : length;
}

std::string ToUtf8(char32_t character) {
  if (character < 0x80) return {static_cast<char>(character)};
  const int length = character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
  std::string bytes(length, '\0');
  for (int i = length - 1; i > 0; --i, character >>= 6) {
    bytes[i] = static_cast<char>(0x80 | (character & 0x3F));
  }
  bytes[0] = static_cast<char>(0xFF00 >> length | character);
  return bytes;
}

bool IsSymbol(std::string_view text) {
  if (text.empty() || CharacterLength(text) != text.size()) return false;
  const bool high_control = text[0] == '\xC2' && static_cast<std::uint8_t>(text[1]) < 0xA0;
  return !absl::ascii_iscntrl(text[0]) && !high_control && text != "\xEF\xBB\xBF";
}

std::string_view TrimEnd(std::string_view text, std::string_view characters) {
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

std::string_view Trim(std::string_view text) {
  text = TrimEnd(text);
  return text.substr(std::min(text.find_first_not_of(kWhitespace), text.size()));
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  absl::AsciiStrToLower(&lower);
  return lower;
}

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string_view TakeWord(std::string_view& text, std::string_view separators) {
  text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(word.size());
  return word;
}

std::optional<std::int64_t> ParseInteger(std::string_view text) {
  return ParseWhole<std::int64_t>(text);
}

std::optional<double> ParseNumber(std::string_view text) { return ParseWhole<double>(text); }

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 100;
  std::string quoted = "\"";
  while (!text.empty() && quoted.size() < kLongest) {
    const std::string_view character = text.substr(0, std::max<size_t>(CharacterLength(text), 1));
    if (IsSymbol(character)) {
      quoted += character;
    } else {
      for (const char byte : character) quoted += fmt::format("\\x{:02X}", byte & 0xFF);
    }
    text.remove_prefix(character.size());
  }
  return quoted + (text.empty() ? "\"" : "...\"");
}

std::string QuotedList(const std::vector<std::string>& items) {
  constexpr size_t kMost = 64;
  if (items.empty()) return "none";
  std::string list;
  for (size_t i = 0; i < std::min(items.size(), kMost); ++i) {
    list += (i == 0 ? "" : ", ") + Quoted(items[i]);
  }
  if (items.size() > kMost) list += fmt::format(" and {} more", items.size() - kMost);
  return list;
}

}  // namespace wayline::maps
