#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/server_process.h"

namespace wayline::test {
namespace {

TEST(SettingsFile, ReadsTomlAndTheIniFormsThatAreBeyondDoubt) {
  const ScratchFolder folder;
  for (const char* text : {
           "max-streams = 2_000",
           "max-streams = 0x7d0  # A comment, with a comma.\n",
           "\xEF\xBB\xBFmax-streams = 2000\r\n",
           "log-format = \"\"\"\njson\"\"\"\n'max-streams' = \"2000\"\n",
           ("; INI\n[default]\nlog-format = json # bare\nallow-unauthenticated\nmaps =\n"
            "max-streams=02000\n"),
           "# Caf\xE9 in Latin-1\nallow-unauthenticated = yes\n--max-streams = [2000]\n",
       }) {
    const ServerProcess server({"--config", folder.Write("server.toml", text)});
    EXPECT_EQ(server.Connect().GetStatus().value().limits().at("max-streams"), 2000) << text;
  }
}

TEST(SettingsFile, KeepsAStringWhole) {
  const ScratchFolder folder;
  const std::string log = folder.PathOf("a#b, c.jsonl");
  const ServerProcess server(
      {"--config",
       folder.Write("server.toml", "log-level = warn\nslow-query-log = '" + log + "'")});
  EXPECT_TRUE(std::filesystem::exists(log));
}

TEST(SettingsFile, NamesTheFileAndLineOfAFault) {
  const ScratchFolder folder;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"max-streams = 1,024", "','"},
      {"max-streams = 64.5", "'64.5' is not a whole number"},
      {"max-streams = 0", "from 1 to"},
      {"max-streams = [1, 2]", "takes one value"},
      {"max-stream = 64", "no setting 'max-stream'"},
      {"max-goals = 2", "max-goals"},
      {"[limits]", "top level"},
      {"maps = my maps", ""},
      {"maps = a#b", ""},
      {"maps = \"unclosed", ""},
      {"log-format = \"xml\"", "xml"},
      {"allow-unauthenticated = \"perhaps\"", "perhaps"},
      {"tls-cert = \"cert.pem\"", "--tls-key"},
      {"listen = 7450", "HOST:PORT"},
  };
  for (const auto& [line, cause] : cases) {
    const std::string file = folder.Write("server.toml", "max-goals = 1\n" + line + "\n");
    const ProgramResult result =
        RunProgram({"wayline-server", "--config", file, "--data", folder.PathOf("store"),
                    "--restore", folder.PathOf("none")});
    EXPECT_EQ(result.exit_status, 2) << line;
    EXPECT_THAT(result.err, ::testing::StartsWith(file + ":2: ")) << line;
    EXPECT_THAT(result.err, ::testing::HasSubstr(cause)) << line;
  }
}

TEST(SettingsFile, BackupAndRestoreDoNotMindAnOpenListenAddress) {
  const ScratchFolder folder;
  const ServerProcess server({"--data", folder.PathOf("store")});
  server.PutMap("m", {".."});
  for (const auto& [action, store] : {std::pair{"--backup", "store"}, {"--restore", "other"}}) {
    const ProgramResult result = RunProgram(
        {"wayline-server", "--data", folder.PathOf(store), action, folder.PathOf("copy")}, {},
        {"WAYLINE_SERVER_LISTEN=0.0.0.0:7450"});
    EXPECT_THAT(result.out, ::testing::HasSubstr(" 1 map ")) << result.err;
  }
}

}  // namespace
}  // namespace wayline::test
