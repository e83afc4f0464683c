// Every copy of the error reasons agrees with the server's list.
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <regex>
#include <string>

#include "server/runtime/error_reason.h"
#include "wayline/results.h"

namespace wayline::test {
namespace {

using ReasonsByCode = std::map<std::string, std::string>;

// From the lines of a file that match `pattern`, whose two groups hold a code and a reason.
ReasonsByCode ReasonsIn(const std::string& file, const std::string& pattern, int code_group) {
  std::ifstream lines(std::string(std::getenv("WAYLINE_SOURCE_DIR")) + "/" + file);
  const std::regex entry(pattern);
  ReasonsByCode reasons;
  std::smatch match;
  for (std::string line; std::getline(lines, line);) {
    if (std::regex_search(line, match, entry)) reasons[match[code_group]] = match[3 - code_group];
  }
  return reasons;
}

TEST(ErrorReasons, TheProtoTheManualPythonAndNodeHaveTheServersList) {
  ReasonsByCode listed;
  for (const auto& [code, reason] : server::kErrorReasons) {
    listed[absl::StatusCodeToString(code)] = reason;
  }
  EXPECT_EQ(ReasonsIn("proto/wayline/v1/common.proto", R"(//   ([a-z_]+)  +([A-Z_]{6,}))", 2),
            listed);
  EXPECT_EQ(ReasonsIn("docs/api.md", R"(^\| `([a-z_]+)` \| `([A-Z_]+)` \|)", 2), listed);
  EXPECT_EQ(ReasonsIn("client/python/wayline/errors.py", R"re(StatusCode\.(\w+): "(\w+)")re", 1),
            listed);
  EXPECT_EQ(ReasonsIn("client/node/src/errors.ts", R"re(\[status\.(\w+)\]: "(\w+)")re", 1), listed);
}

TEST(ErrorReasons, TheSdkGivesEachCodeTheServersWord) {
  for (int number = 1; number <= static_cast<int>(absl::StatusCode::kUnauthenticated); ++number) {
    const auto code = static_cast<absl::StatusCode>(number);
    EXPECT_EQ(ToError(absl::Status(code, "")).reason(), server::ErrorReason(code));
  }
}

}  // namespace
}  // namespace wayline::test
