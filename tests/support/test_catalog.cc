#include "tests/support/test_catalog.h"

#include <sqlite3.h>

#include <random>
#include <stdexcept>

#include "server/storage/database.h"
#include "server/storage/open.h"
#include "tests/support/ascii_map.h"
#include "tests/support/postgres_cluster.h"

namespace wayline::server {

ScratchStore::ScratchStore(const std::string& kind) {
  if (kind == "postgresql") url_ = test::PostgresCluster::Get().NewDatabase();
}

absl::StatusOr<std::unique_ptr<Store>> ScratchStore::Open() const {
  return url_.empty() ? OpenSqliteStore(directory()) : OpenPostgresStore(url_);
}

void ScratchStore::Tamper(const std::string& sql) const {
  if (!url_.empty()) return test::PostgresCluster::Get().Execute(url_, sql);
  sqlite3* opened = nullptr;
  sqlite3_open((directory() / kSqliteFileName).c_str(), &opened);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database(opened, sqlite3_close);
  sqlite3_busy_timeout(opened, 30'000);
  if (sqlite3_exec(opened, sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    throw std::runtime_error(sql + ": " + sqlite3_errmsg(opened));
  }
}

TestCatalog::TestCatalog(const ScratchStore& store, Catalog::Options options,
                         const IndexBuilder::Options& indexes)
    : store_(store), options_(std::move(options)), indexes_(indexes) {
  Restart();
}

void TestCatalog::Restart() {
  catalog_.reset();
  catalog_ = Catalog::Open(store_.Open().value(), indexes_, options_).value();
}

MapInfo TestCatalog::Put(const std::string& name, const std::vector<std::string>& rows,
                         const PutOptions& options) const {
  MapInfo info = catalog_->Put(name, AsciiMap(rows).content(), options).value();
  // They would keep the map's memory in use.
  info.snapshot = nullptr;
  info.body = nullptr;
  return info;
}

std::uint64_t TestCatalog::Apply(const std::string& name, std::vector<Change> changes) const {
  return catalog_->Apply(name, {std::move(changes)}).value().version;
}

absl::StatusOr<SnapshotPtr> TestCatalog::Get(const std::string& name, std::uint64_t min_version,
                                             std::chrono::milliseconds wait) const {
  return catalog_->Get(name, min_version, std::chrono::steady_clock::now() + wait);
}

std::vector<std::string> TestCatalog::Rows(const std::string& name,
                                           std::uint64_t min_version) const {
  return RowsOf(*Get(name, min_version).value()->content);
}

std::vector<std::string> RowsOf(const MapContent& content) {
  std::vector<std::string> rows;
  for (int y = 0; y < content.cells().height(); ++y) {
    if (content.floors().IsGutter(y)) continue;
    std::string& row = rows.emplace_back();
    for (int x = 0; x < content.cells().width(); ++x)
      row += content.legend()[content.cells().At({x, y})].symbol;
  }
  return rows;
}

ContentPtr DrawFloors(const std::vector<std::vector<std::string>>& floors, Topology topology) {
  std::vector<std::string> rows;
  for (const auto& floor : floors) rows.insert(rows.end(), floor.begin(), floor.end());
  const ContentPtr flat = AsciiMap(rows).content();
  const Rect all = flat->floors().Area(0);
  const int count = static_cast<int>(floors.size());
  return MapContent::Create(topology, {all.width, all.height / count, count}, flat->legend(),
                            flat->cells().Read(all))
      .value();
}

std::vector<std::string> NoisyRows(int side, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::string> rows(side, std::string(side, '.'));
  for (std::string& row : rows) {
    for (char& cell : row) cell = random() % 5 == 0 ? '#' : '.';
  }
  return rows;
}

}  // namespace wayline::server
