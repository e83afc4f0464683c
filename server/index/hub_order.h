#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// Pruned labelling (Akiba, Iwata and Yoshida): each node in turn becomes a hub for the nodes whose
// distance to it the earlier hubs do not give. Any order is exact, but labels are short only if the
// nodes on the most shortest paths go first, so the order is chosen greedily from samples of the
// paths that are not covered yet (Delling, Goldberg, Pajor and Werneck).

namespace wayline::server {

// A node of a tree of shortest paths. The root comes first and is its own parent, and every other
// node comes after its parent.
struct TreeNode {
  std::uint32_t node;
  std::uint32_t parent;  // A position in the tree.
};

// The graph and the labels of one kind of index. On false from either method the build stops.
class HubMaker {
 public:
  virtual ~HubMaker() = default;
  // Fills an empty `tree` with the shortest paths from `root` that no hub covers yet.
  virtual bool Sample(std::uint32_t root, std::vector<TreeNode>& tree) = 0;
  virtual bool MakeHub(std::uint32_t node) = 0;
};

// Makes each of the nodes a hub, in a good order that is the same on every run. A round samples
// trees until they hold `sampled_for_each` times as many nodes as there are.
bool ChooseHubs(std::size_t nodes, std::size_t sampled_for_each, HubMaker& maker);

// A tree in preorder, the largest child first, so that a subtree is a range and a walk to the root
// mostly reads adjacent memory.
struct Preorder {
  void Arrange(std::span<const TreeNode> tree);

  // All by position in the tree as it was given.
  std::vector<std::uint32_t> places;
  std::vector<std::uint32_t> sizes;  // Of the subtrees.

 private:
  std::vector<std::uint32_t> largest_child_;
  std::vector<std::uint32_t> next_place_;
};

}  // namespace wayline::server
