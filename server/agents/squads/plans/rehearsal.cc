#include "server/agents/squads/plans/rehearsal.h"

#include <algorithm>

#include "server/agents/squads/squad.h"

namespace wayline::server::squads {
namespace {

// Puts a squad's work on a plan's account.
class Sponsor : public Pacer {
 public:
  explicit Sponsor(Effort& effort) : effort_(effort), booking_(effort) {}

  absl::Status Poll() override { return Unless(!effort_.Spend(1024)); }
  absl::Status Reserve(std::size_t bytes) override {
    return Unless(!booking_.Cover(bytes_ += bytes));
  }
  // Between ticks: all that is still held.
  void Holds(std::size_t bytes) { bytes_ = bytes; }

 private:
  static absl::Status Unless(bool stopped) {
    return stopped ? absl::CancelledError() : absl::OkStatus();
  }

  Effort& effort_;
  Booking booking_;
  std::size_t bytes_ = 0;
};

}  // namespace

Finding Rehearse(UnitKinds kinds, std::span<const GridUnit> units, std::span<const Mover> movers,
                 std::int64_t work, SplitMix& random, Effort& effort) {
  SquadQuery query;
  for (const GridUnit& unit : units) {
    query.units.push_back(
        {.id = random.Next(), .cell = unit.cell, .kind = unit.kind, .fixed = true});
  }
  for (const Mover& mover : movers) {
    query.units[mover.unit].fixed = false;
    if (!mover.idle()) query.units[mover.unit].goal = mover.goal;
  }
  Workspace workspace;
  SeekerMemory seeker;
  Sponsor sponsor(effort);
  Manoeuvre manoeuvre = {StartsOf(movers)};
  const auto arrived = [&](const Mover& mover) {
    return mover.ArrivesAt(query.units[mover.unit].cell);
  };
  for (const std::int64_t until = effort.spent() + work; !std::ranges::all_of(movers, arrived);) {
    SearchContext context = {workspace, Budget(0, &sponsor), &seeker};
    const absl::StatusOr<SquadAnswer> answer = MoveSquad(kinds, query, context);
    const std::size_t kept = manoeuvre.size() * (BytesOf(manoeuvre[0]) + sizeof(Formation));
    if (!answer.ok() || !effort.Spend(512) || !effort.Expand() || effort.spent() > until ||
        kept > kSearchRoom) {
      return {};
    }
    sponsor.Holds(kept + workspace.bytes() + seeker.states()[0]->bytes());
    Formation& formation = manoeuvre.emplace_back();
    formation.reserve(movers.size());
    for (const Mover& mover : movers) {
      formation.push_back(query.units[mover.unit].cell = answer->cells[mover.unit]);
    }
  }
  return {.verdict = Finding::Verdict::kFound, .manoeuvre = std::move(manoeuvre)};
}

}  // namespace wayline::server::squads
