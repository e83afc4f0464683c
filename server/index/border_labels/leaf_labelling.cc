#include "server/index/border_labels/leaf_labelling.h"

#include <array>
#include <utility>
#include <vector>

#include "server/index/border_labels/hub_search.h"
#include "server/index/hub_order.h"

namespace wayline::server::overlay {
namespace {

// Numbers the open nodes, each once though it lies in several leaves.
template <typename Cost>
class NodeNumbers {
 public:
  struct Home {
    int leaf;
    int lane;
  };

  explicit NodeNumbers(const SharedGrid<Leaf<Cost>>& leaves) : by_leaf_(leaves.size()) {
    // Backward, so that the owner of a node on a right or bottom edge has numbered it already.
    for (int number = leaves.size() - 1; number >= 0; --number) {
      const Cell at = leaves.PlaceOf(number);
      const Leaf<Cost>& leaf = *leaves[at];
      by_leaf_[number].resize(leaf.nodes());
      for (int lane = 0; lane < leaf.nodes(); ++lane) {
        if (!leaf.IsOpen(lane)) continue;
        const Cell cell = at * kLeafSide + leaf.CellOf(lane);
        if (const Cell owner = LeafOf(cell); owner != at) {
          by_leaf_[number][lane] =
              Of(leaves.NumberOf(owner), Ring{}.LaneOf(cell - owner * kLeafSide));
        } else {
          by_leaf_[number][lane] = homes_.size();
          homes_.push_back({number, lane});
        }
      }
    }
  }

  std::size_t size() const { return homes_.size(); }
  std::uint32_t Of(int leaf, int lane) const { return by_leaf_[leaf][lane]; }
  Home HomeOf(std::uint32_t node) const { return homes_[node]; }

 private:
  std::vector<std::vector<std::uint32_t>> by_leaf_;
  std::vector<Home> homes_;
};

template <typename Cost>
class LeafLabeller : public HubMaker {
 public:
  LeafLabeller(const MapView& view, const TileLevels<Cost>& levels, BuildBudget& budget)
      : levels_(levels),
        budget_(budget),
        nodes_(levels.leaves()),
        from_hubs_(levels, Flow::kForward),
        to_hubs_(levels, Flow::kBackward),
        forward_(view, levels, Flow::kForward, from_hubs_, to_hubs_, nodes_.size()),
        backward_(view, levels, Flow::kBackward, to_hubs_, from_hubs_, nodes_.size()) {}

  std::optional<LeafLabelling<Cost>> Run() && {
    if (!ChooseHubs(nodes_.size(), kSampledForEachNode, *this)) return std::nullopt;
    const SharedGrid<Leaf<Cost>>& leaves = levels_.leaves();
    LeafLabelling<Cost> labelling = {.scale = levels_.scale(),
                                     .leaves_across = leaves.across(),
                                     .to_hubs = std::move(to_hubs_).Finish(),
                                     .from_hubs = std::move(from_hubs_).Finish(),
                                     .hubs = hubs_};
    for (int number = 0; number < leaves.size(); ++number) {
      labelling.leaves.push_back(leaves[leaves.PlaceOf(number)]);
    }
    return labelling;
  }

  // The tree of the gates, in each direction by turns.
  bool Sample(std::uint32_t root, std::vector<TreeNode>& tree) override {
    HubSearch<Cost>& search = ++samples_ % 2 == 0 ? forward_ : backward_;
    if (!Search(search, root)) return false;
    if (search.gates().empty()) return true;
    tree.push_back({root, 0});
    places_.assign(search.gates().size() + search.link_ends().size(), kUnplaced);
    for (std::uint32_t gate = 0; gate < search.gates().size(); ++gate) Place(search, gate, tree);
    return true;
  }

  bool MakeHub(std::uint32_t node) override {
    if (!Search(forward_, node) || !Search(backward_, node)) return false;
    from_hubs_.Add(hubs_, forward_.gates(), forward_.link_ends());
    to_hubs_.Add(hubs_++, backward_.gates(), backward_.link_ends());
    // Growing lists take up to twice what they will in the end.
    working_memory_.Resize(2 * bytes());
    return budget_.Fits(bytes());
  }

 private:
  static constexpr std::size_t kSampledForEachNode = 8;
  static constexpr std::uint32_t kUnplaced = ~0U;

  std::size_t bytes() const { return from_hubs_.bytes() + to_hubs_.bytes(); }

  bool Search(HubSearch<Cost>& search, std::uint32_t node) {
    const auto [leaf, lane] = nodes_.HomeOf(node);
    return search.Run(leaf, lane, budget_);
  }

  // Puts a gate in the tree, after those between it and the root.
  void Place(const HubSearch<Cost>& search, std::uint32_t gate, std::vector<TreeNode>& tree) {
    const auto at = [&](std::uint32_t i) -> const Gate<Cost>& {
      const std::size_t gates = search.gates().size();
      return i < gates ? search.gates()[i] : search.link_ends()[i - gates];
    };
    chain_.clear();
    for (; places_[gate] == kUnplaced && at(gate).next != Gate<Cost>::kAtHub;
         gate = at(gate).next) {
      chain_.push_back(gate);
    }
    std::uint32_t parent = places_[gate] == kUnplaced ? 0 : places_[gate];
    for (auto next = chain_.rbegin(); next != chain_.rend(); ++next) {
      const std::uint32_t node = nodes_.Of(at(*next).leaf, at(*next).lane);
      if (node != tree[parent].node) {
        tree.push_back({node, parent});
        parent = tree.size() - 1;
      }
      places_[*next] = parent;
    }
  }

  const TileLevels<Cost>& levels_;
  BuildBudget& budget_;
  NodeNumbers<Cost> nodes_;
  GrowingLabels<Cost> from_hubs_;
  GrowingLabels<Cost> to_hubs_;
  HubSearch<Cost> forward_;
  HubSearch<Cost> backward_;
  std::uint32_t hubs_ = 0;
  std::size_t samples_ = 0;
  std::vector<std::uint32_t> places_;  // By gate: where it is in the tree.
  std::vector<std::uint32_t> chain_;
  MemoryCharge working_memory_{MemoryUse::kDerived};
};

}  // namespace

template <typename Cost>
std::optional<LeafLabelling<Cost>> LeafLabelling<Cost>::Build(const MapView& view,
                                                              const TileLevels<Cost>& levels,
                                                              BuildBudget& budget) {
  return LeafLabeller<Cost>(view, levels, budget).Run();
}

template struct LeafLabelling<NarrowCost>;
template struct LeafLabelling<WideCost>;

}  // namespace wayline::server::overlay
