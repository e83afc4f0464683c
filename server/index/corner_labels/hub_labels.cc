#include "server/index/corner_labels/hub_labels.h"

#include <algorithm>
#include <optional>

#include "server/spaces/square/clear_run.h"

namespace wayline::server {
namespace {

static_assert(BlockLabels::kMaxEntries <= 1 << RankedWay::kEntryBits);

// Always inlined, since the compiler would drop a call that seems to do nothing.
template <typename T>
[[gnu::always_inline]] inline void PrefetchList(std::span<const T> list) {
  const char* first = reinterpret_cast<const char*>(list.data());
  const std::size_t bytes = std::min<std::size_t>(list.size_bytes(), 4096);
  for (std::size_t offset = 0; offset < bytes; offset += 64) __builtin_prefetch(first + offset);
}

}  // namespace

// One query. It finds the way from the start to each hub of its label, and then the entry of the
// goal's label that carries one of those on most cheaply.
template <bool Diagonals>
class HubLabels::Lookup {
 public:
  Lookup(const HubLabels& index, const Passability& ground, Cell start, Scratch& scratch)
      : index_(index), labels_(index.labels_), ground_(ground), start_(start), scratch_(scratch) {}

  bool Find(std::span<const Cell> goals, std::vector<Cell>& path) {
    const bool several = goals.size() > 1;
    const std::optional<Cell> goal = several ? Nearest(goals) : goals[0];
    if (!goal) return false;
    if (IsDirect(*goal)) {
      path.assign({start_, Elbow<Diagonals>(start_, *goal), *goal});
      return true;
    }
    const BlockLabels::Label label = labels_.LabelOf(*goal);
    if (!several) ReachHubs();

    const RankedWay* to_corners = MeasureCorners(*goal, label);
    const RankedWay* from_start = scratch_.from_start_.data();
    RankedWay best;
    RankedWay through = RankedWay::Entry(0);
    for (const BlockLabels::Entry& entry : label.entries) {
      best = Better(best, from_start[entry.hub].WithoutEntry() + to_corners[entry.corner] +
                              RankedWay::Length(entry.distance) + through);
      through = through + RankedWay::Entry(1);
    }
    if (best.round() != scratch_.round_) return false;
    const BlockLabels::Entry& last = label.entries[best.entry()];
    const BlockLabels::Entry& first = labels_.LabelOf(start_).entries[from_start[last.hub].entry()];
    Unpack(first.waypoint, last.waypoint, *goal, path);
    return true;
  }

 private:
  // Labels know only the paths that pass a corner. Any other is clear by both its elbows.
  bool IsDirect(Cell goal) const {
    return IsElbowClear<Diagonals>(ground_.rows(), ground_.columns(), start_, goal);
  }

  // The way from a cell to each of its label's corners, unusable where it does not see that one.
  const RankedWay* MeasureCorners(Cell cell, const BlockLabels::Label& label) {
    if (scratch_.to_corners_.size() < label.corners.size()) {
      scratch_.to_corners_.resize(label.corners.size());
    }
    RankedWay* to_corner = scratch_.to_corners_.data();
    const int bit = Blocks::BitOf(cell);
    for (const BlockLabels::VisibleCorner& corner : label.corners) {
      *to_corner++ = RankedWay::Length(OpenLength<Diagonals>(cell, corner.cell.Unpack())) +
                     RankedWay::UnusableIf(!corner.IsSeenFrom(bit));
    }
    return scratch_.to_corners_.data();
  }

  // Begins a round: writes the best way from the start to each of its hubs.
  void ReachHubs() {
    std::vector<RankedWay>& ways = scratch_.from_start_;
    if (scratch_.round_ == 0 || ways.size() < index_.hubs_) {
      ways.assign(std::max(ways.size(), index_.hubs_), RankedWay());
      scratch_.round_ = RankedWay::kNoRound;
    }
    --scratch_.round_;
    const BlockLabels::Label label = labels_.LabelOf(start_);
    const RankedWay* to_corners = MeasureCorners(start_, label);
    RankedWay* from_start = ways.data();
    RankedWay through = RankedWay::Round(scratch_.round_) + RankedWay::Entry(0);
    for (const BlockLabels::Entry& entry : label.entries) {
      from_start[entry.hub] = Better(from_start[entry.hub], through + to_corners[entry.corner] +
                                                                RankedWay::Length(entry.distance));
      through = through + RankedWay::Entry(1);
    }
  }

  // The cells within range of a goal lie in a few blocks, so each block's label is read once.
  std::optional<Cell> Nearest(std::span<const Cell> goals) {
    ReachHubs();
    scratch_.goals_.assign(goals.begin(), goals.end());
    std::ranges::sort(scratch_.goals_, {}, [&](Cell goal) { return labels_.BlockOf(goal); });
    std::vector<RankedWay>& start_to_corners = scratch_.start_to_corners_;
    int block_read = -1;
    std::optional<Cell> nearest;
    RankedWay best = RankedWay::Round(scratch_.round_) + RankedWay::UnusableIf(true);
    for (const Cell goal : scratch_.goals_) {
      RankedWay distance = RankedWay::Round(scratch_.round_) +
                           RankedWay::Length(OpenLength<Diagonals>(start_, goal));
      if (distance >= best) continue;
      if (!IsDirect(goal)) {
        const BlockLabels::Label label = labels_.LabelOf(goal);
        if (labels_.BlockOf(goal) != block_read) {
          block_read = labels_.BlockOf(goal);
          start_to_corners.assign(label.corners.size(), RankedWay());
          for (const BlockLabels::Entry& entry : label.entries) {
            start_to_corners[entry.corner] =
                Better(start_to_corners[entry.corner],
                       scratch_.from_start_[entry.hub] + RankedWay::Length(entry.distance));
          }
        }
        const RankedWay* to_corners = MeasureCorners(goal, label);
        distance = RankedWay();
        for (std::size_t corner = 0; corner < label.corners.size(); ++corner) {
          distance = Better(distance, start_to_corners[corner] + to_corners[corner]);
        }
      }
      if (distance < best) {
        best = distance;
        nearest = goal;
      }
    }
    return nearest;
  }

  // Walks to the hub from both ends, and joins each stop to the next by two runs.
  void Unpack(std::uint32_t from_start, std::uint32_t from_goal, Cell goal,
              std::vector<Cell>& path) {
    const Labelling::Waypoint* waypoints = index_.waypoints_.data();
    __builtin_prefetch(&waypoints[from_goal]);
    std::vector<Cell>& stops = scratch_.stops_;
    stops.clear();
    const auto walk_to_hub = [&](std::uint32_t at) {
      for (; waypoints[at].next != at; at = waypoints[at].next) {
        stops.push_back(waypoints[at].cell.Unpack());
      }
      return waypoints[at].cell.Unpack();
    };
    stops.push_back(walk_to_hub(from_start));
    const std::size_t past_hub = stops.size();
    stops.push_back(goal);
    walk_to_hub(from_goal);
    std::reverse(stops.begin() + past_hub, stops.end());

    path.resize(2 * stops.size() + 1);
    Cell* point = path.data();
    *point = start_;
    Cell from = start_;
    for (const Cell to : stops) {
      *++point = Elbow<Diagonals>(from, to);
      *++point = from = to;
    }
  }

  const HubLabels& index_;
  const BlockLabels& labels_;
  const Passability& ground_;
  const Cell start_;
  Scratch& scratch_;
};

std::unique_ptr<const HubLabels> HubLabels::Build(const BitGrid& open, bool diagonals,
                                                  BuildBudget& budget) {
  std::optional<CornerGraph> graph = CornerGraph::Build(open, diagonals, budget);
  if (!graph) return nullptr;
  std::optional<Labelling> labelling = Labelling::Build(*graph, budget);
  if (!labelling) return nullptr;
  graph->edges = {};
  std::optional<BlockLabels> merged = BlockLabels::Build(*graph, *labelling, diagonals, budget);
  if (!merged) return nullptr;

  auto index = std::make_unique<HubLabels>();
  index->diagonals_ = diagonals;
  index->hubs_ = graph->corners.size();
  index->labels_ = *std::move(merged);
  index->waypoints_ = std::move(labelling->waypoints);
  index->waypoints_.shrink_to_fit();
  return index;
}

[[gnu::flatten]] bool HubLabels::FindPath(const Passability& ground, Cell start,
                                          std::span<const Cell> goals, Scratch& scratch,
                                          std::vector<Cell>& path) const {
  return diagonals_ ? Lookup<true>(*this, ground, start, scratch).Find(goals, path)
                    : Lookup<false>(*this, ground, start, scratch).Find(goals, path);
}

void HubLabels::Prefetch(Cell position) const {
  const BlockLabels::Label label = labels_.LabelOf(position);
  PrefetchList(label.corners);
  PrefetchList(label.entries);
}

std::vector<Cell> HubLabels::CornersSeenFrom(Cell position) const {
  std::vector<Cell> seen;
  for (const BlockLabels::VisibleCorner& corner : labels_.LabelOf(position).corners) {
    if (corner.IsSeenFrom(Blocks::BitOf(position))) seen.push_back(corner.cell.Unpack());
  }
  return seen;
}

}  // namespace wayline::server
