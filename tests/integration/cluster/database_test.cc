#include <gmock/gmock.h>
#include <poll.h>

#include <fstream>
#include <sstream>

#include "absl/strings/str_split.h"
#include "tests/integration/cluster/cluster.h"
#include "tests/integration/cluster/loopback_socket.h"
#include "tests/support/two_storeys.h"

namespace wayline::test {
namespace {

using ::testing::HasSubstr;

// PgBouncer before a new database.
class Pooler {
 public:
  explicit Pooler(const std::string& mode) {
    // postgresql://USER:PASSWORD@HOST:PORT/NAME
    const std::vector<std::string> parts = absl::StrSplit(
        PostgresCluster::Get().NewDatabase(), absl::ByAnyChar(":/@"), absl::SkipEmpty());
    const std::string settings = fmt::format(
        "[databases]\npooled = user={} password={} host={} port={} dbname={}\n"
        "[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = {}\n{}",
        parts[1], parts[2], parts[3], parts[4], parts[5], port_, mode,
        geteuid() == 0 ? "user = nobody\n" : "");
    process_.emplace(
        std::vector<std::string>{"/usr/sbin/pgbouncer", folder_.Write("pooler.ini", settings)});
    EXPECT_TRUE(Eventually([&] {
      return process_->errors().find("process up") != std::string::npos;
    })) << process_->errors();
  }

  std::string url() const { return fmt::format("postgresql://any@127.0.0.1:{}/pooled", port_); }

 private:
  const int port_ = UnusedPort();
  ScratchFolder folder_;
  std::optional<ChildProcess> process_;
};

// Returns the log of a replica that has followed another's change without being asked to.
std::string FollowAChangeThrough(const Pooler& pooler) {
  const ServerProcess writer({"--store", pooler.url()});
  const ServerProcess reader({"--store", pooler.url()});
  const Client client = reader.Connect();
  for (const double cost : {2, 3, 4}) {
    writer.PutMap("m", {".~"}, {{'~', cost}});
    EXPECT_TRUE(Eventually([&] { return client.FindPath("m", {0, 0}, {1, 0})->cost() == cost; }));
  }
  return reader.log();
}

TEST(Database, AReplicaFollowsAMeshAndItsEdits) {
  const std::string store = PostgresCluster::Get().NewDatabase();
  const ServerProcess first({"--store", store});
  const ServerProcess second({"--store", store});
  const Client writer = first.Connect().WithFeatures(MeshFeatures());
  const Client reader = second.Connect().WithFeatures(MeshFeatures());
  writer.PutMesh(MeshHeader("m"), TwoStoreys()).value();
  EXPECT_TRUE(Eventually([&] { return CostAcross(reader, "m") == 10; }));
  writer.EditMap(CrateAndDrop("m")).value();
  EXPECT_TRUE(Eventually([&] { return CostAcross(reader, "m") > kRoundTheCrate - 1e-4; }));
}

TEST(Database, APoolerInTransactionModeIsNamedAndReplicasStillFollow) {
  EXPECT_THAT(FollowAChangeThrough(Pooler("transaction")), HasSubstr("transaction mode"));
}

TEST(Database, APoolerInSessionModeDrawsNoWarning) {
  EXPECT_THAT(FollowAChangeThrough(Pooler("session")), ::testing::Not(HasSubstr("pooler")));
}

TEST(Database, TheEnvironmentSetsTheConnectTimeout) {
  const LoopbackSocket silent(SOCK_STREAM);
  ASSERT_EQ(listen(silent.file(), 1), 0);
  const ChildProcess server(
      {"wayline-server", "--listen", "127.0.0.1:0", "--store", "postgresql://" + silent.address()},
      {"PGCONNECT_TIMEOUT=3600"});
  const int connection = accept(silent.file(), nullptr, nullptr);
  pollfd hang_up{.fd = connection, .events = POLLRDHUP};
  EXPECT_EQ(poll(&hang_up, 1, 3500), 0) << "it gave up after the default of 3 s";
  close(connection);
}

TEST(Database, SystemdKeepsRestartingAServerWhoseDatabaseIsAway) {
  const ProgramResult server = RunProgram({"wayline-server", "--listen", "127.0.0.1:0", "--store",
                                           fmt::format("postgresql://127.0.0.1:{}", UnusedPort())});
  EXPECT_EQ(server.exit_status, 1);
  std::ostringstream unit;
  unit << std::ifstream(DeployFile("wayline.service")).rdbuf();
  EXPECT_THAT(unit.str(), ::testing::ContainsRegex("\nStartLimitIntervalSec=0\n.*\\[Service\\].*"
                                                   "\nRestart=on-failure\n.*"
                                                   "\nRestartPreventExitStatus=2\n"));
}

}  // namespace
}  // namespace wayline::test
