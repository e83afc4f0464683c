#include "server/catalog/backup.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <climits>
#include <map>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "server/catalog/map_body.h"
#include "server/storage/database.h"
#include "server/storage/records.h"
#include "server/world/counted.h"

namespace wayline::server {
namespace {

namespace fs = std::filesystem;

absl::StatusOr<std::unique_ptr<Store>> OpenStoreFile(const fs::path& file, SqliteUse use) {
  std::error_code error;
  if (use == SqliteUse::kInspect && !fs::is_regular_file(file, error)) {
    return absl::NotFoundError(fmt::format("there is no file {}", file.string()));
  }
  absl::StatusOr<std::unique_ptr<Database>> database = OpenSqliteFile(file, use);
  if (!database.ok()) return database.status();
  return Store::Open(*std::move(database));
}

absl::Status VerifyRecords(StoreReader& reader, const MapHead& head,
                           std::set<std::uint64_t>& sound_bases) {
  const std::string layout = reader.Layout(head.base);
  const absl::StatusOr<const MapKind*> kind = KindOf(layout);
  if (!kind.ok()) return kind.status();
  if (!sound_bases.contains(head.base)) {
    const auto base = (*kind)->decode_base(head.base, {layout, reader.Cells(head.base)});
    if (!base.ok()) return base.status();
    sound_bases.insert(head.base);
  }
  if (absl::Status status = (*kind)->verify_checkpoint(reader.Checkpoint(head)); !status.ok())
    return status;
  const auto edits = reader.EditsAfter(head, head.checkpoint_version);
  if (!edits) return absl::DataLossError("its log lacks an edit");
  for (const std::string& edit : *edits) {
    if (const auto changes = DecodeEdit(edit); !changes.ok()) return changes.status();
  }
  return absl::OkStatus();
}

// Takes the maps that cannot be read out of `heads`, and returns an error for each.
absl::StatusOr<std::vector<absl::Status>> SetAsideUnreadable(StoreReader& reader,
                                                             std::vector<MapHead>& heads) {
  std::vector<absl::Status> errors;
  std::set<std::uint64_t> sound_bases;
  for (MapHead& head : std::exchange(heads, {})) {
    const absl::StatusOr<StoredMapVerdict> verdict = VerifyStoredMap(reader, head, sound_bases);
    if (!verdict.ok()) return verdict.status();
    if (verdict->fault.ok()) {
      heads.push_back(std::move(head));
    } else {
      errors.push_back(UnreadableMap(head.name, verdict->fault));
    }
  }
  return errors;
}

absl::Status CopyMaps(StoreReader& reader, const std::vector<MapHead>& heads, Store& to,
                      bool with_new_ids) {
  std::map<std::uint64_t, std::uint64_t> new_base_ids;
  auto next = heads.begin();
  return to.Import([&]() -> std::optional<MapWrite> {
    if (next == heads.end()) return std::nullopt;
    const MapHead& head = *next++;
    MapWrite write{.head = head,
                   .new_base =
                       [&] {
                         return StoredBase{reader.Layout(head.base), reader.Cells(head.base)};
                       },
                   .checkpoint = reader.Checkpoint(head),
                   .edits = reader.EditsAfter(head, head.checkpoint_version).value(),
                   .receipts = reader.Receipts(head)};
    if (const std::size_t links = reader.CountLinks(head); links > 0) write.links = links;
    if (with_new_ids) {
      write.head.uid = NewStoreId();
      write.head.base = new_base_ids.try_emplace(head.base, NewStoreId()).first->second;
    }
    return write;
  });
}

// So that a rename in it survives a power cut. Not every file system can.
void SyncDirectory(const fs::path& directory) {
  const int handle = open(directory.empty() ? "." : directory.c_str(), O_RDONLY | O_CLOEXEC);
  if (handle < 0) return;
  fsync(handle);
  close(handle);
}

}  // namespace

absl::StatusOr<StoredMapVerdict> VerifyStoredMap(StoreReader& reader, const MapHead& head,
                                                 std::set<std::uint64_t>& sound_bases) {
  const ThrowawayParts only_checked;
  absl::Status fault;
  const absl::Status read =
      reader.CatchingDamage([&] { fault = VerifyRecords(reader, head, sound_bases); });
  if (absl::IsResourceExhausted(fault)) return fault;
  return StoredMapVerdict{read.ok() ? fault : read};
}

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteForBackup(const fs::path& directory) {
  return OpenStoreFile(directory / kSqliteFileName, SqliteUse::kInspect);
}

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteForRestore(const fs::path& directory) {
  return OpenStoreFile(directory / kSqliteFileName, SqliteUse::kAmend);
}

absl::StatusOr<BackupReport> BackUp(Store& store, const fs::path& file) {
  std::error_code error;
  if (fs::exists(file, error)) {
    return absl::AlreadyExistsError(
        fmt::format("{} exists, and a backup overwrites nothing; name a new file", file.string()));
  }
  const fs::path partial = fmt::format("{}.partial-{}", file.string(), NewStoreId());
  const absl::Cleanup remove_partial = [&] {
    fs::remove(partial, error);
    fs::remove(partial.string() + "-journal", error);
  };
  BackupReport report;
  const absl::Status status = store.Read([&](StoreReader& reader) {
    const auto archive = OpenStoreFile(partial, SqliteUse::kArchive);
    if (!archive.ok()) return archive.status();
    std::vector<MapHead> heads = reader.HeadsAfter("", INT_MAX);
    const auto errors = SetAsideUnreadable(reader, heads);
    if (!errors.ok()) return errors.status();
    for (const absl::Status& error : *errors) report.damaged.emplace_back(error.message());
    report.maps = heads.size();
    return CopyMaps(reader, heads, **archive, /*with_new_ids=*/false);
  });
  if (!status.ok()) return status;
  fs::rename(partial, file, error);
  if (error) {
    return absl::UnavailableError(
        fmt::format("cannot write {}: {}", file.string(), error.message()));
  }
  SyncDirectory(file.parent_path());
  return report;
}

absl::StatusOr<std::size_t> Restore(const fs::path& file, Store& store) {
  const auto archive = OpenStoreFile(file, SqliteUse::kInspect);
  if (!archive.ok()) return archive.status();
  std::vector<MapHead> heads;
  const absl::Status status = (*archive)->Read([&](StoreReader& reader) {
    heads = reader.HeadsAfter("", INT_MAX);
    const auto errors = SetAsideUnreadable(reader, heads);
    if (!errors.ok()) return errors.status();
    if (!errors->empty()) {
      const absl::Status& first = errors->front();
      return absl::Status(first.code(), fmt::format("in {}, {}; nothing was restored",
                                                    file.string(), std::string{first.message()}));
    }
    return CopyMaps(reader, heads, store, /*with_new_ids=*/true);
  });
  if (!status.ok()) return status;
  return heads.size();
}

}  // namespace wayline::server
