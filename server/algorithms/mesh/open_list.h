#pragma once

#include <cstddef>
#include <vector>

#include "server/search/workspace.h"

namespace wayline::server {

// Nodes by lowest `priority`: a binary heap that picks a child without a branch.
template <typename Node>
class OpenList {
 public:
  bool empty() const { return nodes_.empty(); }
  const Node& top() const { return nodes_.front(); }
  void Clear() { nodes_.clear(); }
  std::size_t bytes() const { return BytesOf(nodes_); }
  void Trim() { TrimList(nodes_); }

  void Push(const Node& node) {
    nodes_.push_back(node);
    Raise(nodes_.size() - 1, node);
  }

  Node Pop() {
    const Node least = nodes_.front();
    const std::size_t last = nodes_.size() - 1;
    // The last node nearly always belongs at the bottom, so sink the hole all the way first.
    std::size_t hole = 0;
    for (std::size_t child = 1; child < last; child = 2 * hole + 1) {
      child += nodes_[child + 1].priority < nodes_[child].priority;
      if (child == last) break;
      nodes_[hole] = nodes_[child];
      hole = child;
    }
    Raise(hole, nodes_[last]);
    nodes_.pop_back();
    return least;
  }

 private:
  void Raise(std::size_t hole, Node node) {
    for (; hole > 0 && node.priority < nodes_[(hole - 1) / 2].priority; hole = (hole - 1) / 2) {
      nodes_[hole] = nodes_[(hole - 1) / 2];
    }
    nodes_[hole] = node;
  }

  std::vector<Node> nodes_;
};

}  // namespace wayline::server
