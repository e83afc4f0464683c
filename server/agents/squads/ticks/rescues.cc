#include "server/agents/squads/ticks/rescues.h"

#include <algorithm>
#include <array>

#include "server/agents/squads/motion/group_search.h"
#include "server/agents/squads/ticks/clearing.h"

namespace wayline::server::squads {
namespace {

// In a unit's own steps without coming closer: until the first search, and between searches.
constexpr std::uint32_t kJammedAfter = 16;
constexpr std::uint32_t kRetryAfter = 3;
// What is tried in turn, round after round.
struct Attempt {
  std::size_t group_size;
  bool clears;  // By ClearTheWay, and not by a search.
};
constexpr std::array<Attempt, 9> kAttempts = {{{2, false},
                                               {3, false},
                                               {8, true},
                                               {4, false},
                                               {16, true},
                                               {6, false},
                                               {10, false},
                                               {32, true},
                                               {16, false}}};
// A small squad has time to spare.
constexpr std::int64_t kLeastSearchingPerTick = 8'000;
constexpr std::int64_t kMostSearchingPerTick = 60'000;
constexpr std::int64_t kWorkOfMoving = 100;
constexpr std::int64_t kWorkOfFirstSearch = 200'000;
constexpr std::int64_t kWorkOfLongestSearch = 1'000'000;
// How far from where they stand the units of a group know their distances.
constexpr int kRoomToManoeuvre = 16;

// Attempts grow rare in a jam that nothing can break.
bool IsDue(const Record& record) {
  const std::uint64_t failures = record.rescues;
  return record.stalled >= kJammedAfter + failures * kRetryAfter + failures * failures / 32;
}

}  // namespace

void Rescues::Direct(const Scene& scene) {
  const std::int64_t allowance = std::max(
      kLeastSearchingPerTick, kMostSearchingPerTick - kWorkOfMoving * std::ssize(scene.movers));
  credit_ = std::min(credit_ + allowance, allowance);
  Begin(scene);
  std::erase_if(under_way_, [&](Rescue& rescue) { return !Advance(rescue, scene); });
}

std::size_t Rescues::bytes() const {
  std::size_t bytes = BytesOf(under_way_);
  for (const Rescue& rescue : under_way_) {
    bytes +=
        BytesOf(rescue.ids, rescue.goals, rescue.left) + rescue.left.size() * BytesOf(rescue.goals);
  }
  return bytes;
}

void Rescues::Begin(const Scene& scene) {
  Effort& effort = scene.tools.effort;
  Formation formation;
  for (const int lead : scene.order) {
    Record& record = scene.records[lead];
    if (credit_ <= 0 || effort.stopped()) return;
    if (scene.tick.arrived(lead) || !IsDue(record) || IsInRescue(record.id)) {
      continue;
    }
    if (formation.empty()) formation = StartsOf(scene.movers);
    credit_ -= formation.size() * 4;
    const std::size_t round = record.rescues / kAttempts.size();
    const Attempt attempt = kAttempts[record.rescues++ % kAttempts.size()];
    const std::vector<int> members = GroupAround(lead, attempt.group_size, scene.movers, formation);
    // A queue that still moves is no jam.
    if (std::ranges::any_of(members, [&](int member) {
          const Record& other = scene.records[member];
          return IsInRescue(other.id) ||
                 (!scene.tick.arrived(member) && other.under_way > kJammedAfter &&
                  other.stalled < kJammedAfter / 2);
        })) {
      continue;
    }

    const std::int64_t before = effort.spent();
    Rescue rescue;
    std::vector<Mover> group;
    for (const int member : members) {
      Mover& mover = group.emplace_back(scene.movers[member]);
      rescue.ids.push_back(scene.records[member].id);
      rescue.goals.push_back(mover.goal);
      if (mover.idle()) continue;
      Outlook::Of(mover).table().TakeIn({&mover.start, 1}, kRoomToManoeuvre, scene.tools);
      Outlook::Of(mover).Refresh();
      const std::uint32_t distance = mover.DistanceFrom(mover.start);
      const std::uint32_t to_gain = scene.records[member].setback + (member == lead ? 1 : 0);
      mover.near_enough = std::max(mover.near_enough, distance - std::min(distance, to_gain));
    }
    const std::int64_t work =
        std::min<std::int64_t>(kWorkOfFirstSearch * (round + 1), kWorkOfLongestSearch);
    const Manoeuvre manoeuvre = attempt.clears
                                    ? ClearTheWay(group, scene.random, effort)
                                    : SearchGroup(group, work, scene.random, effort).manoeuvre;
    credit_ -= effort.spent() - before;
    if (manoeuvre.size() < 2) continue;
    rescue.left.assign(manoeuvre.rbegin(), manoeuvre.rend());
    under_way_.push_back(std::move(rescue));
  }
}

bool Rescues::IsInRescue(std::uint64_t id) const {
  return std::ranges::any_of(under_way_, [id](const Rescue& rescue) {
    return std::ranges::find(rescue.ids, id) != rescue.ids.end();
  });
}

bool Rescues::Advance(Rescue& rescue, const Scene& scene) {
  const Formation& now = rescue.left.back();
  const Formation& next = rescue.left[rescue.left.size() - 2];
  std::vector<int> awake;
  Formation stay;
  Formation go;
  bool ready = true;
  for (std::size_t i = 0; i < now.size(); ++i) {
    const int index = scene.tick.StandingOn(now[i]);
    if (index == Pibt::kNobody) return false;
    const Mover& mover = scene.movers[index];
    if (scene.records[index].id != rescue.ids[i] || mover.start != now[i] ||
        (!mover.idle() && mover.goal != rescue.goals[i]) ||
        (next[i] != now[i] && !mover.ground->Joins(now[i], next[i]))) {
      return false;
    }
    if (scene.records[index].resting > 0) {
      ready = ready && next[i] == now[i];
      continue;
    }
    awake.push_back(index);
    stay.push_back(now[i]);
    go.push_back(next[i]);
  }
  if (!scene.tick.TryTogether(awake, ready ? go : stay)) return false;
  if (ready) rescue.left.pop_back();
  return rescue.left.size() > 1;
}

}  // namespace wayline::server::squads
