#include "server/index/corner_labels/labelling.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <random>
#include <span>
#include <utility>

// Pruned labelling (Akiba, Iwata and Yoshida): each corner in turn becomes a hub for the corners
// whose distance to it the earlier hubs do not give. Any order is exact, but labels are short only
// if the corners on the most shortest paths go first, so the order is chosen greedily from samples
// of the paths that are not covered yet (Delling, Goldberg, Pajor and Werneck).

namespace wayline::server {
namespace {

constexpr std::uint32_t kFar = Labelling::kFar;
// A round samples trees until they hold this many nodes for each corner...
constexpr std::size_t kSampledNodesPerCorner = 8;
// ...and picks hubs until the nodes that are not covered have fallen by this factor.
constexpr std::size_t kCoveragePerRound = 4;

// A node of a shortest-path tree. Trees are stored in preorder, the largest child first.
struct TreeNode {
  CornerId corner;
  std::uint32_t distance;
  std::uint32_t parent;  // The root is its own.
  std::uint32_t size;    // Of its subtree.
};

// Grows the tree of the shortest paths from a corner that the labels do not cover yet.
class UncoveredPaths {
 public:
  UncoveredPaths(const CornerGraph& graph, const Labelling& labelling, BuildBudget& budget)
      : graph_(graph),
        labels_(labelling.labels),
        budget_(budget),
        root_to_hub_(graph.corners.size(), kFar),
        distance_(graph.corners.size(), kFar),
        parent_(graph.corners.size()) {}

  // Appends the tree to `forest`. On false the build must stop.
  bool Grow(CornerId root, std::vector<TreeNode>& forest) {
    for (const auto& entry : labels_[root]) root_to_hub_[entry.hub] = entry.distance;
    settled_.clear();
    Reach(root, 0, 0);
    while (!queue_.empty()) {
      const std::uint32_t distance = queue_.top() >> 32;
      const auto corner = static_cast<CornerId>(queue_.top());
      queue_.pop();
      if (distance != distance_[corner]) continue;
      if (!budget_.Work(20 + labels_[corner].size())) return false;
      if (IsCovered(corner, distance)) continue;
      const std::uint32_t position = settled_.size();
      settled_.push_back({corner, distance, parent_[corner], 1});
      for (const CornerGraph::Edge& edge : graph_.edges[corner]) {
        const std::uint32_t onward = distance + edge.length;
        if (onward >= kFar) return false;
        if (onward < distance_[edge.to]) Reach(edge.to, onward, position);
      }
    }
    for (const auto& entry : labels_[root]) root_to_hub_[entry.hub] = kFar;
    for (const CornerId corner : reached_) distance_[corner] = kFar;
    reached_.clear();
    AppendInPreorder(forest);
    return true;
  }

 private:
  void Reach(CornerId corner, std::uint32_t distance, std::uint32_t parent) {
    if (distance_[corner] == kFar) reached_.push_back(corner);
    distance_[corner] = distance;
    parent_[corner] = parent;
    queue_.push(std::uint64_t{distance} << 32 | corner);
  }

  bool IsCovered(CornerId corner, std::uint32_t distance) const {
    return std::ranges::any_of(labels_[corner], [&](const Labelling::Entry& entry) {
      return root_to_hub_[entry.hub] + entry.distance <= distance;
    });
  }

  // With the largest child beside its parent, a walk to the root mostly reads adjacent memory.
  void AppendInPreorder(std::vector<TreeNode>& forest) {
    const std::uint32_t count = settled_.size();
    if (count == 0) return;
    largest_child_.assign(count, 0);
    for (std::uint32_t i = count - 1; i > 0; --i) {
      std::uint32_t& largest = largest_child_[settled_[i].parent];
      if (largest == 0 || settled_[i].size > settled_[largest].size) largest = i;
      settled_[settled_[i].parent].size += settled_[i].size;
    }
    place_.resize(count);
    next_place_.resize(count);
    place_[0] = forest.size();
    forest.resize(forest.size() + count);
    for (std::uint32_t i = 0; i < count; ++i) {
      const TreeNode& node = settled_[i];
      if (i > 0 && largest_child_[node.parent] == i) {
        place_[i] = place_[node.parent] + 1;
      } else if (i > 0) {
        place_[i] = next_place_[node.parent];
        next_place_[node.parent] += node.size;
      }
      next_place_[i] = place_[i] + 1 + (node.size > 1 ? settled_[largest_child_[i]].size : 0);
      forest[place_[i]] = {node.corner, node.distance, place_[node.parent], node.size};
    }
  }

  const CornerGraph& graph_;
  const std::vector<std::vector<Labelling::Entry>>& labels_;
  BuildBudget& budget_;
  std::vector<std::uint32_t> root_to_hub_;
  std::vector<std::uint32_t> distance_;  // These two by corner.
  std::vector<std::uint32_t> parent_;
  std::vector<CornerId> reached_;
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> queue_;
  std::vector<TreeNode> settled_;
  std::vector<std::uint32_t> largest_child_;  // These three by position in `settled_`.
  std::vector<std::uint32_t> place_;
  std::vector<std::uint32_t> next_place_;
};

// Counts, for each corner, the sampled paths through it that no chosen hub lies on.
class PathSample {
 public:
  PathSample(std::span<const TreeNode> forest, std::size_t corners)
      : forest_(forest),
        uncovered_(forest.size()),
        paths_below_(forest.size()),
        earlier_node_(forest.size()),
        last_node_(corners, kNoNode),
        paths_through_(corners) {
    for (std::uint32_t i = 0; i < forest.size(); ++i) {
      paths_below_[i] = forest[i].size;
      earlier_node_[i] = std::exchange(last_node_[forest[i].corner], i);
      paths_through_[forest[i].corner] += Credit(i, forest[i].size);
    }
  }

  std::size_t uncovered() const { return uncovered_; }
  std::uint32_t PathsThrough(CornerId corner) const { return paths_through_[corner]; }

  void Cover(CornerId hub) {
    for (std::uint32_t top = last_node_[hub]; top != kNoNode; top = earlier_node_[top]) {
      const std::uint32_t paths = paths_below_[top];
      if (paths == 0) continue;
      uncovered_ -= paths;
      for (std::uint32_t i = top; forest_[i].parent != i;) {
        i = forest_[i].parent;
        Remove(i, paths);
      }
      for (std::uint32_t i = top; i < top + forest_[top].size;) {
        const std::uint32_t below = paths_below_[i];
        Remove(i, below);
        i += below == 0 ? forest_[i].size : 1;
      }
    }
  }

 private:
  static constexpr std::uint32_t kNoNode = ~0U;

  // A root is on all of its tree's paths only because it was sampled.
  std::uint32_t Credit(std::uint32_t node, std::uint32_t paths) const {
    return forest_[node].parent == node ? 0 : paths;
  }

  void Remove(std::uint32_t node, std::uint32_t paths) {
    paths_below_[node] -= paths;
    paths_through_[forest_[node].corner] -= Credit(node, paths);
  }

  std::span<const TreeNode> forest_;
  std::size_t uncovered_;
  std::vector<std::uint32_t> paths_below_;
  std::vector<std::uint32_t> earlier_node_;  // Of the same corner.
  std::vector<std::uint32_t> last_node_;     // These two by corner.
  std::vector<std::uint32_t> paths_through_;
};

class Labeller {
 public:
  Labeller(const CornerGraph& graph, BuildBudget& budget)
      : graph_(graph),
        budget_(budget),
        paths_(graph, labelling_, budget),
        waiting_(graph.corners.size()),
        is_hub_(graph.corners.size()) {
    labelling_.labels.resize(waiting_.size());
    labelling_.first_waypoints.resize(waiting_.size());
    std::iota(waiting_.begin(), waiting_.end(), 0);
  }

  std::optional<Labelling> Run() {
    while (!waiting_.empty()) {
      if (!Round()) return std::nullopt;
      std::erase_if(waiting_, [&](CornerId corner) { return is_hub_[corner]; });
    }
    return std::move(labelling_);
  }

 private:
  bool Round() {
    std::ranges::shuffle(waiting_, random_);
    forest_.clear();
    std::size_t roots = 0;
    while (roots < waiting_.size() && forest_.size() < kSampledNodesPerCorner * is_hub_.size()) {
      if (!paths_.Grow(waiting_[roots++], forest_)) return false;
    }
    PathSample sample(forest_, is_hub_.size());
    // A sample of every path is good to the end.
    const bool last_round = roots == waiting_.size();

    // Counts only fall, so one that is out of date is corrected when it comes to the top.
    std::priority_queue<std::pair<std::uint32_t, CornerId>> best;
    for (const CornerId corner : waiting_) best.emplace(sample.PathsThrough(corner), corner);
    while (!best.empty() &&
           (last_round || sample.uncovered() * kCoveragePerRound > forest_.size())) {
      const auto [paths, corner] = best.top();
      best.pop();
      if (paths != sample.PathsThrough(corner)) {
        best.emplace(sample.PathsThrough(corner), corner);
        continue;
      }
      sample.Cover(corner);
      if (!MakeHub(corner)) return false;
    }
    return true;
  }

  bool MakeHub(CornerId hub) {
    tree_.clear();
    if (!paths_.Grow(hub, tree_)) return false;
    auto& waypoints = labelling_.waypoints;
    const std::uint32_t rank = labelling_.hubs.size();
    const std::uint32_t root = waypoints.size();
    for (const TreeNode& node : tree_) {
      labelling_.labels[node.corner].push_back({rank, node.distance});
      labelling_.first_waypoints[node.corner].push_back(waypoints.size());
      waypoints.push_back({graph_.corners[node.corner], root + node.parent});
    }
    is_hub_[hub] = true;
    labelling_.hubs.push_back(hub);
    return budget_.Fits(waypoints.size() * Labelling::kBytesPerEntry);
  }

  const CornerGraph& graph_;
  BuildBudget& budget_;
  Labelling labelling_;
  UncoveredPaths paths_;
  std::vector<CornerId> waiting_;
  std::vector<bool> is_hub_;
  std::vector<TreeNode> forest_;
  std::vector<TreeNode> tree_;
  std::minstd_rand random_;  // Unseeded, so that a map always gets the same labels.
};

}  // namespace

std::optional<Labelling> Labelling::Build(const CornerGraph& graph, BuildBudget& budget) {
  return Labeller(graph, budget).Run();
}

}  // namespace wayline::server
