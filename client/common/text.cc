#include "client/common/text.h"

#include <algorithm>
#include <bit>
#include <cstddef>

namespace wayline {
namespace {

bool IsContinuation(char byte) { return (byte & 0xC0) == 0x80; }

struct Decoded {
  char32_t code = 0;
  std::size_t bytes = 0;  // 0 if the text does not begin with a character that XML allows.
};

Decoded DecodeFirst(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t bytes = std::countl_one(lead);
  if (bytes == 0) return {lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return {};
  char32_t code = lead & (0x7F >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if (!IsContinuation(byte)) return {};
    code = code << 6 | (byte & 0x3F);
  }
  constexpr char32_t kLeastOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool reserved = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
  if (code < kLeastOfLength[bytes] || code > 0x10FFFF || reserved) return {};
  return {code, bytes};
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const auto [code, bytes] = DecodeFirst(text);
    if (bytes == 0) {
      printable += "\uFFFD";
    } else if (code < 0x20 || (code >= 0x7F && code < 0xA0)) {
      printable += ' ';
    } else {
      printable += text.substr(0, bytes);
    }
    text.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  return printable;
}

int CharacterCount(std::string_view text) {
  return static_cast<int>(text.size()) -
         static_cast<int>(std::ranges::count_if(text, IsContinuation));
}

}  // namespace wayline
