#include "server/index/landmarks.h"

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/index/bucket_queue.h"

namespace wayline::server {
namespace {

// Floats hold every whole number up to this.
constexpr double kMostUnits = 1 << 24;

// Dijkstra's algorithm over the whole map, with step costs rounded down to whole units. Rounding
// the steps, and not the sums, is what keeps the estimates consistent.
class Flood {
 public:
  static constexpr std::uint64_t kUnflooded = std::numeric_limits<std::uint64_t>::max();

  Flood(const MapView& view, BuildBudget& budget)
      : view_(view),
        terrain_(view.cells().Read({0, 0, view.width(), view.height()})),
        budget_(budget),
        width_(view.width()) {
    steps_.reserve(width_ * view.height());
    for (int y = 0; y < view.height(); ++y) {
      for (int x = 0; x < width_; ++x) {
        std::uint8_t legal = 0;
        for (int i = 0; i < 8 && view.open().Test({x, y}); ++i) {
          legal |= CanStep(view.open(), view.diagonal(), {x, y}, kSteps[i]) ? 1 << i : 0;
        }
        steps_.push_back(legal);
      }
    }
  }

  void SetUnit(double unit) {
    for (int id = 0; id < view_.snapshot()->content->legend().size(); ++id) {
      if (!std::isfinite(view_.CostOf(id))) continue;
      const auto [straight, diagonal] = view_.StepCostOf(id);
      prices_[id] = {static_cast<std::uint64_t>(straight / unit),
                     static_cast<std::uint64_t>(diagonal / unit)};
    }
    // No step is shorter than a bucket is wide, so order within a bucket does not matter.
    const auto cheapest = static_cast<std::uint64_t>(view_.cheapest_step().straight / unit);
    bucket_bits_ = std::bit_width(cheapest | 1) - 1;
  }

  // Finds the costs from the landmark or, if Inward, to it. On false the build must stop.
  template <bool Inward>
  bool Run(Cell landmark) {
    std::array<std::ptrdiff_t, 8> offsets = {};
    for (int i = 0; i < 8; ++i) offsets[i] = kSteps[i].y * width_ + kSteps[i].x;
    costs_.assign(steps_.size(), kUnflooded);
    pending_ = steps_;
    costs_[landmark.y * width_ + landmark.x] = 0;
    queue_.Reset(0);
    queue_.Push(0, landmark.y * width_ + landmark.x);
    while (!queue_.empty()) {
      if (!budget_.Work(10)) return false;
      const std::ptrdiff_t cell = queue_.Pop();
      const std::uint64_t so_far = costs_[cell];
      for (unsigned legal = std::exchange(pending_[cell], 0); legal != 0; legal &= legal - 1) {
        const int i = std::countr_zero(legal);
        const std::ptrdiff_t next = cell + offsets[i];
        const std::uint64_t cost = so_far + prices_[terrain_[Inward ? cell : next]][i % 2];
        if (cost >= costs_[next]) continue;
        costs_[next] = cost;
        queue_.Push(cost >> bucket_bits_, next);
      }
    }
    return true;
  }

  const std::vector<std::uint64_t>& costs() const { return costs_; }

 private:
  const MapView& view_;
  std::vector<TerrainId> terrain_;
  BuildBudget& budget_;
  std::ptrdiff_t width_;
  std::vector<std::uint8_t> steps_;    // By cell: a bit for each legal one of kSteps.
  std::vector<std::uint8_t> pending_;  // The same, until the cell is expanded.
  std::vector<std::uint64_t> costs_;
  std::array<std::array<std::uint64_t, 2>, kMaxTerrains> prices_ = {};  // Straight, diagonal.
  int bucket_bits_ = 0;
  BucketQueue queue_;
};

std::vector<Cell> LargestRegion(const MapView& view) {
  const Regions& regions = view.passability().regions();
  const auto for_each_open = [&](auto visit) {
    for (int y = 0; y < view.height(); ++y) {
      for (int x = 0; x < view.width(); ++x) {
        if (view.open().Test({x, y})) visit(Cell{x, y}, regions.Of({x, y}));
      }
    }
  };
  absl::flat_hash_map<Regions::Id, std::size_t> sizes;
  std::size_t most = 0;
  Regions::Id largest = 0;
  for_each_open([&](Cell /*cell*/, Regions::Id region) {
    if (++sizes[region] <= most) return;
    ++most;
    largest = region;
  });
  std::vector<Cell> cells;
  for_each_open([&](Cell cell, Regions::Id region) {
    if (region == largest) cells.push_back(cell);
  });
  return cells;
}

// The cells nearest to evenly spaced points on the edge of their bounding box, corners first.
std::vector<Cell> AroundTheEdge(std::span<const Cell> cells, int count) {
  const auto [left, right] = std::ranges::minmax(cells, {}, &Cell::x);
  const auto [top, bottom] = std::ranges::minmax(cells, {}, &Cell::y);
  const auto share = [](double along) { return std::clamp(along, 0.0, 1.0); };
  std::vector<Cell> chosen;
  for (int i = 0; i < count; ++i) {
    const double sides = 4.0 * i / count;
    const Cell point = {
        static_cast<int>(std::lerp(left.x, right.x, share(sides) - share(sides - 2))),
        static_cast<int>(std::lerp(top.y, bottom.y, share(sides - 1) - share(sides - 3)))};
    chosen.push_back(
        std::ranges::min(cells, {}, [&](Cell cell) { return SquaredDistance(cell, point); }));
  }
  return chosen;
}

}  // namespace

std::unique_ptr<const Landmarks> Landmarks::Build(const MapView& view, BuildBudget& budget) {
  auto built = std::make_unique<Landmarks>();
  built->width_ = view.width();
  const std::size_t cells = built->width_ * view.height();
  const auto lines_for = [&](int pairs) { return (cells * pairs + 3) / 4; };
  int& pairs = built->pairs_;
  pairs = kMaxLandmarks / 2;
  while (pairs > 0 && !budget.Fits(lines_for(pairs) * sizeof(CacheLine))) --pairs;
  if (pairs == 0) return nullptr;
  const std::vector<Cell> region = LargestRegion(view);
  if (region.empty()) return nullptr;
  const std::vector<Cell> landmarks = AroundTheEdge(region, 2 * pairs);
  built->first_landmark_ = landmarks.front();

  // One coarse flood sizes the unit, a power of two so that scaling by it is exact. A cost that is
  // too large all the same is capped, which leaves the estimates consistent.
  Flood flood(view, budget);
  const double coarse_unit = view.cheapest_step().straight / 4;
  flood.SetUnit(coarse_unit);
  if (!flood.Run<false>(landmarks.front())) return nullptr;
  std::uint64_t farthest = 1;
  for (const std::uint64_t cost : flood.costs()) {
    if (cost != Flood::kUnflooded) farthest = std::max(farthest, cost);
  }
  built->unit_ = std::exp2(std::ceil(std::log2(2 * coarse_unit * farthest / kMostUnits)));
  flood.SetUnit(built->unit_);

  built->lines_.resize(lines_for(pairs));
  auto* rows = reinterpret_cast<Pair*>(built->lines_.data());
  for (int column = 0; column < 4 * pairs; ++column) {
    const bool inward = column % 2 == 0;
    const Cell landmark = landmarks[column / 2];
    if (!(inward ? flood.Run<true>(landmark) : flood.Run<false>(landmark))) return nullptr;
    for (const Cell cell : region) {
      const std::ptrdiff_t number = cell.y * built->width_ + cell.x;
      const float units = std::min<double>(flood.costs()[number], kMostUnits);
      rows[number * pairs + column / 4][column % 4] = inward ? units : -units;
    }
  }
  return built;
}

Landmarks::Destination Landmarks::Toward(std::span<const Cell> goals) const {
  Destination destination = {};
  for (int i = 0; i < pairs_; ++i) {
    Pair most = Pair{} - std::numeric_limits<float>::infinity();
    for (const Cell goal : goals) {
      const Pair pair = RowOf(goal.y * width_ + goal.x)[i];
      most = most > pair ? most : pair;
    }
    destination.pairs[i] = most;
  }
  return destination;
}

}  // namespace wayline::server
