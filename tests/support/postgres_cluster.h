#pragma once

#include <string>

#include "tests/support/child_process.h"

namespace wayline::test {

// A throw-away PostgreSQL on a loopback port, from Debian's pg_virtualenv. Throws if it cannot do
// its job, so a machine without PostgreSQL fails the tests rather than skipping them.
class PostgresCluster {
 public:
  // One for the whole test program, started on first use.
  static PostgresCluster& Get();

  // Creates an empty database and returns its URL.
  std::string NewDatabase();
  void Execute(const std::string& url, const std::string& sql);

  // As by a crash.
  void Stop();
  // Returns once it takes connections.
  void Start();

 private:
  PostgresCluster();
  ~PostgresCluster();

  // Runs one line of shell inside the environment.
  void Run(const std::string& command);

  ChildProcess shell_;
  std::string url_;
  int databases_ = 0;
};

}  // namespace wayline::test
