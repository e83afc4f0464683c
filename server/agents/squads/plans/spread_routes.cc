#include "server/agents/squads/plans/spread_routes.h"

#include <algorithm>
#include <array>

#include "server/search/bucket_queue.h"
#include "server/spaces/packed_cell.h"

namespace wayline::server::squads {
namespace {

constexpr int kRounds = 3;
// Prices of a move: for itself, for each route that makes it the other way, for each that enters
// the same position, and for a unit whose goal is there.
constexpr int kMovePrice = 32;
constexpr int kOncomingPrice = 16;
constexpr int kSharingPrice = 1;
constexpr int kGoalPrice = 128;
// The search overrates the distance left, which spares it most of the nearly equal routes.
constexpr int kPriceOfTickLeft = 56;

class Spreader {
 public:
  Spreader(const MapView& view, Effort& effort)
      : effort_(effort), booking_(effort), traffic_(view.width(), view.height()) {}

  void NoteGoal(Cell goal) { traffic_[goal].toll += kGoalPrice; }

  // `times` is 1 to add the route, and -1 to take it away.
  void Count(const TimedPath& route, int times) {
    for (std::size_t i = 1; i < route.size(); ++i) {
      Traffic& traffic = traffic_[route[i]];
      traffic.toll += times * kSharingPrice;
      traffic.arrivals_from[DirectionOf(StepToward(route[i], route[i - 1]))] += times;
    }
  }

  TimedPath Route(const Mover& mover) {
    ++search_;
    const auto left = [&](Cell cell) {
      return std::uint64_t{mover.DistanceFrom(cell)} * kPriceOfTickLeft;
    };
    traffic_[mover.start].visit = {search_, 0, PackedCell(mover.start)};
    queue_.Reset(left(mover.start));
    queue_.Push(left(mover.start), PackedCell(mover.start).bits());
    while (!queue_.empty() && effort_.Spend(4)) {
      const Cell cell = PackedCell::FromBits(queue_.Pop()).Unpack();
      if (cell == mover.goal) return Trace(mover);
      if (std::exchange(traffic_[cell].visit.closed, true)) continue;
      const Traffic here = traffic_.At(cell);
      mover.ground->ForEachMoveFrom(cell, [&](Cell to, int direction, const Hop* hop) {
        Traffic& there = traffic_[to];
        const int oncoming = hop != nullptr ? 0 : here.arrivals_from[direction];
        const std::uint64_t price =
            here.visit.price + kMovePrice + there.toll + oncoming * kOncomingPrice;
        Visit& visit = there.visit;
        if (visit.search == search_ && (visit.closed || visit.price <= price)) return;
        if (mover.DistanceFrom(to) == kFar) return;
        visit = {search_, price, PackedCell(cell)};
        queue_.Push(price + left(to), PackedCell(to).bits());
      });
    }
    return {};
  }

 private:
  struct Visit {
    std::uint32_t search = 0;
    std::uint64_t price = 0;
    PackedCell parent = {};
    bool closed = false;
  };
  struct Traffic {
    std::array<std::int16_t, 8> arrivals_from = {};  // By direction.
    int toll = 0;
    Visit visit;
  };

  TimedPath Trace(const Mover& mover) {
    TimedPath route = {mover.goal};
    while (route.back() != mover.start) {
      route.push_back(traffic_.At(route.back()).visit.parent.Unpack());
    }
    std::ranges::reverse(route);
    booking_.Cover(traffic_.bytes() + queue_.bytes());
    return route;
  }

  Effort& effort_;
  Booking booking_;
  PagedGrid<Traffic> traffic_;
  BucketQueue queue_;
  std::uint32_t search_ = 0;
};

}  // namespace

std::vector<TimedPath> SpreadRoutes(std::span<const Mover> movers, std::int64_t work,
                                    Effort& effort) {
  const std::int64_t until = effort.spent() + work;
  Spreader spreader(movers[0].ground->view(), effort);
  for (const Mover& mover : movers) spreader.NoteGoal(mover.goal);
  std::vector<TimedPath> routes(movers.size());
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < movers.size(); ++i) {
      if (effort.stopped() || effort.spent() > until) return routes;
      if (movers[i].idle()) continue;
      spreader.Count(routes[i], -1);
      routes[i] = spreader.Route(movers[i]);
      spreader.Count(routes[i], 1);
      if (round == 0) effort.Reserve(BytesOf(routes[i]));
    }
  }
  return routes;
}

}  // namespace wayline::server::squads
