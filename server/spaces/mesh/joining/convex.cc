#include <algorithm>
#include <optional>
#include <utility>

#include "server/spaces/mesh/joining/steps.h"

namespace wayline::server::joining {
namespace {

// A loop with the points of its corners.
class Shape {
 public:
  Shape(const Loop& loop, const Plan& plan) : loop_(loop), plan_(plan) {}

  // The middle one, so that a long dented edge is halved.
  std::optional<std::size_t> FindDent() const {
    std::vector<std::size_t> dents;
    for (std::size_t i = 0; i < loop_.size(); ++i) {
      const Point2 in = At(i) - At(i + loop_.size() - 1);
      const Point2 out = At(i + 1) - At(i);
      const double turn = Cross(in, out);
      if (turn < 0 && turn < -plan_.rounding * (Length(in) + Length(out))) dents.push_back(i);
    }
    if (dents.empty()) return std::nullopt;
    return dents[dents.size() / 2];
  }

  // The corner to cut to from a dent at the first corner: the one most squarely opposite that can
  // be seen. A loop that welding has twisted may have none.
  std::optional<std::size_t> FindCut() const {
    constexpr int kMostTries = 32;
    const auto unit = [](Point2 direction) { return direction * (1 / Length(direction)); };
    const Point2 in = unit(At(0) - At(loop_.size() - 1));
    const Point2 out = unit(At(1) - At(0));
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t i = 2; i + 1 < loop_.size(); ++i) {
      const Point2 cut = unit(At(i) - At(0));
      const double left_of_in = Cross(in, cut);
      const double left_of_out = Cross(out, cut);
      if (left_of_in > 0 || left_of_out > 0)
        ranked.emplace_back(std::min(left_of_in, left_of_out), i);
    }
    for (int tries = 0; tries < kMostTries && !ranked.empty(); ++tries) {
      const auto best = std::ranges::max_element(ranked);
      if (Sees(best->second)) return best->second;
      ranked.erase(best);
    }
    return std::nullopt;
  }

 private:
  Point2 At(std::size_t corner) const { return plan_.sites[loop_[corner % loop_.size()].site]; }

  bool Sees(std::size_t corner) const {
    const Point2 from = At(0);
    const Point2 to = At(corner);
    const auto parts = [](Point2 a, Point2 b, Point2 c, Point2 d) {
      return Cross(b - a, c - a) * Cross(b - a, d - a) < 0;
    };
    for (std::size_t i = 1; i < loop_.size(); ++i) {
      if (i != corner && DistanceToSegment(from, to, At(i)) <= plan_.rounding) return false;
      const bool shares_an_end = i == corner || i + 1 == corner || i + 1 == loop_.size();
      if (!shares_an_end && parts(from, to, At(i), At(i + 1)) && parts(At(i), At(i + 1), from, to))
        return false;
    }
    return true;
  }

  const Loop& loop_;
  const Plan& plan_;
};

// Uses up `pending`.
void AddConvexParts(std::vector<Loop>& pending, std::uint32_t origin, const Plan& plan,
                    Rings& rings) {
  while (!pending.empty()) {
    Loop loop = std::move(pending.back());
    pending.pop_back();
    if (WidthOf(loop, plan.sites) <= 0) continue;
    const Shape shape(loop, plan);
    const std::optional<std::size_t> dent = shape.FindDent();
    if (!dent) {
      rings.Add(loop, origin);
      continue;
    }
    std::rotate(loop.begin(), loop.begin() + *dent, loop.end());
    if (const std::optional<std::size_t> cut = shape.FindCut()) {
      pending.emplace_back(loop.begin(), loop.begin() + *cut + 1);
      loop.erase(loop.begin() + 1, loop.begin() + *cut);
    } else {
      loop.erase(loop.begin());
    }
    pending.push_back(std::move(loop));
  }
}

}  // namespace

Rings MakeConvex(const Rings& rings, const Matching& matching, const Plan& plan) {
  Rings convex;
  std::vector<Loop> pending;
  for (std::uint32_t ring = 0; ring < rings.size(); ++ring) {
    Loop& loop = pending.emplace_back();
    loop.reserve(rings[ring].size());
    const std::uint32_t end = rings.FirstEdgeOf(ring + 1);
    for (std::uint32_t edge = rings.FirstEdgeOf(ring), before = end - 1; edge < end;
         before = edge++) {
      const bool joins = matching.twins[before] != kNoEdge || matching.twins[edge] != kNoEdge;
      if (joins || !rings.From(edge).inserted) loop.push_back(rings.From(edge));
    }
    AddConvexParts(pending, rings.OriginOf(ring), plan, convex);
  }
  return convex;
}

}  // namespace wayline::server::joining
