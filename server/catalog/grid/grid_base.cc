#include "server/catalog/grid/grid_base.h"

#include <algorithm>
#include <utility>

#include "absl/hash/hash.h"
#include "server/catalog/grid/draft.h"
#include "server/catalog/grid/grid_body.h"
#include "server/catalog/grid/grid_records.h"
#include "server/catalog/weak_table.h"
#include "server/storage/records.h"
#include "server/world/counted.h"

namespace wayline::server {
namespace {

absl::StatusOr<BasePtr> DecodeGridBase(std::uint64_t id, const StoredBase& stored) {
  const absl::StatusOr<ContentPtr> content = DecodeGrid(stored);
  if (!content.ok()) return content.status();
  return std::make_shared<GridBase>(id, *content);
}

absl::Status VerifyGridCheckpoint(std::string_view record) {
  return DecodeGridCheckpoint(record).status();
}

absl::Status ApplyCheckpoint(std::string_view record, const MapContent& base, Draft& draft) {
  const absl::StatusOr<GridCheckpoint> checkpoint = DecodeGridCheckpoint(record);
  if (!checkpoint.ok()) return checkpoint.status();
  for (const auto& [number, tile] : checkpoint->tiles) {
    if (number >= base.cells().tiling().count() || std::ranges::max(tile) >= base.legend().size()) {
      return absl::DataLossError("its checkpoint does not fit its base");
    }
    draft.ShareGround(number, MakeCounted(tile));
  }
  absl::Status status = draft.Apply(checkpoint->obstacles);
  if (status.ok()) status = draft.Apply(checkpoint->removed_links);
  if (status.ok()) status = draft.Apply(checkpoint->placed_links);
  return status;
}

// Forks of an edited template each stored its edits, and so each load makes its own tiles and
// obstacles of them. These two put equal ones that are in memory in their place.
CellTiles WithSharedTiles(const CellTiles& cells, const CellTiles& base) {
  static WeakTable<CellTiles::Tile> in_use;
  CellTiles::Editor editor(cells);
  for (const int number : cells.TilesChangedSince(base)) {
    editor.Share(number,
                 in_use.Intern(absl::HashOf(cells.tile(number)), cells.shared_tile(number)));
  }
  return std::move(editor).Finish();
}

std::shared_ptr<const Obstacles> WithSharedObstacles(Obstacles obstacles) {
  static WeakTable<Obstacle> in_use;
  for (auto& obstacle : obstacles) {
    std::size_t hash = absl::HashOf(obstacle->name);
    for (const FloorRect& rect : obstacle->rects) hash = absl::HashOf(hash, rect.x, rect.y);
    obstacle = in_use.Intern(hash, obstacle);
  }
  return CountObstacles(std::move(obstacles));
}

}  // namespace

const MapKind& GridKind() {
  static constexpr MapKind kGrid{DecodeGridLayout, DecodeGridBase, VerifyGridCheckpoint};
  return kGrid;
}

GridBase::GridBase(std::uint64_t id, const ContentPtr& unedited)
    : BaseMap(id),
      content_(unedited->WithCells(unedited->cells())),
      layout_(LayoutOf(*unedited)),
      unedited_(unedited) {}

StoredBase GridBase::Encode() const { return EncodeGrid(*content_); }

ContentPtr GridBase::Unedited() const {
  // With the default profile's regions to start from, each map derives only what it changed.
  DeriveDefaultView(content_);
  const std::lock_guard lock(mutex_);
  ContentPtr unedited = unedited_.lock();
  if (!unedited) unedited_ = unedited = content_->WithCells(content_->cells());
  return unedited;
}

absl::StatusOr<EditedBody> GridBase::Restore(std::string_view checkpoint,
                                             std::span<const std::string> log) const {
  Draft draft(*content_, CountObstacles({}), IfMissing::kRefuse);
  if (absl::Status status = ApplyCheckpoint(checkpoint, *content_, draft); !status.ok())
    return status;
  const double checkpoint_work = draft.replay_work();
  for (const std::string& edit : log) {
    const absl::StatusOr<std::vector<Change>> changes = DecodeEdit(edit);
    if (absl::Status status = changes.ok() ? draft.Apply(*changes) : changes.status();
        !status.ok()) {
      return status;
    }
  }
  const double log_work = draft.replay_work() - checkpoint_work;
  const Draft::Result result = std::move(draft).Finish();

  const CellTiles ground = WithSharedTiles(result.ground, content_->cells());
  const CellTiles shown =
      result.obstacles->empty() ? ground : WithSharedTiles(result.shown, content_->cells());
  return EditedBody{.body = std::make_shared<GridBody>(
                        shared_from_this(), Unedited()->With(ground, shown, result.links),
                        WithSharedObstacles(*result.obstacles)),
                    .replay_work = log_work};
}

}  // namespace wayline::server
