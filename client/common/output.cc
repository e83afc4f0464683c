#include "client/common/output.h"

#include <fmt/core.h>

#include <cstdio>

#include "client/common/text.h"

namespace wayline::cli {

void Print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void PrintLine(std::string_view line) {
  Print(line);
  Print("\n");
}

void PrintNote(std::string_view message) {
  std::fflush(stdout);
  fmt::print(stderr, "wayline: {}\n", Printable(message));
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
