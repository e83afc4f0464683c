#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "server/spaces/mesh/geometry.h"

namespace wayline::server {

// Finds boxes by where they are. An item is a position in the list that the tree was made from.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const Box3> boxes);

  // Calls `visit` with each item whose box is `wanted`. A box around a wanted one must be wanted.
  template <typename Wanted, typename Visit>
  void ForEachWhere(Wanted wanted, Visit visit) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const bool enter = wanted(node.box);
      if (enter && node.size == 1) visit(node.item);
      at += enter ? 1 : node.size;
    }
  }
  template <typename Visit>
  void ForEachIn(const Box3& area, Visit visit) const {
    ForEachWhere([&](const Box3& box) { return Overlap(box, area); }, visit);
  }

  // Calls `visit` with each item whose box is within `radius`, which `visit` may shrink. The nearer
  // tend to come first.
  template <typename Visit>
  void ForEachNear(Point3 point, const double& radius, Visit visit) const {
    std::array<std::uint32_t, kMaxDepth> stack = {0};
    for (std::size_t depth = nodes_.empty() ? 0 : 1; depth > 0;) {
      const std::uint32_t at = stack[--depth];
      if (DistanceTo(at, point) > radius) continue;
      if (nodes_[at].size == 1) {
        visit(nodes_[at].item);
        continue;
      }
      std::uint32_t nearer = at + 1;
      std::uint32_t farther = nearer + nodes_[nearer].size;
      if (DistanceTo(nearer, point) > DistanceTo(farther, point)) std::swap(nearer, farther);
      stack[depth++] = farther;
      stack[depth++] = nearer;
    }
  }

  std::size_t heap_bytes() const { return nodes_.capacity() * sizeof(Node); }

 private:
  static constexpr std::size_t kMaxDepth = 34;  // Each node halves its items.

  // A node's two subtrees follow it. A leaf has one item.
  struct Node {
    Box3 box;
    std::uint32_t size;  // The nodes of its subtree.
    std::uint32_t item;
  };
  struct Centre;

  void Add(std::span<Centre> centres, std::span<const Box3> boxes);
  double DistanceTo(std::uint32_t node, Point3 point) const;

  std::vector<Node> nodes_;
};

}  // namespace wayline::server
