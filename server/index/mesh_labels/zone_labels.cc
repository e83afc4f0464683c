#include "server/index/mesh_labels/zone_labels.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <utility>

#include "server/index/hub_order.h"
#include "server/search/workspace.h"
#include "server/world/memory_budget.h"

namespace wayline::server {
namespace {

class StopLabeller : public HubMaker {
 public:
  StopLabeller(const StopGraph& graph, std::size_t bytes_beside, BuildBudget& budget)
      : budget_(budget),
        stops_(graph.forward.size()),
        first_hop_(graph.first_hop),
        bytes_(bytes_beside),
        root_to_hub_(stops_, HUGE_VAL),
        arrivals_(stops_) {
    // The ways to a hub are found by searching backward from it.
    if (!graph.backward.empty()) directions_.push_back({&graph.backward, kSecondZone});
    directions_.push_back({&graph.forward, kFirstZone});
    for (Direction& direction : directions_) {
      direction.labels.resize(stops_);
      for (const auto& strides : *direction.strides) bytes_ += BytesOf(strides);
    }
  }

  std::optional<ZoneLabelling> Run() && {
    constexpr std::size_t kSampledForEachStop = 16;
    if (!ChooseHubs(stops_, kSampledForEachStop, *this)) return std::nullopt;
    ZoneLabelling labelling;
    for (Direction& direction : directions_) labelling.directions.push_back(SplitByZone(direction));
    return labelling;
  }

  bool Sample(StopId root, std::vector<TreeNode>& tree) override {
    return Search(root, directions_.back(), directions_.front(), tree);
  }

  bool MakeHub(StopId hub) override {
    for (std::size_t i = 0; i < directions_.size(); ++i) {
      Direction& direction = directions_[i];
      tree_.clear();
      if (!Search(hub, direction, directions_.rbegin()[i], tree_)) return false;
      order_.Arrange(tree_);
      const std::uint32_t root = direction.waypoints.size();
      direction.waypoints.resize(root + tree_.size());
      for (std::size_t at = 0; at < tree_.size(); ++at) {
        const StopId stop = tree_[at].node;
        const std::uint32_t waypoint = root + order_.places[at];
        direction.waypoints[waypoint] = {stop, root + order_.places[tree_[at].parent]};
        direction.labels[stop].push_back(
            {hubs_, waypoint, arrivals_[stop].length, arrivals_[stop].zones});
      }
      bytes_ += tree_.size() * kBytesPerEntry;
    }
    ++hubs_;
    charge_.Resize(bytes_);
    return budget_.Fits(bytes_) && bytes_ / kBytesPerEntry < INT32_MAX;
  }

 private:
  static constexpr std::uint32_t kFirstZone = 1;
  static constexpr std::uint32_t kSecondZone = 2;
  static constexpr std::size_t kBytesPerEntry = 56;  // As it is built, and as it is kept.
  // Lengths that differ only by rounding are equal.
  static constexpr double kTie = 1 + 1e-13;

  struct Entry {
    std::uint32_t hub;
    std::uint32_t waypoint;
    double length;
    std::uint32_t zones;  // Of this stop, that the way lies in.
  };
  struct Direction {
    const std::vector<std::vector<Stride>>* strides;
    std::uint32_t zone_of_hop;               // That its ways lie in, since a hop has a direction.
    std::vector<std::vector<Entry>> labels;  // By stop.
    std::vector<ZoneLabels::Waypoint> waypoints;
  };
  struct Arrival {
    double length = HUGE_VAL;
    std::uint32_t parent = 0;  // A position in the tree.
    std::uint32_t zones = 0;
  };

  // Dijkstra's search, which stops where the labels already give the length.
  bool Search(StopId root, const Direction& direction, const Direction& opposite,
              std::vector<TreeNode>& tree) {
    for (const StopId stop : reached_) arrivals_[stop] = {};
    reached_.clear();
    for (const Entry& entry : opposite.labels[root]) root_to_hub_[entry.hub] = entry.length;
    Reach(root, {0, 0, root < first_hop_ ? kFirstZone | kSecondZone : direction.zone_of_hop});
    while (!queue_.empty()) {
      const double length = queue_.top().first;
      const StopId stop = queue_.top().second;
      queue_.pop();
      if (length != arrivals_[stop].length) continue;
      const std::vector<Stride>& strides = (*direction.strides)[stop];
      if (!budget_.Work(20 + direction.labels[stop].size() + strides.size())) return false;
      const auto covers = [&](const Entry& entry) {
        return root_to_hub_[entry.hub] + entry.length <= length * kTie;
      };
      if (stop != root && std::ranges::any_of(direction.labels[stop], covers)) continue;
      const std::uint32_t position = tree.size();
      tree.push_back({stop, arrivals_[stop].parent});
      for (const Stride& stride : strides) {
        const Arrival arrival = {length + stride.length, position, stride.zones};
        Arrival& known = arrivals_[stride.to];
        if (arrival.length < known.length) {
          Reach(stride.to, arrival);
        } else if (known.parent == position && arrival.length == known.length) {
          known.zones |= arrival.zones;  // A hop has a stride for each zone that holds it.
        }
      }
    }
    for (const Entry& entry : opposite.labels[root]) root_to_hub_[entry.hub] = HUGE_VAL;
    return true;
  }

  void Reach(StopId stop, const Arrival& arrival) {
    if (arrivals_[stop].length == HUGE_VAL) reached_.push_back(stop);
    arrivals_[stop] = arrival;
    queue_.emplace(arrival.length, stop);
  }

  ZoneLabels SplitByZone(Direction& direction) const {
    ZoneLabels split = {.first_entry = {0}, .waypoints = std::move(direction.waypoints)};
    for (ZoneId zone = 0; zone < 2 * stops_; ++zone) {
      for (const Entry& entry : direction.labels[zone / 2]) {
        if ((entry.zones >> (1 - zone % 2) & 1) == 0) continue;
        split.hubs.push_back(entry.hub);
        split.lengths.push_back(entry.length);
        split.first_waypoints.push_back(entry.waypoint);
      }
      split.first_entry.push_back(split.hubs.size());
    }
    split.hubs.shrink_to_fit();
    split.lengths.shrink_to_fit();
    split.first_waypoints.shrink_to_fit();
    split.waypoints.shrink_to_fit();
    return split;
  }

  BuildBudget& budget_;
  const std::size_t stops_;
  const StopId first_hop_;
  std::size_t bytes_;
  MemoryCharge charge_{MemoryUse::kDerived};
  std::vector<Direction> directions_;
  std::uint32_t hubs_ = 0;
  std::vector<double> root_to_hub_;
  std::vector<Arrival> arrivals_;  // By stop, for the last search.
  std::vector<StopId> reached_;
  std::priority_queue<std::pair<double, StopId>, std::vector<std::pair<double, StopId>>,
                      std::greater<>>
      queue_;
  std::vector<TreeNode> tree_;
  Preorder order_;
};

}  // namespace

std::size_t ZoneLabels::bytes() const {
  return BytesOf(first_entry, hubs, lengths, first_waypoints, waypoints);
}

std::optional<ZoneLabelling> ZoneLabelling::Build(const StopGraph& graph, std::size_t bytes_beside,
                                                  BuildBudget& budget) {
  return StopLabeller(graph, bytes_beside, budget).Run();
}

}  // namespace wayline::server
