#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "server/catalog/catalog.h"
#include "tests/support/child_process.h"
#include "tests/support/eventually.h"

namespace wayline::server {

// An empty store of one kind, which outlives the catalogs opened on it.
class ScratchStore {
 public:
  static constexpr const char* kKinds[] = {"sqlite", "postgresql"};

  explicit ScratchStore(const std::string& kind = "sqlite");

  absl::StatusOr<std::unique_ptr<Store>> Open() const;
  // Runs SQL behind the store's back.
  void Tamper(const std::string& sql) const;

  const std::filesystem::path& directory() const { return folder_.path(); }
  const std::string& url() const { return url_; }  // Empty for SQLite.

 private:
  test::ScratchFolder folder_;
  std::string url_;
};

// A catalog with shorthand for tests. Maps are drawn as in AsciiMap. It builds no indexes unless
// asked to. Methods that return no status throw on failure.
class TestCatalog {
 public:
  explicit TestCatalog(const ScratchStore& store, Catalog::Options options = {},
                       const IndexBuilder::Options& indexes = {.max_bytes_per_map = 0});

  Catalog* operator->() const { return catalog_.get(); }
  IndexBuilder& indexes() { return indexes_; }
  // Closes it and opens it again on the same store.
  void Restart();

  MapInfo Put(const std::string& name, const std::vector<std::string>& rows,
              const PutOptions& options = {}) const;
  // Returns the new version.
  std::uint64_t Apply(const std::string& name, std::vector<Change> changes) const;
  absl::StatusOr<SnapshotPtr> Get(const std::string& name, std::uint64_t min_version = 0,
                                  std::chrono::milliseconds wait = std::chrono::seconds(30)) const;
  std::vector<std::string> Rows(const std::string& name, std::uint64_t min_version = 0) const;

 private:
  const ScratchStore& store_;
  Catalog::Options options_;
  IndexBuilder indexes_;
  std::unique_ptr<Catalog> catalog_;
};

inline constexpr Lifetime kEphemeral = {.ephemeral = true};

// Those of each floor in turn.
std::vector<std::string> RowsOf(const MapContent& content);
ContentPtr DrawFloors(const std::vector<std::vector<std::string>>& floors,
                      Topology topology = Topology::kSquareGrid);
// A square map whose tiles all differ.
std::vector<std::string> NoisyRows(int side, unsigned seed = 1);

inline Change SetCell(Cell cell, const char* symbol = "#") {
  return Paint{symbol, {{cell.x, cell.y, 1, 1}}};
}

}  // namespace wayline::server
