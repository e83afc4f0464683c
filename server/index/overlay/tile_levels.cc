#include "server/index/overlay/tile_levels.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

namespace wayline::server::overlay {
namespace {

// A level pays once a trip can cross several of its tiles.
constexpr int kLeastTilesAcross = 3;

Ports PortsOf(const MapView& view, Cell leaf) {
  Ports ports;
  if (!view.has_links()) return ports;
  for (int y = 0; y < kLeafSide; ++y) {
    for (int x = 0; x < kLeafSide; ++x) {
      const Cell cell = leaf * kLeafSide + Cell{x, y};
      if (view.hops().From(cell).empty() && view.hops().Into(cell).empty()) continue;
      ports.emplace_back(Cell{x, y});
    }
  }
  return ports;
}

// Row by row. One that is off the map is null.
template <typename Cost>
using Children = std::array<const Tile<Cost>*, 16>;

// Empty if their parent cannot be built: one is missing, or they have more ports than would pay.
template <typename Cost>
std::optional<Children<Cost>> ChildrenOf(const TileLevels<Cost>& levels, int level, Cell at) {
  Children<Cost> children = {};
  int ports = 0;
  for (int i = 0; i < 16; ++i) {
    const Cell leaf = (at * 4 + Cell{i % 4, i / 4}) * LeavesAcross(level - 1);
    if (!levels.leaves().Contains(leaf)) continue;
    children[i] = levels.Over(leaf, level - 1);
    if (children[i] == nullptr) return std::nullopt;
    ports += children[i]->ports().size();
  }
  if (ports > kLeafSide * LeavesAcross(level)) return std::nullopt;
  return children;
}

template <typename Cost>
Tile<Cost> JoinFour(const Tile<Cost>& top_left, const Tile<Cost>& top_right,
                    const Tile<Cost>& bottom_left, const Tile<Cost>& bottom_right) {
  const int side = top_left.ring().width;
  return Tile<Cost>::Join(Tile<Cost>::Join(top_left, top_right, {side, 0}),
                          Tile<Cost>::Join(bottom_left, bottom_right, {side, 0}), {0, side});
}

template <typename Cost>
Tile<Cost> JoinChildren(Children<Cost> children) {
  std::optional<Tile<Cost>> off_map;
  for (const Tile<Cost>*& child : children) {
    if (child == nullptr)
      child = off_map ? &*off_map : &off_map.emplace(children[0]->ring(), Ports());
  }
  const auto quarter = [&](int i) {
    return JoinFour(*children[i], *children[i + 1], *children[i + 4], *children[i + 5]);
  };
  return JoinFour(quarter(0), quarter(2), quarter(8), quarter(10));
}

}  // namespace

void SortUnique(std::vector<Cell>& leaves) {
  std::ranges::sort(leaves, {}, [](Cell leaf) { return PackedCell(leaf); });
  leaves.erase(std::unique(leaves.begin(), leaves.end()), leaves.end());
}

template <typename Cost>
TileLevels<Cost>::TileLevels(const MapView& view, const CostScale<Cost>& scale)
    : scale_(scale), cells_(view.cells()), links_(view.snapshot()->content->links()) {
  const Cell last = LeafOf({view.width() - 1, view.height() - 1});
  leaves_ = {last.x + 1, last.y + 1};
  const Floors& floors = view.snapshot()->content->floors();
  const int longer_side = std::max(floors.width(), floors.height());
  for (int level = 1; level <= kMaxLevel; ++level) {
    if (longer_side < kLeastTilesAcross * kLeafSide * LeavesAcross(level)) break;
    upper_.emplace_back(AtLevel(last, level).x + 1, AtLevel(last, level).y + 1);
  }
}

template <typename Cost>
std::optional<TileLevels<Cost>> TileLevels<Cost>::Build(const MapView& view,
                                                        const CostScale<Cost>& scale,
                                                        BuildBudget& budget) {
  TileLevels levels(view, scale);
  absl::flat_hash_map<std::pair<Patch<Cost>, Ports>, std::shared_ptr<const Leaf<Cost>>> built;
  for (int number = 0; number < levels.leaves_.size(); ++number) {
    const Cell at = levels.leaves_.PlaceOf(number);
    const Patch<Cost> patch = Patch<Cost>::Read(Space(view), scale, at);
    if (patch.rounded() || !budget.Work(10'000)) return std::nullopt;
    const Ports ports = PortsOf(view, at);
    std::shared_ptr<const Leaf<Cost>>& leaf = built[{patch, ports}];
    if (!leaf) {
      leaf = std::make_shared<const Leaf<Cost>>(patch, ports);
      if (!budget.Fits(levels.bytes_ += leaf->bytes())) return std::nullopt;
    }
    levels.leaves_.Set(at, leaf);
  }
  return levels;
}

template <typename Cost>
std::vector<Cell> TileLevels<Cost>::LeavesThatMayDiffer(const MapView& view) const {
  // A position depends on the cells that the unit covers or is near, and a leaf includes its far
  // edges.
  const Profile& profile = view.profile();
  const int reach =
      profile.size - 1 + (profile.wall_cost > 0 ? static_cast<int>(profile.wall_distance) : 0);
  std::vector<Cell> found;
  for (const int tile : view.cells().TilesChangedSince(cells_)) {
    const Rect area = cells_.tiling().Area(tile);
    const Cell first = LeafOf({area.x - reach - 1, area.y - reach - 1});
    const Cell last = LeafOf({area.x + area.width - 1 + reach, area.y + area.height - 1 + reach});
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        if (leaves_.Contains({x, y})) found.push_back({x, y});
      }
    }
  }
  return found;
}

template <typename Cost>
std::optional<std::vector<Cell>> TileLevels<Cost>::Update(const MapView& view,
                                                          std::size_t most_leaves) {
  const Links& links = view.snapshot()->content->links();
  const LinkChanges link_changes = links.ChangesSince(links_);
  std::vector<Cell> changed;
  for (const std::vector<LinkPtr>* list : {&link_changes.removed, &link_changes.added}) {
    for (const LinkPtr& link : *list) {
      for (const Hop& hop : view.hops().From(link->from)) {
        if (!scale_.OfLink(hop.cost)) return std::nullopt;
      }
      changed.insert(changed.end(), {LeafOf(link->from), LeafOf(link->to)});
    }
  }
  std::vector<Cell> suspects = LeavesThatMayDiffer(view);
  suspects.insert(suspects.end(), changed.begin(), changed.end());
  SortUnique(suspects);
  // Reading a leaf takes about a twentieth of the time that building one does.
  if (suspects.size() / 20 > most_leaves) return std::nullopt;

  struct Rebuild {
    Cell at;
    Patch<Cost> patch;
    Ports ports;
  };
  std::vector<Rebuild> rebuilds;
  for (const Cell at : suspects) {
    Patch<Cost> patch = Patch<Cost>::Read(Space(view), scale_, at);
    if (patch.rounded()) return std::nullopt;
    Ports ports = link_changes.empty() ? leaves_[at]->ports() : PortsOf(view, at);
    if (patch == leaves_[at]->patch() && ports == leaves_[at]->ports()) continue;
    if (rebuilds.size() == most_leaves) return std::nullopt;
    rebuilds.push_back({at, std::move(patch), std::move(ports)});
  }
  for (auto& [at, patch, ports] : rebuilds) {
    leaves_.Set(at, std::make_shared<const Leaf<Cost>>(std::move(patch), std::move(ports)));
    for (int level = 1; level <= top_level(); ++level) {
      upper_[level - 1].Set(AtLevel(at, level), nullptr);
      needs_repair_ = true;
    }
    changed.push_back(at);
  }
  cells_ = view.cells();
  links_ = links;
  SortUnique(changed);
  return changed;
}

template <typename Cost>
bool TileLevels<Cost>::BuildUpperTiles(BuildBudget& budget, std::size_t other_bytes) {
  bytes_ = CountBytes();
  for (int level = 1; level <= top_level(); ++level) {
    SharedGrid<Tile<Cost>>& tiles = upper_[level - 1];
    const std::int64_t lanes = Ring{}.lanes() * LeavesAcross(level);
    absl::flat_hash_map<Children<Cost>, std::shared_ptr<const Tile<Cost>>> built;
    for (int number = 0; number < tiles.size(); ++number) {
      const Cell at = tiles.PlaceOf(number);
      if (tiles[at]) continue;
      const std::optional<Children<Cost>> children = ChildrenOf(*this, level, at);
      if (!children) continue;
      std::shared_ptr<const Tile<Cost>>& tile = built[*children];
      if (!tile && budget.Fits(other_bytes + bytes_ + lanes * lanes * sizeof(Cost))) {
        if (!budget.Work(4 * lanes * lanes)) return false;
        tile = std::make_shared<const Tile<Cost>>(JoinChildren(*children));
        bytes_ += tile->bytes();
      }
      tiles.Set(at, tile);
    }
  }
  needs_repair_ = false;
  return true;
}

template <typename Cost>
std::size_t TileLevels<Cost>::CountBytes() const {
  absl::flat_hash_set<const Tile<Cost>*> seen;
  std::size_t bytes = 0;
  const auto count = [&](const auto& grid) {
    for (int number = 0; number < grid.size(); ++number) {
      const Tile<Cost>* tile = grid[grid.PlaceOf(number)].get();
      if (tile != nullptr && seen.insert(tile).second) bytes += tile->bytes();
    }
  };
  count(leaves_);
  for (const SharedGrid<Tile<Cost>>& tiles : upper_) count(tiles);
  return bytes;
}

template class TileLevels<NarrowCost>;
template class TileLevels<WideCost>;

}  // namespace wayline::server::overlay
