#include "server/algorithms/paths/auto/bucket_astar.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "server/index/bucket_queue.h"
#include "server/index/landmarks.h"
#include "server/search/goal_set.h"
#include "server/search/wave.h"
#include "server/spaces/square/step_length.h"

namespace wayline::server {
namespace {

// Positions in one bucket are taken in any order, and one that is then reached more cheaply is
// expanded again. Narrower buckets make that rarer, and cost more to step through.
constexpr double kBucketsPerCheapestStep = 2;

// Flat tables by cell, as large as the largest map so far.
struct BucketScratch {
  // A cell's state holds these, and the position in kSteps of the step into it.
  static constexpr std::uint8_t kStepMask = 7;
  static constexpr std::uint8_t kOpen = 8;
  static constexpr std::uint8_t kArrival = 16;
  static constexpr std::uint8_t kUnqueued = 32;

  void Trim() {
    Forget();
    TrimList(touched);
  }

  void Forget() {
    for (const std::uint32_t at : touched) {
      costs[at] = kUnreached;
      states[at] = 0;
    }
    touched.clear();
    unqueued.clear();
  }

  std::vector<double> costs;
  std::vector<std::uint8_t> states;
  std::vector<std::uint32_t> touched;
  std::vector<PackedCell> unqueued;  // Cells that are open and wait for their keys.
  BucketQueue queue;
};

// By position in kSteps. Where a step is not `legal` it is just some terrain of the legend.
std::array<TerrainId, 8> TerrainAround(const CellTiles& cells, Cell cell, unsigned legal) {
  std::array<TerrainId, 8> around = {};
  const auto inside_tile = [](int at) { return (at + 1) % kTileSide > 1; };
  if (inside_tile(cell.x) && inside_tile(cell.y)) {
    const TerrainId* here = &cells.tile(cells.tiling().TileOf(cell))[Tiling::OffsetOf(cell)];
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) around[i] = here[kSteps[i].y * kTileSide + kSteps[i].x];
    return around;
  }
  for (; legal != 0; legal &= legal - 1) {
    const int i = std::countr_zero(legal);
    around[i] = cells.At(cell + kSteps[i]);
  }
  return around;
}

// Whether two runs over the cheapest ground reach the goal, in which case nothing can beat them.
// Buckets have no way to break ties, and would expand every path of that cost.
bool GoStraight(const Problem& problem, Cell goal, SearchResult& result) {
  const MapView& view = problem.view;
  const Cell elbow = view.diagonal() == Diagonal::kNone ? Elbow<false>(problem.start, goal)
                                                        : Elbow<true>(problem.start, goal);
  Cell cell = problem.start;
  for (const Cell end : {elbow, goal}) {
    for (const Cell step = StepToward(cell, end); cell != end; cell = cell + step) {
      if (!CanStep(problem.rows, view.diagonal(), cell, step)) return false;
      if (view.CostAt(cell + step) != view.cheapest_cost()) return false;
    }
  }
  result.outcome = Outcome::kFound;
  result.optimal = true;
  result.path.assign({problem.start, elbow, goal});
  return true;
}

class BucketAStar {
 public:
  BucketAStar(const Problem& problem, std::span<const Cell> arrivals, const Landmarks* landmarks,
              SearchContext& context, SearchResult& result)
      : problem_(problem),
        landmarks_(landmarks),
        destination_(landmarks != nullptr ? landmarks->Toward(arrivals) : Landmarks::Destination()),
        goals_(problem),
        budget_(context.budget),
        scratch_(context.workspace.Get<BucketScratch>()),
        result_(result),
        width_(problem.view.width()),
        margin_(width_ + 1),
        keys_per_cost_(kBucketsPerCheapestStep / problem.view.cheapest_step().straight) {
    scratch_.Forget();
    const std::size_t size = width_ * problem.view.height() + 2 * margin_;
    if (scratch_.costs.size() < size) {
      scratch_.costs.resize(size, kUnreached);
      scratch_.states.resize(size);
    }
    costs_ = scratch_.costs.data() + margin_;
    states_ = scratch_.states.data() + margin_;
    for (const Cell arrival : arrivals) {
      states_[NumberOf(arrival)] = BucketScratch::kArrival;
      scratch_.touched.push_back(NumberOf(arrival) + margin_);
    }
  }

  template <typename Tracer>
  [[gnu::flatten]] void Run(Tracer tracer) {
    BucketQueue& queue = scratch_.queue;
    queue.Reset(KeyOf(problem_.start, 0));
    Open(problem_.start, 0, 0, tracer);
    std::optional<Cell> best;
    double best_cost = kUnreached;
    std::uint64_t last_key = std::numeric_limits<std::uint64_t>::max();
    while (true) {
      if (!queue.HasMoreOfKey()) QueueOpened();
      if (queue.empty()) break;
      const Cell cell = PackedCell::FromBits(queue.Pop()).Unpack();
      if (queue.key() > last_key) break;
      const std::ptrdiff_t number = NumberOf(cell);
      if ((states_[number] & BucketScratch::kOpen) == 0) continue;
      states_[number] ^= BucketScratch::kOpen;
      tracer.Record(cell, TraceEvent::kClosed);
      if ((states_[number] & BucketScratch::kArrival) != 0) {
        // The rest of this bucket may still lead to a cheaper arrival.
        if (costs_[number] < best_cost) {
          best = cell;
          best_cost = costs_[number];
          last_key = queue.key();
        }
      } else if (budget_.Expand()) {
        Expand(cell, number, tracer);
      } else {
        return StopForBudget();
      }
    }
    if (best) return Finish(Outcome::kFound, *best);
    result_.reason = Reason::kUnreachable;
  }

 private:
  std::ptrdiff_t NumberOf(Cell cell) const { return cell.y * width_ + cell.x; }

  std::int64_t KeyOf(Cell cell, double cost) const {
    double estimate = goals_.Estimate(cell);
    if (landmarks_ != nullptr) {
      estimate = std::max(estimate, landmarks_->Estimate(NumberOf(cell), destination_));
    }
    return (cost + estimate) * keys_per_cost_;
  }

  template <typename Tracer>
  void Expand(Cell cell, std::ptrdiff_t number, Tracer tracer) {
    const unsigned legal = problem_.space().StepsFrom(cell);
    const std::array<TerrainId, 8> terrain = TerrainAround(problem_.view.cells(), cell, legal);
    // Which neighbours gain is hard to predict, so all eight are priced without a branch.
    const double so_far = costs_[number];
    std::array<double, 8> offers;
    unsigned gains = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      const std::ptrdiff_t next = number + NumberOf(kSteps[i]);
      const StepCost& price = problem_.view.StepCostOf(terrain[i]);
      offers[i] = so_far + (i % 2 == 0 ? price.straight : price.diagonal);
      gains |= static_cast<unsigned>(offers[i] < costs_[next]) << i;
    }
    ForEachDirection(gains & legal, [&](int i) { Open(cell + kSteps[i], offers[i], i, tracer); });
  }

  template <typename Tracer>
  void Open(Cell cell, double cost, int step, Tracer tracer) {
    const std::ptrdiff_t number = NumberOf(cell);
    if (costs_[number] == kUnreached) tracer.Record(cell, TraceEvent::kOpened);
    const std::uint8_t state = states_[number];
    costs_[number] = cost;
    states_[number] = (state & BucketScratch::kArrival) | BucketScratch::kUnqueued | step;
    if ((state & BucketScratch::kUnqueued) != 0) return;
    if (landmarks_ != nullptr) landmarks_->Prefetch(number);
    scratch_.touched.push_back(number + margin_);
    scratch_.unqueued.emplace_back(cell);
  }

  // An estimate usually misses the cache. Working them out only when a bucket runs dry lets many
  // be loaded at once.
  void QueueOpened() {
    for (const PackedCell packed : scratch_.unqueued) {
      const Cell cell = packed.Unpack();
      const std::ptrdiff_t number = NumberOf(cell);
      states_[number] ^= BucketScratch::kUnqueued | BucketScratch::kOpen;
      scratch_.queue.Push(KeyOf(cell, costs_[number]), packed.bits());
    }
    scratch_.unqueued.clear();
  }

  [[gnu::noinline]] void StopForBudget() {
    result_.reason = Reason::kBudget;
    if (!problem_.options.partial) return;
    const auto cell_at = [&](std::uint32_t at) {
      return Cell{static_cast<int>((at - margin_) % width_),
                  static_cast<int>((at - margin_) / width_)};
    };
    const std::uint32_t best = std::ranges::min(scratch_.touched, {}, [&](std::uint32_t at) {
      const double cost = scratch_.costs[at];
      return std::pair(cost == kUnreached ? kUnreached : goals_.Remoteness(cell_at(at)), cost);
    });
    Finish(Outcome::kPartial, cell_at(best));
  }

  void Finish(Outcome outcome, Cell end) {
    result_.outcome = outcome;
    result_.optimal = outcome == Outcome::kFound;
    for (Cell cell = end; cell != problem_.start;) {
      result_.path.push_back(cell);
      cell = cell - kSteps[states_[NumberOf(cell)] & BucketScratch::kStepMask];
    }
    result_.path.push_back(problem_.start);
    std::ranges::reverse(result_.path);
  }

  const Problem& problem_;
  const Landmarks* landmarks_;
  const Landmarks::Destination destination_;
  const GoalSet goals_;
  Budget& budget_;
  BucketScratch& scratch_;
  SearchResult& result_;
  const std::ptrdiff_t width_;
  const std::ptrdiff_t margin_;
  const double keys_per_cost_;
  double* costs_ = nullptr;  // These two into the scratch, past its margin.
  std::uint8_t* states_ = nullptr;
};

}  // namespace

void SearchByBuckets(const Problem& problem, std::span<const Cell> arrivals,
                     const Landmarks* landmarks, SearchContext& context, SearchResult& result) {
  if (arrivals.size() == 1 && GoStraight(problem, arrivals[0], result)) {
    return WithTracer(problem.options, result, [&](auto tracer) {
      for (const Cell end : {problem.start, arrivals[0]}) {
        tracer.Record(end, TraceEvent::kOpened);
        tracer.Record(end, TraceEvent::kClosed);
      }
    });
  }
  BucketAStar search(problem, arrivals, landmarks, context, result);
  WithTracer(problem.options, result, [&](auto tracer) { search.Run(tracer); });
}

}  // namespace wayline::server
