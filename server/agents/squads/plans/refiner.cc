#include "server/agents/squads/plans/refiner.h"

#include <algorithm>
#include <utility>

namespace wayline::server::squads {

Refiner::Refiner(std::span<const Mover> movers, std::span<const int> lone_ticks,
                 std::vector<TimedPath> paths, SplitMix& random, Effort& effort)
    : movers_(movers),
      lone_(lone_ticks),
      random_(random),
      effort_(effort),
      booking_(effort),
      reservations_(movers),
      search_(movers[0].ground->view(), reservations_, random, effort),
      paths_(std::move(paths)) {
  for (int i = 0; i < std::ssize(movers); ++i) {
    sum_ += paths_[i].size() - 1;
    lower_bound_ += lone_[i];
    if (effort.Spend(paths_[i].size() * movers[i].size() * movers[i].size()) &&
        booking_.Cover(reservations_.bytes())) {
      reservations_.Put(i, std::exchange(paths_[i], {}));
    }
  }
}

void Refiner::Run(std::int64_t work) {
  const std::int64_t began = effort_.spent();
  std::vector<int> group;
  while (sum_ > lower_bound_ && effort_.spent() - began < work && effort_.Spend() &&
         booking_.Cover(reservations_.bytes() + search_.bytes())) {
    const std::int64_t before = effort_.spent();
    const std::size_t choice = ChooseSize();
    const std::size_t size = std::min(std::size_t{1} << choice, movers_.size());
    group.assign(1, ChooseDelayed());
    for (std::size_t walks = 0; walks < 2 * size && group.size() < size; ++walks) {
      AddObstructors(group[walks == 0 ? 0 : random_.Below(group.size())], size, group);
    }
    // They go in random order, but half the time the delayed one goes first.
    const std::size_t kept = random_.Below(2);
    for (std::size_t i = group.size(); i > kept + 1; --i) {
      std::swap(group[i - 1], group[kept + random_.Below(i - kept)]);
    }
    const int gain = Replan(group);
    sum_ -= gain;
    constexpr double kMemory = 0.98;
    Yield& yield = yields_[choice];
    yield = {yield.ticks * kMemory + gain, yield.work * kMemory + (effort_.spent() - before)};
  }
}

std::vector<TimedPath> Refiner::TakePaths() && {
  for (int i = 0; i < std::ssize(movers_); ++i) {
    if (paths_[i].empty()) paths_[i] = reservations_.path(i);
  }
  return std::move(paths_);
}

std::size_t Refiner::ChooseSize() {
  if (random_.Below(8) == 0) return random_.Below(yields_.size());
  return std::ranges::max_element(yields_, {},
                                  [](const Yield& yield) { return yield.ticks / yield.work; }) -
         yields_.begin();
}

// Each round takes a random share of the delayed movers, from the worst down.
int Refiner::ChooseDelayed() {
  if (waiting_.empty()) {
    for (int i = 0; i < std::ssize(movers_); ++i) {
      if (DelayOf(i) > 0) waiting_.push_back(i);
    }
    std::ranges::stable_sort(waiting_, {}, [&](int mover) { return DelayOf(mover); });
    waiting_.erase(waiting_.begin(), waiting_.begin() + random_.Below(waiting_.size()));
    effort_.Spend(movers_.size());
  }
  const int mover = waiting_.back();
  waiting_.pop_back();
  return mover;
}

// Adds those who cover the mover's goal last, and those who are in the way of a quicker path that
// leaves its own at a random tick.
void Refiner::AddObstructors(int mover, std::size_t size, std::vector<int>& group) {
  const Mover& self = movers_[mover];
  const Lattice& lattice = self.ground->lattice();
  const TimedPath& path = reservations_.path(mover);
  const auto add = [&](const Stay* stay) {
    if (stay != nullptr && group.size() < size &&
        std::ranges::find(group, stay->mover) == group.end()) {
      group.push_back(stay->mover);
    }
  };
  ForEachCovered(lattice, self.goal, self.size(), [&](Cell cell) {
    const std::span<const Stay> stays = reservations_.StaysOn(cell);
    for (auto stay = stays.rbegin(); stay != stays.rend() && stay->last >= lone_[mover]; ++stay) {
      if (group.size() <= size / 2) add(&*stay);
    }
  });
  if (self.idle()) return;

  int tick = random_.Below(2) == 0 ? 0 : random_.Below(path.size());
  for (Cell at = path[tick]; at != self.goal && group.size() < size && effort_.Spend(4);) {
    const std::uint32_t left = self.DistanceFrom(at);
    Cell next = at;
    std::uint64_t choices = 0;
    self.ground->ForEachMoveFrom(at, [&](Cell to, int, const Hop*) {
      if (self.DistanceFrom(to) < left && random_.Below(++choices) == 0) next = to;
    });
    ForEachCovered(lattice, next, self.size(),
                   [&](Cell cell) { add(reservations_.StayOn(cell, tick + 1)); });
    if (reservations_.Crosses({at, next, self.size()}, tick)) add(reservations_.StayOn(next, tick));
    at = next;
    ++tick;
  }
}

// Returns the ticks saved.
int Refiner::Replan(std::span<const int> group) {
  int slack = 0;
  std::vector<TimedPath> earlier;
  for (const int mover : group) {
    slack += DelayOf(mover);
    earlier.push_back(reservations_.Take(mover));
    effort_.Spend(2 * earlier.back().size() * movers_[mover].size() * movers_[mover].size());
  }
  std::size_t planned = 0;
  for (; planned < group.size(); ++planned) {
    const int mover = group[planned];
    TimedPath path = search_.Find(movers_[mover], lone_[mover] + slack);
    if (path.empty()) break;
    reservations_.Put(mover, std::move(path));
    slack -= DelayOf(mover);
  }
  if (planned == group.size()) return slack;
  for (std::size_t i = 0; i < planned; ++i) reservations_.Take(group[i]);
  for (std::size_t i = 0; i < group.size(); ++i) reservations_.Put(group[i], std::move(earlier[i]));
  return 0;
}

}  // namespace wayline::server::squads
