#include "server/algorithms/paths/auto/bucket_astar.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <vector>

#include "server/search/bucket_queue.h"
#include "server/search/goal_set.h"
#include "server/search/wave.h"

namespace wayline::server {
namespace {

// Positions in one bucket are taken in any order, and one that is then reached more cheaply is
// expanded again. Narrower buckets make that rarer, and cost more to step through.
constexpr double kBucketsPerCheapestStep = 2;

// What a search knows of one tile's cells.
struct CostPage {
  // A cell's state holds these, and the direction of the step into it.
  static constexpr std::uint8_t kDirectionMask = 7;
  static constexpr std::uint8_t kOpen = 8;
  static constexpr std::uint8_t kArrival = 16;

  std::array<double, kTileCells> costs;
  std::array<std::uint8_t, kTileCells> states;
  const TerrainId* terrain;
  int tile;
};

// A tile borrows a page when the search first reaches it, so memory follows the search.
class CostPages {
 public:
  void Reset(const CellTiles& cells) {
    GiveBack();
    cells_ = &cells;
    across_ = cells.tiling().across();
    if (std::ssize(by_tile_) < cells.tiling().count()) by_tile_.resize(cells.tiling().count());
  }

  CostPage& Of(Cell cell) {
    const int tile = (cell.y >> 5) * across_ + (cell.x >> 5);
    return by_tile_[tile] != nullptr ? *by_tile_[tile] : Lend(tile);
  }
  std::span<const std::unique_ptr<CostPage>> lent() const { return {pool_.data(), lent_}; }

  void Trim() {
    constexpr std::size_t kKeptPages = 512;
    GiveBack();
    pool_.resize(std::min(pool_.size(), kKeptPages));
  }
  std::size_t bytes() const { return pool_.size() * sizeof(CostPage) + BytesOf(by_tile_); }

 private:
  void GiveBack() {
    for (const auto& page : lent()) by_tile_[page->tile] = nullptr;
    lent_ = 0;
  }

  [[gnu::noinline]] CostPage& Lend(int tile) {
    if (lent_ == pool_.size()) pool_.push_back(std::make_unique<CostPage>());
    CostPage& page = *pool_[lent_++];
    page.costs.fill(kUnreached);
    page.states.fill(0);
    page.terrain = cells_->tile(tile).data();
    page.tile = tile;
    return *(by_tile_[tile] = &page);
  }

  const CellTiles* cells_ = nullptr;
  int across_ = 0;
  std::vector<CostPage*> by_tile_;
  std::vector<std::unique_ptr<CostPage>> pool_;
  std::size_t lent_ = 0;
};

struct BucketScratch {
  void Trim() {
    pages.Trim();
    queue.Trim();
  }
  std::size_t bytes() const { return pages.bytes() + queue.bytes(); }

  CostPages pages;
  BucketQueue queue;
};

template <typename Tracer>
class BucketAStar {
 public:
  BucketAStar(const Problem& problem, std::span<const Cell> arrivals, SearchContext& context,
              SearchResult& result, Tracer tracer)
      : problem_(problem),
        space_(problem.space()),
        goals_(problem),
        budget_(context.budget),
        pages_(context.workspace.Get<BucketScratch>().pages),
        queue_(context.workspace.Get<BucketScratch>().queue),
        result_(result),
        tracer_(tracer),
        keys_per_cost_(kBucketsPerCheapestStep / problem.view.cheapest_step().straight) {
    pages_.Reset(problem.view.cells());
    for (const Cell arrival : arrivals) {
      pages_.Of(arrival).states[Tiling::OffsetOf(arrival)] = CostPage::kArrival;
    }
  }

  [[gnu::flatten]] bool Run(std::uint64_t patience) {
    queue_.Reset(KeyOf(problem_.start, 0));
    Open(pages_.Of(problem_.start), problem_.start, 0, 0);
    std::optional<Cell> best;
    double best_cost = kUnreached;
    std::uint64_t last_key = std::numeric_limits<std::uint64_t>::max();
    while (!queue_.empty()) {
      const Cell cell = PackedCell::FromBits(queue_.Pop()).Unpack();
      if (queue_.key() > last_key) break;
      CostPage& page = pages_.Of(cell);
      const int offset = Tiling::OffsetOf(cell);
      if ((page.states[offset] & CostPage::kOpen) == 0) continue;
      page.states[offset] ^= CostPage::kOpen;
      tracer_.Record(cell, TraceEvent::kClosed);
      if ((page.states[offset] & CostPage::kArrival) != 0) {
        // The rest of this bucket may still lead to a cheaper arrival.
        if (page.costs[offset] < best_cost) {
          best = cell;
          best_cost = page.costs[offset];
          last_key = queue_.key();
        }
      } else if (patience-- == 0) {
        return false;
      } else if (budget_.Expand()) {
        Expand(page, cell);
      } else {
        StopForBudget();
        return true;
      }
    }
    if (best) {
      Finish(Outcome::kFound, *best);
    } else {
      result_.reason = Reason::kUnreachable;
    }
    return true;
  }

 private:
  std::int64_t KeyOf(Cell cell, double cost) const {
    return (cost + goals_.Estimate(cell)) * keys_per_cost_;
  }

  double PriceOf(TerrainId entered, int direction) const {
    const StepCost& price = problem_.view.StepCostOf(entered);
    return direction % 2 == 0 ? price.straight : price.diagonal;
  }

  void Expand(CostPage& page, Cell cell) {
    const unsigned legal = space_.StepsFrom(cell);
    const int offset = Tiling::OffsetOf(cell);
    const double so_far = page.costs[offset];
    const auto at_edge = [](int at) { return (at + 1) % kTileSide <= 1; };
    if (at_edge(cell.x) || at_edge(cell.y) || problem_.view.has_added_costs()) {
      return ForEachDirection(legal, [&](int direction) {
        const Cell next = cell + kSteps[direction];
        CostPage& beside = pages_.Of(next);
        const int there = Tiling::OffsetOf(next);
        const double offer = so_far + space_.Price(next, direction);
        if (offer < beside.costs[there]) Open(beside, next, offer, direction);
      });
    }
    // Which neighbours gain is hard to predict, so all eight are priced without a branch.
    std::array<double, 8> offers;
    unsigned gains = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      const int there = offset + kSteps[i].y * kTileSide + kSteps[i].x;
      offers[i] = so_far + PriceOf(page.terrain[there], i);
      gains |= static_cast<unsigned>(offers[i] < page.costs[there]) << i;
    }
    ForEachDirection(gains & legal, [&](int i) { Open(page, cell + kSteps[i], offers[i], i); });
  }

  void Open(CostPage& page, Cell cell, double cost, int direction) {
    const int offset = Tiling::OffsetOf(cell);
    if (page.costs[offset] == kUnreached) tracer_.Record(cell, TraceEvent::kOpened);
    page.costs[offset] = cost;
    page.states[offset] = (page.states[offset] & CostPage::kArrival) | CostPage::kOpen | direction;
    queue_.Push(KeyOf(cell, cost), PackedCell(cell).bits());
  }

  [[gnu::noinline]] void StopForBudget() {
    result_.reason = Reason::kBudget;
    if (!problem_.options.partial) return;
    Cell best = problem_.start;
    std::pair best_rank(goals_.Remoteness(best), 0.0);
    for (const auto& page : pages_.lent()) {
      const Rect area = problem_.view.cells().tiling().Area(page->tile);
      for (int offset = 0; offset < kTileCells; ++offset) {
        if (page->costs[offset] == kUnreached) continue;
        const Cell cell = {area.x + offset % kTileSide, area.y + offset / kTileSide};
        if (const std::pair rank(goals_.Remoteness(cell), page->costs[offset]); rank < best_rank) {
          best = cell;
          best_rank = rank;
        }
      }
    }
    Finish(Outcome::kPartial, best);
  }

  void Finish(Outcome outcome, Cell end) {
    result_.outcome = outcome;
    result_.optimal = outcome == Outcome::kFound;
    for (Cell cell = end; cell != problem_.start;) {
      result_.path.push_back(cell);
      cell =
          cell - kSteps[pages_.Of(cell).states[Tiling::OffsetOf(cell)] & CostPage::kDirectionMask];
    }
    result_.path.push_back(problem_.start);
    std::ranges::reverse(result_.path);
  }

  const Problem& problem_;
  const Space space_;
  const GoalSet goals_;
  Budget& budget_;
  CostPages& pages_;
  BucketQueue& queue_;
  SearchResult& result_;
  Tracer tracer_;
  const double keys_per_cost_;
};

}  // namespace

bool SearchByBuckets(const Problem& problem, std::span<const Cell> arrivals, SearchContext& context,
                     SearchResult& result, std::uint64_t patience) {
  bool settled = false;
  WithTracer(problem.options, result, [&](auto tracer) {
    settled = BucketAStar(problem, arrivals, context, result, tracer).Run(patience);
  });
  return settled;
}

}  // namespace wayline::server
