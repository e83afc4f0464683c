#include "tests/support/postgres_cluster.h"

#include <fmt/core.h>

#include <cstdio>
#include <stdexcept>

#include "tests/support/unused_port.h"

namespace wayline::test {
namespace {

constexpr const char* kClusterShell = R"(
  echo "postgresql://$PGUSER:$PGPASSWORD@127.0.0.1:$PGPORT/"
  while read -r command; do eval "$command" >&2 </dev/null; echo $?; done)";

}  // namespace

PostgresCluster& PostgresCluster::Get() {
  static PostgresCluster cluster;
  return cluster;
}

// If the test crashes, only the outer shell is killed with it, so the cluster is still removed.
// Left to itself, pg_virtualenv would give two clusters that start together the same port.
PostgresCluster::PostgresCluster()
    : shell_({"sh", "-c", R"(pg_virtualenv -t -o ssl=off sh -c "$0"; exit)", kClusterShell},
             {fmt::format("PGPORT={}", UnusedPort())}) {
  while (!url_.starts_with("postgresql://")) url_ = shell_.ReadLine();
}

// At the end of its input the shell exits, and pg_virtualenv removes the cluster.
PostgresCluster::~PostgresCluster() {
  try {
    shell_.Wait();
  } catch (const std::exception& fault) {
    std::fputs(fault.what(), stderr);
  }
}

std::string PostgresCluster::NewDatabase() {
  const std::string name = fmt::format("test{}", ++databases_);
  Run("createdb " + name);
  return url_ + name;
}

void PostgresCluster::Execute(const std::string& url, const std::string& sql) {
  Run(fmt::format("psql -X -v ON_ERROR_STOP=1 -c \"{}\" {}", sql, url));
}

void PostgresCluster::Stop() { Run("pg_ctlcluster --mode immediate $PGVERSION regress stop"); }
void PostgresCluster::Start() { Run("pg_ctlcluster $PGVERSION regress start"); }

void PostgresCluster::Run(const std::string& command) {
  shell_.Write(command + "\n");
  if (shell_.ReadLine() != "0") throw std::runtime_error(command + ": " + shell_.errors());
}

}  // namespace wayline::test
