#include "server/index/overlay/tile_wave.h"

#include <algorithm>
#include <bit>
#include <memory>

#include "server/search/workspace.h"

namespace wayline::server::overlay {
namespace {

// A top tile's ring and as many ports as it may have, or a leaf that is all ports.
constexpr int kMostLanes = 5 * kLeafSide * LeavesAcross(kMaxLevel);

constexpr auto kLaterTurn = [](const auto& a, const auto& b) { return a.first > b.first; };

// Calls visit(lane) for each of a segment's lanes in the set.
template <typename Visitor>
void ForEachLane(int segment, unsigned lanes, Visitor visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(segment * kSegmentLanes + std::countr_zero(lanes));
}

// A segment at a time, which compiles to vector stores.
template <typename Cost>
void FillLanes(Cost* lanes, int count, Cost value) {
  for (int first = 0; first < count; first += kSegmentLanes) {
#pragma GCC unroll 16
    for (int i = 0; i < kSegmentLanes; ++i) lanes[first + i] = value;
  }
}

}  // namespace

template <typename Cost>
void TileWave<Cost>::Reset(const TileLevels<Cost>& levels, Guide<Cost>& guide,
                           const Options& options) {
  kernels_ = &Kernels<Cost>::Chosen();
  levels_ = &levels;
  guide_ = &guide;
  options_ = options;
  limit_ = kInfinite<Cost>;
  key_ = 0;
  if (++search_ == 0) {
    slots_.clear();
    search_ = 1;
  }
  if (std::ssize(slots_) < levels.leaves().size()) slots_.resize(levels.leaves().size());
  arena_.Reset();
  visits_.clear();
  moves_.clear();
  turns_.clear();
  candidates_.resize(kMostLanes);
  offers_.resize(kMostLanes);
  gains_.resize(kMostLanes / kSegmentLanes);
}

template <typename Cost>
Visit<Cost>* TileWave<Cost>::VisitOver(Cell leaf) {
  const SharedGrid<Leaf<Cost>>& leaves = levels_->leaves();
  if (!leaves.Contains(leaf)) return nullptr;
  Slot& slot = slots_[leaves.NumberOf(leaf)];
  if (slot.search == search_) return slot.visit;

  const typename Guide<Cost>::Choice choice = guide_->TileOver(leaf);
  const Cell first = AtLevel(leaf, choice.level) * LeavesAcross(choice.level);
  Slot& own = slots_[leaves.NumberOf(first)];
  if (own.search != search_) own = {choice.tile ? NewVisit(first, choice) : nullptr, search_};
  return (slot = own).visit;
}

template <typename Cost>
Visit<Cost>* TileWave<Cost>::NewVisit(Cell leaf, typename Guide<Cost>::Choice choice) {
  const int lanes = choice.tile->lanes();
  Visit<Cost>* visit = std::construct_at(
      arena_.Take<Visit<Cost>>(), Visit<Cost>{leaf,
                                              choice.level,
                                              choice.tile,
                                              {arena_.Take<Cost>(lanes), arena_.Take<Cost>(lanes)},
                                              nullptr,
                                              arena_.Take<LaneSet>(choice.tile->segments()),
                                              kInfinite<Cost>});
  FillLanes(visit->reached.costs, lanes, kInfinite<Cost>);
  FillLanes(visit->reached.moves, lanes, Cost{0});
  std::fill_n(visit->pending, choice.tile->segments(), 0);
  guide_->Open(*visit);
  visits_.push_back(visit);
  return visit;
}

template <typename Cost>
void TileWave<Cost>::EnsureBounds(Visit<Cost>& visit) {
  if (visit.bounds != nullptr) return;
  visit.bounds = arena_.Take<Cost>(visit.tile->lanes());
  FillLanes(visit.bounds, visit.tile->lanes(), Cost{0});
  guide_->Estimate(visit);
}

template <typename Cost>
int TileWave<Cost>::AddMove(const Move<Cost>& move) {
  moves_.push_back(move);
  return static_cast<int>(moves_.size()) - 1;
}

template <typename Cost>
void TileWave<Cost>::Seed(Cell cell, bool is_port, Cost cost) {
  const int move = AddMove({Move<Cost>::Kind::kSeed});
  if (!is_port) return OfferOnRings(cell, cost, cost, move);
  Visit<Cost>& visit = *VisitOver(LeafOf(cell));
  Offer(visit, visit.tile->LaneOfPort(cell - visit.corner()), cost, cost, move);
}

template <typename Cost>
void TileWave<Cost>::Seed(Visit<Cost>& visit, const Cost* costs) {
  EnsureBounds(visit);
  Absorb(visit, costs, AddMove({Move<Cost>::Kind::kSeed, &visit}));
}

template <typename Cost>
void TileWave<Cost>::Reopen(Visit<Cost>& visit) {
  Cost least = kInfinite<Cost>;
  for (int lane = 0; lane < visit.tile->nodes(); ++lane) {
    if (visit.reached.costs[lane] == kInfinite<Cost>) continue;
    visit.pending[lane / kSegmentLanes] |= 1 << lane % kSegmentLanes;
    least = std::min(least, visit.reached.costs[lane]);
  }
  Queue(visit, least);
}

template <typename Cost>
void TileWave<Cost>::Queue(Visit<Cost>& visit, Cost key) {
  if (key >= visit.key || key >= limit_) return;
  visit.key = key;
  turns_.emplace_back(key, &visit);
  std::ranges::push_heap(turns_, kLaterTurn);
}

template <typename Cost>
Visit<Cost>* TileWave<Cost>::Advance() {
  while (!turns_.empty() && turns_.front().first < limit_) {
    std::ranges::pop_heap(turns_, kLaterTurn);
    const auto [key, visit] = turns_.back();
    turns_.pop_back();
    if (key != visit->key) continue;
    key_ = key;
    EnsureBounds(*visit);
    const std::span<const Entry<Cost>> entries = TakeBand(*visit);
    if (entries.empty()) continue;
    const int move = AddMove({Move<Cost>::Kind::kCrossing, visit, entries});
    Cross(*visit, entries, move);
    Absorb(*visit, offers_.data(), move);
    return visit;
  }
  return nullptr;
}

// The pending nodes that go across now. The visit is queued again for the rest.
template <typename Cost>
std::span<const Entry<Cost>> TileWave<Cost>::TakeBand(Visit<Cost>& visit) {
  const Cost band_end = std::min<Cost>(limit_, key_ + options_.band + 1);
  Cost least_left = kInfinite<Cost>;
  int count = 0;
  for (int segment = 0; segment < visit.tile->segments(); ++segment) {
    unsigned taken = 0;
    // Without a branch, since which nodes are in the band cannot be predicted.
    ForEachLane(segment, visit.pending[segment], [&](int lane) {
      const Cost cost = visit.reached.costs[lane];
      const Cost key = cost + visit.bounds[lane];
      const unsigned in_band = key < band_end ? 1 : 0;
      candidates_[count] = {cost, lane};
      count += in_band;
      taken |= in_band << lane % kSegmentLanes;
      least_left = std::min(least_left, in_band ? kInfinite<Cost> : key);
    });
    // A port stays pending until Absorb has followed its links.
    if (segment < visit.tile->ring().segments()) visit.pending[segment] &= ~taken;
  }
  visit.key = kInfinite<Cost>;
  Queue(visit, least_left);
  Entry<Cost>* entries = arena_.Take<Entry<Cost>>(count);
  return {entries, std::copy_n(candidates_.data(), count, entries)};
}

// Sets the offers.
template <typename Cost>
void TileWave<Cost>::Cross(const Visit<Cost>& visit, std::span<const Entry<Cost>> entries,
                           int move) {
  FillLanes(offers_.data(), visit.tile->lanes(), kInfinite<Cost>);
  if (visit.level == 0) return guide_->CrossLeaf(visit, entries, move, offers_.data());
  // A copy, since the move's own order decides between equal paths.
  std::ranges::copy(entries, candidates_.begin());
  visit.tile->RelaxCheapestFirst({candidates_.data(), entries.size()}, offers_.data());
}

template <typename Cost>
void TileWave<Cost>::Absorb(Visit<Cost>& visit, const Cost* offers, int move) {
  const Tile<Cost>& tile = *visit.tile;
  kernels_->absorb(offers, visit.bounds, tile.segments(), move, visit.reached, gains_.data());
  // A tile's ways are closed under joining, so a node that it has matched need not cross it.
  for (int segment = 0; segment < tile.ring().segments(); ++segment) {
    const Gain<Cost> gain = gains_[segment];
    visit.pending[segment] &= ~gain.matched;
    if (gain.least_key < limit_) HandOver(visit, segment, offers, gain, move);
  }
  // All are settled first, since a link may lead back into this tile and make a port pending anew.
  for (int segment = tile.ring().segments(); segment < tile.segments(); ++segment) {
    Gain<Cost>& gain = gains_[segment];
    gain.lowered |= visit.pending[segment] & gain.matched;
    visit.pending[segment] &= ~gain.matched;
  }
  if (options_.hops == nullptr) return;
  for (int segment = tile.ring().segments(); segment < tile.segments(); ++segment) {
    ForEachLane(segment, gains_[segment].lowered, [&](int lane) { FollowLinks(visit, lane); });
  }
}

template <typename Cost>
void TileWave<Cost>::HandOver(const Visit<Cost>& visit, int segment, const Cost* offers,
                              Gain<Cost> gain, int move) {
  const int corner = segment * kSegmentLanes;
  if ((gain.lowered & 1) != 0) {
    OfferOnRings(visit.CellOf(corner), offers[corner], offers[corner] + visit.bounds[corner], move);
  }
  if (gain.lowered <= 1) return;
  Ring::Segment facing = Facing(visit.tile->ring().SegmentAt(segment));
  Visit<Cost>* next = VisitOver(visit.leaf + facing.leaf);
  if (next == nullptr) return;
  facing.leaf = visit.leaf + facing.leaf - next->leaf;
  const int number = next->tile->ring().NumberOf(facing);
  const int first = number * kSegmentLanes;
  const LaneSet lowered = kernels_->hand_over(
      offers + corner, move, {next->reached.costs + first, next->reached.moves + first});
  next->pending[number] |= lowered;
  if (lowered != 0) Queue(*next, gain.least_key);
}

template <typename Cost>
void TileWave<Cost>::FollowLinks(const Visit<Cost>& visit, int lane) {
  const Cost so_far = visit.reached.costs[lane];
  const Cost key = so_far + visit.bounds[lane];
  if (key >= limit_) return;
  const bool forward = options_.flow == Flow::kForward;
  const Cell cell = visit.CellOf(lane);
  const std::span<const Hop> hops = forward ? options_.hops->From(cell) : options_.hops->Into(cell);
  if (hops.empty()) return;
  const Entry<Cost>* entry =
      std::construct_at(arena_.Take<Entry<Cost>>(), Entry<Cost>{so_far, lane});
  const int move = AddMove({Move<Cost>::Kind::kLink, &visit, {entry, 1}});
  for (const Hop& hop : hops) {
    const Cell end = forward ? hop.to : hop.from;
    Visit<Cost>& next = *VisitOver(LeafOf(end));
    const int port = next.tile->LaneOfPort(end - next.corner());
    const Cost cost = so_far + *levels_->scale().OfLink(hop.cost);
    Offer(next, port, cost, std::max(key, cost), move);
  }
}

// To each tile that has the cell on its ring. The cell must be inside none.
template <typename Cost>
void TileWave<Cost>::OfferOnRings(Cell cell, Cost cost, Cost key, int move) {
  if (key >= limit_) return;
  const Cell first = LeafOf(cell - Cell{1, 1});
  const Cell last = LeafOf(cell);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      if (Visit<Cost>* visit = VisitOver({x, y})) {
        Offer(*visit, visit->tile->ring().LaneOf(cell - visit->corner()), cost, key, move);
      }
    }
  }
}

template <typename Cost>
void TileWave<Cost>::Offer(Visit<Cost>& visit, int lane, Cost cost, Cost key, int move) {
  if (cost >= visit.reached.costs[lane]) return;
  visit.reached.costs[lane] = cost;
  visit.reached.moves[lane] = move;
  visit.pending[lane / kSegmentLanes] |= 1 << lane % kSegmentLanes;
  Queue(visit, key);
}

template <typename Cost>
Node<Cost> TileWave<Cost>::InTileOf(const Move<Cost>& crossing, Node<Cost> node) {
  const Visit<Cost>& crossed = *crossing.visit;
  if (node.visit == &crossed) return node;
  return {&crossed, crossed.tile->ring().LaneOf(node.cell() - crossed.corner())};
}

// Costs only ever fall, and strictly, so each step back leads to an earlier move: a trace cannot
// loop, even round links that cost nothing.
template <typename Cost>
Node<Cost> TileWave<Cost>::Before(const Move<Cost>& move, Node<Cost> node) {
  if (move.kind == Move<Cost>::Kind::kLink) return {move.visit, move.entries[0].lane};
  const int lane = InTileOf(move, node).lane;
  const Cost cost = node.cost();
  const auto came_from = [&](const Entry<Cost>& entry) {
    return entry.cost + move.visit->tile->Row(entry.lane)[lane] == cost;
  };
  return {move.visit, std::ranges::find_if(move.entries, came_from)->lane};
}

template <typename Cost>
void TileWave<Cost>::Trim() {
  arena_.Trim();
  TrimList(visits_);
  TrimList(moves_);
  TrimList(turns_);
}

template <typename Cost>
std::size_t TileWave<Cost>::bytes() const {
  return arena_.bytes() + BytesOf(slots_, visits_, moves_, turns_);
}

template class TileWave<NarrowCost>;
template class TileWave<WideCost>;

}  // namespace wayline::server::overlay
