#include "server/storage/map_rows.h"

#include <fmt/core.h>

#include <algorithm>

#include "server/storage/digest.h"
#include "server/storage/record_io.h"
#include "server/storage/schema.h"

namespace wayline::server {
namespace {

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

}  // namespace

std::uint64_t UnixMs(std::chrono::system_clock::time_point time) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(time.time_since_epoch()).count();
}

void LockBase(Sql& sql, std::uint64_t base) { sql.Lock(fmt::format("image {}", base)); }

bool HasBase(Sql& sql, std::uint64_t base) {
  return !sql.Run("SELECT id FROM wayline_images WHERE id = $1", {base}).empty();
}

void PerformWrite(Sql& sql, const Database::Dialect& dialect, const MapWrite& write) {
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
    if (!HasBase(sql, head.base)) {
      format = std::max(format, InsertBase(sql, head.base, write.new_base()));
    }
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

}  // namespace wayline::server
