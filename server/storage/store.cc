#include "server/storage/store.h"

#include <fmt/core.h>

#include <random>

#include "server/storage/database.h"

namespace wayline::server {
namespace {

using WallClock = std::chrono::system_clock;

constexpr const char* kSchema[] = {
    "CREATE TABLE wayline_format (format BIGINT NOT NULL)",
    "CREATE TABLE wayline_images (id BIGINT PRIMARY KEY, layout {blob} NOT NULL,"
    " cells {blob} NOT NULL)",
    "CREATE TABLE wayline_maps (name {name} PRIMARY KEY, uid BIGINT NOT NULL UNIQUE,"
    " version BIGINT NOT NULL, image BIGINT NOT NULL, checkpoint_version BIGINT NOT NULL,"
    " blocked_cells BIGINT NOT NULL, forked_from {name} NOT NULL)",
    "CREATE INDEX wayline_maps_by_image ON wayline_maps (image)",
    "CREATE TABLE wayline_checkpoints (uid BIGINT PRIMARY KEY, record {blob} NOT NULL)",
    "CREATE TABLE wayline_edits (uid BIGINT NOT NULL, version BIGINT NOT NULL,"
    " record {blob} NOT NULL, PRIMARY KEY (uid, version))",
    "CREATE TABLE wayline_receipts (uid BIGINT NOT NULL, request_id {blob} NOT NULL,"
    " version BIGINT NOT NULL, fingerprint BIGINT NOT NULL, expires_unix_ms BIGINT NOT NULL,"
    " PRIMARY KEY (uid, request_id))",
    "CREATE INDEX wayline_receipts_by_expiry ON wayline_receipts (expires_unix_ms)",
};

std::uint64_t UnixMs(WallClock::time_point time) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(time.time_since_epoch()).count();
}

std::vector<MapHead> SelectHeads(Sql& sql, const char* condition,
                                 std::initializer_list<SqlParam> params) {
  const std::string select =
      "SELECT name, uid, version, image, checkpoint_version, blocked_cells, forked_from"
      " FROM wayline_maps WHERE ";
  std::vector<MapHead> heads;
  for (auto& row : sql.Run(select + condition, params)) {
    heads.push_back({std::move(row[0].bytes), row[1].number, row[2].number, row[3].number,
                     row[4].number, static_cast<std::int64_t>(row[5].number),
                     std::move(row[6].bytes)});
  }
  return heads;
}

std::vector<Receipt> SelectReceipts(Sql& sql, const char* condition,
                                    std::initializer_list<SqlParam> params) {
  const std::string select =
      "SELECT request_id, version, fingerprint, expires_unix_ms FROM wayline_receipts WHERE ";
  std::vector<Receipt> receipts;
  for (auto& row : sql.Run(select + condition, params)) {
    receipts.push_back({std::move(row[0].bytes), row[1].number,
                        static_cast<std::uint32_t>(row[2].number),
                        WallClock::time_point(std::chrono::milliseconds(row[3].number))});
  }
  return receipts;
}

std::string OnlyRecord(SqlRows rows) { return rows.empty() ? "" : std::move(rows[0][0].bytes); }

// Keeps an image from being dropped while a fork comes to refer to it.
void LockImage(Sql& sql, std::uint64_t image) { sql.Lock(fmt::format("image {}", image)); }

bool HasImage(Sql& sql, std::uint64_t image) {
  return !sql.Run("SELECT id FROM wayline_images WHERE id = $1", {image}).empty();
}

void DeleteMapRows(Sql& sql, const MapHead& head) {
  sql.Run("DELETE FROM wayline_maps WHERE name = $1", {head.name});
  sql.Run("DELETE FROM wayline_checkpoints WHERE uid = $1", {head.uid});
  sql.Run("DELETE FROM wayline_edits WHERE uid = $1", {head.uid});
  LockImage(sql, head.image);
  sql.Run(
      "DELETE FROM wayline_images WHERE id = $1"
      " AND NOT EXISTS (SELECT 1 FROM wayline_maps WHERE image = $1)",
      {head.image});
}

void InsertMapRows(Sql& sql, const MapWrite& write) {
  const MapHead& head = write.head;
  if (!HasImage(sql, head.image)) {
    const StoredImage image = write.new_image();
    sql.Run("INSERT INTO wayline_images (id, layout, cells) VALUES ($1, $2, $3)",
            {head.image, Blob{image.layout}, Blob{image.cells}});
  }
  sql.Run(
      "INSERT INTO wayline_maps (name, uid, version, image, checkpoint_version, blocked_cells,"
      " forked_from) VALUES ($1, $2, $3, $4, $5, $6, $7)",
      {head.name, head.uid, head.version, head.image, head.checkpoint_version,
       static_cast<std::uint64_t>(head.blocked_cells), head.forked_from});
}

void AdvanceMapRow(Sql& sql, const MapWrite& write) {
  const MapHead& head = write.head;
  // The edits since the checkpoint before stay, so that a replica just behind can still follow.
  if (write.checkpoint) {
    sql.Run(
        "DELETE FROM wayline_edits WHERE uid = $1"
        " AND version <= (SELECT checkpoint_version FROM wayline_maps WHERE uid = $1)",
        {head.uid});
  }
  sql.Run(
      "UPDATE wayline_maps SET version = $2, checkpoint_version = $3, blocked_cells = $4"
      " WHERE uid = $1",
      {head.uid, head.version, head.checkpoint_version,
       static_cast<std::uint64_t>(head.blocked_cells)});
}

void Perform(Sql& sql, const MapWrite& write) {
  const MapHead& head = write.head;
  sql.Announce(head.name);
  if (write.remove || write.new_image) {
    const std::optional<MapHead> before = StoreReader(sql).Head(head.name);
    if (before && before->uid != head.uid) {
      throw SqlFailure{absl::AlreadyExistsError(fmt::format(
          "the store already has a map named '{}', so nothing was added; remove that one first",
          head.name))};
    }
    if (before) DeleteMapRows(sql, *before);
    if (write.remove) return;
    InsertMapRows(sql, write);
  } else {
    AdvanceMapRow(sql, write);
  }
  if (write.checkpoint) {
    sql.Run(
        "INSERT INTO wayline_checkpoints (uid, record) VALUES ($1, $2)"
        " ON CONFLICT (uid) DO UPDATE SET record = excluded.record",
        {head.uid, Blob{*write.checkpoint}});
  }
  std::uint64_t version = head.version - write.edits.size();
  for (const std::string& edit : write.edits) {
    sql.Run("INSERT INTO wayline_edits (uid, version, record) VALUES ($1, $2, $3)",
            {head.uid, ++version, Blob{edit}});
  }
  for (const Receipt& receipt : write.receipts) {
    sql.Run(
        "INSERT INTO wayline_receipts (uid, request_id, version, fingerprint, expires_unix_ms)"
        " VALUES ($1, $2, $3, $4, $5) ON CONFLICT (uid, request_id) DO UPDATE"
        " SET version = excluded.version, fingerprint = excluded.fingerprint,"
        " expires_unix_ms = excluded.expires_unix_ms",
        {head.uid, Blob{receipt.request_id}, receipt.version, std::uint64_t{receipt.fingerprint},
         UnixMs(receipt.expires)});
  }
}

void CheckStoreFormat(Sql& sql) {
  const SqlRows rows = sql.Run("SELECT format FROM wayline_format", {});
  if (rows.size() != 1) throw SqlFailure{absl::DataLossError("the store names no format")};
  if (rows[0][0].number <= kStoreFormat) return;
  throw SqlFailure{absl::FailedPreconditionError(
      fmt::format("the store has format {}, but this server reads formats up to {}; run the newer "
                  "Wayline that wrote it",
                  rows[0][0].number, kStoreFormat))};
}

}  // namespace

std::uint64_t NewStoreId() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(1, (std::uint64_t{1} << 53) - 1)(device);
}

std::optional<MapHead> StoreReader::Head(std::string_view name) {
  std::vector<MapHead> heads = SelectHeads(sql_, "name = $1", {name});
  if (heads.empty()) return std::nullopt;
  return std::move(heads[0]);
}

std::vector<MapHead> StoreReader::HeadsAfter(std::string_view name, std::size_t limit) {
  return SelectHeads(sql_, "name > $1 ORDER BY name LIMIT $2", {name, limit});
}

std::size_t StoreReader::CountMaps() {
  return sql_.Run("SELECT count(*) FROM wayline_maps", {})[0][0].number;
}

std::string StoreReader::Layout(std::uint64_t image) {
  return OnlyRecord(sql_.Run("SELECT layout FROM wayline_images WHERE id = $1", {image}));
}

std::string StoreReader::Cells(std::uint64_t image) {
  return OnlyRecord(sql_.Run("SELECT cells FROM wayline_images WHERE id = $1", {image}));
}

std::string StoreReader::Checkpoint(const MapHead& head) {
  return OnlyRecord(sql_.Run("SELECT record FROM wayline_checkpoints WHERE uid = $1", {head.uid}));
}

std::optional<std::vector<std::string>> StoreReader::EditsAfter(const MapHead& head,
                                                                std::uint64_t version) {
  std::vector<std::string> edits;
  for (auto& row : sql_.Run("SELECT version, record FROM wayline_edits"
                            " WHERE uid = $1 AND version > $2 ORDER BY version",
                            {head.uid, version})) {
    if (row[0].number != ++version) return std::nullopt;
    edits.push_back(std::move(row[1].bytes));
  }
  if (version != head.version) return std::nullopt;
  return edits;
}

std::optional<Receipt> StoreReader::FindReceipt(const MapHead& head, std::string_view request_id) {
  std::vector<Receipt> receipts =
      SelectReceipts(sql_, "uid = $1 AND request_id = $2 AND expires_unix_ms > $3",
                     {head.uid, Blob{request_id}, UnixMs(WallClock::now())});
  if (receipts.empty()) return std::nullopt;
  return std::move(receipts[0]);
}

std::vector<Receipt> StoreReader::Receipts(const MapHead& head) {
  return SelectReceipts(sql_, "uid = $1 AND expires_unix_ms > $2",
                        {head.uid, UnixMs(WallClock::now())});
}

absl::Status StoreReader::CatchingDamage(const std::function<void()>& reads) {
  try {
    reads();
    return absl::OkStatus();
  } catch (const SqlFailure& failure) {
    if (!absl::IsDataLoss(failure.status)) throw;
    return failure.status;
  }
}

Store::Store(std::unique_ptr<Database> database) : database_(std::move(database)) {}
Store::~Store() = default;

absl::StatusOr<std::unique_ptr<Store>> Store::Open(std::unique_ptr<Database> database) {
  const auto is_new = [](Sql& sql) {
    sql.Lock("schema");
    if (!sql.HasTable("wayline_format")) return true;
    CheckStoreFormat(sql);
    return false;
  };
  const auto create = [dialect = database->dialect()](Sql& sql) {
    for (const char* statement : kSchema) {
      sql.Run(fmt::format(fmt::runtime(statement), fmt::arg("name", dialect.name_type),
                          fmt::arg("blob", dialect.blob_type)),
              {});
    }
    sql.Run("INSERT INTO wayline_format (format) VALUES ($1)", {kStoreFormat});
  };
  if (absl::Status status = database->Write(is_new, create); !status.ok()) return status;
  return std::unique_ptr<Store>(new Store(std::move(database)));
}

std::string_view Store::kind() const { return database_->dialect().kind; }
bool Store::shared() const { return database_->dialect().shared; }
bool Store::available() const { return database_->available(); }
void Store::Listen(const Listener& listener) { database_->Listen(listener); }

absl::Status Store::Read(const std::function<absl::Status(StoreReader&)>& read) {
  absl::Status outcome;
  const absl::Status status = database_->Read([&](Sql& sql) {
    StoreReader reader(sql);
    outcome = read(reader);
  });
  return status.ok() ? outcome : status;
}

absl::Status Store::Update(std::string_view name, const Decide& decide) {
  absl::Status refusal;
  MapWrite write;
  const auto prepare = [&](Sql& sql) {
    sql.Lock(fmt::format("map {}", name));
    // A newer replica may have moved the store on since this server opened it.
    if (shared()) CheckStoreFormat(sql);
    StoreReader reader(sql);
    absl::StatusOr<std::optional<MapWrite>> decision = decide(reader);
    refusal = decision.status();
    if (!decision.ok() || !*decision) return false;
    write = **std::move(decision);
    if (write.new_image) LockImage(sql, write.head.image);
    // Compressing a large image takes a while, and other maps' commits should not wait for it.
    if (write.new_image && !HasImage(sql, write.head.image)) {
      write.new_image = [image = write.new_image()] { return image; };
    }
    return true;
  };
  const absl::Status status = database_->Write(prepare, [&](Sql& sql) { Perform(sql, write); });
  return status.ok() ? refusal : status;
}

absl::Status Store::Import(const std::function<std::optional<MapWrite>()>& next) {
  const auto add_all = [&](Sql& sql) {
    while (const std::optional<MapWrite> write = next()) {
      Perform(sql, *write);
    }
  };
  return database_->Write([](Sql&) { return true; }, add_all);
}

absl::Status Store::DropExpiredReceipts() {
  const std::uint64_t now = UnixMs(WallClock::now());
  const auto any_expired = [&](Sql& sql) {
    sql.Lock("receipts");
    return !sql.Run("SELECT uid FROM wayline_receipts WHERE expires_unix_ms <= $1 LIMIT 1", {now})
                .empty();
  };
  return database_->Write(any_expired, [&](Sql& sql) {
    sql.Run("DELETE FROM wayline_receipts WHERE expires_unix_ms <= $1", {now});
  });
}

}  // namespace wayline::server
