#include "server/agents/crowds/progress.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "server/search/split_mix.h"

namespace wayline::server::crowds {
namespace {

using Phase = Walker::Phase;

constexpr double kArrivedRadii = 0.02;
// The share of the ground that a settled group covers, at least.
constexpr double kPacking = 0.55;

// Seconds without headway, after which a unit:
constexpr double kSettlesAfter = 0.8;   // stays where it is, if that is as near as there is room;
constexpr double kDivertsAfter = 0.5;   // first looks for another way;
constexpr double kLongestPatience = 8;  // at the latest looks again;
constexpr double kYieldsAfter = 1.5;    // lets out one that it has cornered, or nudges its betters;
constexpr double kBacksOffAfter = 4;    // backs off.

constexpr double kBorrowedSeconds = 10;
// Of the distance that a unit could have walked while it waited. Well below 1, or a unit that is
// being pushed back out of a door would regain the lead.
constexpr double kCreditForWaiting = 0.25;

// The sum of the squared radii of those who have arrived, by goal.
using Gatherings = absl::flat_hash_map<std::tuple<double, double, double>, double>;

Gatherings::key_type KeyOf(const Spot& goal) { return {goal.at.x, goal.at.y, goal.level}; }

// What a unit on its way touches.
struct Company {
  bool mate = false;                   // One who has arrived at the same goal, and is nearer to it.
  bool pressed = false;                // One who can move.
  bool traffic = false;                // One who is on their way.
  bool bystander = false;              // One who is not,
  bool goal_taken = false;             // and who stands on its goal,
  bool blocker = false;                // or whom it may not nudge.
  std::int64_t meekness_to_nudge = 0;  // All of those that can move.
};

Company CompanyOf(const Scene& scene, std::size_t index) {
  const Body& body = scene.bodies[index];
  const Walker& walker = *scene.members[index].walker;
  const Vector2 goal = walker.itinerary.end().at;
  const double distance = Length(goal - body.footing.at);
  Company company = {.meekness_to_nudge = body.rank.meekness};
  for (const Contact& contact : scene.surroundings.ContactsOf(index)) {
    if (contact.other >= scene.members.size()) continue;
    const Body& other = scene.bodies[contact.other];
    company.traffic |= other.rank.errand == Rank::Errand::kWalking;
    if (contact.gap > body.radius / 4) continue;
    company.pressed |= !other.fixed();
    const double touching = body.radius + other.radius;
    const double theirs = Length(goal - other.footing.at);
    if (other.fixed() || other.rank.errand != Rank::Errand::kWalking) {
      company.bystander = true;
      company.goal_taken |= theirs < touching && walker.itinerary.link().empty();
      company.blocker |= other.Blocks(body);
      if (!other.fixed()) {
        company.meekness_to_nudge = std::min(company.meekness_to_nudge, other.rank.meekness);
      }
    }
    const Walker* mate = scene.members[contact.other].walker;
    company.mate |= mate != nullptr && mate->goal && mate->phase != Phase::kWalking &&
                    Length(mate->goal->at - walker.goal->at) < touching &&
                    (theirs < distance || !walker.itinerary.AimsAtEndOfStretch());
  }
  return company;
}

void BorrowRank(Walker& walker, const Body& body, std::int64_t meekness) {
  if (meekness >= body.rank.meekness) return;
  walker.borrowed_priority = static_cast<int>(-meekness);
  walker.borrowed_for = kBorrowedSeconds;
}

// Discs can wedge each other so that none can give way. Each backs off at its own angle and for its
// own time, so that they do not meet in the same way again.
void BackOffIfLocked(Walker& walker, const Body& body, std::size_t index) {
  if (Length(body.velocity) > body.speed / 20) return;
  SplitMix random(walker.last_tick * kMaxCrowdUnits + index);
  const Vector2 back = UnitVector(body.wish) * -1;
  walker.retreat = UnitVector(back + Sideways(back) * (2 * random.Fraction() - 1));
  walker.retreating_for = 0.3 + 2 * random.Fraction();
}

void NoteHeadway(Walker& walker, const Body& body, double remaining, double seconds) {
  const double headway = std::min(body.radius / 2, body.speed / 4);
  if (remaining < walker.milestone - headway) {
    walker.milestone = remaining;
    walker.stalled = 0;
    walker.patience = kDivertsAfter;
    return;
  }
  // One that has been pushed far back makes headway again long before it is where it was.
  walker.milestone = std::max(walker.milestone, remaining - 4 * body.radius);
  walker.stalled += seconds;
  walker.credit += kCreditForWaiting * body.speed * seconds;
}

}  // namespace

void ReviewProgress(const Scene& scene, Navigator& navigator) {
  Gatherings gatherings;
  for (const Member& member : scene.members) {
    const Walker* walker = member.walker;
    if (walker == nullptr || !walker->goal || walker->phase == Phase::kWalking) continue;
    gatherings[KeyOf(*walker->goal)] += walker->radius * walker->radius;
  }

  for (std::size_t i = 0; i < scene.members.size(); ++i) {
    Body& body = scene.bodies[i];
    if (body.rank.errand == Rank::Errand::kStanding || scene.members[i].walker == nullptr) continue;
    Walker& walker = *scene.members[i].walker;
    const double remaining = walker.itinerary.Remaining(body.footing.at);
    NoteHeadway(walker, body, remaining, scene.seconds);
    if (walker.stalled == 0) walker.retreating_for = 0;
    if (gatherings.empty() && walker.stalled == 0 && remaining > body.radius) continue;

    const Company company = CompanyOf(scene, i);
    const bool returning = walker.phase == Phase::kReturning;
    if (returning && company.traffic && !company.mate) walker.stalled = 0;
    const bool last_stretch = walker.itinerary.link().empty();
    const auto within_gathering = [&] {
      const auto found = gatherings.find(KeyOf(*walker.goal));
      return found != gatherings.end() &&
             remaining <= std::sqrt(found->second / kPacking) + body.radius;
    };
    const bool no_room =
        returning || company.mate || company.goal_taken ||
        (last_stretch && remaining <= 1 + body.radius && !company.traffic && !company.bystander);
    if ((last_stretch && remaining <= kArrivedRadii * body.radius) ||
        (company.mate && within_gathering()) || (no_room && walker.stalled >= kSettlesAfter)) {
      walker.phase = Phase::kResting;
      walker.resting_place = body.footing.at;
      walker.retreating_for = 0;
      walker.credit = 0;
      body.wish = {};
      body.rank = {.meekness = body.rank.meekness};
    } else if (walker.stalled >= walker.patience && !no_room) {
      if (walker.stalled >= kYieldsAfter) BorrowRank(walker, body, company.meekness_to_nudge);
      walker.patience = walker.stalled + std::min(2 * walker.stalled, kLongestPatience);
      // A bystander who has not given way by now is wedged.
      const bool long_stalled = walker.stalled >= kYieldsAfter;
      const bool diverted = (company.blocker || (company.bystander && long_stalled)) &&
                            navigator.Divert(walker, body, scene.bodies, scene.discs, long_stalled);
      if (!diverted && long_stalled) navigator.Doubt(walker);
      if (walker.stalled >= kBacksOffAfter && company.pressed) BackOffIfLocked(walker, body, i);
    }
    if (walker.retreating_for > 0) {
      walker.retreating_for -= scene.seconds;
      body.wish = walker.retreat * (body.speed / 2);
      body.rank.distance = std::numeric_limits<double>::max();
    }
  }
}

void PromoteCornered(const Scene& scene, std::span<const Avoidance::Cornered> cornered) {
  for (const auto [index, by] : cornered) {
    Walker* walker = scene.members[index].walker;
    const Walker* pusher = scene.members[by].walker;
    const Rank& rank = scene.bodies[index].rank;
    const Rank& to_beat = scene.bodies[by].rank;
    if (walker == nullptr || pusher == nullptr || rank.errand != Rank::Errand::kWalking ||
        walker->retreating_for > 0 || pusher->retreating_for > 0 ||
        std::min(walker->stalled, pusher->stalled) < kYieldsAfter) {
      continue;
    }
    walker->credit += std::max(0.0, rank.distance - to_beat.distance) + 2 * walker->radius;
    walker->stalled = 0;
    BorrowRank(*walker, scene.bodies[index], to_beat.meekness);
  }
}

}  // namespace wayline::server::crowds
