#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <mutex>
#include <unordered_map>

#include "server/storage/database.h"
#include "server/storage/group_commit.h"
#include "server/storage/open.h"

namespace wayline::server {
namespace {

constexpr int kSqliteBusyTimeoutMs = 5000;
constexpr std::size_t kIdleSqliteReaders = 8;

absl::Status SqliteFailure(std::string_view file, const SQLite::Exception& error) {
  const int code = error.getErrorCode() & 0xff;
  if (code == SQLITE_NOMEM) throw std::bad_alloc();
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    return absl::DataLossError(fmt::format("{}: {}", file, error.what()));
  }
  return absl::UnavailableError(
      fmt::format("the store {} failed, and nothing was changed: {}", file, error.what()));
}

class SqliteConnection : public Sql {
 public:
  SqliteConnection(const std::filesystem::path& file, int flags)
      : database_(file.string(), flags | SQLite::OPEN_NOMUTEX, kSqliteBusyTimeoutMs),
        rollback_(database_, "ROLLBACK") {}

  SqlRows Run(const std::string& text, std::initializer_list<SqlParam> params) override {
    try {
      return Execute(text, params);
    } catch (const SQLite::Exception& error) {
      throw SqlFailure{SqliteFailure(database_.getFilename(), error)};
    }
  }

  bool HasTable(std::string_view name) override { return database_.tableExists(std::string(name)); }

  void Transact(const char* begin, const Database::Work& work) {
    try {
      Run(begin, {});
      work(*this);
      Run("COMMIT", {});
    } catch (...) {
      rollback_.tryExecuteStep();  // Some errors have done so already.
      rollback_.tryReset();
      throw;
    }
  }

 private:
  struct Rewind {
    void operator()(SQLite::Statement* statement) const { statement->tryReset(); }
  };

  SqlRows Execute(const std::string& text, std::initializer_list<SqlParam> params) {
    SQLite::Statement& statement = statements_.try_emplace(text, database_, text).first->second;
    const std::unique_ptr<SQLite::Statement, Rewind> rewind(&statement);
    int number = 0;
    for (const SqlParam& param : params) Bind(statement, fmt::format("${}", ++number), param);
    SqlRows rows;
    while (statement.executeStep()) {
      std::vector<SqlField>& row = rows.emplace_back(statement.getColumnCount());
      for (int i = 0; i < statement.getColumnCount(); ++i) {
        const SQLite::Column column = statement.getColumn(i);
        if (column.isInteger()) {
          row[i].number = column.getInt64();
        } else {
          row[i].bytes = column.getString();
        }
      }
    }
    return rows;
  }

  static void Bind(SQLite::Statement& statement, const std::string& name, const SqlParam& param) {
    if (const auto* number = std::get_if<std::uint64_t>(&param)) {
      statement.bind(name, static_cast<std::int64_t>(*number));
    } else if (const auto* text = std::get_if<std::string_view>(&param)) {
      statement.bind(name, std::string(*text));
    } else {
      const std::string_view bytes = std::get<Blob>(param).bytes;
      statement.bindNoCopy(name, bytes.empty() ? "" : bytes.data(), static_cast<int>(bytes.size()));
    }
  }

  SQLite::Database database_;
  SQLite::Statement rollback_;  // Prepared while there is memory for it.
  std::unordered_map<std::string, SQLite::Statement> statements_;
};

// Held until the process ends or this is destroyed, so a crash leaves no stale lock.
class StoreLock {
 public:
  StoreLock() = default;
  StoreLock(const StoreLock&) = delete;
  StoreLock& operator=(const StoreLock&) = delete;
  ~StoreLock() {
    if (file_ >= 0) close(file_);
  }

  absl::Status Take(const std::filesystem::path& directory) {
    file_ = open((directory / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (file_ >= 0 && flock(file_, LOCK_EX | LOCK_NB) == 0) return absl::OkStatus();
    if (errno == EWOULDBLOCK) {
      return absl::FailedPreconditionError(fmt::format(
          "another server has the store in {} open; stop it, or choose another with --data",
          directory.string()));
    }
    return absl::UnavailableError(
        fmt::format("cannot lock the store in {}: {}", directory.string(), std::strerror(errno)));
  }

 private:
  int file_ = -1;
};

// One connection writes, for all threads in turn. Readers have their own and never wait for it.
class SqliteDatabase : public Database {
 public:
  explicit SqliteDatabase(std::filesystem::path file) : file_(std::move(file)) {}

  absl::Status Open(SqliteUse use) {
    if (use == SqliteUse::kInspect) return absl::OkStatus();
    std::error_code error;
    if (use != SqliteUse::kArchive) std::filesystem::create_directories(file_.parent_path(), error);
    if (error) {
      return absl::UnavailableError(fmt::format("cannot create the store's directory {}: {}",
                                                file_.parent_path().string(), error.message()));
    }
    if (use == SqliteUse::kServe) {
      if (absl::Status status = lock_.Take(file_.parent_path()); !status.ok()) return status;
    }
    return Catching([&] {
      writer_ =
          std::make_unique<SqliteConnection>(file_, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
      writer_->Run("PRAGMA synchronous = FULL", {});
      if (use == SqliteUse::kArchive) return;
      writer_->Run("PRAGMA journal_mode = WAL", {});
      writer_->Run("PRAGMA journal_size_limit = 16777216", {});
    });
  }

  Dialect dialect() const override { return {"sqlite", "TEXT", "BLOB", false}; }
  bool available() const override { return available_; }

  absl::Status Read(const Work& read) override {
    return Catching([&] {
      std::unique_ptr<SqliteConnection> reader = TakeReader();
      reader->Transact("BEGIN", read);
      const std::lock_guard lock(readers_mutex_);
      if (readers_.size() < kIdleSqliteReaders) readers_.push_back(std::move(reader));
    });
  }

  absl::Status Write(const std::function<bool(Sql&)>& prepare, const Work& write) override {
    bool wanted = false;
    if (absl::Status status = Read([&](Sql& sql) { wanted = prepare(sql); }); !status.ok()) {
      return status;
    }
    if (!wanted) return absl::OkStatus();
    if (!writer_) {
      return absl::FailedPreconditionError(fmt::format("{} is no Wayline store", file_.string()));
    }
    Job job{&write};
    commits_.Run(job, [this](std::span<Job* const> jobs) {
      if (Commit(jobs) || jobs.size() == 1) return;
      // One map too large for the disk should not fail the small edits beside it.
      for (Job* const& each : jobs) Commit({&each, 1});
    });
    return job.status;
  }

 private:
  struct Job {
    const Work* write = nullptr;
    // As it stays if even the error cannot be allocated.
    absl::Status status{absl::StatusCode::kResourceExhausted, ""};
  };

  bool Commit(std::span<Job* const> jobs) {
    const absl::Status status = Catching([&] {
      writer_->Transact("BEGIN IMMEDIATE", [&](Sql& sql) {
        for (const Job* job : jobs) (*job->write)(sql);
      });
    });
    available_ = !absl::IsUnavailable(status);
    if (!available_) OverwriteFailedCommit();
    for (Job* job : jobs) job->status = status;
    return status.ok();
  }

  // A commit whose sync failed may lie whole in the write-ahead log, where recovery from a crash
  // would find it. The next commit takes its place, so make one now if the disk allows.
  void OverwriteFailedCommit() {
    Catching([&] { writer_->Run("PRAGMA user_version = 0", {}); }).IgnoreError();
  }

  std::unique_ptr<SqliteConnection> TakeReader() {
    std::unique_lock lock(readers_mutex_);
    if (readers_.empty()) {
      lock.unlock();
      return std::make_unique<SqliteConnection>(file_, SQLite::OPEN_READONLY);
    }
    std::unique_ptr<SqliteConnection> reader = std::move(readers_.back());
    readers_.pop_back();
    return reader;
  }

  absl::Status Catching(const std::function<void()>& work) const {
    return StatusOfSql([&] {
      try {
        work();
      } catch (const SQLite::Exception& error) {
        throw SqlFailure{SqliteFailure(file_.string(), error)};
      }
    });
  }

  const std::filesystem::path file_;
  StoreLock lock_;
  std::unique_ptr<SqliteConnection> writer_;  // Closes last, and so folds the log into the file.
  GroupCommit<Job> commits_;
  std::atomic<bool> available_ = true;
  std::mutex readers_mutex_;
  std::vector<std::unique_ptr<SqliteConnection>> readers_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> OpenSqliteFile(const std::filesystem::path& file,
                                                         SqliteUse use) {
  auto database = std::make_unique<SqliteDatabase>(file);
  if (absl::Status status = database->Open(use); !status.ok()) return status;
  return database;
}

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::filesystem::path& directory) {
  auto database = OpenSqliteFile(directory / kSqliteFileName, SqliteUse::kServe);
  if (!database.ok()) return database.status();
  return Store::Open(*std::move(database));
}

}  // namespace wayline::server
