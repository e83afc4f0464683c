#include "server/agents/squads/plans/interval_search.h"

#include <algorithm>

namespace wayline::server::squads {

IntervalSearch::IntervalSearch(const MapView& view, const Reservations& reservations,
                               SplitMix& random, Effort& effort)
    : reservations_(reservations),
      random_(random),
      effort_(effort),
      places_(view.width(), view.height()) {}

TimedPath IntervalSearch::Find(const Mover& mover, int latest) {
  ++search_;
  latest_ = latest;
  arrivals_.clear();
  merged_.clear();
  merged_bytes_ = 0;
  const std::span<const Stay> at_goal = Meet(mover, mover.goal).stays;
  goal_free_ = mover.idle() || at_goal.empty() ? 0 : at_goal.back().last + 1;
  if (goal_free_ > latest) return {};
  nodes_.assign(1, {.cell = mover.start});
  open_.assign(1, {0, 0});
  const std::uint32_t at_start = Meet(mover, mover.start).arrivals;
  arrivals_[at_start] = 0;

  while (!open_.empty() && effort_.Spend(8)) {
    std::pop_heap(open_.begin(), open_.end());
    const int index = open_.back().node;
    open_.pop_back();
    const Node node = nodes_[index];
    const Place place = places_.At(node.cell);
    if (arrivals_[place.arrivals + node.stretch] < node.tick) continue;
    const bool endless = node.stretch == std::ssize(place.stays);
    if (endless && mover.ArrivesAt(node.cell)) return Trace(index);
    const int leave_by = endless ? kForever : place.stays[node.stretch].first;
    mover.ground->ForEachMoveFrom(
        node.cell, [&](Cell to, int, const Hop*) { Enter(mover, index, leave_by, to); });
  }
  return {};
}

// Opens each stretch of `to` that the mover can be in by tick `leave_by`.
void IntervalSearch::Enter(const Mover& mover, int parent, int leave_by, Cell to) {
  const Move move = {nodes_[parent].cell, to, mover.size()};
  const int soonest = nodes_[parent].tick + 1;
  const std::uint32_t left = mover.idle() ? 0 : mover.DistanceFrom(to);
  if (std::int64_t{soonest} + left > latest_) return;
  const int last_useful = std::min<int>(leave_by, latest_ - left);
  const bool diagonal = IsDiagonal(mover.ground->lattice(), move);
  const Place place = Meet(mover, to);
  const std::span<const Stay> stays = place.stays;
  const int count = stays.size();

  for (int stretch = std::ranges::upper_bound(stays, soonest, {}, &Stay::first) - stays.begin();
       stretch <= count; ++stretch) {
    const int opens = stretch == 0 ? 0 : stays[stretch - 1].last + 1;
    if (opens > last_useful) break;
    int& arrival = arrivals_[place.arrivals + stretch];
    const int closes = stretch == count ? kForever : stays[stretch].first - 1;
    const int last = std::min({closes, last_useful, arrival - 1});
    int tick = std::max(soonest, opens);
    // Only one who has just left `to` can be swapped with.
    while (tick <= last && (diagonal || tick == opens) && reservations_.Crosses(move, tick - 1)) {
      ++tick;
    }
    if (tick > last) continue;
    arrival = tick;
    const std::uint64_t sum = std::max<int>(tick + left, goal_free_);
    const std::uint64_t nearness = std::min<std::uint32_t>(left, 0xffffff);
    open_.push_back(
        {sum << 32 | nearness << 8 | random_.Next() >> 56, static_cast<int>(nodes_.size())});
    std::push_heap(open_.begin(), open_.end());
    nodes_.push_back({to, tick, stretch, parent});
  }
}

IntervalSearch::Place IntervalSearch::Meet(const Mover& mover, Cell position) {
  Place& place = places_[position];
  if (place.search != search_) {
    place = {mover.size() == 1 ? reservations_.StaysOn(position) : MergeStays(mover, position),
             search_, static_cast<std::uint32_t>(arrivals_.size())};
    arrivals_.resize(arrivals_.size() + place.stays.size() + 1, kForever);
  }
  return place;
}

// When any of the cells that the mover would cover is taken.
std::span<const Stay> IntervalSearch::MergeStays(const Mover& mover, Cell position) {
  std::vector<Stay> all;
  ForEachCovered(mover.ground->lattice(), position, mover.size(), [&](Cell cell) {
    const std::span<const Stay> stays = reservations_.StaysOn(cell);
    all.insert(all.end(), stays.begin(), stays.end());
  });
  effort_.Spend(all.size() + mover.size() * mover.size());
  std::ranges::sort(all, {}, &Stay::first);
  std::vector<Stay>& merged = merged_.emplace_back();
  for (const Stay& stay : all) {
    if (merged.empty() || stay.first > merged.back().last + 1) merged.push_back(stay);
    merged.back().last = std::max(merged.back().last, stay.last);
  }
  merged_bytes_ += sizeof(std::vector<Stay>) + BytesOf(merged);
  return merged;
}

TimedPath IntervalSearch::Trace(int node) const {
  TimedPath path(nodes_[node].tick + 1);
  for (int tick = nodes_[node].tick; tick >= 0; --tick) {
    if (tick < nodes_[node].tick) node = nodes_[node].parent;
    path[tick] = nodes_[node].cell;
  }
  return path;
}

std::size_t IntervalSearch::bytes() const {
  return places_.bytes() + BytesOf(arrivals_, nodes_, open_) + merged_bytes_;
}

}  // namespace wayline::server::squads
