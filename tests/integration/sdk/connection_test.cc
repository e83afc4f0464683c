#include <gtest/gtest.h>

#include <csignal>

#include "tests/integration/sdk/fixtures.h"

namespace wayline::test {
namespace {

using std::chrono::milliseconds;

TEST(Connection, BadOptionsAreRefusedByName) {
  const ScratchFolder folder;
  const std::pair<ClientOptions, std::string> cases[] = {
      {{.address = "localhost"}, "HOST:PORT"},
      {{.address = "http://localhost:7450"}, "HOST:PORT"},
      {{.token = "abc\n"}, "token"},
      {{.tls_ca_file = folder.PathOf("absent.pem")}, "absent.pem"},
      {{.tls_ca_file = folder.Write("junk.pem", "junk")}, "PEM"},
      {{.tls_key_file = folder.PathOf("junk.pem")}, "both"},
      {{.batch_timeout = milliseconds(0)}, "timeout"},
  };
  for (const auto& [options, cause] : cases) {
    EXPECT_NE(Client::Connect(options).status().ToString().find(cause), std::string::npos) << cause;
  }
}

TEST(Connection, AnAbsentServerIsAnErrorThatNamesIt) {
  const ScratchFolder folder;
  const Client client = ServerProcess::Connect(
      {.address = "unix:" + folder.PathOf("nobody"), .connect_timeout = milliseconds(50)});
  for (const absl::Status& status :
       {client.FindPath("m", {}, {}).status(), client.ListMaps().status(), client.DeleteMap("m"),
        client.WatchMap("m").Next().status()}) {
    EXPECT_TRUE(absl::IsUnavailable(status)) << status;
    EXPECT_NE(status.message().find("cannot reach unix:"), std::string::npos) << status;
  }
  EXPECT_NE(client.state(), ConnectionState::kConnected);
}

TEST(Connection, WorkSubmittedWhileTheServerIsAwayWaitsForIt) {
  ServerProcess server;
  server.PutMap("m", {"..."});
  const Client client = ServerProcess::Connect(Patient(server.options()));
  ASSERT_TRUE(client.FindPath("m", {0, 0}, {2, 0}).ok());
  EXPECT_EQ(server.Terminate(), 0);
  PendingBatch pending = client.Submit(OnePath("m", {0, 0}, {2, 0}));
  EXPECT_FALSE(pending.WaitFor(milliseconds(50)));
  server.Restart();
  EXPECT_EQ(pending.Take().at(0).path().cost(), 2);
}

TEST(Connection, AfterACrashOnlySafeQueriesAreSentAgain) {
  ServerProcess server;
  server.PutMap("m", {"..."});
  const Client client = ServerProcess::Connect(Patient(server.options()));
  // These wait in the server for a version that only comes after the restart.
  v1::Batch batch = OnePath("m", {0, 0}, {1, 0});
  batch.mutable_groups(0)->set_min_version(2);
  AddPath(*batch.mutable_groups(0), {0, 0}, {1, 0}).set_seeker("wolf");
  PendingBatch pending = client.Submit(batch);
  ASSERT_TRUE(client.FindPath("m", {0, 0}, {2, 0}).ok());  // So the batch has arrived.
  server.Restart();
  v1::EditMapRequest edit;
  edit.set_name("m");
  AddPaint(edit, {2, 0}, "#");
  ASSERT_TRUE(client.EditMap(edit).ok());

  const Results results = pending.Take();
  EXPECT_EQ(results.at(0).map_version(), 2U) << StatusOf(results.at(0));
  EXPECT_EQ(results.at(1).error().reason(), "unavailable");
}

TEST(Connection, AFrozenServerCannotHoldACallerForEver) {
  const ServerProcess server;
  server.PutMap("m", {"..."});
  ClientOptions options = server.options();
  options.call_timeout = milliseconds(100);
  const Client client = ServerProcess::Connect(options);
  ASSERT_TRUE(client.FindPath("m", {0, 0}, {2, 0}).ok());
  server.Signal(SIGSTOP);
  v1::Batch batch = OnePath("m", {0, 0}, {2, 0});
  batch.set_timeout_ms(10);
  EXPECT_EQ(client.Answer(batch).at(0).error().reason(), "deadline");
  EXPECT_TRUE(absl::IsDeadlineExceeded(client.GetMap("m").status()));
  server.Signal(SIGCONT);
  EXPECT_EQ(client.FindPath("m", {0, 0}, {1, 0}).value().cost(), 1);
}

TEST(Connection, EveryKindOfCallCarriesTheToken) {
  const ScratchFolder folder;
  const std::string token(32, 'w');
  const std::string file = folder.Write("tokens", "write " + token + "\n");
  std::filesystem::permissions(file, std::filesystem::perms::owner_read);
  const ServerProcess server({"--token-file", file});
  const Client client = ServerProcess::Connect({.address = server.address(), .token = token});
  EXPECT_TRUE(PutRows(client, "m", {".."}).ok());
  EXPECT_TRUE(client.WithRoute("zone").FindPath("m", {0, 0}, {1, 0}).ok());
  EXPECT_TRUE(client.WatchMap("m").Next().ok());

  const Client stranger = server.Connect();
  EXPECT_TRUE(absl::IsUnauthenticated(stranger.FindPath("m", {0, 0}, {1, 0}).status()));
  EXPECT_TRUE(absl::IsUnauthenticated(stranger.WatchMap("m").Next().status()));
  EXPECT_TRUE(absl::IsUnauthenticated(PutRows(stranger, "n", {".."}).status()));
}

TEST(Connection, MutualTlsNeedsTheRightCertificateOnEachSide) {
  const ScratchFolder folder;
  for (const std::string name : {"server", "client"}) {
    ASSERT_EQ(
        RunProgram({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=" + name + ".test",
                    "-keyout", folder.PathOf(name + ".key"), "-out", folder.PathOf(name)})
            .exit_status,
        0);
  }
  const ServerProcess server({"--tls-cert", folder.PathOf("server"), "--tls-key",
                              folder.PathOf("server.key"), "--tls-client-ca",
                              folder.PathOf("client")});
  const ClientOptions right{.address = server.address(),
                            .tls_ca_file = folder.PathOf("server"),
                            .tls_cert_file = folder.PathOf("client"),
                            .tls_key_file = folder.PathOf("client.key"),
                            .tls_server_name = "server.test",
                            .connect_timeout = milliseconds(0)};
  const Client client = ServerProcess::Connect(right);
  ASSERT_TRUE(PutRows(client, "m", {".."}).ok());
  EXPECT_TRUE(client.FindPath("m", {0, 0}, {1, 0}).ok());

  std::vector<ClientOptions> wrong(4, right);
  wrong[0] = {.address = server.address(), .connect_timeout = milliseconds(0)};
  wrong[1].tls_cert_file = wrong[1].tls_key_file = "";
  wrong[2].tls_ca_file = folder.PathOf("client");
  wrong[3].tls_server_name = "other.test";
  for (const ClientOptions& options : wrong) {
    EXPECT_TRUE(absl::IsUnavailable(ServerProcess::Connect(options).ListMaps().status()));
  }
}

}  // namespace
}  // namespace wayline::test
