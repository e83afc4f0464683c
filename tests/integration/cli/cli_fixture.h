#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/server_process.h"

namespace wayline::test {

using nlohmann::json;

inline std::vector<std::string> Split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

inline std::vector<std::string> Keys(const json& row) {
  std::vector<std::string> keys;
  for (const auto& item : row.items()) keys.push_back(item.key());
  return keys;
}

// A command is its words between single spaces.
class Cli : public testing::Test {
 protected:
  Cli() { server_.PutMap("m", {".#...", "..~#.", "####."}, {{'~', 3}}); }

  std::string Text(const std::string& command) const {
    const ProgramResult result = server_.Cli(Split(command, ' '));
    EXPECT_EQ(result.exit_status, 0) << command << '\n' << result.err;
    return result.out;
  }

  std::vector<json> Rows(const std::string& command, int exit_status = 0,
                         const std::string& input = "") const {
    const ProgramResult result = server_.Cli(Split(command + " --json", ' '), input);
    EXPECT_EQ(result.exit_status, exit_status) << command << '\n' << result.err;
    std::vector<json> rows;
    for (const std::string& line : Split(result.out, '\n')) rows.push_back(json::parse(line));
    return rows;
  }

  json Row(const std::string& command) const { return Rows(command).at(0); }

  void ExpectRefusal(const std::string& command, int exit_status, const std::string& cause) const {
    const ProgramResult result = server_.Cli(Split(command, ' '));
    EXPECT_EQ(result.exit_status, exit_status) << command;
    EXPECT_EQ(result.out, "") << command;
    EXPECT_NE(result.err.find(cause), std::string::npos) << command << '\n' << result.err;
  }

  const ScratchFolder& folder() const { return server_.folder(); }

  ServerProcess server_;
};

}  // namespace wayline::test
