#include "server/index/border_labels/label_lookup.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

#include "server/search/tracer.h"

namespace wayline::server::overlay {
namespace {

// Each takes a few microseconds. The overlay finds the nearest of any number in one search.
constexpr std::size_t kMostArrivals = 12;
constexpr int kMostLeafLanes = Ring{}.lanes() + kLeafSide * kLeafSide;

// The empty statement stops g++ from dropping calls of functions that seem to do nothing.
void StartLoading(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

void PrefetchBytes(const void* first, std::size_t bytes) {
  const char* begin = static_cast<const char*>(first);
  for (std::size_t at = 0; at < bytes; at += 64) StartLoading(begin + at);
  StartLoading(begin + bytes);
}

// One end of a trip, and the labels of its leaf. Sums are wide, so none overflows.
template <typename Cost>
class TripEnd {
 public:
  static constexpr WideCost kFar = kInfinite<Cost>;
  struct Way {
    WideCost cost = kFar;
    const Gate<Cost>* gate = nullptr;
  };

  TripEnd(const LeafLabelling<Cost>& labelling, Flow flow, Cell cell)
      : side_(flow == Flow::kForward ? labelling.from_hubs : labelling.to_hubs),
        flow_(flow),
        number_(labelling.LeafNumber(cell)),
        leaf_(*labelling.leaves[number_]),
        cell_(cell - LeafOf(cell) * kLeafSide),
        cheapest_(leaf_.patch().Cheapest()) {
    std::fill_n(within_.begin(), leaf_.nodes(), kUnknown);
  }

  std::span<const KnownHub<Cost>> hubs() const { return side_.HubsOf(number_); }

  void PrefetchGates(const KnownHub<Cost>& hub) const { StartLoading(side_.GatesOf(hub).data()); }
  void PrefetchWays(const KnownHub<Cost>& hub) const {
    for (const Gate<Cost>& gate : side_.GatesOf(hub)) {
      PrefetchBytes(&side_.WaysTo(number_, gate.lane), sizeof(WaysBack));
    }
  }

  // The cheapest way between this end and a hub, if it costs less than `limit`.
  Way To(const KnownHub<Cost>& hub, WideCost limit) {
    Way best = {limit};
    for (const Gate<Cost>& gate : side_.GatesOf(hub)) {
      if (gate.cost >= best.cost) break;
      if (within_[gate.lane] == kUnknown) {
        if (gate.cost + AtLeast(gate.lane) >= best.cost) continue;
        within_[gate.lane] = Walk(gate.lane);
      }
      const WideCost cost = WideCost{gate.cost} + within_[gate.lane];
      if (cost < best.cost) best = {cost, &gate};
    }
    return best;
  }

 private:
  static constexpr Cost kUnknown = kInfinite<Cost> + 1;

  // As if the leaf were all of its cheapest ground.
  WideCost AtLeast(int lane) const {
    const Cell gap = leaf_.CellOf(lane) - cell_;
    const WideCost longer = std::max(std::abs(gap.x), std::abs(gap.y));
    const WideCost shorter = std::min(std::abs(gap.x), std::abs(gap.y));
    return (longer - shorter) * cheapest_.straight + shorter * cheapest_.diagonal;
  }

  Cost Walk(int lane) const {
    const WaysBack& ways = side_.WaysTo(number_, lane);
    int cell = NumberInPatch(cell_);
    if (!Reaches(ways, cell)) return kInfinite<Cost>;
    const int end = NumberInPatch(leaf_.CellOf(lane));
    Cost cost = 0;
    while (cell != end) {
      const int direction = WayBack(ways, cell);
      do {
        cost += leaf_.patch().Price(cell, direction, flow_);
        cell += kCellOffsets[direction];
      } while (cell != end && WayBack(ways, cell) == direction);
    }
    return cost;
  }

  const SideLabels<Cost>& side_;
  Flow flow_;
  int number_;
  const Leaf<Cost>& leaf_;
  Cell cell_;  // Within the leaf.
  StepPrices<Cost> cheapest_;
  std::array<Cost, kMostLeafLanes> within_;  // By lane: between this end and that node.
};

template <typename Cost>
struct LookupScratch {
  struct SharedHub {
    WideCost bound;
    const KnownHub<Cost>* out;
    const KnownHub<Cost>* in;
  };

  std::size_t bytes() const { return BytesOf(place_of_hub, shared, gates_out, gates_in); }

  // By hub: where it is among the start's. What earlier lookups left is told apart by checking.
  std::vector<std::uint16_t> place_of_hub;
  std::vector<SharedHub> shared;
  std::vector<const Gate<Cost>*> gates_out;
  std::vector<const Gate<Cost>*> gates_in;
};

template <typename Cost>
class Lookup {
 public:
  Lookup(const LeafLabelling<Cost>& labelling, const Problem& problem, SearchContext& context)
      : labelling_(labelling),
        problem_(problem),
        scratch_(context.workspace.Get<LookupScratch<Cost>>()),
        start_(labelling, Flow::kBackward, problem.start) {}

  bool Run(std::span<const Cell> arrivals, SearchResult& result) {
    const std::span<const KnownHub<Cost>> hubs = start_.hubs();
    if (hubs.empty() || hubs.size() > UINT16_MAX) return false;
    if (scratch_.place_of_hub.size() < labelling_.hubs)
      scratch_.place_of_hub.resize(labelling_.hubs);
    for (std::size_t i = 0; i < hubs.size(); ++i) scratch_.place_of_hub[hubs[i].hub] = i;
    for (const Cell arrival : arrivals) Consider(arrival);
    if (best_.out == nullptr) return false;

    ListGates();
    std::vector<Cell>& path = result.path;
    path.assign(1, problem_.start);
    AppendWayToHub(labelling_.to_hubs, scratch_.gates_out, path);
    const std::size_t at_hub = path.size() - 1;
    path.push_back(best_.arrival);
    AppendWayToHub(labelling_.from_hubs, scratch_.gates_in, path);
    path.pop_back();
    std::reverse(path.begin() + at_hub + 1, path.end());
    if (problem_.options.max_trace_events > 0) ShowEndsAndHub(path[at_hub], result);
    return true;
  }

 private:
  using SharedHub = typename LookupScratch<Cost>::SharedHub;

  // Lists the hubs that both leaves know. Without a branch, since few are shared.
  std::span<SharedHub> SharedWith(const TripEnd<Cost>& goal) {
    const std::span<const KnownHub<Cost>> out = start_.hubs();
    if (scratch_.shared.size() <= goal.hubs().size())
      scratch_.shared.resize(goal.hubs().size() + 1);
    SharedHub* next = scratch_.shared.data();
    for (const KnownHub<Cost>& in : goal.hubs()) {
      const KnownHub<Cost>& ours =
          out[std::min<std::size_t>(scratch_.place_of_hub[in.hub], out.size() - 1)];
      *next = {WideCost{ours.least} + in.least, &ours, &in};
      next += ours.hub == in.hub ? 1 : 0;
    }
    return {scratch_.shared.data(), next};
  }

  void Consider(Cell arrival) {
    TripEnd<Cost> goal(labelling_, Flow::kForward, arrival);
    const std::span<SharedHub> shared = SharedWith(goal);
    if (shared.empty()) return;
    // The likeliest goes first, and then rules out nearly all the rest by their bounds.
    std::iter_swap(shared.begin(), std::ranges::min_element(shared, {}, &SharedHub::bound));
    start_.PrefetchWays(*shared[0].out);
    goal.PrefetchWays(*shared[0].in);
    Try(shared[0], goal, arrival);
    const auto ruled_out = [&](const SharedHub& hub) { return hub.bound >= best_.cost; };
    const std::span<SharedHub> rest(shared.begin() + 1,
                                    std::remove_if(shared.begin() + 1, shared.end(), ruled_out));
    for (const SharedHub& hub : rest) {
      start_.PrefetchGates(*hub.out);
      goal.PrefetchGates(*hub.in);
    }
    for (const SharedHub& hub : rest) {
      if (!ruled_out(hub)) Try(hub, goal, arrival);
    }
  }

  void Try(const SharedHub& hub, TripEnd<Cost>& goal, Cell arrival) {
    const auto out = start_.To(*hub.out, best_.cost - hub.in->least);
    if (out.gate == nullptr) return;
    const auto in = goal.To(*hub.in, best_.cost - out.cost);
    if (in.gate != nullptr) best_ = {out.cost + in.cost, out.gate, in.gate, arrival};
  }

  // Each gate names the next, and nearly always misses the cache. So the two ends' are followed
  // side by side, and all before any is walked, which lets their ways load meanwhile.
  void ListGates() {
    const auto take = [](const SideLabels<Cost>& side, const Gate<Cost>* gate,
                         std::vector<const Gate<Cost>*>& gates) -> const Gate<Cost>* {
      if (gate == nullptr) return nullptr;
      gates.push_back(gate);
      PrefetchBytes(&side.WaysTo(gate->leaf, gate->lane), sizeof(WaysBack));
      if (gate->next == Gate<Cost>::kAtHub) return nullptr;
      StartLoading(&side.gates[gate->next]);
      return &side.gates[gate->next];
    };
    scratch_.gates_out.clear();
    scratch_.gates_in.clear();
    for (const Gate<Cost>*out = best_.out, *in = best_.in; out != nullptr || in != nullptr;) {
      out = take(labelling_.to_hubs, out, scratch_.gates_out);
      in = take(labelling_.from_hubs, in, scratch_.gates_in);
    }
  }

  // Appends the cells after the path's last, by way of the gates, up to the hub.
  void AppendWayToHub(const SideLabels<Cost>& side, const std::vector<const Gate<Cost>*>& gates,
                      std::vector<Cell>& path) const {
    const bool turns_only = !problem_.view.lattice().hex();
    bool by_link = false;
    for (const Gate<Cost>* gate : gates) {
      const Leaf<Cost>& leaf = *labelling_.leaves[gate->leaf];
      const int number = gate->leaf;
      const Cell corner = labelling_.CornerOf(number);
      const Cell cell = leaf.CellOf(gate->lane);
      if (std::exchange(by_link, gate->by_link != 0)) {
        path.push_back(corner + cell);
      } else {
        WalkBack(side.WaysTo(number, gate->lane), cell, path.back() - corner, corner, turns_only,
                 path);
      }
    }
  }

  // There was no search to show.
  void ShowEndsAndHub(Cell hub, SearchResult& result) const {
    const RecordingTracer tracer(result, problem_.options.max_trace_events);
    for (const Cell cell : {problem_.start, hub}) {
      tracer.Record(cell, TraceEvent::kOpened);
      tracer.Record(cell, TraceEvent::kClosed);
    }
    tracer.Record(best_.arrival, TraceEvent::kOpenedBackward);
    tracer.Record(best_.arrival, TraceEvent::kClosedBackward);
  }

  const LeafLabelling<Cost>& labelling_;
  const Problem& problem_;
  LookupScratch<Cost>& scratch_;
  TripEnd<Cost> start_;
  struct {
    // The labels cover no trip as dear as this.
    WideCost cost = TripEnd<Cost>::kFar;
    const Gate<Cost>* out = nullptr;
    const Gate<Cost>* in = nullptr;
    Cell arrival;
  } best_;
};

}  // namespace

template <typename Cost>
bool LookUpRoute(const LeafLabelling<Cost>& labelling, const Problem& problem,
                 std::span<const Cell> arrivals, SearchContext& context, SearchResult& result) {
  const auto beside_start = [&](Cell arrival) { return LeafOf(arrival) == LeafOf(problem.start); };
  if (arrivals.size() > kMostArrivals || std::ranges::any_of(arrivals, beside_start)) return false;
  return Lookup<Cost>(labelling, problem, context).Run(arrivals, result);
}

template <typename Cost>
void PrefetchEnds(const LeafLabelling<Cost>& labelling, Cell start, Cell goal) {
  const auto prefetch = [&](const SideLabels<Cost>& side, Cell end) {
    const int leaf = labelling.LeafNumber(end);
    PrefetchBytes(side.HubsOf(leaf).data(),
                  std::min<std::size_t>(side.HubsOf(leaf).size_bytes(), 2048));
    PrefetchBytes(labelling.leaves[leaf].get(), sizeof(Leaf<Cost>));
    const int word = NumberInPatch(end - LeafOf(end) * kLeafSide) / 8;
    for (int lane = 0; lane < Ring{}.lanes(); ++lane) {
      StartLoading(&side.WaysTo(leaf, lane).words[word]);
    }
  };
  prefetch(labelling.to_hubs, start);
  prefetch(labelling.from_hubs, goal);
}

template bool LookUpRoute(const LeafLabelling<NarrowCost>&, const Problem&, std::span<const Cell>,
                          SearchContext&, SearchResult&);
template bool LookUpRoute(const LeafLabelling<WideCost>&, const Problem&, std::span<const Cell>,
                          SearchContext&, SearchResult&);
template void PrefetchEnds(const LeafLabelling<NarrowCost>&, Cell, Cell);
template void PrefetchEnds(const LeafLabelling<WideCost>&, Cell, Cell);

}  // namespace wayline::server::overlay
