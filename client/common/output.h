// What the commands print: JSON lines, and figures for people.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "client/common/json.h"

namespace wayline::cli {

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
