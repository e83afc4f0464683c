#include "server/index/overlay/landmarks.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <numeric>

#include "absl/container/flat_hash_map.h"

namespace wayline::server::overlay {
namespace {

// What following one edit may take: turns for each potential, and leaves copied for all of them.
constexpr int kQuickTurnsForEachLeaf = 12;
constexpr std::size_t kQuickCopies = 40;

// Evenly round the rim of a floor from its top-left corner, on each floor in turn.
Cell RimPoint(const Floors& floors, int landmark, int landmarks) {
  const Rect area = floors.Area(landmark % floors.count());
  const int per_edge = landmarks / 4;
  const int x = area.width * (landmark % per_edge) / per_edge;
  const int y = area.height * (landmark % per_edge) / per_edge;
  const std::array<Cell, 4> on_edge = {
      {{x, 0}, {area.width, y}, {area.width - x, area.height}, {0, area.height - y}}};
  return on_edge[landmark / per_edge] + Cell{area.x, area.y};
}

template <typename Cost>
std::vector<Cell> LeavesNearestFirst(const TileLevels<Cost>& levels, Cell point) {
  std::vector<Cell> leaves(levels.leaves().size());
  for (int number = 0; number < std::ssize(leaves); ++number) {
    leaves[number] = levels.leaves().PlaceOf(number);
  }
  std::ranges::sort(leaves, {}, [&](Cell leaf) {
    return SquaredDistance(leaf * kLeafSide + Cell{kLeafSide / 2, kLeafSide / 2}, point);
  });
  return leaves;
}

}  // namespace

// Lowers one potential at a time until it is sound, and writes it to private copies of the leaves.
template <typename Cost>
class Landmarks<Cost>::Lowering : public Guide<Cost> {
 public:
  Lowering(const MapView& view, const TileLevels<Cost>& levels, Landmarks& landmarks)
      : view_(view), levels_(levels), landmarks_(landmarks) {}

  typename Guide<Cost>::Choice TileOver(Cell leaf) override { return {levels_.Over(leaf, 0)}; }
  void Open(Visit<Cost>& visit) override {
    for (int segment = 0; segment < visit.tile->segments(); ++segment) {
      std::copy_n(Stored(visit, segment), kSegmentLanes,
                  visit.reached.costs + segment * kSegmentLanes);
    }
  }

  // Links count even while an end is blocked, so that opening it breaks nothing further off.
  void Begin(int potential) {
    potential_ = potential;
    wave_.Reset(levels_, *this,
                {.hops = &view_.hops(), .band = levels_.scale().Steps(2 * kLeafSide)});
  }
  void Reopen(std::span<const Cell> leaves) {
    for (const Cell leaf : leaves) wave_.Reopen(*wave_.VisitOver(leaf));
  }
  // Returns whether it got to the end while `may_go_on` held.
  template <typename MayGoOn>
  bool Run(MayGoOn may_go_on) {
    while (wave_.Advance() != nullptr) {
      if (!may_go_on()) return false;
    }
    return true;
  }
  bool Run(BuildBudget& budget) {
    return Run([&] { return budget.Work(300); });
  }

  // Costs from the open node nearest `point`. What that cannot reach gets a landmark of its own,
  // whose values start so high that it lowers none of the others. Returns the highest value.
  std::optional<Cost> SpreadFrom(Cell point, BuildBudget& budget) {
    Cost highest = 0;
    for (const Cell leaf : LeavesNearestFirst(levels_, point)) {
      const Leaf<Cost>& tile = *levels_.leaves()[leaf];
      for (int lane = 0; lane < tile.nodes(); ++lane) {
        if (!tile.patch().IsOpen(NumberInPatch(tile.CellOf(lane)))) continue;
        const Visit<Cost>& visit = *wave_.VisitOver(leaf);
        if (visit.reached.costs[lane] < kInfinite<Cost>) continue;
        const Cost first = view_.has_links() ? std::min(highest, kInfinite<Cost> / 4) : 0;
        wave_.Seed(visit.CellOf(lane), tile.IsPort(lane), first);
        if (!Run(budget) || wave_.key() > first + kInfinite<Cost> / 2) return std::nullopt;
        highest = std::max(highest, wave_.key());
      }
    }
    for (const Visit<Cost>* visit : wave_.visits()) {
      for (const Cost value : std::span(visit->reached.costs, visit->tile->nodes())) {
        if (value < kInfinite<Cost>) highest = std::max(highest, value);
      }
    }
    return highest;
  }

  // Starts `mirror` as `highest` less the potential in hand. Returns the leaves that have values.
  std::vector<Cell> Mirror(int mirror, Cost highest) {
    std::vector<Cell> leaves;
    for (const Visit<Cost>* visit : wave_.visits()) {
      LeafValues& own = Own(visit->leaf);
      for (int lane = 0; lane < visit->tile->nodes(); ++lane) {
        const Cost value = visit->reached.costs[lane];
        if (value < kInfinite<Cost>) own.At(mirror, lane) = highest - value;
      }
      leaves.push_back(visit->leaf);
    }
    return leaves;
  }

  // Returns false, and stores nothing, if that would make more than `most_copies` in all.
  bool Store(std::size_t most_copies = std::numeric_limits<std::size_t>::max()) {
    lowered_.clear();
    std::ranges::copy_if(wave_.visits(), std::back_inserter(lowered_),
                         [&](const Visit<Cost>* visit) { return Differs(*visit); });
    const std::size_t new_copies = std::ranges::count_if(
        lowered_, [&](const Visit<Cost>* visit) { return !copies_.contains(visit->leaf); });
    if (new_copies > 0 && copies_.size() + new_copies > most_copies) return false;
    for (const Visit<Cost>* visit : lowered_) {
      LeafValues& own = Own(visit->leaf);
      for (int lane = 0; lane < visit->tile->lanes(); lane += kSegmentLanes) {
        std::copy_n(visit->reached.costs + lane, kSegmentLanes, &own.At(potential_, lane));
      }
    }
    return true;
  }

  std::size_t BytesCopied() const {
    std::size_t bytes = 0;
    for (const auto& [leaf, values] : copies_) bytes += values->charge.bytes();
    return bytes;
  }

 private:
  const Cost* Stored(const Visit<Cost>& visit, int segment) const {
    return landmarks_.Segment(visit.leaf, segment) + potential_ * kSegmentLanes;
  }

  bool Differs(const Visit<Cost>& visit) const {
    for (int segment = 0; segment < visit.tile->segments(); ++segment) {
      const Cost* stored = Stored(visit, segment);
      const Cost* found = visit.reached.costs + segment * kSegmentLanes;
      if (!std::equal(stored, stored + kSegmentLanes, found)) return true;
    }
    return false;
  }

  LeafValues& Own(Cell leaf) {
    LeafValues*& own = copies_[leaf];
    if (own == nullptr) {
      auto copy = std::make_shared<LeafValues>(*landmarks_.values_[leaf]);
      own = copy.get();
      landmarks_.values_.Set(leaf, std::move(copy));
    }
    return *own;
  }

  const MapView& view_;
  const TileLevels<Cost>& levels_;
  Landmarks& landmarks_;
  TileWave<Cost> wave_;
  int potential_ = 0;
  absl::flat_hash_map<Cell, LeafValues*> copies_;
  std::vector<const Visit<Cost>*> lowered_;
};

template <typename Cost>
Landmarks<Cost>::LeafValues::LeafValues(int lanes)
    : values(lanes * kPotentials, kInfinite<Cost>),
      charge(MemoryUse::kDerived, values.size() * sizeof(Cost)) {}

template <typename Cost>
std::size_t Landmarks<Cost>::BytesFor(const TileLevels<Cost>& levels) {
  return sizeof(Cost) * kPotentials * Ring{}.lanes() * levels.leaves().size();
}

template <typename Cost>
std::optional<Landmarks<Cost>> Landmarks<Cost>::Build(const MapView& view,
                                                      const TileLevels<Cost>& levels,
                                                      BuildBudget& budget) {
  const SharedGrid<Leaf<Cost>>& leaves = levels.leaves();
  Landmarks landmarks;
  landmarks.values_ = {leaves.across(), leaves.down()};
  const auto unreached = std::make_shared<const LeafValues>(Ring{}.lanes());
  for (int number = 0; number < leaves.size(); ++number) {
    const Cell leaf = leaves.PlaceOf(number);
    landmarks.values_.Set(leaf, leaves[leaf]->ports().empty()
                                    ? unreached
                                    : std::make_shared<const LeafValues>(leaves[leaf]->lanes()));
  }

  Lowering lowering(view, levels, landmarks);
  constexpr int kLandmarks = kPotentials / 2;
  for (int landmark = 0; landmark < kLandmarks; ++landmark) {
    lowering.Begin(landmark);
    const std::optional<Cost> highest = lowering.SpreadFrom(
        RimPoint(view.snapshot()->content->floors(), landmark, kLandmarks), budget);
    if (!highest) return std::nullopt;
    lowering.Store();

    // The way back costs nearly the same, so the mirror image needs little lowering.
    const std::vector<Cell> reached = lowering.Mirror(kLandmarks + landmark, *highest);
    lowering.Begin(kLandmarks + landmark);
    lowering.Reopen(reached);
    if (!lowering.Run(budget)) return std::nullopt;
    lowering.Store();
  }
  landmarks.bytes_ = lowering.BytesCopied();
  return landmarks;
}

template <typename Cost>
void Landmarks<Cost>::Follow(const MapView& view, const TileLevels<Cost>& earlier,
                             const TileLevels<Cost>& levels, std::span<const Cell> changed) {
  for (const Cell at : changed) {
    const Leaf<Cost>& before = *earlier.leaves()[at];
    const Leaf<Cost>& after = *levels.leaves()[at];
    if (before.ports() == after.ports()) continue;
    // A new port has no value yet, and any other node keeps its own.
    auto moved = std::make_shared<LeafValues>(after.lanes());
    for (int lane = 0; lane < before.nodes(); ++lane) {
      const Cell cell = before.CellOf(lane);
      const bool is_port = before.IsPort(lane);
      if (is_port && !std::ranges::binary_search(after.ports(), PackedCell(cell))) continue;
      for (int potential = 0; potential < kPotentials; ++potential) {
        moved->At(potential, is_port ? after.LaneOfPort(cell) : lane) =
            values_[at]->values[IndexOf(potential, lane)];
      }
    }
    values_.Set(at, std::move(moved));
  }

  Lowering lowering(view, levels, *this);
  for (int potential = 0; potential < kPotentials; ++potential) {
    if (unsound_[potential]) continue;
    lowering.Begin(potential);
    lowering.Reopen(changed);
    std::size_t turns_left = kQuickTurnsForEachLeaf * (changed.size() + 1);
    unsound_[potential] =
        !lowering.Run([&] { return --turns_left > 0; }) || !lowering.Store(kQuickCopies);
  }
  if (!needs_repair()) return;
  unsettled_.insert(unsettled_.end(), changed.begin(), changed.end());
  SortUnique(unsettled_);
}

template <typename Cost>
bool Landmarks<Cost>::Settle(const MapView& view, const TileLevels<Cost>& levels,
                             BuildBudget& budget) {
  if (!needs_repair()) return true;
  Lowering lowering(view, levels, *this);
  for (int potential = 0; potential < kPotentials; ++potential) {
    if (!unsound_[potential]) continue;
    lowering.Begin(potential);
    lowering.Reopen(unsettled_);
    if (!lowering.Run(budget)) return false;
    lowering.Store();
    unsound_[potential] = false;
  }
  unsettled_.clear();
  return true;
}

template <typename Cost>
const Cost* Landmarks<Cost>::AtNode(const TileLevels<Cost>& levels, Cell cell, bool is_port) const {
  const Cell leaf = LeafOf(cell);
  const Cell within = cell - leaf * kLeafSide;
  const int lane = is_port ? levels.leaves()[leaf]->LaneOfPort(within) : Ring{}.LaneOf(within);
  return &values_[leaf]->values[IndexOf(0, lane)];
}

template <typename Cost>
void Landmarks<Cost>::Estimate(const TileLevels<Cost>& levels, Aims aims,
                               Visit<Cost>& visit) const {
  const Tile<Cost>& tile = *visit.tile;
  const Kernels<Cost>& kernels = Kernels<Cost>::Chosen();
  // Nearly every line read here misses the cache, so all are asked for before the first is used.
  std::array<const Cost*, 4 * LeavesAcross(kMaxLevel)> tables;
  const int segments = tile.ring().segments();
  for (int number = 0; number < segments; ++number) {
    const Ring::Segment segment = tile.ring().SegmentAt(number);
    const Cell leaf = visit.leaf + segment.leaf;
    tables[number] =
        values_.Contains(leaf) ? Segment(leaf, Ring{}.NumberOf({{}, segment.edge})) : nullptr;
    if (tables[number] == nullptr) continue;
    for (const Entry<Cost>& aim : aims) {
      __builtin_prefetch(tables[number] + aim.lane * kSegmentLanes);
    }
  }
  for (int number = 0; number < segments; ++number) {
    if (tables[number] == nullptr) continue;
    kernels.bound(tables[number], aims.data(), aims.size(), visit.bounds + number * kSegmentLanes);
  }
  for (int lane = tile.ring().lanes(); lane < tile.nodes(); ++lane) {
    const Cost* values = AtNode(levels, visit.CellOf(lane), /*is_port=*/true);
    for (const Entry<Cost>& aim : aims) {
      const Cost here = std::min(aim.cost, values[aim.lane * kSegmentLanes]);
      visit.bounds[lane] = std::max<Cost>(visit.bounds[lane], aim.cost - here);
    }
  }
}

template class Landmarks<NarrowCost>;
template class Landmarks<WideCost>;

}  // namespace wayline::server::overlay
