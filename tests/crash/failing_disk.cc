#include "tests/crash/failing_disk.h"

#include <sqlite3.h>

#include <map>
#include <mutex>
#include <optional>

namespace wayline::server {
namespace {

struct Disk {
  bool Fails() {
    const std::lock_guard lock(mutex);
    if (!operations_left || (*operations_left)-- > 0) return false;
    if (fault == FailingDisk::Fault::kOnce) operations_left.reset();
    return failed = true;
  }

  sqlite3_vfs* real = sqlite3_vfs_find("unix");
  sqlite3_vfs faulty = *real;

  std::mutex mutex;
  std::optional<int> operations_left;
  FailingDisk::Fault fault = FailingDisk::Fault::kOnce;
  bool failed = false;
} disk;

// A file's methods with three replaced, and the way back to the originals.
struct FaultyMethods : sqlite3_io_methods {
  const sqlite3_io_methods* real;
};

const sqlite3_io_methods& RealMethods(const sqlite3_file* file) {
  return *static_cast<const FaultyMethods*>(file->pMethods)->real;
}

FaultyMethods WithFaults(const sqlite3_io_methods* real) {
  FaultyMethods methods{*real, real};
  methods.xWrite = [](sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    if (!disk.Fails()) return RealMethods(file).xWrite(file, bytes, size, offset);
    RealMethods(file).xWrite(file, bytes, size / 2, offset);
    return SQLITE_FULL;
  };
  methods.xTruncate = [](sqlite3_file* file, sqlite3_int64 size) {
    return disk.Fails() ? SQLITE_IOERR_TRUNCATE : RealMethods(file).xTruncate(file, size);
  };
  methods.xSync = [](sqlite3_file*, int) { return disk.Fails() ? SQLITE_IOERR_FSYNC : SQLITE_OK; };
  return methods;
}

int OpenWithFaults(sqlite3_vfs*, const char* name, sqlite3_file* file, int flags, int* out_flags) {
  static std::map<const sqlite3_io_methods*, FaultyMethods> by_real;
  const int result = disk.real->xOpen(disk.real, name, file, flags, out_flags);
  if (file->pMethods == nullptr) return result;
  const std::lock_guard lock(disk.mutex);
  file->pMethods = &by_real.try_emplace(file->pMethods, WithFaults(file->pMethods)).first->second;
  return result;
}

}  // namespace

FailingDisk::FailingDisk() {
  disk.faulty.zName = "failing";
  disk.faulty.xOpen = OpenWithFaults;
  sqlite3_vfs_register(&disk.faulty, /*makeDflt=*/1);
}

FailingDisk::~FailingDisk() { sqlite3_vfs_unregister(&disk.faulty); }

void FailingDisk::FailAfter(int operations, Fault fault) {
  const std::lock_guard lock(disk.mutex);
  disk.operations_left = operations;
  disk.fault = fault;
  disk.failed = false;
}

bool FailingDisk::Repair() {
  const std::lock_guard lock(disk.mutex);
  disk.operations_left.reset();
  return disk.failed;
}

}  // namespace wayline::server
