#include "server/agents/squads/squad.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/numeric/int128.h"
#include "server/agents/squads/motion/roster.h"
#include "server/agents/squads/ticks/atlas.h"
#include "server/agents/squads/ticks/gathering.h"
#include "server/agents/squads/ticks/rescues.h"

namespace wayline::server {
namespace squads {
namespace {

// Two units that keep pushing each other off their goals are in a jam, though both keep arriving.
// So a unit is out of trouble only when it has stayed this many ticks.
constexpr std::uint32_t kSettledAfter = 8;

struct SquadState final : SeekerState {
  std::string_view method() const override { return "squad"; }
  std::size_t bytes() const override {
    return sizeof(*this) + atlas.bytes() + rescues.bytes() + BytesOf(records);
  }
  std::unique_ptr<SeekerState> Clone() const override {
    return std::make_unique<SquadState>(*this);
  }
  void Describe(SeekerReport& /*report*/) const override {}

  std::uint64_t map_uid = 0;
  Floors floors = {1, 1};
  std::uint64_t ticks = 0;
  std::vector<Record> records;  // Of the last tick's movers.
  Atlas atlas;
  Rescues rescues;
};

class SquadTick {
 public:
  SquadTick(UnitKinds kinds, const SquadQuery& query, SquadState& state, SearchContext& context)
      : units_(query.units),
        state_(state),
        effort_(context.budget),
        roster_(kinds, units_, Roster::Ids::kUnique, effort_),
        movers_(roster_.movers()),
        atlas_(state.atlas, kinds, roster_.held_digest(), context, effort_) {}

  // The answer means nothing if the budget has been interrupted.
  SquadAnswer Run() {
    SquadAnswer answer = {.links = std::vector<const Link*>(units_.size()),
                          .resumed = state_.ticks > 0};
    answer.cells.reserve(units_.size());
    for (const GridUnit& unit : units_) answer.cells.push_back(unit.cell);
    FindDistances();
    if (!movers_.empty() && !effort_.stopped()) Move(answer);
    atlas_.Close();
    answer.problems = std::move(roster_.problems());
    return answer;
  }

 private:
  void FindDistances() {
    absl::flat_hash_map<std::pair<int, Cell>, Cell> stand_ins;  // By kind and goal.
    for (Mover& mover : movers_) {
      if (!roster_.HasGoal(mover) || effort_.stopped()) continue;
      const int kind = units_[mover.unit].kind;
      if (mover.ground->IsHeld(mover.goal)) {
        const auto [stand_in, is_new] = stand_ins.try_emplace({kind, mover.goal});
        if (is_new) stand_in->second = FreePositionNear(*mover.ground, mover.goal, effort_);
        mover.goal = stand_in->second;
      }
      if (mover.ground->IsHeld(mover.goal)) {
        roster_.problems()[mover.unit] = UnitProblem::kGoalBlocked;
      } else {
        atlas_.Ask(mover, kind);
      }
    }
    atlas_.Deliver();
    for (const Mover& mover : movers_) {
      if (mover.idle() && roster_.HasGoal(mover)) {
        roster_.problems()[mover.unit] = UnitProblem::kUnreachable;
      }
    }
  }

  void Move(SquadAnswer& answer) {
    std::vector<Record> records = RecallRecords();
    SetGatheringRadii(movers_, records, atlas_.tools());
    const Formation starts = StartsOf(movers_);
    // Ties fall differently on each tick, even for a squad that remembers nothing.
    std::uint64_t seed = state_.ticks;
    for (const Cell cell : starts) seed = seed * 31 + PackedCell(cell).bits();
    SplitMix random(seed);
    Pibt tick(movers_, random, effort_);
    tick.Begin(starts);
    if (SettleBehindRivals(movers_, records, tick)) tick.Begin(starts);
    for (int i = 0; i < std::ssize(movers_); ++i) {
      NoteProgress(movers_[i], tick.arrived(i), records[i]);
      if (records[i].resting > 0) tick.Hold(i);
    }
    const std::vector<int> order = ByPriority(records, tick);
    state_.rescues.Direct({movers_, records, order, tick, random, atlas_.tools()});
    if (!tick.Finish(order)) return;

    for (std::size_t i = 0; i < movers_.size(); ++i) {
      const Mover& mover = movers_[i];
      const Cell to = answer.cells[mover.unit] = tick.next()[i];
      records[i].resting = (to == mover.start ? std::max(records[i].resting, 1)
                                              : units_[mover.unit].ticks_per_step) -
                           1;
      answer.links[mover.unit] = mover.ground->LinkOf(mover.start, to);
    }
    state_.records = std::move(records);
    ++state_.ticks;
  }

  // By mover. Those of units whose goals have changed keep only their priority and their rest.
  std::vector<Record> RecallRecords() const {
    const std::vector<Record>& earlier = state_.records;
    absl::flat_hash_map<std::uint64_t, const Record*> by_id;  // Made only if the list has changed.
    const auto find = [&](std::size_t i, std::uint64_t id) -> const Record* {
      if (i < earlier.size() && earlier[i].id == id) return &earlier[i];
      if (by_id.empty()) {
        for (const Record& record : earlier) by_id[record.id] = &record;
      }
      const auto found = by_id.find(id);
      return found == by_id.end() ? nullptr : found->second;
    };
    std::vector<Record> records;
    records.reserve(movers_.size());
    for (const Mover& mover : movers_) {
      const GridUnit& unit = units_[mover.unit];
      const Record* last = find(records.size(), unit.id);
      Record& record = records.emplace_back(Record{unit.id, mover.start, mover.goal});
      if (last == nullptr) continue;
      if (last->goal == mover.goal) record = *last;
      record.under_way = last->goal == mover.start ? 0 : last->under_way;
      record.resting = std::min(last->resting, unit.ticks_per_step - 1);
    }
    return records;
  }

  static void NoteProgress(const Mover& mover, bool arrived, Record& record) {
    record.under_way = arrived ? 0 : record.under_way + 1;
    record.arrived_for = arrived ? record.arrived_for + 1 : 0;
    // Both distances are from today's table, which may have been filled anew.
    const std::int64_t before = mover.DistanceFrom(std::exchange(record.cell, mover.start));
    const std::int64_t setback =
        record.setback + (before == kFar ? 0 : mover.DistanceFrom(mover.start) - before);
    record.setback = std::max<std::int64_t>(setback, 0);
    if (setback < 0 || record.arrived_for >= kSettledAfter) {
      record.setback = record.stalled = record.rescues = 0;
    } else if (!arrived && record.resting == 0) {
      ++record.stalled;
    }
  }

  // Ties go by size and id, which never change: a tie that fell by distance would fall the other
  // way after each push.
  std::vector<int> ByPriority(std::span<const Record> records, const Pibt& tick) const {
    struct Key {
      absl::uint128 bits;
      int mover;
    };
    std::vector<Key> keys;
    keys.reserve(movers_.size());
    for (int i = 0; i < std::ssize(movers_); ++i) {
      constexpr std::uint32_t kLongestWait = (1 << 24) - 1;
      std::uint64_t bits = tick.arrived(i) ? 1 : 0;
      bits = bits << 32 |
             (std::int64_t{std::numeric_limits<int>::max()} - units_[movers_[i].unit].priority);
      bits = bits << 24 | (kLongestWait - std::min(records[i].under_way, kLongestWait));
      bits = bits << 6 | (kMaxUnitSize - movers_[i].size());
      keys.push_back({absl::MakeUint128(bits, records[i].id), i});
    }
    std::ranges::sort(keys, {}, &Key::bits);
    std::vector<int> order;
    order.reserve(keys.size());
    for (const Key& key : keys) order.push_back(key.mover);
    return order;
  }

  std::span<const GridUnit> units_;
  SquadState& state_;
  Effort effort_;
  Roster roster_;
  std::vector<Mover>& movers_;
  Atlas::Reader atlas_;
};

}  // namespace
}  // namespace squads

absl::StatusOr<SquadAnswer> MoveSquad(UnitKinds kinds, const SquadQuery& query,
                                      SearchContext& context) {
  if (absl::Status status = squads::CheckLimits(kinds, query.units); !status.ok()) return status;
  if (query.units.empty()) return SquadAnswer{};
  squads::SquadState unkept;
  squads::SquadState& state =
      context.seeker != nullptr ? context.seeker->FindOrAdd<squads::SquadState>() : unkept;
  if (state.map_uid != kinds[0]->snapshot()->uid || state.floors != kinds[0]->floors()) {
    state = {};
    state.map_uid = kinds[0]->snapshot()->uid;
    state.floors = kinds[0]->floors();
  }
  SquadAnswer answer = squads::SquadTick(kinds, query, state, context).Run();
  if (!context.budget.interruption().ok()) return context.budget.interruption();
  return answer;
}

}  // namespace wayline::server
