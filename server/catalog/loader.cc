#include "server/catalog/loader.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <set>

#include "server/catalog/draft.h"
#include "server/spaces/map_view.h"

namespace wayline::server {
namespace {

absl::Status Replay(std::string_view record, Draft& draft) {
  const absl::StatusOr<std::vector<Change>> changes = DecodeEdit(record);
  return changes.ok() ? draft.Apply(*changes) : changes.status();
}

// The image with the checkpoint's tiles and obstacles, and then the log.
absl::StatusOr<MapState> Rebuild(StoreReader& reader, const MapHead& head, const MapState& image) {
  const absl::StatusOr<Checkpoint> checkpoint = DecodeCheckpoint(reader.Checkpoint(head));
  if (!checkpoint.ok()) return checkpoint.status();
  const auto edits = reader.EditsAfter(head, head.checkpoint_version);
  if (!edits) return absl::DataLossError("its log lacks an edit");

  Draft draft(image);
  const int terrains = image.content().legend().size();
  for (const auto& [number, tile] : checkpoint->tiles) {
    if (number >= image.ground.tiling().count() || std::ranges::max(tile) >= terrains) {
      return absl::DataLossError("its checkpoint does not fit its image");
    }
    draft.ShareGround(number, CellTiles(kTileSide, kTileSide, tile).shared_tile(0));
  }
  const std::vector<Change> placings(checkpoint->obstacles.begin(), checkpoint->obstacles.end());
  if (absl::Status status = draft.Apply(placings); !status.ok()) return status;
  for (const std::string& edit : *edits) {
    if (absl::Status status = Replay(edit, draft); !status.ok()) return status;
  }
  return std::move(draft).Finish(head.version);
}

// Forgets what has expired, each time that the table has doubled.
template <typename Table, typename Expired>
void PruneWhenDoubled(Table& table, std::size_t& prune_at, Expired expired) {
  if (table.size() < prune_at) return;
  std::erase_if(table, [&](const auto& item) { return expired(item.second); });
  prune_at = 2 * table.size() + 64;
}

}  // namespace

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
  if (held && held->Head(head->checkpoint_version) == *head) return head;
  if (absl::Status damage = KnownDamage(*head); !damage.ok() && !held) return damage;

  absl::StatusOr<Progress> progress;
  const absl::Status read = reader.CatchingDamage([&] { progress = Follow(reader, *head, held); });
  if (!read.ok()) progress = read;
  if (!progress.ok()) {
    table_.Publish(entry, {});  // What it holds is out of date, and cannot be brought up to date.
    return NoteDamage(*head, progress.status());
  }
  // A map in use is kept up to date even past the cap.
  if (absl::Status status = table_.MakeRoom(); !status.ok() && !held) return status;
  table_.Publish(entry, *progress);
  return head;
}

absl::StatusOr<Progress> Loader::Follow(StoreReader& reader, const MapHead& head, StatePtr held) {
  Progress progress{std::move(held)};
  std::optional<std::vector<std::string>> edits;
  if (const StatePtr& state = progress.state;
      state && state->uid() == head.uid && state->image->id == head.image) {
    edits = reader.EditsAfter(head, state->version());
  }
  for (const std::string& edit : edits.value_or(std::vector<std::string>())) {
    Draft draft(*progress.state);
    if (!Replay(edit, draft).ok()) break;  // The checkpoint may lie beyond it.
    MapState next = std::move(draft).Finish(progress.state->version() + 1);
    if (next.version() == head.checkpoint_version) next.logged_cells = 0;
    progress.Step(std::move(next), options_.watch_history_bytes);
  }
  if (progress.state && progress.state->Head(head.checkpoint_version) == head) return progress;

  absl::StatusOr<MapState> loaded = Load(reader, head);
  if (!loaded.ok()) return loaded.status();
  ++loads_;
  return Progress{std::make_shared<MapState>(*std::move(loaded))};
}

absl::StatusOr<MapState> Loader::Load(StoreReader& reader, const MapHead& head) {
  const absl::StatusOr<MapState> image = LoadImage(reader, head.image);
  if (!image.ok()) return image.status();
  const absl::StatusOr<MapState> rebuilt = Rebuild(reader, head, *image);
  if (!rebuilt.ok()) return rebuilt.status();
  if (rebuilt->content().BlockedCells() != head.blocked_cells) {
    return absl::DataLossError("its records do not add up to the cells that were stored");
  }

  // Forks of an edited template each stored its edits, and each made its own tiles of them.
  const auto interned = [&](const CellTiles& cells) {
    CellTiles::Editor editor(cells);
    for (const int number : cells.TilesChangedSince(image->ground)) {
      editor.Share(number, Intern(cells.shared_tile(number)));
    }
    return std::move(editor).Finish();
  };
  MapState state = *rebuilt;
  state.ground = interned(rebuilt->ground);
  if (rebuilt->snapshot->content != image->snapshot->content) {
    const CellTiles shown =
        state.obstacles->empty() ? state.ground : interned(rebuilt->content().cells());
    state.snapshot = std::make_shared<MapSnapshot>(
        MapSnapshot{.content = image->content().With(state.ground, shown, {})});
  }
  state.forked_from = head.forked_from;
  state.Rename(head.name, head.uid, head.version);
  return state;
}

absl::StatusOr<MapState> Loader::LoadImage(StoreReader& reader, std::uint64_t id) {
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Image> image = images_[id].image.lock();
  if (!image) {
    lock.unlock();
    absl::StatusOr<ContentPtr> content = DecodeImage({reader.Layout(id), reader.Cells(id)});
    if (!content.ok()) return content.status();
    image = std::make_shared<Image>(Image{id, *std::move(content)});
    lock.lock();
    if (auto raced = images_[id].image.lock()) image = std::move(raced);
    images_[id].image = image;
  }
  lock.unlock();
  // With the default profile's regions to start from, each map derives only what it changed.
  MapView::Create(MapState::Unedited(image, image->content).snapshot, {}).IgnoreError();

  lock.lock();
  ContentPtr unedited = images_[id].unedited.lock();
  if (!unedited) unedited = image->content->WithCells(image->content->cells());
  lock.unlock();
  MapState state = MapState::Unedited(std::move(image), std::move(unedited));
  Remember(state);
  return state;
}

void Loader::Remember(const MapState& unedited) {
  const std::lock_guard lock(mutex_);
  PruneWhenDoubled(images_, prune_images_at_,
                   [](const SharedImage& shared) { return shared.image.expired(); });
  images_[unedited.image->id] = {unedited.image, unedited.snapshot->content};
}

std::shared_ptr<const CellTiles::Tile> Loader::Intern(std::shared_ptr<const CellTiles::Tile> tile) {
  const std::size_t hash =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(tile->data()), tile->size()});
  const std::lock_guard lock(mutex_);
  PruneWhenDoubled(tiles_by_hash_, prune_tiles_at_,
                   [](const auto& weak) { return weak.expired(); });
  std::weak_ptr<const CellTiles::Tile>& known = tiles_by_hash_[hash];
  if (auto earlier = known.lock(); earlier && *earlier == *tile) return earlier;
  known = tile;
  return tile;
}

absl::Status Loader::NoteDamage(const MapHead& head, const absl::Status& cause) {
  const std::string message =
      fmt::format("the stored map '{}' is damaged: {}; replace it, or remove it and restore it",
                  head.name, std::string{cause.message()});
  if (KnownDamage(head).ok()) spdlog::error("{}", message);
  const std::lock_guard lock(mutex_);
  return (damaged_[head.name] = {head, absl::DataLossError(message)}).second;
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
