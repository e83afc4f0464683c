#include "server/index/corner_labels/hub_labels.h"

#include <algorithm>
#include <optional>

#include "server/spaces/square/clear_run.h"

namespace wayline::server {
namespace {

// The fields of a word in the scratch. A distance is the sum of two entries and two hops.
constexpr int kEntryBits = 20;
constexpr int kDistanceBits = 33;
constexpr std::uint64_t kOneQuery = std::uint64_t{1} << (kEntryBits + kDistanceBits);
// Leaves room above for the sums that are added to it.
constexpr std::uint64_t kNeverWritten = std::uint64_t{0} - 4 * kOneQuery;
static_assert(BlockLabels::kMaxEntries <= 1 << kEntryBits);

constexpr std::uint64_t AsDistance(std::uint32_t length) {
  return std::uint64_t{length} << kEntryBits;
}

// Always inlined, since the compiler would drop a call that seems to do nothing.
template <typename T>
[[gnu::always_inline]] inline void PrefetchList(std::span<const T> list) {
  const char* first = reinterpret_cast<const char*>(list.data());
  const std::size_t bytes = std::min<std::size_t>(list.size_bytes(), 4096);
  for (std::size_t offset = 0; offset < bytes; offset += 64) __builtin_prefetch(first + offset);
}

}  // namespace

// One query.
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
    if (!several) Scatter();

    const std::uint64_t* to_doors = MeasureDoors(*goal, label);
    const std::uint64_t* from_start = scratch_.from_start_.data();
    // The low bits change hands here, from the start's entry to the goal's.
    std::uint64_t best = kNeverWritten;
    std::uint64_t number = 0;
    for (const BlockLabels::Entry& entry : label.entries) {
      best = std::min(best, (from_start[entry.hub] & ~kEntryMask) + to_doors[entry.door] +
                                AsDistance(entry.distance) + number++);
    }
    if (best >= Unreached()) return false;
    const BlockLabels::Entry& last = label.entries[best & kEntryMask];
    const BlockLabels::Entry& first =
        labels_.LabelOf(start_).entries[from_start[last.hub] & kEntryMask];
    Unpack(first.waypoint, last.waypoint, *goal, path);
    return true;
  }

 private:
  static constexpr std::uint64_t kEntryMask = (1 << kEntryBits) - 1;

  // Labels know only the paths that pass a corner. Any other is clear by both its elbows.
  bool IsDirect(Cell goal) const {
    return IsElbowClear<Diagonals>(ground_.rows(), ground_.columns(), start_, goal);
  }

  std::uint64_t Unreached() const { return scratch_.query_ + kOneQuery; }

  // A door that the cell does not see is so far away that a way through it looks out of date.
  const std::uint64_t* MeasureDoors(Cell cell, const BlockLabels::Label& label) {
    if (scratch_.to_doors_.size() < label.doors.size()) {
      scratch_.to_doors_.resize(label.doors.size());
    }
    std::uint64_t* to_door = scratch_.to_doors_.data();
    const int bit = Blocks::BitOf(cell);
    for (const BlockLabels::Door& door : label.doors) {
      *to_door++ = AsDistance(OpenLength<Diagonals>(cell, door.cell.Unpack())) +
                   kOneQuery * static_cast<std::uint64_t>(!door.IsSeenFrom(bit));
    }
    return scratch_.to_doors_.data();
  }

  // Begins a query: writes the distance from the start to each of its hubs.
  void Scatter() {
    std::vector<std::uint64_t>& words = scratch_.from_start_;
    if (scratch_.query_ == 0 || words.size() < index_.hubs_) {
      words.assign(std::max(words.size(), index_.hubs_), kNeverWritten);
      scratch_.query_ = kNeverWritten;
    }
    scratch_.query_ -= kOneQuery;
    const BlockLabels::Label label = labels_.LabelOf(start_);
    const std::uint64_t* to_doors = MeasureDoors(start_, label);
    std::uint64_t* from_start = words.data();
    std::uint64_t query_and_entry = scratch_.query_;
    for (const BlockLabels::Entry& entry : label.entries) {
      const std::uint64_t known = from_start[entry.hub];
      const std::uint64_t found =
          query_and_entry++ + to_doors[entry.door] + AsDistance(entry.distance);
      from_start[entry.hub] = found < known ? found : known;
    }
  }

  // The cells within range of a goal lie in a few blocks, so each block's label is read once.
  std::optional<Cell> Nearest(std::span<const Cell> goals) {
    Scatter();
    scratch_.goals_.assign(goals.begin(), goals.end());
    std::ranges::sort(scratch_.goals_, {}, [&](Cell goal) { return labels_.BlockOf(goal); });
    std::vector<std::uint64_t>& start_to_doors = scratch_.start_to_doors_;
    int block_read = -1;
    std::optional<Cell> nearest;
    std::uint64_t best = Unreached();
    for (const Cell goal : scratch_.goals_) {
      std::uint64_t distance = scratch_.query_ + AsDistance(OpenLength<Diagonals>(start_, goal));
      if (distance >= best) continue;
      if (!IsDirect(goal)) {
        const BlockLabels::Label label = labels_.LabelOf(goal);
        if (labels_.BlockOf(goal) != block_read) {
          block_read = labels_.BlockOf(goal);
          start_to_doors.assign(label.doors.size(), kNeverWritten);
          for (const BlockLabels::Entry& entry : label.entries) {
            start_to_doors[entry.door] =
                std::min(start_to_doors[entry.door],
                         scratch_.from_start_[entry.hub] + AsDistance(entry.distance));
          }
        }
        const std::uint64_t* to_doors = MeasureDoors(goal, label);
        distance = kNeverWritten;
        for (std::size_t door = 0; door < label.doors.size(); ++door) {
          distance = std::min(distance, start_to_doors[door] + to_doors[door]);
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
  PrefetchList(label.doors);
  PrefetchList(label.entries);
}

std::vector<Cell> HubLabels::DoorsOf(Cell position) const {
  std::vector<Cell> seen;
  for (const BlockLabels::Door& door : labels_.LabelOf(position).doors) {
    if (door.IsSeenFrom(Blocks::BitOf(position))) seen.push_back(door.cell.Unpack());
  }
  return seen;
}

}  // namespace wayline::server
