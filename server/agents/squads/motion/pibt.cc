#include "server/agents/squads/motion/pibt.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "server/agents/squads/motion/passing.h"
#include "server/agents/squads/unit.h"

namespace wayline::server::squads {
namespace {

static_assert(kMaxGridUnits <= std::numeric_limits<std::int16_t>::max());

// Bounds the stack. A longer row of units does not make way.
constexpr int kLongestPush = 200;
constexpr int kMostHindrance = 127;

}  // namespace

Pibt::Pibt(std::span<const Mover> movers, SplitMix& random, Effort& effort)
    : movers_(movers),
      lattice_(movers[0].ground->lattice()),
      random_(random),
      effort_(effort),
      booking_(effort),
      spots_(movers[0].ground->view().width(), movers[0].ground->view().height(), kVacant),
      arrived_(movers.size()) {}

void Pibt::Begin(std::span<const Cell> formation) {
  UndoTo(0);
  for (std::size_t i = 0; i < now_.size(); ++i) {
    ForEachCovered(lattice_, now_[i], movers_[i].size(),
                   [&](Cell cell) { spots_[cell] = kVacant; });
  }
  now_.assign(formation.begin(), formation.end());
  next_ = now_;
  status_.assign(now_.size(), Status::kOpen);
  for (std::size_t i = 0; i < now_.size(); ++i) {
    ForEachCovered(lattice_, now_[i], movers_[i].size(), [&](Cell cell) { spots_[cell].now = i; });
    arrived_[i] = movers_[i].ArrivesAt(now_[i]) ? 1 : 0;
  }
  effort_.Spend(now_.size());
  booking_.Cover(spots_.bytes());
}

bool Pibt::Force(int mover, Cell to) {
  if (!CanClaim(mover, to, true)) return false;
  Claim(mover, to);
  return true;
}

bool Pibt::TryTogether(std::span<const int> group, std::span<const Cell> to) {
  const std::size_t before = claims_.size();
  bool possible = true;
  for (std::size_t i = 0; possible && i < group.size(); ++i) {
    possible = status_[group[i]] != Status::kDecided && Force(group[i], to[i]);
  }
  if (possible && std::ranges::all_of(group, [&](int mover) { return PushAside(mover, 0); })) {
    return true;
  }
  UndoTo(before);
  return false;
}

bool Pibt::Finish(std::span<const int> order) {
  return std::ranges::all_of(order,
                             [&](int mover) {
                               return status_[mover] == Status::kDecided || Step(mover, kNobody, 0);
                             }) &&
         !effort_.stopped();
}

bool Pibt::Step(int mover, int pusher, int depth) {
  const Mover& self = movers_[mover];
  const Cell from = now_[mover];
  // One that has arrived, and is in nobody's way, moves only to come closer over free cells.
  const bool at_ease = arrived(mover) && pusher == kNobody && CanClaim(mover, from, false);
  if (at_ease && (self.idle() || from == self.goal) && !self.ground->IsHeld(from)) {
    Claim(mover, from);
    return true;
  }
  if (depth > kLongestPush || !effort_.Spend(8 * self.size() * self.size())) return false;

  Options options;
  const bool crowded = ListOptions(mover, pusher, options);
  // The best is mostly taken, so the rest are sorted only when it is not.
  std::iter_swap(options.begin(), std::ranges::min_element(options, {}, &Option::rank));
  int partner = at_ease || !crowded ? kNobody : PartnerToLeadOut(mover, options[0].to);
  const bool backs_away = partner != kNobody;
  if (backs_away) std::ranges::sort(options, std::greater(), &Option::rank);

  const std::size_t before = claims_.size();
  for (Option& option : options) {
    if (&option == options.data() + 1 && !backs_away) {
      std::ranges::sort(&option, options.end(), {}, &Option::rank);
    }
    if (CanClaim(mover, option.to, !at_ease)) {
      Claim(mover, option.to);
      if (PushAside(mover, depth)) {
        if (partner != kNobody && status_[partner] != Status::kDecided &&
            movers_[partner].ground->Joins(now_[partner], from)) {
          Force(partner, from);
        }
        return true;
      }
      UndoTo(before);
    }
    partner = kNobody;
  }
  status_[mover] = Status::kStuck;
  return false;
}

// Returns whether another mover stands where this one could go.
bool Pibt::ListOptions(int mover, int pusher, Options& options) {
  const Mover& self = movers_[mover];
  const Cell from = now_[mover];
  options.push_back({.to = from});
  self.ground->ForEachMoveFrom(from, [&](Cell to, int direction, const Hop* hop) {
    // Nobody is pushed down a link from which there may be no way back or on.
    if (hop == nullptr || self.DistanceFrom(to) != kFar || self.ground->view().Reaches(to, from)) {
      options.push_back({to, direction, hop});
    }
  });
  if (self.idle()) {
    for (Option& option : options) option.rank = self.ground->IsHeld(option.to) ? 1 : 0;
  } else {
    self.distances->Rank(from, std::span(options.data(), options.size()));
  }
  const bool pushed = pusher != kNobody && (self.idle() || movers_[pusher].goal != self.goal);
  bool crowded = false;
  for (Option& option : options) {
    const std::uint64_t hindrance = pushed ? Hindrance(mover, option.to, pusher) : 0;
    // One that has arrived steps aside first and thinks of its goal second.
    const std::uint64_t rank =
        arrived(mover) ? hindrance << 40 | option.rank : option.rank << 7 | hindrance;
    const int occupant = StandingOn(option.to);
    const std::uint64_t taken = occupant != kNobody ? 1 : 0;
    crowded |= occupant != kNobody && occupant != mover;
    option.rank = rank << 17 | taken << 16 | random_.Next() >> 48;
  }
  return crowded;
}

// How much the mover would still be in the pusher's way.
int Pibt::Hindrance(int mover, Cell to, int pusher) const {
  const Mover& other = movers_[pusher];
  const int size = movers_[mover].size();
  if (size == 1 && other.size() == 1 && !other.idle()) {
    return other.ground->space().IsOpen(to) &&
                   other.DistanceFrom(to) < other.DistanceFrom(next_[pusher])
               ? 1
               : 0;
  }
  const Cell heading = lattice_.Heading(now_[pusher], next_[pusher]);
  Cell apart = (lattice_.ToAxial(to) - lattice_.ToAxial(next_[pusher])) * 2;
  if (!lattice_.hex()) apart = apart + Cell{1, 1} * (size - other.size());
  const int aside = std::abs(heading.x * apart.y - heading.y * apart.x);
  return std::clamp(size + other.size() - aside, 0, kMostHindrance);
}

// The swap rule (Okumura, 2023). Where pushing could not get two units past each other, one backs
// away and the other follows, until they reach a fork.
int Pibt::PartnerToLeadOut(int mover, Cell best) const {
  const Mover& self = movers_[mover];
  const Cell from = now_[mover];
  if (self.size() != 1 || best == from) return kNobody;
  const auto could_pass = [&](int other) {
    return other != kNobody && movers_[other].size() == 1 &&
           (self.idle() || movers_[other].idle() || movers_[other].goal != self.goal);
  };
  const Passage passage(*self.ground, *this, effort_);
  if (passage.Forks(from, best)) return kNobody;
  const int ahead = StandingOn(best);
  int partner = kNobody;
  if (could_pass(ahead) && status_[ahead] != Status::kDecided &&
      passage.PushingFails(self, movers_[ahead], from, best)) {
    partner = ahead;
  } else {
    // Or it is about to go in ahead of one that must get further in.
    self.ground->ForEachMoveFrom(from, [&](Cell beside, int, const Hop*) {
      const int behind = StandingOn(beside);
      if (partner == kNobody && beside != best && could_pass(behind) &&
          passage.PushingFails(movers_[behind], self, from, best)) {
        partner = behind;
      }
    });
  }
  return partner != kNobody && passage.LeadsToFork(best, from) ? partner : kNobody;
}

bool Pibt::CanClaim(int mover, Cell to, bool may_push) const {
  const Move move = {now_[mover], to, movers_[mover].size()};
  const bool taken = AnyCovered(lattice_, to, move.size, [&](Cell cell) {
    const Spot spot = spots_.At(cell);
    if (spot.next != kNobody) return true;
    if (spot.now == kNobody || spot.now == mover) return false;
    return status_[spot.now] == Status::kStuck || (status_[spot.now] == Status::kOpen && !may_push);
  });
  return !taken &&
         (to == move.from || !AnyCrossable(lattice_, move, [&](Cell cell) {
            const int other = StandingOn(cell);
            return other != kNobody && status_[other] == Status::kDecided &&
                   Cross(lattice_, move, {now_[other], next_[other], movers_[other].size()});
          }));
}

void Pibt::Claim(int mover, Cell to) {
  ForEachCovered(lattice_, to, movers_[mover].size(),
                 [&](Cell cell) { spots_[cell].next = mover; });
  next_[mover] = to;
  status_[mover] = Status::kDecided;
  claims_.push_back(mover);
}

bool Pibt::PushAside(int mover, int depth) {
  return !AnyCovered(lattice_, next_[mover], movers_[mover].size(), [&](Cell cell) {
    const int other = StandingOn(cell);
    if (other == kNobody || status_[other] == Status::kDecided) return false;
    return status_[other] == Status::kStuck || !Step(other, mover, depth + 1);
  });
}

void Pibt::UndoTo(std::size_t claims) {
  for (; claims_.size() > claims; claims_.pop_back()) {
    const int mover = claims_.back();
    ForEachCovered(lattice_, next_[mover], movers_[mover].size(),
                   [&](Cell cell) { spots_[cell].next = kNobody; });
    next_[mover] = now_[mover];
    status_[mover] = Status::kOpen;
  }
}

}  // namespace wayline::server::squads
