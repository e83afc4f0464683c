#include "server/storage/store.h"

#include <fmt/core.h>

#include <random>

#include "server/storage/database.h"
#include "server/storage/digest.h"
#include "server/storage/map_rows.h"
#include "server/storage/schema.h"

namespace wayline::server {
namespace {

using WallClock = std::chrono::system_clock;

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
      database_->Write(prepare, [&](Sql& sql) { PerformWrite(sql, database_->dialect(), write); });
  return status.ok() ? refusal : status;
}

absl::Status Store::Import(const std::function<std::optional<MapWrite>()>& next) {
  const auto add_all = [&](Sql& sql) {
    while (const std::optional<MapWrite> write = next()) {
      PerformWrite(sql, database_->dialect(), *write);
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
