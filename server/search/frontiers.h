#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "server/search/split_mix.h"
#include "server/search/wave.h"

// The orders in which a Wave can take its open positions. Each has:
//   kCountsSteps          whether every step costs 1, whatever the terrain
//   Prefers(cost, known)  whether a new way to an open position replaces the known one
//   Push, Peek and Pop    on the lists in the wave's scratch

namespace wayline::server {

// The lowest priority(cell, cost) first.
template <typename Priority>
class LowestFirst {
 public:
  static constexpr bool kCountsSteps = false;
  static bool Prefers(double cost, double known) { return cost < known; }

  explicit LowestFirst(Priority priority) : priority_(priority) {}

  double PriorityOf(Cell cell, double cost) const { return priority_(cell, cost); }

  void Push(WaveScratch& scratch, Cell cell, double cost, bool /*is_new*/) const {
    scratch.heap.Push(cell, priority_(cell, cost), cost);
  }
  static std::optional<Cell> Peek(WaveScratch& scratch) {
    for (OpenHeap& heap = scratch.heap; !heap.empty(); heap.Pop()) {
      const SearchNode& node = scratch.nodes[heap.top()];
      if (!node.closed && heap.TopHasCost(node.cost)) return heap.top();
    }
    return std::nullopt;
  }
  static void Pop(WaveScratch& scratch) { scratch.heap.Pop(); }

 private:
  Priority priority_;
};

// Dijkstra's priority.
struct CostSoFar {
  double operator()(Cell /*cell*/, double cost) const { return cost; }
};

// The same order up to a limit on cost, on prices that are not rounded. Equal ways then differ in
// their last bits, which is no reason to prefer one.
template <typename Priority = CostSoFar>
class CheapestWithin : public LowestFirst<Priority> {
 public:
  explicit CheapestWithin(double max_cost, Priority priority = {})
      : LowestFirst<Priority>(priority), limit_(WithRoundingMargin(max_cost)) {}

  bool Prefers(double cost, double known) const {
    return cost <= limit_ && WithRoundingMargin(cost) < known;
  }

 private:
  double limit_;
};

// Breadth-first.
class OldestFirst {
 public:
  static constexpr bool kCountsSteps = true;
  static bool Prefers(double /*cost*/, double known) { return known == kUnreached; }
  static double PriorityOf(Cell /*cell*/, double steps) { return steps; }

  static void Push(WaveScratch& scratch, Cell cell, double /*cost*/, bool /*is_new*/) {
    scratch.list.emplace_back(cell);
  }
  std::optional<Cell> Peek(const WaveScratch& scratch) const {
    if (next_ == scratch.list.size()) return std::nullopt;
    return scratch.list[next_].Unpack();
  }
  void Pop(WaveScratch& /*scratch*/) { ++next_; }

 private:
  std::size_t next_ = 0;
};

// Depth-first. A position keeps the neighbour that met it first, so it is stacked only once.
class NewestFirst {
 public:
  static constexpr bool kCountsSteps = true;
  static bool Prefers(double /*cost*/, double known) { return known == kUnreached; }

  static void Push(WaveScratch& scratch, Cell cell, double /*cost*/, bool /*is_new*/) {
    scratch.list.emplace_back(cell);
  }
  static std::optional<Cell> Peek(const WaveScratch& scratch) {
    if (scratch.list.empty()) return std::nullopt;
    return scratch.list.back().Unpack();
  }
  static void Pop(WaveScratch& scratch) { scratch.list.pop_back(); }
};

// Any open position, each as likely as the next. Each Peek draws anew.
class RandomFirst {
 public:
  static constexpr bool kCountsSteps = false;
  static bool Prefers(double cost, double known) { return cost < known; }

  explicit RandomFirst(std::uint64_t seed) : random_(seed) {}

  static void Push(WaveScratch& scratch, Cell cell, double /*cost*/, bool is_new) {
    if (is_new) scratch.list.emplace_back(cell);
  }
  std::optional<Cell> Peek(WaveScratch& scratch) {
    auto& list = scratch.list;
    if (list.empty()) return std::nullopt;
    std::swap(list[random_.Below(list.size())], list.back());
    return list.back().Unpack();
  }
  static void Pop(WaveScratch& scratch) { scratch.list.pop_back(); }

 private:
  SplitMix random_;
};

}  // namespace wayline::server
