#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "server/storage/store.h"

namespace wayline::server {

// Thrown inside a transaction. The Database that began it rolls back and returns the status.
struct SqlFailure {
  absl::Status status;
};

// Runs `work`, and gives what it throws as a status.
template <typename Work>
absl::Status StatusOfSql(const Work& work) {
  try {
    work();
    return absl::OkStatus();
  } catch (const SqlFailure& failure) {
    return failure.status;
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("the server is out of memory");
  } catch (const std::exception& error) {
    return absl::InternalError(error.what());
  }
}

struct Blob {
  std::string_view bytes;
};
using SqlParam = std::variant<std::uint64_t, std::string_view, Blob>;

struct SqlField {
  std::uint64_t number = 0;
  std::string bytes;  // Of a text or a blob.
};
using SqlRows = std::vector<std::vector<SqlField>>;

// An open transaction.
class Sql {
 public:
  virtual ~Sql() = default;

  // Values only ever travel as parameters, which the statement names $1, $2 and so on.
  virtual SqlRows Run(const std::string& statement, std::initializer_list<SqlParam> params) = 0;
  virtual bool HasTable(std::string_view name) = 0;

  // These two matter only between servers. A lock lasts until the transaction ends, and the
  // announcement of a changed map is made if it commits.
  virtual void Lock(std::string_view /*key*/) {}
  virtual void Announce(std::string_view /*map*/) {}
};

// What SQLite and PostgreSQL do differently. Thread-safe.
class Database {
 public:
  using Work = std::function<void(Sql&)>;
  struct Dialect {
    std::string_view kind;
    std::string_view name_type;  // Text that sorts by its bytes.
    std::string_view blob_type;
    bool shared = false;
  };

  virtual ~Database() = default;

  virtual Dialect dialect() const = 0;
  virtual bool available() const = 0;

  // `read` sees one moment.
  virtual absl::Status Read(const Work& read) = 0;
  // Runs `prepare`, which only reads, and if it says so commits `write`. Locks span both. `write`
  // may be rolled back and run again.
  virtual absl::Status Write(const std::function<bool(Sql&)>& prepare, const Work& write) = 0;

  virtual void Listen(const Store::Listener& /*listener*/) {}
};

enum class SqliteUse : std::uint8_t {
  kServe,    // Locks out other servers.
  kInspect,  // Reads only, also beside a server.
  kAmend,    // Adds maps, also beside a server, which finds them when they are asked for.
  kArchive,  // Writes a file that stands alone.
};

absl::StatusOr<std::unique_ptr<Database>> OpenSqliteFile(const std::filesystem::path& file,
                                                         SqliteUse use);

// The database file in a store's directory.
inline constexpr std::string_view kSqliteFileName = "wayline.sqlite";

}  // namespace wayline::server
