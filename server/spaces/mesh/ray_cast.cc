#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "server/spaces/mesh/mesh_queries.h"

namespace wayline::server {
namespace {

// Where the line meets an edge, as distances from its start.
struct Contact {
  // The part within kMeshEpsilon of the edge, which is long if the two are nearly parallel.
  double from;
  double to;
  double at;  // The crossing itself, or the farther end that is on the line.
};

// Follows a line through every polygon that it touches and that joins the last one there. So at a
// corner it tries the whole fan, and along an edge both sides, with no case for either.
class RayWalk {
 public:
  RayWalk(const MeshView& view, const MeshSpot& start, Point2 to)
      : view_(view),
        start_(start.at()),
        to_(to),
        length_(Distance(start_, to)),
        direction_((to - start_) * (1 / length_)),
        farthest_(start.polygon) {
    entered_.insert(start.polygon);
    pending_.emplace_back(start.polygon, 0);
    while (!pending_.empty()) {
      const auto [polygon, entry] = pending_.back();
      pending_.pop_back();
      Traverse(polygon, entry);
    }
  }

  MeshRay Result() const {
    const Point2 end = clear_ ? to_ : start_ + direction_ * reach_;
    const double walked = clear_ ? length_ : reach_;
    return {.clear = clear_,
            .end = {AtHeight(end, view_.content().HeightAt(farthest_, end)), farthest_},
            .fraction = walked / length_,
            .normal = clear_ ? Point2() : normal_,
            .cost = view_.uniform() ? walked * view_.cheapest_cost() : Cost()};
  }

 private:
  std::optional<Contact> Touch(Point2 a, Point2 b) const {
    const double aside_a = Cross(direction_, a - start_);
    const double aside_b = Cross(direction_, b - start_);
    const double along_a = Dot(direction_, a - start_);
    const double along_b = Dot(direction_, b - start_);
    if (std::min(aside_a, aside_b) > kMeshEpsilon || std::max(aside_a, aside_b) < -kMeshEpsilon)
      return std::nullopt;
    const auto nearest = [&](double aside, double along) {
      const double within = std::clamp(aside, -kMeshEpsilon, kMeshEpsilon);
      return within == aside ? along
                             : along + (along_b - along_a) * (within - aside) / (aside_b - aside_a);
    };
    const double first = nearest(aside_a, along_a);
    const double second = nearest(aside_b, along_b);
    Contact contact = {std::min(first, second), std::max(first, second), (first + second) / 2};
    const bool on_a = std::abs(aside_a) <= kMeshEpsilon;
    const bool on_b = std::abs(aside_b) <= kMeshEpsilon;
    if (on_a || on_b) contact.at = std::max(on_a ? along_a : -HUGE_VAL, on_b ? along_b : -HUGE_VAL);
    return contact;
  }

  void Traverse(PolygonId id, double entry) {
    const WalkablePolygon& polygon = view_.mesh()[id];
    double exit = entry;
    for (std::uint32_t i = 0; i < polygon.corners.size(); ++i) {
      const MeshCorner& corner = polygon.corners[i];
      const Point2 next = polygon.corners[polygon.Next(i)].at;
      const std::optional<Contact> touch = Touch(corner.at, next);
      if (!touch || touch->to < entry - kMeshEpsilon) continue;
      exit = std::max(exit, touch->to);
      if (std::min(touch->at, length_) > reach_) {
        reach_ = std::min(touch->at, length_);
        farthest_ = id;
      }
      if (touch->from > length_ + kMeshEpsilon) continue;
      const PolygonId across = view_.Across(corner);
      if (across == kNoPolygon) {
        NoteWall(next - corner.at, touch->at);
      } else if (entered_.insert(across).second) {
        pending_.emplace_back(across, std::max(entry, touch->from));
      }
    }
    exit = std::min(exit, length_);
    clear_ = clear_ || exit >= length_ - kMeshEpsilon;
    if (view_.uniform() || exit <= entry) return;
    tolls_.push_back({entry, view_.CostOf(polygon.terrain), true});
    tolls_.push_back({exit, view_.CostOf(polygon.terrain), false});
  }

  // Keeps the farthest wall, and at a corner the one that faces the line more squarely.
  void NoteWall(Point2 edge, double at) {
    const Point2 normal = Point2{-edge.z, edge.x} * (1 / Length(edge));
    if (Dot(normal, direction_) >= 0 || at < wall_at_ - 4 * kMeshEpsilon) return;
    if (at > wall_at_ + 4 * kMeshEpsilon || Dot(normal, direction_) < Dot(normal_, direction_))
      normal_ = normal;
    wall_at_ = std::max(wall_at_, at);
  }

  double Cost() const {
    std::vector<Toll> tolls = tolls_;
    std::ranges::sort(tolls, {}, &Toll::at);
    std::multiset<double> costs;
    double total = 0;
    double at = 0;
    for (const Toll& toll : tolls) {
      if (!costs.empty()) total += (toll.at - at) * *costs.begin();
      at = toll.at;
      if (toll.begins) {
        costs.insert(toll.cost);
      } else {
        costs.erase(costs.find(toll.cost));
      }
    }
    return total;
  }

  // Where a polygon's cost begins or ends to be on offer.
  struct Toll {
    double at;
    double cost;
    bool begins;
  };

  const MeshView& view_;
  const Point2 start_;
  const Point2 to_;
  const double length_;
  const Point2 direction_;

  absl::flat_hash_set<PolygonId> entered_;
  std::vector<std::pair<PolygonId, double>> pending_;  // With where the line enters each.
  std::vector<Toll> tolls_;
  bool clear_ = false;
  double reach_ = 0;
  PolygonId farthest_;
  double wall_at_ = -HUGE_VAL;
  Point2 normal_ = direction_ * -1;
};

}  // namespace

MeshRay CastRay(const MeshView& view, const MeshSpot& from, Point2 to) {
  if (Distance(from.at(), to) == 0) return {.clear = true, .end = from, .fraction = 1};
  return RayWalk(view, from, to).Result();
}

}  // namespace wayline::server
