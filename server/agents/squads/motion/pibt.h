#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "server/agents/squads/motion/effort.h"
#include "server/agents/squads/motion/mover.h"
#include "server/search/split_mix.h"

namespace wayline::server::squads {

// One tick without a collision, by priority inheritance with backtracking (Okumura and others,
// 2019). A unit claims its best position, and those who stand there must make way in its name; if
// one of them cannot, all that the claim set off is undone and the unit tries its next best.
//
// Invariant: no two decided moves collide, and when a unit's turn ends, every unit under a claim
// that it set off has a decided move. So an undecided unit can always stay, unless Force has
// claimed its cells.
class Pibt {
 public:
  // There must be a mover. All three must outlive this.
  Pibt(std::span<const Mover> movers, SplitMix& random, Effort& effort);

  // Starts a tick with no move decided.
  void Begin(std::span<const Cell> formation);
  // The mover stays, and cannot be pushed.
  void Hold(int mover) { Claim(mover, now_[mover]); }
  // Decides a move or a wait, unless that collides with a decided one. Those in its way make way in
  // their own turns.
  bool Force(int mover, Cell to);
  // Decides the moves of all these undecided movers and has others make way, or decides none.
  bool TryTogether(std::span<const int> group, std::span<const Cell> to);
  // Gives each its turn. False if one can neither stay nor move, or if the effort has stopped.
  bool Finish(std::span<const int> order);

  const Formation& next() const { return next_; }
  // Whether the mover had arrived at the start of the tick.
  bool arrived(int mover) const { return arrived_[mover] != 0; }
  // Who covers a cell of the sheet at the start of the tick, or kNobody.
  int StandingOn(Cell cell) const { return spots_.At(cell).now; }

  static constexpr int kNobody = -1;

 private:
  // A stuck mover has failed to make way. It is not asked again, which keeps a tick's work linear.
  enum class Status : std::uint8_t { kOpen, kStuck, kDecided };
  // Without defaults, which would have pages of them copied one by one.
  struct Spot {
    std::int16_t now;
    std::int16_t next;
  };
  static constexpr Spot kVacant = {kNobody, kNobody};
  using Options = absl::InlinedVector<Option, 9>;

  bool Step(int mover, int pusher, int depth);
  bool ListOptions(int mover, int pusher, Options& options);
  int Hindrance(int mover, Cell to, int pusher) const;
  int PartnerToLeadOut(int mover, Cell best) const;
  bool CanClaim(int mover, Cell to, bool may_push) const;
  void Claim(int mover, Cell to);
  bool PushAside(int mover, int depth);
  void UndoTo(std::size_t claims);

  std::span<const Mover> movers_;
  const Lattice& lattice_;
  SplitMix& random_;
  Effort& effort_;
  Booking booking_;
  PagedGrid<Spot> spots_;
  Formation now_;
  Formation next_;
  std::vector<Status> status_;
  std::vector<std::uint8_t> arrived_;
  std::vector<int> claims_;  // The decided movers, in order.
};

}  // namespace wayline::server::squads
