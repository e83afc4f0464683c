#pragma once

#include "server/storage/database.h"
#include "server/storage/format.h"

// The tables of each format. These throw SqlFailure.

namespace wayline::server {

// Those of the first format, in an empty database.
void CreateTables(Sql& sql, const Database::Dialect& dialect);

StoreFormat ReadFormat(Sql& sql);
void RefuseNewerFormat(Sql& sql);

// Runs the migrations that lead to `format`, unless the store is there already. It may take a lock
// that all maps share, so call it after taking all others.
void MigrateTo(Sql& sql, const Database::Dialect& dialect, StoreFormat format);

}  // namespace wayline::server
