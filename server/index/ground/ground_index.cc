#include "server/index/ground/ground_index.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "server/index/indexes.h"
#include "server/index/mend_route.h"

namespace wayline::server {
namespace {

// Past one cell in this many, changes to the ground itself make new labels worth their time.
constexpr std::int64_t kCellsPerRebuiltCell = 64;
constexpr std::int64_t kFewChanges = 64;  // On any map.

// Calls visit(cell, terrain in a, terrain in b) where the two differ, until it returns false.
template <typename Visit>
bool ForEachDifference(const CellTiles& a, const CellTiles& b, Visit visit) {
  for (const int tile : a.TilesChangedSince(b)) {
    const Rect area = a.tiling().Area(tile);
    for (int y = 0; y < area.height; ++y) {
      const TerrainId* row_a = &a.tile(tile)[y * kTileSide];
      const TerrainId* row_b = &b.tile(tile)[y * kTileSide];
      if (std::equal(row_a, row_a + kTileSide, row_b)) continue;
      for (int x = 0; x < area.width; ++x) {
        if (row_a[x] == row_b[x]) continue;
        if (!visit(Cell{area.x + x, area.y + y}, row_a[x], row_b[x])) return false;
      }
    }
  }
  return true;
}

// A view of `cells` that an index may hold, since its content belongs to no map.
MapView DetachedView(const MapView& like, CellTiles cells) {
  const MapSnapshot snapshot = {.content = like.snapshot()->content->Detached(std::move(cells))};
  return MapView::Create(std::make_shared<const MapSnapshot>(snapshot), like.profile()).value();
}

class GroundIndex final : public Index {
 public:
  // `bytes` leaves out labels that another tier counts.
  GroundIndex(MapView ground, IndexPtr labels, std::size_t bytes)
      : ground_(std::move(ground)), labels_(std::move(labels)), bytes_(bytes) {}

  std::size_t bytes() const override { return bytes_; }

  bool FindRoute(const Problem& problem, std::span<const Cell> arrivals, SearchContext& context,
                 SearchResult& result) const override {
    const Problem on_ground = {.view = ground_,
                               .rows = ground_.open(),
                               .columns = ground_.passability().columns(),
                               .start = problem.start,
                               .goals = arrivals,
                               .options = problem.options};
    return labels_->FindRoute(on_ground, arrivals, context, result) &&
           MendRoute(problem, ground_, context.workspace, result.path);
  }

  void Prefetch(const MapView& /*view*/, Cell start, Cell goal) const override {
    labels_->Prefetch(ground_, start, goal);
  }

  IndexPtr Update(const MapView& view) const override {
    const MapContent& content = *view.snapshot()->content;
    if (!content.links().ChangesSince(ground_.snapshot()->content->links()).empty()) return nullptr;
    const ContentPtr bare = content.ground();
    std::int64_t lasting_changes =
        kFewChanges + std::int64_t{view.width()} * view.height() / kCellsPerRebuiltCell;
    const bool serves = ForEachDifference(
        view.cells(), ground_.cells(), [&](Cell cell, TerrainId now, TerrainId then) {
          if (bare->cells().At(cell) != then) --lasting_changes;
          return view.CostOf(now) >= view.CostOf(then) && lasting_changes >= 0;
        });
    if (!serves) return nullptr;
    return bytes_ > 0 ? shared_from_this()
                      : std::make_shared<GroundIndex>(ground_, labels_, labels_->bytes());
  }

 private:
  const MapView ground_;
  const IndexPtr labels_;
  const std::size_t bytes_;
};

std::string_view ObjectToGround(const MapView& view, const Indexes& /*below*/) {
  const ContentPtr& content = view.snapshot()->content;
  return content->ground() == content ? "the map has no obstacles" : "";
}

IndexPtr BuildGround(const MapView& view, const Indexes& below, BuildBudget& budget) {
  const ContentPtr bare = view.snapshot()->content->ground();
  CellTiles::Editor cheapest(bare->cells());
  ForEachDifference(view.cells(), bare->cells(), [&](Cell cell, TerrainId shown, TerrainId under) {
    if (view.CostOf(shown) < view.CostOf(under)) cheapest.Set(cell, shown);
    return true;
  });
  MapView ground = DetachedView(view, std::move(cheapest).Finish());

  Indexes indexes = below;
  for (std::size_t i = 0; i < indexes.tiers.size(); ++i) {
    const IndexPtr basis = below.tiers[i].index;
    Tier& tier = indexes.tiers[i] = {below.tiers[i].accelerator};
    if (tier.accelerator->follows == Follows::kObstacles) continue;
    BuildBudget part = budget.Part(tier.accelerator->cpu_time);
    if (basis && tier.accelerator->follows == Follows::kEdits) indexes.Follow(i, ground, basis);
    if (tier.wants_upkeep()) indexes.Repair(i, ground, part);
    if (!tier.settled() && indexes.Admit(i, ground)) indexes.Build(i, ground, part);
  }
  const Tier* best = indexes.Best();
  if (best == nullptr || best->accelerator->follows != Follows::kNothing) return nullptr;
  return std::make_shared<GroundIndex>(std::move(ground), best->index, best->index->bytes());
}

}  // namespace

Accelerator GroundAccelerator() {
  return {.name = "ground-labels",
          .follows = Follows::kObstacles,
          .cpu_time = std::chrono::seconds(30),
          .objection = ObjectToGround,
          .build = BuildGround,
          .turns_seldom = true};
}

IndexPtr AsGround(const MapView& view, IndexPtr labels) {
  return std::make_shared<GroundIndex>(DetachedView(view, view.cells()), std::move(labels), 0);
}

}  // namespace wayline::server
