#include "server/catalog/grid/grid_body.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "server/catalog/grid/draft.h"
#include "server/catalog/grid/grid_records.h"
#include "server/spaces/map_view.h"

namespace wayline::server {
namespace {

// The smallest rectangle around the cells of a tile that differ.
std::optional<Rect> ChangedArea(const CellTiles& before, const CellTiles& after, int number) {
  const Rect area = after.tiling().Area(number);
  Cell least{kTileSide, kTileSide};
  Cell most{-1, -1};
  for (int y = 0; y < area.height; ++y) {
    const TerrainId* was = &before.tile(number)[y * kTileSide];
    const TerrainId* is = &after.tile(number)[y * kTileSide];
    if (std::equal(was, was + area.width, is)) continue;
    for (int x = 0; x < area.width; ++x) {
      if (was[x] == is[x]) continue;
      least = {std::min(least.x, x), std::min(least.y, y)};
      most = {std::max(most.x, x), y};
    }
  }
  if (most.y < 0) return std::nullopt;
  return Rect{area.x + least.x, area.y + least.y, most.x - least.x + 1, most.y - least.y + 1};
}

// What would turn the links of one content into those of another.
struct LinkEdits {
  std::vector<RemoveLink> removed;
  std::vector<PlacedLink> placed;
};

LinkEdits LinkEditsBetween(const MapContent& before, const MapContent& after) {
  const LinkChanges changes = after.links().ChangesSince(before.links());
  LinkEdits edits;
  for (const LinkPtr& link : changes.removed) {
    if (!after.links().Find(link->name)) edits.removed.push_back({link->name});
  }
  for (const LinkPtr& link : changes.added) edits.placed.push_back(OnFloors(*link, after.floors()));
  return edits;
}

absl::StatusOr<MapView> ViewOfContent(ContentPtr content, const Profile& profile) {
  return MapView::Create(std::make_shared<MapSnapshot>(MapSnapshot{.content = std::move(content)}),
                         profile);
}

}  // namespace

void DeriveDefaultView(ContentPtr content) { ViewOfContent(std::move(content), {}).IgnoreError(); }

BodyPtr GridBody::Create(ContentPtr content) {
  auto base = std::make_shared<GridBase>(NewStoreId(), content);
  return std::make_shared<GridBody>(std::move(base), std::move(content), CountObstacles({}));
}

BodyPtr GridBody::Rebase() const {
  return std::make_shared<GridBody>(std::make_shared<GridBase>(NewStoreId(), content_->ground()),
                                    content_, obstacles_);
}

std::vector<PlacedLink> GridBody::LinksAfter(std::string_view name, std::size_t limit) const {
  std::vector<PlacedLink> page;
  for (const LinkPtr& link : content_->links().After(name, limit))
    page.push_back(OnFloors(*link, content_->floors()));
  return page;
}

absl::StatusOr<EditedBody> GridBody::Apply(std::span<const Change> changes,
                                           IfMissing if_missing) const {
  Draft draft(*content_, obstacles_, if_missing);
  if (absl::Status status = draft.Apply(changes); !status.ok()) return status;
  const double work = draft.replay_work();
  Draft::Result next = std::move(draft).Finish();
  return EditedBody{
      std::make_shared<GridBody>(base_, content_->With(next.ground, next.shown, next.links),
                                 std::move(next.obstacles)),
      std::move(next.ignored), work};
}

Delta GridBody::ChangesSince(const MapBody& before, std::size_t max_bytes) const {
  const MapContent& earlier = *static_cast<const GridBody&>(before).content_;
  const CellTiles& cells = content_->cells();
  const Floors& floors = content_->floors();
  Delta delta;
  for (const int number : cells.TilesChangedSince(earlier.cells())) {
    const std::optional<Rect> area = ChangedArea(earlier.cells(), cells, number);
    if (area) delta.Add(Patch{floors.RectOnFloor(*area), cells.Read(*area)});
    if (delta.bytes > max_bytes) return delta;
  }
  LinkEdits links = LinkEditsBetween(earlier, *content_);
  for (RemoveLink& removal : links.removed) delta.Add(std::move(removal));
  for (PlacedLink& link : links.placed) delta.Add(std::move(link));
  return delta;
}

std::string GridBody::EncodeCheckpoint() const {
  GridCheckpoint checkpoint;
  const CellTiles& original = base_->content().cells();
  const CellTiles ground = content_->ground()->cells();
  for (const int number : ground.TilesChangedSince(original)) {
    if (ground.tile(number) == original.tile(number)) continue;
    checkpoint.tiles.emplace_back(number, ground.tile(number));
  }
  for (const auto& obstacle : *obstacles_) checkpoint.obstacles.push_back(*obstacle);
  LinkEdits links = LinkEditsBetween(base_->content(), *content_);
  checkpoint.removed_links = std::move(links.removed);
  checkpoint.placed_links = std::move(links.placed);
  return EncodeGridCheckpoint(checkpoint);
}

void GridBody::PrepareForForks() const { DeriveDefaultView(content_); }

absl::Status GridBody::CheckConnected(const Connection& connection) const {
  if (connection.on_mesh) {
    return absl::InvalidArgumentError(
        "the map is a grid, so the pairs to keep connected must be cells");
  }
  const Floors& floors = content_->floors();
  const absl::StatusOr<MapView> view = ViewOfContent(content_, connection.profile);
  if (!view.ok()) return view.status();
  const absl::StatusOr<Cell> from = floors.Locate(connection.from, "the cell to keep connected");
  if (!from.ok()) return from.status();
  const absl::StatusOr<Cell> to = floors.Locate(connection.to, "the cell to keep connected");
  if (!to.ok()) return to.status();
  if (view->open().Test(*from) && view->open().Test(*to) && view->Reaches(*from, *to))
    return absl::OkStatus();
  return absl::AbortedError(fmt::format("after the edit, {} would not be connected to {}",
                                        floors.Describe(*from), floors.Describe(*to)));
}

}  // namespace wayline::server
