#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "server/storage/database.h"

struct pg_conn;

namespace wayline::server {

// One connection to PostgreSQL that never waits without end: a database that stays silent counts
// as away. Every method throws SqlFailure. For one thread at a time.
class PostgresConnection {
 public:
  explicit PostgresConnection(const std::string& url);

  // False once the connection itself has failed, rather than a statement.
  bool healthy() const;

  SqlRows Run(const std::string& statement, std::initializer_list<SqlParam> params = {});
  // Several statements in one round trip.
  void RunScript(const std::string& statements);

  // Whether a connection pooler stands before the database. It takes a round trip.
  bool IsPooled();

  // The payloads that have come, after waiting up to `timeout` for one.
  std::vector<std::string> AwaitNotifications(std::chrono::milliseconds timeout);

 private:
  struct Close {
    void operator()(pg_conn* connection) const;
  };

  void Send(const std::string& statement, std::initializer_list<SqlParam> params);
  // Of the last statement that was sent.
  SqlRows AwaitRows();
  // Waits for the socket and reads what has come. False if the time ran out.
  bool Poll(bool for_writing, std::chrono::milliseconds timeout);
  void PollOrGiveUp(bool for_writing);
  [[noreturn]] void GiveUp(std::string_view cause);

  std::unique_ptr<pg_conn, Close> connection_;
  bool given_up_ = false;
};

}  // namespace wayline::server
