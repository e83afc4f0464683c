#include "server/algorithms/landmark_search.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "server/index/bucket_queue.h"
#include "server/index/landmarks.h"
#include "server/search/goal_set.h"
#include "server/search/wave.h"

namespace wayline::server {
namespace {

// Positions in one bucket are taken in any order, and one that is then reached more cheaply is
// expanded again. Narrower buckets make that rarer, and cost more to step through.
constexpr double kBucketsPerCheapestStep = 2;

// Flat tables by cell, as large as the largest map so far. The cap on an index bounds them.
struct LandmarkScratch {
  // A cell's state holds these, and the position in kStepOrder of the step into it.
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
  std::vector<std::uint32_t> unqueued;  // Packed cells that are open and wait for their keys.
  BucketQueue queue;
};

class LandmarkSearch {
 public:
  LandmarkSearch(const Problem& problem, std::span<const Cell> arrivals, const Landmarks& landmarks,
                 SearchContext& context, SearchResult& result)
      : problem_(problem),
        landmarks_(landmarks),
        destination_(landmarks.Toward(arrivals)),
        goals_(problem),
        budget_(context.budget),
        scratch_(context.workspace.Get<LandmarkScratch>()),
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
      states_[NumberOf(arrival)] = LandmarkScratch::kArrival;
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
      const Cell cell = UnpackCell(queue.Pop());
      if (queue.key() > last_key) break;
      const std::ptrdiff_t number = NumberOf(cell);
      if ((states_[number] & LandmarkScratch::kOpen) == 0) continue;
      states_[number] ^= LandmarkScratch::kOpen;
      tracer.Record(cell, TraceEvent::kClosed);
      if ((states_[number] & LandmarkScratch::kArrival) != 0) {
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
    const double estimate =
        std::max(landmarks_.Estimate(NumberOf(cell), destination_), goals_.Estimate(cell));
    return (cost + estimate) * keys_per_cost_;
  }

  template <typename Tracer>
  void Expand(Cell cell, std::ptrdiff_t number, Tracer tracer) {
    // Which neighbours gain is hard to predict, so all eight are priced without a branch.
    const TerrainId* terrain = landmarks_.terrain();
    const double so_far = costs_[number];
    std::array<double, 8> offers;
    unsigned gains = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      const std::ptrdiff_t next = number + NumberOf(kStepOrder[i]);
      const StepCost& price = problem_.view.StepCostOf(terrain[next]);
      offers[i] = so_far + (i < 4 ? price.straight : price.diagonal);
      gains |= static_cast<unsigned>(offers[i] < costs_[next]) << i;
    }
    gains &= LegalSteps(problem_.rows, problem_.view.diagonal(), cell);
    for (; gains != 0; gains &= gains - 1) {
      const int i = std::countr_zero(gains);
      Open(cell + kStepOrder[i], offers[i], i, tracer);
    }
  }

  template <typename Tracer>
  void Open(Cell cell, double cost, int step, Tracer tracer) {
    const std::ptrdiff_t number = NumberOf(cell);
    if (costs_[number] == kUnreached) tracer.Record(cell, TraceEvent::kOpened);
    const std::uint8_t state = states_[number];
    costs_[number] = cost;
    states_[number] = (state & LandmarkScratch::kArrival) | LandmarkScratch::kUnqueued | step;
    if ((state & LandmarkScratch::kUnqueued) != 0) return;
    landmarks_.Prefetch(number);
    scratch_.touched.push_back(number + margin_);
    scratch_.unqueued.push_back(PackCell(cell));
  }

  // An estimate usually misses the cache. Working them out only when a bucket runs dry lets many
  // be loaded at once.
  void QueueOpened() {
    for (const std::uint32_t packed : scratch_.unqueued) {
      const Cell cell = UnpackCell(packed);
      const std::ptrdiff_t number = NumberOf(cell);
      states_[number] ^= LandmarkScratch::kUnqueued | LandmarkScratch::kOpen;
      scratch_.queue.Push(KeyOf(cell, costs_[number]), packed);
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
      cell = cell - kStepOrder[states_[NumberOf(cell)] & LandmarkScratch::kStepMask];
    }
    result_.path.push_back(problem_.start);
    std::ranges::reverse(result_.path);
  }

  const Problem& problem_;
  const Landmarks& landmarks_;
  const Landmarks::Destination destination_;
  const GoalSet goals_;
  Budget& budget_;
  LandmarkScratch& scratch_;
  SearchResult& result_;
  const std::ptrdiff_t width_;
  const std::ptrdiff_t margin_;
  const double keys_per_cost_;
  double* costs_ = nullptr;  // These two into the scratch, past its margin.
  std::uint8_t* states_ = nullptr;
};

}  // namespace

void SearchByLandmarks(const Problem& problem, std::span<const Cell> arrivals,
                       const Landmarks& landmarks, SearchContext& context, SearchResult& result) {
  LandmarkSearch search(problem, arrivals, landmarks, context, result);
  WithTracer(problem.options, result, [&](auto tracer) { search.Run(tracer); });
}

}  // namespace wayline::server
