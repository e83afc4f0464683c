#include "server/algorithms/mesh/corridor.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "server/index/mesh_sight/orientation.h"

namespace wayline::server {
namespace {

// For each unit of length from the portal to the next. A hop costs the same whatever its length.
double PriceAfter(const MeshView& view, const Portal& portal) {
  return portal.hop != nullptr ? 0 : view.CostOf(view.mesh()[portal.onward].terrain);
}

// Puts the crossings between the first portal's and the last's on a straight line.
void LineUp(std::span<Portal> portals) {
  const Point2 from = portals.front().point();
  const Point2 direction = portals.back().point() - from;
  Point2 previous = from;
  for (std::size_t i = 1; i + 1 < portals.size(); ++i) {
    Portal& portal = portals[i];
    const Point2 along = portal.left - portal.right;
    const double across = Cross(direction, along);
    portal.share = across > 1e-9 * std::abs(Dot(direction, along))
                       ? std::clamp(Cross(direction, from - portal.right) / across, 0.0, 1.0)
                       : NearestShare(portal.right, portal.left, previous);
    previous = portal.point();
  }
}

// The funnel algorithm: the shortest way between the first portal's crossing and the last's.
void PullTight(std::span<Portal> portals) {
  const std::size_t last = portals.size() - 1;
  const auto end_of = [&](std::size_t i, double share) {
    return i == last ? portals[i].point() : portals[i].PointAt(share);
  };
  for (std::size_t apex = 0; apex < last;) {
    const Point2 from = portals[apex].point();
    std::size_t right = apex + 1;
    std::size_t left = apex + 1;
    std::size_t turn = last;
    for (std::size_t i = apex + 2; i <= last && turn == last; ++i) {
      if (Orientation(from, end_of(left, 1), end_of(i, 0)) > 0) {
        portals[turn = left].share = 1;
      } else if (Orientation(from, end_of(right, 0), end_of(i, 1)) < 0) {
        portals[turn = right].share = 0;
      } else {
        if (Orientation(from, end_of(right, 0), end_of(i, 0)) >= 0) right = i;
        if (Orientation(from, end_of(left, 1), end_of(i, 1)) <= 0) left = i;
      }
    }
    LineUp(portals.subspan(apex, turn - apex + 1));
    apex = turn;
  }
}

// Pulls each run of portals tight, up to a link or to where `ends_run` says of two prices.
template <typename EndsRun>
void PullRunsTight(const MeshView& view, std::span<Portal> portals, EndsRun ends_run) {
  for (std::size_t first = 0, i = 1; i < portals.size(); ++i) {
    if (i + 1 < portals.size() && portals[i].hop == nullptr && portals[i - 1].hop == nullptr &&
        !ends_run(PriceAfter(view, portals[i - 1]), PriceAfter(view, portals[i]))) {
      continue;
    }
    PullTight(portals.subspan(first, i - first + 1));
    first = i;
  }
}

// Moves each crossing by up to two steps, to the cheapest of all the routes that this allows.
void ShiftCrossings(const MeshView& view, std::span<Portal> portals, double step) {
  constexpr std::array kSteps = {0, -1, 1, -2, 2};  // A tie goes to the first.
  constexpr std::size_t kChoices = kSteps.size();
  const auto share_of = [&](const Portal& portal, std::size_t choice) {
    return std::clamp(portal.share + kSteps[choice] * step, 0.0, 1.0);
  };
  std::vector<std::array<std::uint8_t, kChoices>> came_from(portals.size());
  std::array<double, kChoices> costs = {};
  std::array<Point2, kChoices> points;
  points.fill(portals.front().point());
  for (std::size_t i = 1; i < portals.size(); ++i) {
    const double price = PriceAfter(view, portals[i - 1]);
    const auto costs_before = costs;
    const auto points_before = points;
    for (std::size_t choice = 0; choice < kChoices; ++choice) {
      points[choice] = portals[i].PointAt(share_of(portals[i], choice));
      costs[choice] = HUGE_VAL;
      for (std::size_t before = 0; before < kChoices; ++before) {
        const double cost =
            costs_before[before] + price * Distance(points_before[before], points[choice]);
        if (cost >= costs[choice]) continue;
        costs[choice] = cost;
        came_from[i][choice] = before;
      }
    }
  }
  for (std::size_t i = portals.size() - 1, choice = 0; i > 0; choice = came_from[i--][choice]) {
    portals[i].share = share_of(portals[i], choice);
  }
}

}  // namespace

double Corridor::Cost(const MeshView& view) const {
  double cost = 0;
  for (std::size_t i = 0; i + 1 < portals.size(); ++i) {
    const Portal& portal = portals[i];
    cost += portal.hop != nullptr
                ? portal.hop->cost
                : PriceAfter(view, portal) * Distance(portal.point(), portals[i + 1].point());
  }
  return cost;
}

void Corridor::Cheapen(const MeshTrip& trip, Budget& budget) {
  const MeshView& view = trip.view;
  const auto try_tight = [&](auto ends_run) {
    Corridor tight = *this;
    PullRunsTight(view, tight.portals, ends_run);
    if (tight.Cost(view) <= Cost(view) * (1 + 1e-12)) *this = std::move(tight);
  };
  try_tight([](double /*before*/, double /*after*/) { return false; });
  constexpr int kRounds = 10;
  for (int round = 0; round < kRounds && budget.Work(2 * portals.size()); ++round) {
    ShiftCrossings(view, portals, std::ldexp(0.25, -round));
    Portal& end = portals.back();
    end = Portal::At(target->NearestTo(trip.plan, portals.end()[-2].point()), end.onward);
    try_tight([](double before, double after) { return before != after; });
  }
}

void Corridor::Trace(const MeshView& view, MeshRoute& route) const {
  route.WalkTo(start->spot);
  for (std::size_t i = 1; i + 1 < portals.size(); ++i) {
    if (portals[i].hop != nullptr) {
      route.Take(*portals[i++].hop);
    } else {
      route.WalkTo(SpotOn(view, portals[i].onward, portals[i].point()));
    }
  }
  route.WalkTo(target->SpotAt(view, portals.back().point()));
}

}  // namespace wayline::server
