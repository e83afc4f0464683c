#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace wayline::cli {

// Calls `take` with each line of a text file that is neither blank nor a `#` comment. For the file
// "-" it reads stdin as lines arrive, and flushes stdout after each. `place` is "FILE:LINE".
// A failure of `take` ends the reading.
absl::Status ForEachLine(
    const std::string& file,
    const std::function<absl::Status(std::string_view line, const std::string& place)>& take);

// `status`, with `place` before its message if it is a failure.
absl::Status At(const std::string& place, const absl::Status& status);

}  // namespace wayline::cli
