#include "server/storage/schema.h"

#include <fmt/core.h>

#include <span>

namespace wayline::server {
namespace {

// In SQL a base map is an "image".
constexpr const char* kFirstTables[] = {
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

// So that a listing need not load a map to count its links. One without a row has none.
constexpr const char* kLinksTables[] = {
    "CREATE TABLE wayline_link_counts (uid BIGINT PRIMARY KEY, links BIGINT NOT NULL)",
};

// From the format before. It runs beside other servers' transactions, so it should add tables
// rather than alter those in use.
struct Migration {
  StoreFormat to;
  std::span<const char* const> statements;
};
constexpr Migration kMigrations[] = {{kLinksFormat, kLinksTables}, {kMeshFormat, {}}};

void RunInDialect(Sql& sql, const Database::Dialect& dialect,
                  std::span<const char* const> statements) {
  for (const char* statement : statements) {
    sql.Run(fmt::format(fmt::runtime(statement), fmt::arg("name", dialect.name_type),
                        fmt::arg("blob", dialect.blob_type)),
            {});
  }
}

}  // namespace

void CreateTables(Sql& sql, const Database::Dialect& dialect) {
  RunInDialect(sql, dialect, kFirstTables);
  sql.Run("INSERT INTO wayline_format (format) VALUES ($1)", {kFirstFormat});
}

StoreFormat ReadFormat(Sql& sql) {
  const SqlRows rows = sql.Run("SELECT format FROM wayline_format", {});
  if (rows.size() != 1) throw SqlFailure{absl::DataLossError("the store names no format")};
  return rows[0][0].number;
}

void RefuseNewerFormat(Sql& sql) {
  const StoreFormat format = ReadFormat(sql);
  if (format <= kNewestFormat) return;
  throw SqlFailure{absl::FailedPreconditionError(
      fmt::format("the store has format {}, but this server reads formats up to {}; run the newer "
                  "Wayline that wrote it",
                  format, kNewestFormat))};
}

void MigrateTo(Sql& sql, const Database::Dialect& dialect, StoreFormat format) {
  if (format == kFirstFormat || ReadFormat(sql) >= format) return;
  sql.Lock("schema");
  const StoreFormat current = ReadFormat(sql);  // Another server may have been quicker.
  for (const Migration& migration : kMigrations) {
    if (migration.to <= current || migration.to > format) continue;
    RunInDialect(sql, dialect, migration.statements);
    sql.Run("UPDATE wayline_format SET format = $1", {migration.to});
  }
}

}  // namespace wayline::server
