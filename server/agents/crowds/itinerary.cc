#include "server/agents/crowds/itinerary.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/search/workspace.h"

namespace wayline::server::crowds {
namespace {

// How far ahead of a unit its aim may be. Where costs differ, it has to keep close to its way.
constexpr double kHorizonOnOneCost = 32;
constexpr double kHorizonOnMixedCosts = 3;

// Shares of a disc's clearance. To keep an aim takes less than to choose one, since a disc slides
// round a corner.
constexpr double kToChoose = kSnug;
constexpr double kToKeep = 0.4;

double DearestOnLine(const Ground& ground, const Footing& from, Vector2 to) {
  const int samples = std::clamp(static_cast<int>(3 * Length(to - from.at)), 1, 32);
  std::optional<Footing> here = from;
  double dearest = ground.CostAt(from);
  for (int i = 1; i <= samples && here; ++i) {
    here = ground.Walk(*here, from.at + (to - from.at) * (1.0 * i / samples), 0);
    if (here) dearest = std::max(dearest, ground.CostAt(*here));
  }
  return dearest;
}

}  // namespace

Itinerary::Itinerary(Way way) : way_(std::move(way)) {
  if (!empty()) Begin(0);
}

std::size_t Itinerary::bytes() const {
  std::size_t sum = BytesOf(way_, marks_);
  for (const Stretch& stretch : way_) sum += BytesOf(stretch.points) + stretch.link.size();
  return sum;
}

void Itinerary::Begin(std::size_t stretch) {
  stretch_ = stretch;
  diverted_until_ = 0;
  Measure();
  AimAt(0);
}

void Itinerary::Measure() {
  beyond_ = 0;
  marks_.assign(1, 0);
  for (std::size_t stretch = stretch_; stretch < way_.size(); ++stretch) {
    const std::vector<Spot>& points = way_[stretch].points;
    for (std::size_t i = 1; i < points.size(); ++i) {
      const double leg = Length(points[i].at - points[i - 1].at);
      if (stretch == stretch_) {
        marks_.push_back(marks_.back() + leg);
      } else {
        beyond_ += leg;
      }
    }
  }
}

std::size_t Itinerary::PointAfter(double along) const {
  return std::upper_bound(marks_.begin(), marks_.end() - 1, along) - marks_.begin();
}

Spot Itinerary::At(double along) const {
  const std::vector<Spot>& points = way_[stretch_].points;
  if (along >= marks_.back()) return points.back();
  const std::size_t next = PointAfter(along);
  const Spot& from = points[next - 1];
  const Spot& to = points[next];
  const double share = (along - marks_[next - 1]) / (marks_[next] - marks_[next - 1]);
  return {from.at + (to.at - from.at) * share, from.level + (to.level - from.level) * share};
}

void Itinerary::AimAt(double along) {
  along_ = std::clamp(along, 0.0, marks_.back());
  aim_ = At(along_);
}

bool Itinerary::Sees(const Follower& follower, double along, double share_of_clearance) const {
  const Spot spot = At(along);
  const double clearance = follower.ground.Clearance(follower.radius) * share_of_clearance;
  const std::optional<Footing> end = follower.ground.Walk(follower.footing, spot.at, clearance);
  return end && std::abs(end->level - spot.level) < follower.traits.storey;
}

void Itinerary::Advance(const Follower& follower, double room) {
  const Ground& ground = follower.ground;
  const double last = std::min(along_ + room, marks_.back());
  const auto can_cut_to = [&](double along) {
    if (!Sees(follower, along, kToChoose)) return false;
    if (follower.traits.one_cost) return true;
    const Vector2 to = At(along).at;
    const std::optional<Footing> end = ground.Walk(follower.footing, to, 0);
    const double dearest = DearestOnLine(ground, follower.footing, to);
    return (end && dearest <= ground.CostAt(*end)) ||
           dearest <= DearestOnLine(ground, follower.footing, aim_.at);
  };
  if (last <= along_) return;
  if (can_cut_to(last)) return AimAt(last);
  for (double stride = follower.radius; along_ + stride < last && can_cut_to(along_ + stride);
       stride *= 2) {
    AimAt(along_ + stride);
  }
}

bool Itinerary::Look(const Follower& follower) {
  const double before = along_;
  const Vector2 to_aim = aim_.at - follower.footing.at;
  const double horizon =
      (follower.traits.one_cost ? kHorizonOnOneCost : kHorizonOnMixedCosts) + follower.radius;
  const double next_corner = marks_[PointAfter(along_)];
  if (!diverted() && !AimsAtEndOfStretch()) {
    const double lead = Dot(to_aim, UnitVector(At(next_corner).at - aim_.at));
    Advance(follower, horizon - std::max(0.0, lead));
  }
  if (along_ > before) return true;
  if (Length(to_aim) <= follower.radius / 4) {
    const double onward = std::min(next_corner, along_ + horizon);
    AimAt(onward);
    return Sees(follower, onward, kToKeep);
  }
  if (Sees(follower, along_, kToKeep)) return true;

  for (double back = follower.radius; along_ > 0 && back < 2 * horizon; back *= 2) {
    AimAt(along_ - back);
    if (!Sees(follower, along_, kToChoose)) continue;
    for (int pass = 0; pass < 2 && !diverted(); ++pass) Advance(follower, back);
    return true;
  }
  return false;
}

void Itinerary::MoveEnd(const Spot& end) {
  const bool aimed_at_end = link().empty() && AimsAtEndOfStretch();
  std::vector<Spot>& points = way_.back().points;
  points.push_back(end);
  Measure();
  if (aimed_at_end) AimAt(marks_.back());
}

void Itinerary::Divert(std::vector<Spot> corners, double rejoin) {
  std::vector<Spot>& points = way_[stretch_].points;
  corners.push_back(Ahead(rejoin));
  const std::size_t rejoining = corners.size() - 1;
  corners.insert(corners.end(), points.begin() + PointAfter(along_ + rejoin), points.end());
  points = std::move(corners);
  Begin(stretch_);
  diverted_until_ = marks_[rejoining];
}

}  // namespace wayline::server::crowds
