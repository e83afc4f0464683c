#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <queue>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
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
    pending_.emplace(0, start.polygon);
    while (!pending_.empty()) {
      const auto [entry, polygon] = pending_.top();
      pending_.pop();
      if (entered_.try_emplace(polygon, stretches_.size()).second) Traverse(polygon, entry);
    }
  }

  // Of the polygons that hold the end of a clear line, ends in the one nearest to that height.
  void EndNear(double height) {
    double least = HUGE_VAL;
    for (const MeshStretch& stretch : stretches_) {
      if (stretch.end < length_ - kMeshEpsilon) continue;
      const double gap = std::abs(view_.content().HeightAt(stretch.polygon, to_) - height);
      if (gap >= least) continue;
      least = gap;
      farthest_ = stretch.polygon;
    }
  }

  // Goes back from the end, which leaves out the ground that only leads to another storey.
  std::vector<MeshStretch> Ground() const {
    std::vector<double> limits(stretches_.size(), -HUGE_VAL);
    std::vector<std::pair<PolygonId, double>> pending = {{farthest_, length_}};
    while (!pending.empty()) {
      const auto [id, limit] = pending.back();
      pending.pop_back();
      const auto entered = entered_.find(id);
      if (entered == entered_.end() || limit <= limits[entered->second]) continue;
      limits[entered->second] = limit;
      const WalkablePolygon& polygon = view_.mesh()[id];
      for (std::uint32_t i = 0; i < polygon.corners.size(); ++i) {
        const MeshCorner& corner = polygon.corners[i];
        const std::optional<Contact> touch = Touch(corner.at, polygon.corners[polygon.Next(i)].at);
        if (touch && touch->from <= limit + kMeshEpsilon && touch->to >= -kMeshEpsilon) {
          pending.emplace_back(corner.across, std::min(limit, touch->to));
        }
      }
    }
    std::vector<MeshStretch> ground;
    for (std::size_t i = 0; i < stretches_.size(); ++i) {
      MeshStretch stretch = stretches_[i];
      stretch.end = std::min(stretch.end, limits[i]);
      if (stretch.end > stretch.begin) ground.push_back(stretch);
    }
    return ground;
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
      } else if (!entered_.contains(across)) {
        pending_.emplace(std::max(entry, touch->from), across);
      }
    }
    exit = std::min(exit, length_);
    clear_ = clear_ || exit >= length_ - kMeshEpsilon;
    stretches_.push_back({id, entry, exit});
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
    std::vector<Toll> tolls;
    for (const MeshStretch& stretch : Ground()) {
      const double cost = view_.CostOf(view_.mesh()[stretch.polygon].terrain);
      tolls.insert(tolls.end(), {{stretch.begin, cost, true}, {stretch.end, cost, false}});
    }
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

  absl::flat_hash_map<PolygonId, std::size_t> entered_;  // With their places in `stretches_`.
  // By where the line enters each. One that lies along the line can be entered at several places.
  using Entry = std::pair<double, PolygonId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> pending_;
  std::vector<MeshStretch> stretches_;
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

MeshRay CastRay(const MeshView& view, const MeshSpot& from, Point3 to,
                std::vector<MeshStretch>* ground) {
  if (ground != nullptr) ground->clear();
  if (Distance(from.at(), FromAbove(to)) == 0) return CastRay(view, from, from.at());
  RayWalk walk(view, from, FromAbove(to));
  walk.EndNear(to.y);
  if (ground != nullptr) *ground = walk.Ground();
  return walk.Result();
}

}  // namespace wayline::server
