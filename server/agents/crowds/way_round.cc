#include "server/agents/crowds/way_round.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <queue>
#include <tuple>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_set.h"

namespace wayline::server::crowds {
namespace {

constexpr std::size_t kMostLatticePoints = 20'000;
constexpr std::size_t kBytesPerLatticePoint = 256;

struct LatticePoint {
  Footing footing;
  double length = 0;  // From the start.
  std::size_t parent = 0;
};

// Leaves out each point that its neighbours can do without.
void AppendCorners(const std::vector<LatticePoint>& points, std::size_t last, double storey,
                   WalkFunction walk, std::vector<Spot>& corners) {
  std::vector<Footing> trail;
  for (std::size_t i = last; i != 0; i = points[i].parent) trail.push_back(points[i].footing);
  std::ranges::reverse(trail);
  Footing anchor = points[0].footing;
  for (std::size_t i = 0; i < trail.size(); ++i) {
    if (i + 1 < trail.size()) {
      const std::optional<Footing> end = walk(anchor, trail[i + 1].at);
      if (end && std::abs(end->level - trail[i + 1].level) < storey) continue;
    }
    anchor = trail[i];
    corners.push_back(anchor.spot());
  }
}

}  // namespace

// A* over a square lattice. Its spacing is a power of two, so the middles of doors lie on it. A
// step is tested only when its end comes off the heap, which spares most of the tests.
bool AppendWayRound(const Ground& ground, const WayRoundQuery& query, WalkFunction walk,
                    Budget& budget, std::vector<Spot>& corners) {
  const double spacing = std::exp2(std::ceil(std::log2(query.spacing)));
  const double storey = ground.traits().storey;
  const auto index = [&](double coordinate) { return std::llround(coordinate / spacing); };
  const auto key = [&](Vector2 at, double level) {
    return std::tuple(index(at.x), index(at.y), std::llround(level / storey));
  };

  std::vector<LatticePoint> points = {{.footing = query.start}};
  absl::flat_hash_set<std::tuple<std::int64_t, std::int64_t, std::int64_t>> reached;
  using Offer = std::tuple<double, std::uint32_t, int>;  // Estimate, point, and step from it.
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  const auto end_of = [&](const Footing& from, int step) {
    return Vector2{(index(from.at.x) + kSteps[step].x) * spacing,
                   (index(from.at.y) + kSteps[step].y) * spacing};
  };

  const std::size_t reserved_before = budget.reserved();
  const absl::Cleanup give_back = [&] { budget.Reuse(budget.reserved() - reserved_before); };

  while (points.size() < kMostLatticePoints && budget.Expand()) {
    if (points.size() % 1024 == 0 && !budget.Reserve(1024 * kBytesPerLatticePoint)) break;
    const LatticePoint newest = points.back();
    const Footing& here = newest.footing;
    const double left = Length(query.target.at - here.at);
    if (std::abs(here.level - query.target.level) < storey &&
        ((left <= query.range && ground.Walk(here, query.target.at, 0)) ||
         (left <= 2 * spacing && walk(here, query.target.at)))) {
      AppendCorners(points, points.size() - 1, storey, walk, corners);
      return true;
    }
    for (int step = 0; step < 8; ++step) {
      const Vector2 to = end_of(here, step);
      if (reached.contains(key(to, here.level))) continue;
      offers.emplace(newest.length + Length(to - here.at) + Length(query.target.at - to),
                     points.size() - 1, step);
    }
    for (const std::size_t before = points.size(); points.size() == before; offers.pop()) {
      if (offers.empty()) return false;
      const auto [estimate, parent, step] = offers.top();
      const LatticePoint from = points[parent];
      const Vector2 to = end_of(from.footing, step);
      if (reached.contains(key(to, from.footing.level))) continue;
      const std::optional<Footing> end = walk(from.footing, to);
      if (!end || !reached.insert(key(to, end->level)).second) continue;
      points.push_back({*end, from.length + Length(to - from.footing.at), parent});
    }
  }
  return false;
}

}  // namespace wayline::server::crowds
