#include "server/index/hub_order.h"

#include <algorithm>
#include <numeric>
#include <queue>
#include <random>
#include <utility>

namespace wayline::server {
namespace {

// A round picks hubs until the sampled paths that are not covered have fallen by this factor.
constexpr std::size_t kCoveragePerRound = 4;

// Trees lie one after another, each in preorder.
struct SampledNode {
  std::uint32_t node;
  std::uint32_t parent;  // A place in the forest. A root is its own.
  std::uint32_t size;    // Of its subtree.
};

// Counts, for each node, the sampled paths through it that no chosen hub lies on.
class PathSample {
 public:
  PathSample(std::span<const SampledNode> forest, std::size_t nodes)
      : forest_(forest),
        uncovered_(forest.size()),
        paths_below_(forest.size()),
        earlier_place_(forest.size()),
        last_place_(nodes, kNowhere),
        paths_through_(nodes) {
    for (std::uint32_t i = 0; i < forest.size(); ++i) {
      paths_below_[i] = forest[i].size;
      earlier_place_[i] = std::exchange(last_place_[forest[i].node], i);
      paths_through_[forest[i].node] += Credit(i, forest[i].size);
    }
  }

  std::size_t uncovered() const { return uncovered_; }
  std::uint32_t PathsThrough(std::uint32_t node) const { return paths_through_[node]; }

  void Cover(std::uint32_t hub) {
    for (std::uint32_t top = last_place_[hub]; top != kNowhere; top = earlier_place_[top]) {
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
  static constexpr std::uint32_t kNowhere = ~0U;

  // A root is on all of its tree's paths only because it was sampled.
  std::uint32_t Credit(std::uint32_t place, std::uint32_t paths) const {
    return forest_[place].parent == place ? 0 : paths;
  }

  void Remove(std::uint32_t place, std::uint32_t paths) {
    paths_below_[place] -= paths;
    paths_through_[forest_[place].node] -= Credit(place, paths);
  }

  std::span<const SampledNode> forest_;
  std::size_t uncovered_;
  std::vector<std::uint32_t> paths_below_;
  std::vector<std::uint32_t> earlier_place_;  // Of the same node.
  std::vector<std::uint32_t> last_place_;     // These two by node.
  std::vector<std::uint32_t> paths_through_;
};

class HubChooser {
 public:
  HubChooser(std::size_t nodes, std::size_t sampled_for_each, HubMaker& maker)
      : maker_(maker), sample_size_(nodes * sampled_for_each), waiting_(nodes), is_hub_(nodes) {
    std::iota(waiting_.begin(), waiting_.end(), 0);
  }

  bool Run() {
    while (!waiting_.empty()) {
      if (!Round()) return false;
      std::erase_if(waiting_, [&](std::uint32_t node) { return is_hub_[node]; });
    }
    return true;
  }

 private:
  bool Round() {
    std::ranges::shuffle(waiting_, random_);
    forest_.clear();
    std::size_t roots = 0;
    while (roots < waiting_.size() && forest_.size() < sample_size_) {
      if (!AddTree(waiting_[roots++])) return false;
    }
    PathSample sample(forest_, is_hub_.size());
    // A sample of every path is good to the end.
    const bool last_round = roots == waiting_.size();

    // Counts only fall, so one that is out of date is corrected when it comes to the top.
    std::priority_queue<std::pair<std::uint32_t, std::uint32_t>> best;
    for (const std::uint32_t node : waiting_) best.emplace(sample.PathsThrough(node), node);
    while (!best.empty() &&
           (last_round || sample.uncovered() * kCoveragePerRound > forest_.size())) {
      const auto [paths, node] = best.top();
      best.pop();
      if (paths != sample.PathsThrough(node)) {
        best.emplace(sample.PathsThrough(node), node);
        continue;
      }
      sample.Cover(node);
      is_hub_[node] = true;
      if (!maker_.MakeHub(node)) return false;
    }
    return true;
  }

  bool AddTree(std::uint32_t root) {
    tree_.clear();
    if (!maker_.Sample(root, tree_)) return false;
    order_.Arrange(tree_);
    const std::uint32_t first = forest_.size();
    forest_.resize(first + tree_.size());
    for (std::size_t i = 0; i < tree_.size(); ++i) {
      forest_[first + order_.places[i]] = {tree_[i].node, first + order_.places[tree_[i].parent],
                                           order_.sizes[i]};
    }
    return true;
  }

  HubMaker& maker_;
  const std::size_t sample_size_;
  std::vector<std::uint32_t> waiting_;
  std::vector<bool> is_hub_;
  std::vector<SampledNode> forest_;
  std::vector<TreeNode> tree_;
  Preorder order_;
  std::minstd_rand random_;  // Unseeded, so that a map always gets the same labels.
};

}  // namespace

bool ChooseHubs(std::size_t nodes, std::size_t sampled_for_each, HubMaker& maker) {
  return HubChooser(nodes, sampled_for_each, maker).Run();
}

void Preorder::Arrange(std::span<const TreeNode> tree) {
  const std::uint32_t count = tree.size();
  sizes.assign(count, 1);
  largest_child_.assign(count, 0);
  for (std::uint32_t i = count; i-- > 1;) {
    std::uint32_t& largest = largest_child_[tree[i].parent];
    if (largest == 0 || sizes[i] > sizes[largest]) largest = i;
    sizes[tree[i].parent] += sizes[i];
  }
  places.assign(count, 0);
  next_place_.resize(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t parent = tree[i].parent;
    if (i > 0 && largest_child_[parent] == i) {
      places[i] = places[parent] + 1;
    } else if (i > 0) {
      places[i] = std::exchange(next_place_[parent], next_place_[parent] + sizes[i]);
    }
    next_place_[i] = places[i] + 1 + (sizes[i] > 1 ? sizes[largest_child_[i]] : 0);
  }
}

}  // namespace wayline::server
