#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "server/search/context.h"
#include "server/search/node_table.h"
#include "server/search/problem.h"
#include "server/search/tracer.h"
#include "server/search/wave.h"

namespace wayline::server {

// A position, for each way that the unit can be facing there.
struct FacingNode {
  // A heading is a direction in axial coordinates, or this: at the start and after a link.
  static constexpr int kFree = 8;
  static constexpr int kHeadings = 9;

  FacingNode() { costs.fill(kUnreached); }

  std::array<double, kHeadings> costs;
  std::array<std::uint8_t, kHeadings> headings_before = {};
  bool closed = false;       // In any heading.
  const Hop* hop = nullptr;  // That leads here, for kFree.
  std::uint32_t stamp = 0;
};

struct FacingScratch {
  struct Open {
    double priority;
    double cost;
    PackedCell position;
    int heading;
  };

  void Trim() {
    nodes.Trim();
    TrimList(heap);
  }
  std::size_t bytes() const { return nodes.bytes() + BytesOf(heap); }

  NodeTable<FacingNode> nodes;
  std::vector<Open> heap;
};

// A* when turning costs something, so that where a unit may go next cheaply depends on how it came.
// The Target is as in best_first.h, with an Estimate(position). Does a SearchFunction's duties, but
// for `optimal`, and names the links that it takes.
template <typename Target>
class TurningSearch {
 public:
  TurningSearch(const Problem& problem, const Target& target, SearchContext& context,
                SearchResult& result)
      : problem_(problem),
        space_(problem.space()),
        target_(target),
        turn_price_(ToPrice(problem.options.turn_cost)),
        budget_(context.budget),
        scratch_(context.workspace.Get<FacingScratch>()),
        result_(result) {
    scratch_.nodes.Reset(problem.view.cells().tiling());
    scratch_.heap.clear();
  }

  void Run() {
    Offer(problem_.start, FacingNode::kFree, 0, FacingNode::kFree);
    Open nearest = scratch_.heap.front();
    double least_remoteness = kUnreached;
    result_.reason = Reason::kUnreachable;
    while (!scratch_.heap.empty()) {
      std::ranges::pop_heap(scratch_.heap, kLater);
      const Open open = scratch_.heap.back();
      scratch_.heap.pop_back();
      const Cell position = open.position.Unpack();
      FacingNode& node = scratch_.nodes[position];
      if (open.cost > node.costs[open.heading]) continue;
      if (!std::exchange(node.closed, true)) {
        Show(position, TraceEvent::kClosed);
        if (target_.Arrived(position)) return Finish(Outcome::kFound, open);
        const double remoteness =
            problem_.options.partial ? target_.Remoteness(position) : kUnreached;
        if (std::pair(remoteness, open.cost) < std::pair(least_remoteness, nearest.cost)) {
          least_remoteness = remoteness;
          nearest = open;
        }
      }
      if (!budget_.Work(target_.sight_work()) || !budget_.Expand()) {
        result_.reason = Reason::kBudget;
        break;
      }
      Expand(position, open);
    }
    if (problem_.options.partial) Finish(Outcome::kPartial, nearest);
  }

 private:
  using Open = FacingScratch::Open;
  // Among equals the one that has come further goes first.
  static constexpr auto kLater = [](const Open& a, const Open& b) {
    return a.priority != b.priority ? a.priority > b.priority : a.cost < b.cost;
  };

  void Show(Cell position, TraceEvent event) {
    WithTracer(problem_.options, result_, [&](auto tracer) { tracer.Record(position, event); });
  }

  void Expand(Cell position, const Open& open) {
    space_.ForEachStep(position, [&](Cell next, int direction) {
      const int heading = DirectionOf(space_.lattice().Heading(position, next));
      const bool turns = open.heading != FacingNode::kFree && open.heading != heading;
      const double cost = open.cost + space_.Price(next, direction) + (turns ? turn_price_ : 0);
      Offer(next, heading, cost, open.heading);
    });
    space_.ForEachHopFrom(position, [&](const Hop& hop) {
      if (Offer(hop.to, FacingNode::kFree, open.cost + space_.Price(hop), open.heading)) {
        scratch_.nodes[hop.to].hop = &hop;
      }
    });
  }

  // No heading is worth a whole turn more than another way to the same position.
  bool Offer(Cell position, int heading, double cost, int heading_before) {
    FacingNode& node = scratch_.nodes[position];
    const double least = std::ranges::min(node.costs);
    if (cost >= node.costs[heading] || cost >= least + turn_price_) return false;
    if (least == kUnreached) Show(position, TraceEvent::kOpened);
    node.costs[heading] = cost;
    node.headings_before[heading] = heading_before;
    scratch_.heap.push_back(
        {cost + target_.Estimate(position), cost, PackedCell(position), heading});
    std::ranges::push_heap(scratch_.heap, kLater);
    return true;
  }

  void Finish(Outcome outcome, const Open& end) {
    const Lattice& lattice = space_.lattice();
    std::vector<Cell>& path = result_.path;
    path.push_back(end.position.Unpack());
    for (int heading = end.heading;
         path.back() != problem_.start || heading != FacingNode::kFree;) {
      const FacingNode& node = scratch_.nodes[path.back()];
      if (heading == FacingNode::kFree) {
        result_.links.push_back({static_cast<int>(path.size()), node.hop->link});
        path.push_back(node.hop->from);
      } else {
        path.push_back(lattice.FromAxial(lattice.ToAxial(path.back()) - kSteps[heading]));
      }
      heading = node.headings_before[heading];
    }
    std::ranges::reverse(path);
    std::ranges::reverse(result_.links);
    for (LinkUse& use : result_.links) use.index = std::ssize(path) - 1 - use.index;
    result_.outcome = outcome;
    if (outcome == Outcome::kFound) result_.reason = Reason::kNone;
  }

  const Problem& problem_;
  const Space space_;
  const Target& target_;
  const double turn_price_;
  Budget& budget_;
  FacingScratch& scratch_;
  SearchResult& result_;
};

}  // namespace wayline::server
