#include "server/index/overlay/route_search.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/index/overlay/opened_leaves.h"
#include "server/index/overlay/unpacker.h"
#include "server/search/tracer.h"
#include "server/spaces/costs/extra_costs.h"

namespace wayline::server::overlay {
namespace {

constexpr int kAims = 8;
// Each is solved before the search, for tight bounds. More are solved only when it gets to them.
constexpr int kMostGoalLeavesSolvedFirst = 4;
// In the budget's units, of about one cell's expansion.
constexpr int kWorkOfATurn = 16;

// A leaf that holds an end of the trip, or whose cells this query sees differently.
template <typename Cost>
struct LeafNote {
  Cell leaf;
  bool altered = false;                // Then its matrix does not hold, and its cells are searched.
  const Patch<Cost>* patch = nullptr;  // As the query sees it.
  Field<Cost>* to_goal = nullptr;      // Set if it has arrivals. At first only those have costs.
  Cost* nodes_to_goal = nullptr;       // By lane. Set once `to_goal` has been spread.
};

template <typename Cost>
struct RouteScratch {
  void Trim() {
    wave.Trim();
    TrimList(opened.notes());
    patches.clear();
  }
  std::size_t bytes() const {
    return wave.bytes() + opened.bytes() + patches.size() * sizeof(Patch<Cost>);
  }

  TileWave<Cost> wave;
  typename Unpacker<Cost>::Waves unpacking;
  OpenedLeaves<LeafNote<Cost>> opened;
  std::deque<Patch<Cost>> patches;                       // Of the altered leaves.
  absl::flat_hash_map<int, const Field<Cost>*> crossed;  // By move, for those too.
};

// Solves the leaves of a trip's ends cell by cell, and between them takes the largest tiles that
// hold neither an end nor an altered cell.
template <typename Cost>
class RouteSearch : public Guide<Cost> {
 public:
  RouteSearch(const TileLevels<Cost>& levels, const Landmarks<Cost>& landmarks,
              const Problem& problem, SearchContext& context)
      : levels_(levels),
        landmarks_(landmarks),
        problem_(problem),
        budget_(context.budget),
        scratch_(context.workspace.Get<RouteScratch<Cost>>()),
        wave_(scratch_.wave),
        opened_(scratch_.opened) {
    wave_.Reset(levels, *this,
                {.hops = problem.view.has_links() ? &problem.view.hops() : nullptr,
                 .band = levels.scale().Steps(kLeafSide)});
    opened_.Reset(levels.leaves().across(), levels.leaves().down());
    scratch_.patches.clear();
    if (!scratch_.crossed.empty()) scratch_.crossed.clear();
  }

  bool Run(std::span<const Cell> arrivals, SearchResult& result) {
    OpenLeaves(arrivals);
    Start();
    while (const Visit<Cost>* visit = wave_.Advance()) {
      if (!budget_.Work(kWorkOfATurn * LeavesAcross(visit->level))) return false;
      if (visit->level == 0) TryToFinishIn(*visit);
    }
    if (wave_.limit() == kInfinite<Cost>) return false;
    TraceBack(result.path);
    if (rounded_ && !CostsWhatWasCounted(result.path)) return false;
    if (problem_.options.max_trace_events > 0) ShowNodes(result);
    return true;
  }

  typename Guide<Cost>::Choice TileOver(Cell leaf) override {
    for (int level = levels_.top_level(); level > 0; --level) {
      const Tile<Cost>* tile = levels_.Over(leaf, level);
      if (tile != nullptr && !opened_.AnyUnder(leaf, level)) return {tile, level};
    }
    return {levels_.Over(leaf, 0)};
  }

  void Estimate(Visit<Cost>& visit) override { landmarks_.Estimate(levels_, aims(), visit); }

  void CrossLeaf(const Visit<Cost>& visit, std::span<const Entry<Cost>> entries, int move,
                 Cost* offers) override {
    LeafNote<Cost>* note = opened_.Find(visit.leaf);
    if (note == nullptr || !note->altered) return visit.tile->Relax(entries, offers);
    Field<Cost>& field = NewField();
    for (const Entry<Cost>& entry : entries) {
      const int cell = NumberInPatch(visit.tile->CellOf(entry.lane));
      if (PatchOf(*note).IsOpen(cell)) field.cells[cell] = std::min(field.cells[cell], entry.cost);
    }
    Solve(*note, Flow::kForward, field, offers);
    scratch_.crossed[move] = &field;
  }

 private:
  static Cell Within(Cell leaf, Cell cell) { return cell - leaf * kLeafSide; }
  typename Landmarks<Cost>::Aims aims() const { return {aims_.data(), aim_count_}; }

  Field<Cost>& NewField() {
    Field<Cost>& field = *wave_.arena().template Take<Field<Cost>>();
    Patch<Cost>::Clear(field);
    return field;
  }

  void OpenLeaves(std::span<const Cell> arrivals) {
    opened_.Open(LeafOf(problem_.start));
    for (const Cell arrival : arrivals) {
      LeafNote<Cost>& note = opened_.Open(LeafOf(arrival));
      if (note.to_goal == nullptr) {
        note.to_goal = &NewField();
        ++goal_leaves_;
      }
      note.to_goal->cells[NumberInPatch(Within(note.leaf, arrival))] = 0;
    }
    if (const ExtraCosts* extra = problem_.view.extra_costs()) {
      for (const Rect& area : extra->areas()) {
        Alter({area.x, area.y}, {area.x + area.width - 1, area.y + area.height - 1});
      }
    }
    if (!problem_.avoiding) return;
    // An avoided cell closes the positions from which the unit would cover it.
    const int reach = problem_.view.unit_size() - 1;
    for (const Cell cell : problem_.avoided) {
      if (problem_.view.Contains(cell)) Alter(cell - Cell{reach, reach}, cell + Cell{reach, reach});
    }
  }

  // Notes the leaves that have any of the cells between two corners.
  void Alter(Cell top_left, Cell bottom_right) {
    const Cell first = LeafOf(top_left - Cell{1, 1});
    const Cell last = LeafOf(bottom_right);
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        if (levels_.leaves().Contains({x, y})) opened_.Open({x, y}).altered = true;
      }
    }
  }

  const Patch<Cost>& PatchOf(LeafNote<Cost>& note) {
    if (note.patch != nullptr) return *note.patch;
    note.patch = &levels_.leaves()[note.leaf]->patch();
    if (!note.altered) return *note.patch;
    note.patch = &scratch_.patches.emplace_back(
        Patch<Cost>::Read(problem_.space(), levels_.scale(), note.leaf));
    rounded_ |= note.patch->rounded();
    return *note.patch;
  }

  // Spreads a field over a leaf, and reads off the costs of its nodes.
  void Solve(LeafNote<Cost>& note, Flow flow, Field<Cost>& field, Cost* by_lane) {
    PatchOf(note).Spread(flow, field);
    levels_.leaves()[note.leaf]->ReadNodes(field, by_lane);
  }

  const Cost* NodesToGoal(LeafNote<Cost>& note) {
    if (note.nodes_to_goal == nullptr) {
      note.nodes_to_goal = wave_.arena().template Take<Cost>(levels_.leaves()[note.leaf]->lanes());
      Solve(note, Flow::kBackward, *note.to_goal, note.nodes_to_goal);
    }
    return note.nodes_to_goal;
  }

  void Start() {
    LeafNote<Cost>& note = *opened_.Find(LeafOf(problem_.start));
    const int start = NumberInPatch(Within(note.leaf, problem_.start));
    Visit<Cost>& visit = *wave_.VisitOver(note.leaf);
    Field<Cost>& field = NewField();
    field.cells[start] = 0;
    Cost* from_start = wave_.arena().template Take<Cost>(visit.tile->lanes());
    Solve(note, Flow::kForward, field, from_start);
    from_start_ = &field;
    if (note.to_goal != nullptr) {
      NodesToGoal(note);
      wave_.LowerLimit(note.to_goal->cells[start]);
    }
    const Cost* nearest = std::min_element(from_start, from_start + visit.tile->nodes());
    ChooseAims(note.leaf, nearest - from_start);
    wave_.Seed(visit, from_start);
  }

  // Takes the potentials that give the highest bounds at a node near the start.
  void ChooseAims(Cell leaf, int lane) {
    constexpr int kPotentials = Landmarks<Cost>::kPotentials;
    const std::array<Cost, kPotentials> at_goal = PotentialsAtGoal();
    const Cost* here = landmarks_.Segment(leaf, lane / kSegmentLanes) + lane % kSegmentLanes;
    std::array<std::pair<WideCost, int>, kPotentials> by_bound;
    std::size_t count = 0;
    for (int potential = 0; potential < kPotentials; ++potential) {
      const WideCost shortfall = WideCost{here[potential * kSegmentLanes]} - at_goal[potential];
      if (landmarks_.IsSound(potential)) by_bound[count++] = {shortfall, potential};
    }
    aim_count_ = std::min<std::size_t>(count, kAims);
    std::nth_element(by_bound.begin(), by_bound.begin() + aim_count_, by_bound.begin() + count);
    for (std::size_t i = 0; i < aim_count_; ++i) {
      aims_[i] = {at_goal[by_bound[i].second], by_bound[i].second};
    }
  }

  // A route enters its last leaf by some node. So it raises each potential at least to the least,
  // over those nodes, of the value there plus the cost that remains.
  std::array<Cost, Landmarks<Cost>::kPotentials> PotentialsAtGoal() {
    alignas(64) static constexpr std::array<Cost, kSegmentLanes> kUnknown = {};
    const Kernels<Cost>& kernels = Kernels<Cost>::Chosen();
    std::array<Cost, Landmarks<Cost>::kPotentials> least;
    least.fill(kInfinite<Cost>);
    for (LeafNote<Cost>& note : opened_.notes()) {
      if (note.to_goal == nullptr) continue;
      const Cost* remaining =
          goal_leaves_ <= kMostGoalLeavesSolvedFirst ? NodesToGoal(note) : nullptr;
      for (int segment = 0; segment < levels_.leaves()[note.leaf]->segments(); ++segment) {
        const Cost* values = landmarks_.Segment(note.leaf, segment);
        const Cost* rest = remaining ? remaining + segment * kSegmentLanes : kUnknown.data();
        for (Cost& value : least) {
          value = std::min(value, kernels.least_sum(values, rest));
          values += kSegmentLanes;
        }
      }
    }
    return least;
  }

  void TryToFinishIn(const Visit<Cost>& visit) {
    LeafNote<Cost>* note = opened_.Find(visit.leaf);
    if (note == nullptr || note->to_goal == nullptr) return;
    const Cost* remaining = NodesToGoal(*note);
    for (int lane = 0; lane < visit.tile->nodes(); ++lane) {
      const Cost whole = visit.reached.costs[lane] + remaining[lane];
      if (whole >= wave_.limit()) continue;
      wave_.LowerLimit(whole);
      last_node_ = {&visit, lane};
    }
  }

  // Appends the cells after `cell` on its way to the field's source, which it returns.
  Cell Descend(Cell leaf, const Field<Cost>& field, Flow flow, Cell cell, std::vector<Cell>& path) {
    return PatchOf(*opened_.Find(leaf))
        .Descend(field, flow, Within(leaf, cell), leaf * kLeafSide, path);
  }

  void TraceBack(std::vector<Cell>& path) {
    const Cell last_leaf = last_node_ ? last_node_->visit->leaf : LeafOf(problem_.start);
    path.assign(1, last_node_ ? last_node_->cell() : problem_.start);
    Descend(last_leaf, *opened_.Find(last_leaf)->to_goal, Flow::kBackward, path[0], path);
    if (!last_node_) return;

    std::ranges::reverse(path);
    Unpacker<Cost> unpacker(levels_, landmarks_, aims(), !problem_.view.lattice().hex(),
                            scratch_.unpacking);
    for (Node<Cost> node = *last_node_;;) {
      const int number = wave_.MoveInto(node);
      const Move<Cost>& move = wave_.move(number);
      if (move.kind == Move<Cost>::Kind::kSeed) {
        Descend(move.visit->leaf, *from_start_, Flow::kForward, node.cell(), path);
        break;
      }
      if (const auto field = scratch_.crossed.find(number); field != scratch_.crossed.end()) {
        node = BackAcrossCells(move, *field->second, node, path);
        continue;
      }
      const Node<Cost> before = wave_.Before(move, node);
      if (move.kind == Move<Cost>::Kind::kLink) {
        path.push_back(before.cell());
      } else {
        unpacker.AppendBackward(before, wave_.InTileOf(move, node), path);
      }
      node = before;
    }
    std::ranges::reverse(path);
  }

  // For the crossing of an altered leaf. Returns the node that it came from.
  Node<Cost> BackAcrossCells(const Move<Cost>& move, const Field<Cost>& field, Node<Cost> node,
                             std::vector<Cell>& path) {
    const Cell source = Descend(move.visit->leaf, field, Flow::kForward, node.cell(), path);
    const auto is_source = [&](const Entry<Cost>& entry) {
      return move.visit->tile->CellOf(entry.lane) == source &&
             entry.cost == field.cells[NumberInPatch(source)];
    };
    return {move.visit, std::ranges::find_if(move.entries, is_source)->lane};
  }

  // Costs were only rounded down, so a route that met none of those is a cheapest one.
  bool CostsWhatWasCounted(const std::vector<Cell>& path) const {
    constexpr double kErrorOfScale = 2e-9;
    Route route = {.path = path};
    NameLinks(problem_.space(), route);
    return RouteCost(problem_.space(), route) <=
           levels_.scale().ToCost(wave_.limit()) * (1 + kErrorOfScale);
  }

  // The trace shows the nodes that went across a tile, in order.
  void ShowNodes(SearchResult& result) const {
    const RecordingTracer tracer(result, problem_.options.max_trace_events);
    const auto show = [&](Cell cell) {
      tracer.Record(cell, TraceEvent::kOpened);
      tracer.Record(cell, TraceEvent::kClosed);
    };
    show(problem_.start);
    for (const Move<Cost>& move : wave_.moves()) {
      for (const Entry<Cost>& entry : move.entries) show(move.visit->CellOf(entry.lane));
    }
    show(result.path.back());
  }

  const TileLevels<Cost>& levels_;
  const Landmarks<Cost>& landmarks_;
  const Problem& problem_;
  Budget& budget_;
  RouteScratch<Cost>& scratch_;
  TileWave<Cost>& wave_;  // Its limit is the cost of the best route so far.
  OpenedLeaves<LeafNote<Cost>>& opened_;

  int goal_leaves_ = 0;
  bool rounded_ = false;  // Some altered leaf has a cost that the overlay cannot hold.
  std::array<Entry<Cost>, kAims> aims_;
  std::size_t aim_count_ = 0;
  const Field<Cost>* from_start_ = nullptr;
  std::optional<Node<Cost>> last_node_;  // Of the best route, unless it stays in the start's leaf.
};

}  // namespace

template <typename Cost>
bool SearchRoute(const TileLevels<Cost>& levels, const Landmarks<Cost>& landmarks,
                 const Problem& problem, std::span<const Cell> arrivals, SearchContext& context,
                 SearchResult& result) {
  return RouteSearch<Cost>(levels, landmarks, problem, context).Run(arrivals, result);
}

template bool SearchRoute(const TileLevels<NarrowCost>&, const Landmarks<NarrowCost>&,
                          const Problem&, std::span<const Cell>, SearchContext&, SearchResult&);
template bool SearchRoute(const TileLevels<WideCost>&, const Landmarks<WideCost>&, const Problem&,
                          std::span<const Cell>, SearchContext&, SearchResult&);

}  // namespace wayline::server::overlay
