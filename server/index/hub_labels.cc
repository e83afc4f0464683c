#include "server/index/hub_labels.h"

#include <algorithm>
#include <limits>

#include "server/grid/clear_run.h"

namespace wayline::server {
namespace {

// The fields of a word in the scratch. A cell sees at most four corners in each row or column of
// the largest map, and a distance is the sum of two entries and two hops.
constexpr int kDoorBits = 18;
constexpr int kDistanceBits = 33;
constexpr std::uint64_t kOneQuery = std::uint64_t{1} << (kDoorBits + kDistanceBits);
// Leaves room above for the sums that are added to it.
constexpr std::uint64_t kNeverWritten = std::uint64_t{0} - 2 * kOneQuery;

constexpr std::uint64_t AsDistance(std::uint32_t length) {
  return std::uint64_t{length} << kDoorBits;
}

// Joins cells that see each other. Either leg of such a hop may go first, so the one that
// continues the last leg does.
template <bool Diagonals>
void Connect(std::span<const Cell> stops, std::vector<Cell>& path) {
  path.resize(2 * stops.size());
  Cell* last = path.data();
  *last = stops.front();
  Cell heading;
  const auto go_to = [&](Cell to) {
    if (to == *last) return;
    const Cell step = StepToward(*last, to);
    last += step == heading ? 0 : 1;
    *last = to;
    heading = step;
  };
  for (const Cell to : stops.subspan(1)) {
    const Cell other_elbow = Elbow<Diagonals>(to, *last);
    go_to(StepToward(*last, other_elbow) == heading ? other_elbow : Elbow<Diagonals>(*last, to));
    go_to(to);
  }
  path.resize(last + 1 - path.data());
}

}  // namespace

std::unique_ptr<const HubLabels> HubLabels::Build(const BitGrid& open, bool diagonals,
                                                  BuildBudget& budget) {
  std::optional<CornerGraph> graph = CornerGraph::Build(open, diagonals, budget);
  if (!graph) return nullptr;
  const std::size_t corners = graph->corners.size();
  std::optional<Labelling> labelling =
      Labelling::Build(*graph, graph->lists.bytes() + (corners + 1) * sizeof(Corner), budget);
  if (!labelling) return nullptr;

  auto labels = std::make_unique<HubLabels>();
  labels->diagonals_ = diagonals;
  labels->lists_ = std::move(graph->lists);
  labels->waypoints_ = std::move(labelling->waypoints);
  labels->waypoints_.shrink_to_fit();
  auto& entries = labels->entries_;
  auto& first_waypoints = labels->first_waypoints_;
  entries.reserve(labels->waypoints_.size());
  first_waypoints.reserve(labels->waypoints_.size());
  for (CornerId id = 0; id < corners; ++id) {
    labels->corners_.push_back({graph->corners[id], static_cast<std::uint32_t>(entries.size())});
    std::ranges::copy(labelling->labels[id], std::back_inserter(entries));
    std::ranges::copy(labelling->first_waypoints[id], std::back_inserter(first_waypoints));
  }
  labels->corners_.push_back({PackedCell({0, 0}), static_cast<std::uint32_t>(entries.size())});
  return labels;
}

std::size_t HubLabels::bytes() const {
  return lists_.bytes() + corners_.size() * sizeof(Corner) +
         entries_.size() * Labelling::kBytesPerEntry;
}

std::vector<Cell> HubLabels::CornersSeenFrom(Cell position) const {
  std::vector<Cell> seen;
  for (const std::uint32_t half : lists_.HalvesOf(position).start) {
    for (const CornerId id : lists_.List(half)) seen.push_back(corners_[id].cell.Unpack());
  }
  return seen;
}

template <bool Diagonals>
void HubLabels::ListDoors(Cell cell, std::vector<Door>& doors) const {
  doors.clear();
  for (const std::uint32_t half : lists_.HalvesOf(cell).start) {
    for (const CornerId id : lists_.List(half)) {
      const Corner& corner = corners_[id];
      __builtin_prefetch(&entries_[corner.first_entry]);
      doors.push_back({id, OpenLength<Diagonals>(cell, corner.cell.Unpack())});
    }
  }
}

// Begins a query: writes the distance from the start to each hub of its doors.
void HubLabels::Scatter(Scratch& scratch) const {
  if (scratch.query_ == 0 || scratch.from_start_.size() < corners_.size()) {
    scratch.from_start_.assign(std::max(scratch.from_start_.size(), corners_.size()),
                               kNeverWritten);
    scratch.by_corner_.assign(scratch.from_start_.size(), kNeverWritten);
    scratch.query_ = kNeverWritten;
  }
  scratch.query_ -= kOneQuery;
  std::uint64_t* from_start = scratch.from_start_.data();
  std::uint64_t query_and_door = scratch.query_;
  for (const Door door : scratch.start_doors_) {
    const std::uint64_t at_door = query_and_door++ + AsDistance(door.distance);
    for (const Labelling::Entry entry : LabelOf(door.corner)) {
      const std::uint64_t known = from_start[entry.hub];
      const std::uint64_t found = at_door + AsDistance(entry.distance);
      from_start[entry.hub] = found < known ? found : known;
    }
  }
}

// The scratch word for the shortest way from the start to a corner.
std::uint64_t HubLabels::Gather(CornerId corner, const Scratch& scratch) const {
  const std::uint64_t* from_start = scratch.from_start_.data();
  std::uint64_t best = kNeverWritten;
  for (const Labelling::Entry entry : LabelOf(corner)) {
    best = std::min(best, from_start[entry.hub] + AsDistance(entry.distance));
  }
  return best;
}

// Appends the corners from the start's door to `last`.
void HubLabels::AppendCornersThrough(CornerId last, Scratch& scratch) const {
  const std::uint64_t best = Gather(last, scratch);
  const auto to_last = std::ranges::find_if(LabelOf(last), [&](const Labelling::Entry& entry) {
    return scratch.from_start_[entry.hub] + AsDistance(entry.distance) == best;
  });
  const CornerId first = scratch.start_doors_[best % (1 << kDoorBits)].corner;
  const auto to_first = std::ranges::find(LabelOf(first), to_last->hub, &Labelling::Entry::hub);
  const std::uint32_t from_first = first_waypoints_[&*to_first - entries_.data()];
  const std::uint32_t from_last = first_waypoints_[&*to_last - entries_.data()];
  __builtin_prefetch(&waypoints_[from_last]);

  std::vector<Cell>& corners = scratch.corners_;
  const auto walk_to_hub = [&](std::uint32_t at) {
    for (; waypoints_[at].next != at; at = waypoints_[at].next) {
      corners.push_back(waypoints_[at].cell.Unpack());
    }
    return waypoints_[at].cell.Unpack();
  };
  corners.push_back(walk_to_hub(from_first));
  const std::size_t past_hub = corners.size();
  walk_to_hub(from_last);
  std::reverse(corners.begin() + past_hub, corners.end());
}

template <bool Diagonals>
bool HubLabels::Find(const Passability& ground, Cell start, std::span<const Cell> goals,
                     Scratch& scratch, std::vector<Cell>& path) const {
  // Labels know only the paths that pass a corner. Any other is clear by both elbows.
  const auto is_direct = [&](Cell goal) {
    return IsElbowClear<Diagonals>(ground.rows(), ground.columns(), start, goal);
  };
  const auto go_direct = [&](Cell goal) {
    path.assign(1, start);
    const Cell elbow = Elbow<Diagonals>(start, goal);
    if (elbow != start && elbow != goal) path.push_back(elbow);
    path.push_back(goal);
    return true;
  };
  const bool one_goal = goals.size() == 1;
  if (one_goal) {
    if (is_direct(goals[0])) return go_direct(goals[0]);
    for (const std::uint32_t half : lists_.HalvesOf(goals[0]).start) {
      __builtin_prefetch(lists_.Address(half));
    }
  }
  ListDoors<Diagonals>(start, scratch.start_doors_);
  if (one_goal) ListDoors<Diagonals>(goals[0], scratch.goal_doors_);
  Scatter(scratch);

  const std::uint64_t unreached = scratch.query_ + kOneQuery;
  constexpr CornerId kDirect = std::numeric_limits<CornerId>::max();
  std::uint64_t best = unreached;
  CornerId best_corner = kDirect;
  Cell best_goal;
  for (const Cell goal : goals) {
    const std::uint64_t best_before = best;
    if (!one_goal) {
      const std::uint64_t least = scratch.query_ + AsDistance(OpenLength<Diagonals>(start, goal));
      if (least >= best) continue;
      if (is_direct(goal)) {
        best = least;
        best_corner = kDirect;
        best_goal = goal;
        continue;
      }
      ListDoors<Diagonals>(goal, scratch.goal_doors_);
    }
    for (const Door door : scratch.goal_doors_) {
      // The cells within range of a goal share most of their doors.
      std::uint64_t& known = scratch.by_corner_[door.corner];
      const std::uint64_t at_door = one_goal            ? Gather(door.corner, scratch)
                                    : known < unreached ? known
                                                        : known = Gather(door.corner, scratch);
      const std::uint64_t at_goal = at_door + AsDistance(door.distance);
      best_corner = at_goal < best ? door.corner : best_corner;
      best = std::min(best, at_goal);
    }
    if (best < best_before) best_goal = goal;
  }
  if (best == unreached) return false;
  if (best_corner == kDirect) return go_direct(best_goal);

  scratch.corners_.assign(1, start);
  AppendCornersThrough(best_corner, scratch);
  scratch.corners_.push_back(best_goal);
  Connect<Diagonals>(scratch.corners_, path);
  return true;
}

bool HubLabels::FindPath(const Passability& ground, Cell start, std::span<const Cell> goals,
                         Scratch& scratch, std::vector<Cell>& path) const {
  return diagonals_ ? Find<true>(ground, start, goals, scratch, path)
                    : Find<false>(ground, start, goals, scratch, path);
}

}  // namespace wayline::server
