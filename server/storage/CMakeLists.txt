find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp CONFIG REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)

wayline_library(wayline_storage
  SOURCES
    digest.cc
    map_rows.cc
    postgres_connection.cc
    postgres_database.cc
    postgres_listener.cc
    record_io.cc
    records.cc
    schema.cc
    sqlite_database.cc
    store.cc
  PUBLIC wayline_world
  PRIVATE SQLiteCpp SQLite::SQLite3 PostgreSQL::PostgreSQL spdlog::spdlog ZLIB::ZLIB
          OpenSSL::Crypto zstd::libzstd_shared)
