#include "client/cli/output.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "client/studies/report/text.h"

namespace wayline::cli {

Json::Json(double value) {
  if (std::isfinite(value)) text_ = fmt::format("{}", value);
}

Json::Json(std::string_view text) : text_("\"") {
  bool ascii = true;
  for (const unsigned char byte : text) {
    ascii &= byte < 0x80;
    if (byte < ' ' || byte == 0x7f) {
      text_ += fmt::format("\\u{:04x}", byte);
      continue;
    }
    if (byte == '"' || byte == '\\') text_ += '\\';
    text_ += static_cast<char>(byte);
  }
  text_ += '"';
  if (!ascii) text_ = studies::Printable(text_);  // JSON must be well-formed UTF-8.
}

Json& Json::Set(std::string_view key, const Json& value) {
  text_.pop_back();
  if (text_.size() > 1) text_ += ',';
  text_.append(Json(key).text_).append(":").append(value.text_).append("}");
  return *this;
}

Json& Json::Push(const Json& value) {
  text_.pop_back();
  if (text_.size() > 1) text_ += ',';
  text_.append(value.text_).append("]");
  return *this;
}

void Print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void PrintLine(std::string_view line) {
  Print(line);
  Print("\n");
}

void PrintNote(std::string_view message) {
  std::fflush(stdout);
  fmt::print(stderr, "wayline: {}\n", studies::Printable(message));
}

std::string FormatNanoseconds(double nanoseconds) {
  for (const char* unit : {"ns", "us", "ms"}) {
    if (nanoseconds < 999.5) return fmt::format("{:.3g} {}", nanoseconds, unit);
    nanoseconds /= 1000;
  }
  return fmt::format("{:.2f} s", nanoseconds);
}

std::string FormatBytes(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  double amount = static_cast<double>(bytes) / 1024;
  for (const char* unit : {"KiB", "MiB"}) {
    if (amount < 1024) return fmt::format("{:.1f} {}", amount, unit);
    amount /= 1024;
  }
  return fmt::format("{:.1f} GiB", amount);
}

std::string Count(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace wayline::cli
