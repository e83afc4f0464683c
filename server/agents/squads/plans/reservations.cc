#include "server/agents/squads/plans/reservations.h"

#include <algorithm>
#include <utility>

namespace wayline::server::squads {

Reservations::Reservations(std::span<const Mover> movers)
    : movers_(movers),
      lattice_(movers[0].ground->lattice()),
      paths_(movers.size()),
      lists_(movers[0].ground->view().width(), movers[0].ground->view().height()),
      stays_(1) {}

template <typename Visit>
void Reservations::ForEachStay(int mover, Visit visit) const {
  const TimedPath& path = paths_[mover];
  const int end = path.size();
  for (int first = 0, next = 0; first < end; first = next) {
    while (next < end && path[next] == path[first]) ++next;
    const Stay stay = {first, next == end ? kForever : next - 1, mover};
    ForEachCovered(lattice_, path[first], movers_[mover].size(),
                   [&](Cell cell) { visit(cell, stay); });
  }
}

void Reservations::Put(int mover, TimedPath path) {
  paths_[mover] = std::move(path);
  list_bytes_ += BytesOf(paths_[mover]);
  ForEachStay(mover, [&](Cell cell, const Stay& stay) {
    std::uint32_t& list = lists_[cell];
    if (list == 0) {
      list = stays_.size();
      stays_.emplace_back();
    }
    std::vector<Stay>& stays = stays_[list];
    list_bytes_ -= BytesOf(stays);
    stays.insert(std::ranges::lower_bound(stays, stay.first, {}, &Stay::first), stay);
    list_bytes_ += BytesOf(stays);
  });
}

TimedPath Reservations::Take(int mover) {
  ForEachStay(mover, [&](Cell cell, const Stay& stay) {
    std::vector<Stay>& stays = stays_[lists_.At(cell)];
    stays.erase(std::ranges::lower_bound(stays, stay.first, {}, &Stay::first));
  });
  list_bytes_ -= BytesOf(paths_[mover]);
  return std::exchange(paths_[mover], {});
}

const Stay* Reservations::StayOn(Cell cell, int tick) const {
  const std::span<const Stay> stays = StaysOn(cell);
  const auto stay = std::ranges::lower_bound(stays, tick, {}, &Stay::last);
  return stay != stays.end() && stay->first <= tick ? &*stay : nullptr;
}

bool Reservations::Crosses(const Move& move, int tick) const {
  return AnyCrossable(lattice_, move, [&](Cell cell) {
    const Stay* stay = StayOn(cell, tick);
    if (stay == nullptr || stay->last != tick) return false;
    const TimedPath& other = paths_[stay->mover];
    return Cross(lattice_, move, {other[tick], other[tick + 1], movers_[stay->mover].size()});
  });
}

}  // namespace wayline::server::squads
