#include "server/index/corner_labels/labelling.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include "server/index/hub_order.h"

namespace wayline::server {
namespace {

constexpr std::uint32_t kFar = Labelling::kFar;
constexpr std::size_t kSampledNodesPerCorner = 8;

class CornerLabeller : public HubMaker {
 public:
  CornerLabeller(const CornerGraph& graph, BuildBudget& budget)
      : graph_(graph),
        budget_(budget),
        root_to_hub_(graph.corners.size(), kFar),
        distance_(graph.corners.size(), kFar),
        parent_(graph.corners.size()) {
    labelling_.labels.resize(graph.corners.size());
    labelling_.first_waypoints.resize(graph.corners.size());
  }

  std::optional<Labelling> Run() && {
    if (!ChooseHubs(graph_.corners.size(), kSampledNodesPerCorner, *this)) return std::nullopt;
    return std::move(labelling_);
  }

  // Dijkstra's search, which stops at the corners that the labels cover.
  bool Sample(CornerId root, std::vector<TreeNode>& tree) override {
    for (const CornerId corner : reached_) distance_[corner] = kFar;
    reached_.clear();
    for (const auto& entry : labelling_.labels[root]) root_to_hub_[entry.hub] = entry.distance;
    Reach(root, 0, 0);
    while (!queue_.empty()) {
      const std::uint32_t distance = queue_.top() >> 32;
      const auto corner = static_cast<CornerId>(queue_.top());
      queue_.pop();
      if (distance != distance_[corner]) continue;
      if (!budget_.Work(20 + labelling_.labels[corner].size())) return false;
      if (IsCovered(corner, distance)) continue;
      const std::uint32_t position = tree.size();
      tree.push_back({corner, parent_[corner]});
      for (const CornerGraph::Edge& edge : graph_.edges[corner]) {
        const std::uint32_t onward = distance + edge.length;
        if (onward >= kFar) return false;
        if (onward < distance_[edge.to]) Reach(edge.to, onward, position);
      }
    }
    for (const auto& entry : labelling_.labels[root]) root_to_hub_[entry.hub] = kFar;
    return true;
  }

  bool MakeHub(CornerId hub) override {
    tree_.clear();
    if (!Sample(hub, tree_)) return false;
    order_.Arrange(tree_);
    auto& waypoints = labelling_.waypoints;
    const std::uint32_t rank = labelling_.hubs.size();
    const std::uint32_t root = waypoints.size();
    waypoints.resize(root + tree_.size());
    for (std::size_t i = 0; i < tree_.size(); ++i) {
      const CornerId corner = tree_[i].node;
      const std::uint32_t waypoint = root + order_.places[i];
      labelling_.labels[corner].push_back({rank, distance_[corner]});
      labelling_.first_waypoints[corner].push_back(waypoint);
      waypoints[waypoint] = {graph_.corners[corner], root + order_.places[tree_[i].parent]};
    }
    labelling_.hubs.push_back(hub);
    labelling_.charge.Resize(waypoints.size() * Labelling::kBytesPerEntry);
    return budget_.Fits(labelling_.charge.bytes());
  }

 private:
  void Reach(CornerId corner, std::uint32_t distance, std::uint32_t parent) {
    if (distance_[corner] == kFar) reached_.push_back(corner);
    distance_[corner] = distance;
    parent_[corner] = parent;
    queue_.push(std::uint64_t{distance} << 32 | corner);
  }

  bool IsCovered(CornerId corner, std::uint32_t distance) const {
    return std::ranges::any_of(labelling_.labels[corner], [&](const Labelling::Entry& entry) {
      return root_to_hub_[entry.hub] + entry.distance <= distance;
    });
  }

  const CornerGraph& graph_;
  BuildBudget& budget_;
  Labelling labelling_;
  std::vector<std::uint32_t> root_to_hub_;
  std::vector<std::uint32_t> distance_;  // These two by corner, for the last search.
  std::vector<std::uint32_t> parent_;
  std::vector<CornerId> reached_;
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> queue_;
  std::vector<TreeNode> tree_;
  Preorder order_;
};

}  // namespace

std::optional<Labelling> Labelling::Build(const CornerGraph& graph, BuildBudget& budget) {
  return CornerLabeller(graph, budget).Run();
}

}  // namespace wayline::server
