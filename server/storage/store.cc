#include "server/storage/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "server/storage/database.h"
#include "server/storage/digest.h"
#include "server/storage/record_io.h"
#include "server/storage/schema.h"

namespace wayline::server {
namespace {

using WallClock = std::chrono::system_clock;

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

// Keeps a base from being dropped while a fork comes to refer to it.
void LockBase(Sql& sql, std::uint64_t base) { sql.Lock(fmt::format("image {}", base)); }

bool HasBase(Sql& sql, std::uint64_t base) {
  return !sql.Run("SELECT id FROM wayline_images WHERE id = $1", {base}).empty();
}

void DeleteMapRows(Sql& sql, const MapHead& head) {
  sql.Run("DELETE FROM wayline_maps WHERE name = $1", {head.name});
  sql.Run("DELETE FROM wayline_checkpoints WHERE uid = $1", {head.uid});
  sql.Run("DELETE FROM wayline_edits WHERE uid = $1", {head.uid});
  DeleteDigest(sql, head);
  if (ReadFormat(sql) >= kLinksFormat) {
    sql.Run("DELETE FROM wayline_link_counts WHERE uid = $1", {head.uid});
  }
  LockBase(sql, head.base);
  sql.Run(
      "DELETE FROM wayline_images WHERE id = $1"
      " AND NOT EXISTS (SELECT 1 FROM wayline_maps WHERE image = $1)",
      {head.base});
}

// Returns the format that it needs.
StoreFormat InsertBase(Sql& sql, std::uint64_t id, const StoredBase& base) {
  sql.Run("INSERT INTO wayline_images (id, layout, cells) VALUES ($1, $2, $3)",
          {id, Blob{base.layout}, Blob{base.cells}});
  return std::max(FormatOfRecord(base.layout), FormatOfRecord(base.cells));
}

void InsertMapRow(Sql& sql, const MapHead& head) {
  sql.Run(
      "INSERT INTO wayline_maps (name, uid, version, image, checkpoint_version, blocked_cells,"
      " forked_from) VALUES ($1, $2, $3, $4, $5, $6, $7)",
      {head.name, head.uid, head.version, head.base, head.checkpoint_version,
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

// The earliest format that can hold all that is written.
StoreFormat FormatOfWrite(const MapWrite& write) {
  StoreFormat format = write.links ? kLinksFormat : kFirstFormat;
  if (write.checkpoint) format = std::max(format, FormatOfRecord(*write.checkpoint));
  for (const std::string& edit : write.edits) format = std::max(format, FormatOfRecord(edit));
  return format;
}

void SetLinkCount(Sql& sql, std::uint64_t uid, std::uint64_t links) {
  sql.Run(
      "INSERT INTO wayline_link_counts (uid, links) VALUES ($1, $2)"
      " ON CONFLICT (uid) DO UPDATE SET links = excluded.links",
      {uid, links});
}

void Perform(Sql& sql, const Database::Dialect& dialect, const MapWrite& write) {
  const MapHead& head = write.head;
  StoreFormat format = FormatOfWrite(write);
  sql.Announce(head.name);
  if (write.remove || write.new_base) {
    const std::optional<MapHead> before = StoreReader(sql).Head(head.name);
    if (before && before->uid != head.uid) {
      throw SqlFailure{absl::AlreadyExistsError(fmt::format(
          "the store already has a map named '{}', so nothing was added; remove that one first",
          head.name))};
    }
    if (before) DeleteMapRows(sql, *before);
    if (write.remove) return;
    if (!HasBase(sql, head.base))
      format = std::max(format, InsertBase(sql, head.base, write.new_base()));
    InsertMapRow(sql, head);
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
  // A server that has the store to itself reads the digest only when it reads the log anyway.
  if (write.digest != 0 && (dialect.shared || write.checkpoint))
    WriteDigest(sql, head, write.digest);
  MigrateTo(sql, dialect, format);
  if (write.links) SetLinkCount(sql, head.uid, *write.links);
}

}  // namespace

std::uint64_t NewStoreId() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(1, (std::uint64_t{1} << 53) - 1)(device);
}

StoreFormat StoreReader::Format() {
  if (!format_) format_ = ReadFormat(sql_);
  return *format_;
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

std::size_t StoreReader::CountLinks(const MapHead& head) {
  if (Format() < kLinksFormat) return 0;
  const SqlRows rows = sql_.Run("SELECT links FROM wayline_link_counts WHERE uid = $1", {head.uid});
  return rows.empty() ? 0 : rows[0][0].number;
}

std::string StoreReader::Layout(std::uint64_t base) {
  return OnlyRecord(sql_.Run("SELECT layout FROM wayline_images WHERE id = $1", {base}));
}

std::string StoreReader::Cells(std::uint64_t base) {
  return OnlyRecord(sql_.Run("SELECT cells FROM wayline_images WHERE id = $1", {base}));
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

std::uint64_t StoreReader::Digest(const MapHead& head) { return ReadDigest(sql_, head); }

std::optional<Receipt> StoreReader::FindReceipt(const MapHead& head, std::string_view request_id) {
  std::vector<Receipt> receipts =
      SelectReceipts(sql_, "uid = $1 AND request_id = $2 AND expires_unix_ms > $3",
                     {head.uid, Blob{request_id}, UnixMs(WallClock::now())});
  if (receipts.empty()) return std::nullopt;
  return std::move(receipts[0]);
}

std::vector<Receipt> StoreReader::Receipts(const MapHead& head) {
  return SelectReceipts(sql_, "uid = $1 AND length(request_id) > 0 AND expires_unix_ms > $2",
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
    RefuseNewerFormat(sql);
    return false;
  };
  const auto create = [&](Sql& sql) { CreateTables(sql, database->dialect()); };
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
    if (shared()) RefuseNewerFormat(sql);
    StoreReader reader(sql);
    absl::StatusOr<std::optional<MapWrite>> decision = decide(reader);
    refusal = decision.status();
    if (!decision.ok() || !*decision) return false;
    write = **std::move(decision);
    if (write.new_base) LockBase(sql, write.head.base);
    // Compressing a large base takes a while, and other maps' commits should not wait for it.
    if (write.new_base && !HasBase(sql, write.head.base)) {
      write.new_base = [base = write.new_base()] { return base; };
    }
    return true;
  };
  const absl::Status status =
      database_->Write(prepare, [&](Sql& sql) { Perform(sql, database_->dialect(), write); });
  return status.ok() ? refusal : status;
}

absl::Status Store::Import(const std::function<std::optional<MapWrite>()>& next) {
  const auto add_all = [&](Sql& sql) {
    while (const std::optional<MapWrite> write = next()) {
      Perform(sql, database_->dialect(), *write);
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
