#include <gmock/gmock.h>

#include <csignal>

#include "tests/integration/server/raw_client.h"

namespace wayline::test {
namespace {

using ::testing::HasSubstr;

// The body and then the status code, from the port that the server's log names.
std::string HttpGet(const ServerProcess& server, const std::string& path) {
  const std::string log = server.log();
  const std::string announcement = "HTTP on port ";
  const int port = std::stoi(log.substr(log.find(announcement) + announcement.size()));
  return RunProgram({"curl", "--silent", "--noproxy", "*", "--write-out", "%{http_code}",
                     "http://127.0.0.1:" + std::to_string(port) + path})
      .out;
}

TEST(Operations, BadSettingsAreRefusedByName) {
  const ScratchFolder folder;
  const ServerProcess running;
  const std::vector<std::tuple<std::vector<std::string>, int, std::string>> cases = {
      {{"--listen", "7450"}, 2, "HOST:PORT"},
      {{"--listen", "0.0.0.0:0"}, 2, "--allow-unauthenticated"},
      {{"--threads", "-1"}, 2, "1 to 512"},
      {{"--token-file", ""}, 2, "--token-file"},
      {{"--tls-cert", "x"}, 2, "--tls-key"},
      {{"--store", "postgresql://"}, 2, "--data"},
      {{"--config", folder.Write("typo.toml", "max-straems = 3\n")}, 2, "max-straems"},
      {{"--config", folder.PathOf("missing.toml")}, 2, "missing.toml"},
      {{"--token-file", folder.PathOf("missing")}, 1, "No such file"},
      {{"--maps", folder.PathOf("missing")}, 1, "missing"},
      {{"--listen", running.address()}, 1, "cannot listen on " + running.address()},
      {{"--http-listen", running.address()}, 1, "cannot serve HTTP"},
  };
  for (const auto& [flags, exit_status, cause] : cases) {
    std::vector<std::string> command = {"wayline-server", "--data", folder.PathOf("store"),
                                        "--listen", "127.0.0.1:0"};
    command.insert(command.end(), flags.begin(), flags.end());
    const ProgramResult result = RunProgram(command);
    EXPECT_EQ(result.exit_status, exit_status) << cause;
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_EQ(result.out, "");
  }
}

TEST(Operations, FlagsWinOverTheEnvironmentAndThatOverTheFile) {
  const ScratchFolder folder;
  const std::string address = "unix:" + folder.PathOf("socket");
  const std::string config =
      folder.Write("wayline.toml",
                   "max-goals = 1\nmax-streams = 1\nmax-maps = 1\nlisten = \"" + address + "\"\n");
  ChildProcess server({"wayline-server", "--max-goals", "3", "--data", folder.PathOf("store")},
                      {"WAYLINE_SERVER_CONFIG=" + config, "WAYLINE_SERVER_MAX_GOALS=2",
                       "WAYLINE_SERVER_MAX_STREAMS=2"});
  ASSERT_EQ(server.ReadLine(), "listening on " + address);
  const auto limits = ServerProcess::Connect({.address = address}).GetStatus().value().limits();
  EXPECT_EQ(limits.at("max-goals"), 3);
  EXPECT_EQ(limits.at("max-streams"), 2);
  EXPECT_EQ(limits.at("max-maps"), 1);

  const ProgramResult second =
      RunProgram({"wayline-server", "--listen", address, "--data", folder.PathOf("other")});
  EXPECT_THAT(second.err, HasSubstr("another server"));
}

TEST(Operations, ImportsNewMapsAndLogsABrokenOneOnOneLine) {
  const ScratchFolder maps;
  maps.Write("good.txt", "..#\n");
  maps.Write("bro\nken.txt", "..#\n.\n");
  ServerProcess server({"--maps", maps.path(), "--log-format", "json"});
  EXPECT_THAT(server.log(), ::testing::ContainsRegex(R"("level":"error".*bro\\nken.txt:2)"));
  maps.Write("good.txt", "....#\n");
  server.Restart();
  const std::vector<v1::MapInfo> listed = server.Connect().ListMaps().value();
  ASSERT_EQ(listed.size(), 1);
  EXPECT_EQ(listed[0].layout().width(), 3);
}

TEST(Operations, MetricsCountAnswersAndErrorsAndQuoteNoClient) {
  const ServerProcess server({"--http-listen", "127.0.0.1:0"});
  server.PutMap("dungeon", {".#."});
  const Client client = server.Connect();
  EXPECT_TRUE(client.FindPath("dungeon", {0, 0}, {2, 0}).ok());
  EXPECT_FALSE(client.FindPath("cellar", {0, 0}, {2, 0}).ok());
  const std::string metrics = HttpGet(server, "/metrics");
  for (const char* line : {"wayline_answers_total{outcome=\"none\"} 1\n",
                           "wayline_errors_total{reason=\"not_found\"} 1\n",
                           "wayline_compute_seconds_count 2\n", "wayline_maps_loaded 1\n"}) {
    EXPECT_THAT(metrics, HasSubstr(line));
  }
  EXPECT_THAT(metrics, ::testing::Not(HasSubstr("dungeon")));
  EXPECT_THAT(HttpGet(server, "/../etc/passwd"), ::testing::EndsWith("404"));
}

TEST(Operations, SigtermTurnsReadinessOffWhileStillServing) {
  const ServerProcess server({"--http-listen", "127.0.0.1:0", "--shutdown-delay-ms", "600000"});
  EXPECT_EQ(HttpGet(server, "/readyz"), "ready\n200");
  server.Signal(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return HttpGet(server, "/readyz") == "not ready\n503"; }));
  EXPECT_EQ(HttpGet(server, "/livez"), "live\n200");
  EXPECT_FALSE(server.Connect().GetStatus().value().ready());
}

TEST(Operations, SigtermFinishesWhatIsInFlightAndDoesNotWaitForIdleStreams) {
  ServerProcess server({"--max-search-ms", "1000", "--shutdown-timeout-ms", "3600000"});
  const Client client = server.Connect();
  RawCall idle(server, kStreamBatches);
  RawCall busy(server, kStreamBatches);
  busy.Write(StreamRequest(EndlessBatch(server)));
  ASSERT_TRUE(Eventually([&] {
    const v1::GetStatusResponse status = client.GetStatus().value();
    return status.queries_queued() + status.queries_failed() == 1;
  }));
  server.Signal(SIGTERM);
  EXPECT_THAT(busy.Read().value_or(""), HasSubstr("--max-search-ms"));
  EXPECT_FALSE(busy.Read());
  EXPECT_FALSE(idle.Read());
  EXPECT_EQ(server.Terminate(), 0) << server.log();
}

TEST(Operations, SigtermCancelsWhatOutlastsItsDeadline) {
  ServerProcess server({"--max-search-ms", "3600000", "--shutdown-timeout-ms", "100"});
  RawCall busy(server, kStreamBatches);
  busy.Write(StreamRequest(EndlessBatch(server)));
  ASSERT_TRUE(Eventually([&] { return server.Connect().GetStatus()->queries_queued() == 1; }));
  EXPECT_EQ(server.Terminate(), 0) << server.log();
}

TEST(Operations, PastTheMemoryCapNewWorkIsRefusedButMapsCanBeRemoved) {
  const ScratchFolder maps;
  maps.Write("m.txt", "..#\n");
  const ServerProcess server({"--max-memory-mib", "1", "--maps", maps.path()});
  const Client client = server.Connect();
  EXPECT_TRUE(Eventually([&] {
    return absl::IsResourceExhausted(client.FindPath("m", {0, 0}, {1, 0}).status());
  }));
  EXPECT_THAT(client.ForkMap("m", "n").status().ToString(), HasSubstr("--max-memory-mib"));
  EXPECT_TRUE(client.DeleteMap("m").ok());
}

TEST(Operations, ASlowQueryIsLoggedAndReplays) {
  const ScratchFolder folder;
  const ServerProcess server({"--slow-query-log", folder.PathOf("slow"), "--slow-query-ms", "0"});
  server.PutMap("m", {".~."}, {{'~', 9}});
  ASSERT_EQ(
      server.Cli({"path", "m", "0,0", "2,0", "--cost", "~=4", "--seeker", "a\"\nb"}).exit_status,
      0);
  ASSERT_TRUE(Eventually([&] { return folder.Read("slow").ends_with("}\n"); }));
  const ProgramResult replay = server.Cli({"replay", "-", "--json"}, folder.Read("slow"));
  EXPECT_THAT(replay.out, HasSubstr("\"cost\":5")) << replay.err;
}

TEST(Operations, TheStatusCountsTheServersProcessorTime) {
  const ServerProcess server;
  const Client client = server.Connect();
  const std::uint64_t before = client.GetStatus().value().cpu_ns();
  server.PutMap("m", {"..."});
  EXPECT_GT(before, 0);
  EXPECT_GT(client.GetStatus().value().cpu_ns(), before);
}

}  // namespace
}  // namespace wayline::test
