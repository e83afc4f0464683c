#include <fmt/core.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "server/storage/database.h"
#include "server/storage/open.h"
#include "server/storage/postgres_connection.h"

namespace wayline::server {
namespace {

constexpr int kPostgresConnections = 8;  // And one that listens.
constexpr std::chrono::seconds kLongestWaitForConnection{5};
constexpr std::chrono::milliseconds kListenerTick{100};
constexpr std::chrono::seconds kListenerHeartbeat{1};

class PostgresTransaction : public Sql {
 public:
  PostgresTransaction(PostgresConnection& connection, std::uint64_t sender)
      : connection_(connection), sender_(sender) {}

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

  void Announce(std::string_view map) override {
    const std::string payload = fmt::format("{} {}", sender_, map);
    Run("SELECT pg_notify('wayline_maps', $1)", {payload});
  }

 private:
  PostgresConnection& connection_;
  std::uint64_t sender_;
};

class PostgresDatabase : public Database {
 public:
  explicit PostgresDatabase(std::string url) : url_(std::move(url)) {}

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

  void Listen(const Store::Listener& listener) override {
    listening_ = {};
    if (!listener) return;
    listening_ = std::jthread([this, listener](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        try {
          ListenOnce(listener, stop);
        } catch (const SqlFailure&) {
          available_ = false;
          std::this_thread::sleep_for(kListenerTick);
        }
      }
    });
  }

 private:
  using ConnectionPtr = std::unique_ptr<PostgresConnection>;

  // `work` says whether it wrote.
  absl::Status Transact(const char* begin, const std::function<bool(Sql&)>& work) {
    absl::StatusOr<ConnectionPtr> seat = TakeSeat();
    if (!seat.ok()) return seat.status();
    ConnectionPtr connection = *std::move(seat);
    const absl::Cleanup leave = [&] { LeaveSeat(std::move(connection)); };
    bool committing = false;
    try {
      Begin(connection, begin);
      PostgresTransaction transaction(*connection, sender_);
      committing = work(transaction);
      connection->Run("COMMIT");
      available_ = true;
      return absl::OkStatus();
    } catch (const SqlFailure& failure) {
      const bool lost = !connection || !connection->healthy();
      connection.reset();  // Which rolls back.
      if (lost) available_ = false;
      if (!lost || !committing) return failure.status;
      // If it did commit, this server must hear of it like any other.
      sender_ = NewStoreId();
      may_have_missed_ = true;
      return absl::UnavailableError(
          fmt::format("{}; the change may or may not be stored, so retry with the same request id",
                      std::string{failure.status.message()}));
    }
  }

  void Begin(ConnectionPtr& connection, const char* begin) {
    if (connection) {
      try {
        connection->AwaitNotifications({});  // Notices at once that a restart has closed it.
        connection->Run(begin);
        return;
      } catch (const SqlFailure&) {
        connection.reset();
      }
    }
    connection = std::make_unique<PostgresConnection>(url_);
    connection->Run(begin);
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

  // Until the connection fails.
  void ListenOnce(const Store::Listener& listener, const std::stop_token& stop) {
    PostgresConnection connection(url_);
    connection.Run("LISTEN wayline_maps");
    may_have_missed_ = true;
    std::chrono::steady_clock::time_point next_heartbeat;
    while (!stop.stop_requested()) {
      if (const auto now = std::chrono::steady_clock::now(); now >= next_heartbeat) {
        connection.Run("SELECT 1");
        available_ = true;
        next_heartbeat = now + kListenerHeartbeat;
      }
      if (may_have_missed_.exchange(false)) listener(std::nullopt);
      for (const std::string& payload : connection.AwaitNotifications(kListenerTick)) {
        if (payload.starts_with(fmt::format("{} ", sender_.load()))) continue;
        listener(payload.substr(payload.find(' ') + 1));
      }
    }
  }

  const std::string url_;
  std::atomic<bool> available_ = true;
  std::atomic<std::uint64_t> sender_ = NewStoreId();  // Marks this server's own announcements.
  std::atomic<bool> may_have_missed_ = false;

  std::mutex mutex_;
  std::condition_variable seat_left_;
  int seats_taken_ = 0;
  std::vector<ConnectionPtr> idle_;

  std::jthread listening_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(const std::string& url) {
  return Store::Open(std::make_unique<PostgresDatabase>(url));
}

}  // namespace wayline::server
