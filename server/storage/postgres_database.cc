#include <fmt/core.h>

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "absl/cleanup/cleanup.h"
#include "server/storage/database.h"
#include "server/storage/open.h"
#include "server/storage/postgres_connection.h"
#include "server/storage/postgres_listener.h"

namespace wayline::server {
namespace {

constexpr int kPostgresConnections = 8;  // And one that listens.
constexpr std::chrono::seconds kLongestWaitForConnection{5};

// The timeouts free a map's lock from a replica that froze while it held it. They are set for each
// transaction, since a pooler may run each in another session.
constexpr const char* kTransactionSettings =
    "SELECT set_config('lock_timeout', '5s', true),"
    " set_config('idle_in_transaction_session_timeout', '30s', true),"
    " CASE current_setting('synchronous_commit')"
    " WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END";

class PostgresTransaction : public Sql {
 public:
  PostgresTransaction(PostgresConnection& connection, const PostgresListener& listener)
      : connection_(connection), listener_(listener) {}

  SqlRows Run(const std::string& statement, std::initializer_list<SqlParam> params) override {
    return connection_.Run(statement, params);
  }

  // Not to_regclass, whose cache can miss a table made while this waited for a lock.
  bool HasTable(std::string_view name) override {
    return !Run("SELECT 1 FROM pg_tables WHERE tablename = $1"
                " AND schemaname = ANY (current_schemas(false))",
                {name})
                .empty();
  }

  void Lock(std::string_view key) override {
    Run("SELECT pg_advisory_xact_lock(hashtextextended('wayline ' || $1, 0))", {key});
  }

  void Announce(std::string_view map) override { listener_.Announce(connection_, map); }

 private:
  PostgresConnection& connection_;
  const PostgresListener& listener_;
};

class PostgresDatabase : public Database {
 public:
  explicit PostgresDatabase(std::string url) : url_(std::move(url)) {
    idle_.reserve(kPostgresConnections);  // So that leaving a seat cannot fail.
  }

  Dialect dialect() const override { return {"postgresql", "TEXT COLLATE \"C\"", "BYTEA", true}; }
  bool available() const override { return available_; }

  absl::Status Read(const Work& read) override {
    return Transact("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", [&](Sql& sql) {
      read(sql);
      return false;
    });
  }

  // At this level, each statement after a lock sees what the lock's last holder wrote.
  absl::Status Write(const std::function<bool(Sql&)>& prepare, const Work& write) override {
    return Transact("BEGIN ISOLATION LEVEL READ COMMITTED", [&](Sql& sql) {
      if (!prepare(sql)) return false;
      write(sql);
      return true;
    });
  }

  void Listen(const Store::Listener& listener) override { listener_.Listen(listener); }

 private:
  using ConnectionPtr = std::unique_ptr<PostgresConnection>;

  // `work` says whether it wrote. Only a connection that has committed goes back to the pool: any
  // other is closed, which rolls back.
  absl::Status Transact(const char* begin, const std::function<bool(Sql&)>& work) {
    absl::StatusOr<ConnectionPtr> seat = TakeSeat();
    if (!seat.ok()) return seat.status();
    ConnectionPtr connection = *std::move(seat);
    bool committing = false;
    bool committed = false;
    const absl::Cleanup leave = [&] {
      if (!committed) connection.reset();
      LeaveSeat(std::move(connection));
    };
    bool refused = false;  // By a database that still answers.
    absl::Status status = StatusOfSql([&] {
      try {
        Begin(connection, fmt::format("{}; {}", begin, kTransactionSettings));
        PostgresTransaction transaction(*connection, listener_);
        committing = work(transaction);
        connection->Run("COMMIT");
        committed = true;
        available_ = true;
      } catch (const SqlFailure&) {
        refused = connection && connection->healthy();
        if (!refused) available_ = false;
        throw;
      }
    });
    if (committed || refused || !committing) return status;
    listener_.DisownAnnouncements();
    return absl::UnavailableError(
        fmt::format("{}; the change may or may not be stored, so retry with the same request id",
                    std::string{status.message()}));
  }

  void Begin(ConnectionPtr& connection, const std::string& begin) {
    if (connection) {
      try {
        connection->AwaitNotifications({});  // Notices at once that a restart has closed it.
        connection->RunScript(begin);
        return;
      } catch (const SqlFailure&) {
        connection.reset();
      }
    }
    connection = std::make_unique<PostgresConnection>(url_);
    connection->RunScript(begin);
  }

  // The right to use one connection, and an idle one if there is any.
  absl::StatusOr<ConnectionPtr> TakeSeat() {
    std::unique_lock lock(mutex_);
    // While the database is away one call tries it, and the others fail at once.
    seat_left_.wait_for(lock, kLongestWaitForConnection,
                        [&] { return seats_taken_ < kPostgresConnections || !available_; });
    if (!available_ && seats_taken_ > 0) {
      return absl::UnavailableError("the PostgreSQL store is away; try again later");
    }
    if (seats_taken_ == kPostgresConnections) {
      return absl::UnavailableError("the PostgreSQL store is too slow to reply; try again later");
    }
    ++seats_taken_;
    if (!available_) idle_.clear();
    if (idle_.empty()) return ConnectionPtr();
    ConnectionPtr connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }

  void LeaveSeat(ConnectionPtr connection) {
    const std::lock_guard lock(mutex_);
    --seats_taken_;
    if (connection) idle_.push_back(std::move(connection));
    seat_left_.notify_all();
  }

  const std::string url_;
  std::atomic<bool> available_ = true;

  std::mutex mutex_;
  std::condition_variable seat_left_;
  int seats_taken_ = 0;
  std::vector<ConnectionPtr> idle_;

  PostgresListener listener_{url_, available_};
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(const std::string& url) {
  return Store::Open(std::make_unique<PostgresDatabase>(url));
}

}  // namespace wayline::server
