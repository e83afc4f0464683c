#include "server/catalog/loader.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <set>

#include "server/storage/digest.h"
#include "server/storage/records.h"

namespace wayline::server {

absl::Status Loader::Refresh(MapEntry& entry) {
  const std::lock_guard writing(entry.writer);
  const StatePtr held = table_.StateOf(entry);
  if (held && (held->lifetime.ephemeral || !store_.shared())) return absl::OkStatus();
  return store_.Read([&](StoreReader& reader) { return CatchUp(reader, entry).status(); });
}

absl::StatusOr<std::optional<MapHead>> Loader::CatchUp(StoreReader& reader, MapEntry& entry) {
  std::optional<MapHead> head = reader.Head(entry.name);
  if (!head) {
    table_.Publish(entry, {});
    return head;
  }
  const StatePtr held = table_.StateOf(entry);
  const bool same_head = held && held->Head(head->checkpoint_version) == *head;
  if (same_head && (!store_.shared() || held->digest() == reader.Digest(*head))) return head;
  if (absl::Status damage = KnownDamage(*head); !damage.ok() && !held) return damage;

  absl::StatusOr<Progress> progress;
  const absl::Status read = reader.CatchingDamage([&] { progress = Follow(reader, *head, held); });
  if (!read.ok()) progress = read;
  if (absl::IsResourceExhausted(progress.status())) return progress.status();  // It is no damage.
  if (!progress.ok()) {
    table_.Publish(entry, {});  // What it holds is out of date, and cannot be brought up to date.
    return NoteDamage(*head, progress.status());
  }
  // A map in use is kept up to date even past the cap.
  if (absl::Status status = table_.MakeRoom(); !status.ok() && !held) return status;
  if (held && held->uid() == head->uid && head->version <= held->version()) {
    spdlog::warn(
        "the store has lost edits of '{}', as in a failover: this server held version {}, "
        "and starts over from the stored version {}",
        entry.name, held->version(), head->version);
  }
  table_.Publish(entry, *progress);
  return head;
}

absl::StatusOr<Progress> Loader::Follow(StoreReader& reader, const MapHead& head, StatePtr held) {
  Progress progress{std::move(held)};
  std::optional<std::vector<std::string>> edits;
  if (const StatePtr& state = progress.state;
      state && state->uid() == head.uid && state->base_id() == head.base) {
    edits = reader.EditsAfter(head, state->version());
  }
  for (const std::string& edit : edits.value_or(std::vector<std::string>())) {
    const absl::StatusOr<std::vector<Change>> changes = DecodeEdit(edit);
    const absl::StatusOr<EditedBody> edited =
        changes.ok() ? progress.state->body->Apply(*changes, IfMissing::kRefuse) : changes.status();
    if (!edited.ok()) break;  // The checkpoint may lie beyond it.
    MapState next = progress.state->After(*edited);
    next.SetDigest(NextDigest(progress.state->digest(), edit));
    if (next.version() == head.checkpoint_version) next.replay_work = 0;
    progress.Step(std::move(next), options_.watch_history_bytes);
  }
  // After a failover, the edits may have been made on another version than the one that was held.
  const std::uint64_t digest = reader.Digest(head);
  if (const StatePtr& state = progress.state;
      state && state->Head(head.checkpoint_version) == head && state->digest() == digest) {
    return progress;
  }

  absl::StatusOr<MapState> loaded = Load(reader, head);
  if (!loaded.ok()) return loaded.status();
  loaded->SetDigest(digest);
  ++loads_;
  return Progress{std::make_shared<MapState>(*std::move(loaded))};
}

absl::StatusOr<MapState> Loader::Load(StoreReader& reader, const MapHead& head) {
  const absl::StatusOr<BasePtr> base = LoadBase(reader, head.base);
  if (!base.ok()) return base.status();
  const auto log = reader.EditsAfter(head, head.checkpoint_version);
  if (!log) return absl::DataLossError("its log lacks an edit");
  const absl::StatusOr<EditedBody> restored = (*base)->Restore(reader.Checkpoint(head), *log);
  if (!restored.ok()) return restored.status();
  if (restored->body->BlockedCells() != head.blocked_cells) {
    return absl::DataLossError("its records do not add up to the cells that were stored");
  }
  MapState state{.body = restored->body,
                 .forked_from = head.forked_from,
                 .replay_work = restored->replay_work};
  state.Rename(head.name, head.uid, head.version);
  return state;
}

absl::StatusOr<BasePtr> Loader::LoadBase(StoreReader& reader, std::uint64_t id) {
  if (BasePtr base = bases_.Find(id)) return base;
  const StoredBase stored{reader.Layout(id), reader.Cells(id)};
  const absl::StatusOr<const MapKind*> kind = KindOf(stored.layout);
  absl::StatusOr<BasePtr> base = kind.ok() ? (*kind)->decode_base(id, stored) : kind.status();
  if (!base.ok()) return base;
  return bases_.FindOrAdd(id, *std::move(base));  // Another load may have been quicker.
}

absl::Status Loader::NoteDamage(const MapHead& head, const absl::Status& cause) {
  const absl::Status fault = UnreadableMap(head.name, cause);
  const char* way_out =
      absl::IsDataLoss(fault) ? "replace it, or remove it and restore it" : "run that release";
  const absl::Status error(fault.code(),
                           fmt::format("{}; {}", std::string{fault.message()}, way_out));
  if (KnownDamage(head).ok()) spdlog::error("{}", std::string{error.message()});
  const std::lock_guard lock(mutex_);
  return (damaged_[head.name] = {head, error}).second;
}

absl::Status Loader::KnownDamage(const MapHead& head) const {
  const std::lock_guard lock(mutex_);
  const auto found = damaged_.find(head.name);
  if (found == damaged_.end() || found->second.first != head) return absl::OkStatus();
  return found->second.second;
}

absl::Status Loader::NotFound(std::string_view name) {
  constexpr std::size_t kNamesShown = 12;
  std::set<std::string> names;
  for (const StatePtr& state : table_.StatesAfter("", kNamesShown + 1, /*ephemeral_only=*/false)) {
    names.insert(state->snapshot->name);
  }
  const auto add_stored = [&](StoreReader& reader) {
    for (MapHead& head : reader.HeadsAfter("", kNamesShown + 1)) names.insert(std::move(head.name));
    return absl::OkStatus();
  };
  store_.Read(add_stored).IgnoreError();
  if (names.empty()) {
    return absl::NotFoundError(
        fmt::format("there is no map named '{}', nor any other; put one first", name));
  }
  const auto shown_end = std::next(names.begin(), std::min(names.size(), kNamesShown));
  return absl::NotFoundError(fmt::format("there is no map named '{}'; the maps are {}{}", name,
                                         fmt::join(names.begin(), shown_end, ", "),
                                         shown_end == names.end() ? "" : " and more"));
}

}  // namespace wayline::server
