#include "server/agents/crowds/tick.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "server/agents/crowds/progress.h"

namespace wayline::server::crowds {
namespace {

// The lists of one tick and a new unit's walker, apart from routes and contacts.
constexpr std::size_t kBytesPerUnit = 1024;
constexpr double kFarthestSpot = 1e9;
// Of a radius: an overlap that is no deeper is only rounding in the game's positions.
constexpr double kTouchingShare = 0.01;
// Of a radius: how much more room a unit asks for at the end of a link than it needs.
constexpr double kRoomAtExit = 0.05;
constexpr double kEasingSeconds = 0.25;
constexpr double kSwerveSeconds = 0.2;  // Over which a swerve builds up and fades.

bool IsSound(const CrowdUnit& unit) {
  const auto fits = [](double number) { return std::abs(number) <= kFarthestSpot; };
  const auto placed = [&](const Spot& spot) {
    return fits(spot.at.x) && fits(spot.at.y) && fits(spot.level);
  };
  return placed(unit.position) && (!unit.goal || placed(*unit.goal)) && fits(unit.velocity.x) &&
         fits(unit.velocity.y) && unit.radius >= kMinDiscRadius * (1 - 1e-6) &&
         unit.radius <= kMaxDiscRadius && unit.max_speed >= 0 && unit.max_speed <= kMaxDiscSpeed;
}

class Tick {
 public:
  Tick(Ground& ground, const CrowdQuery& query, CrowdMemory& memory, SearchContext& context)
      : ground_(ground),
        query_(query),
        memory_(memory),
        budget_(context.budget),
        navigator_(ground, query, ++memory.tick, context.seeker != nullptr, context.budget) {}

  // Empty if the budget refuses.
  std::optional<CrowdAnswer> Run() {
    if (!Enrol()) return std::nullopt;
    std::vector<std::size_t> at_links = ClaimLinks();
    const DiscGrid discs(bodies_, navigator_.traits().storey);
    Surroundings surroundings(ground_, bodies_, discs, query_.seconds);
    if (!surroundings.Sense(budget_)) return std::nullopt;
    const Scene scene = {members_, bodies_, discs, surroundings, query_.seconds};
    ReviewProgress(scene, navigator_);
    for (std::size_t i = 0; i < members_.size(); ++i) AdjustWish(i, surroundings);
    Avoidance avoidance(bodies_, surroundings, query_.seconds);
    if (!avoidance.Run(budget_) || !budget_.interruption().ok()) return std::nullopt;
    PromoteCornered(scene, avoidance.cornered());

    for (std::size_t i = 0; i < members_.size(); ++i) Report(i, avoidance.velocity(i));
    GrantLinks(at_links, surroundings, avoidance);
    answer_.routes_found = navigator_.routes_found();
    return std::move(answer_);
  }

 private:
  // Gives each unit that can take part a body, and forgets the units that are gone.
  bool Enrol() {
    const std::size_t count = query_.units.size();
    answer_.resumed = memory_.tick > 1;
    answer_.moves.resize(count);
    members_.reserve(count);
    bodies_.reserve(count);
    // All are added first, since adding one may move the others.
    for (const CrowdUnit& unit : query_.units) memory_.walkers.try_emplace(unit.id);
    std::size_t known = 0;
    for (std::size_t i = 0; i < count && budget_.Work(); ++i) {
      Walker& walker = memory_.walkers.find(query_.units[i].id)->second;
      const bool repeated = std::exchange(walker.last_tick, memory_.tick) == memory_.tick;
      known += repeated ? 0 : 1;
      answer_.moves[i].fault = EnrolUnit(i, repeated ? nullptr : &walker);
    }
    if (!budget_.interruption().ok()) return false;
    if (known < memory_.walkers.size()) {
      absl::erase_if(memory_.walkers,
                     [&](const auto& entry) { return entry.second.last_tick != memory_.tick; });
    }
    return true;
  }

  DiscFault EnrolUnit(std::size_t index, Walker* walker) {
    using Kind = Ground::Placing::Kind;
    const CrowdUnit& unit = query_.units[index];
    if (!IsSound(unit)) return DiscFault::kBadNumber;
    answer_.moves[index].level = unit.position.level;
    const Ground::Placing placing = ground_.Place(unit.position);
    if (placing.kind == Kind::kOffMap) return DiscFault::kOutOfBounds;

    Member& member = members_.emplace_back(Member{.unit = index});
    Body& body = bodies_.emplace_back();
    body.in_wall = placing.kind == Kind::kInWall;
    body.footing = body.in_wall ? Footing{unit.position.at, unit.position.level} : *placing.footing;
    body.radius = unit.radius;
    body.velocity = NoLongerThan(unit.velocity, unit.max_speed);
    body.rank.meekness = -std::int64_t{unit.priority};
    if (walker == nullptr) return DiscFault::kRepeatedId;
    if (placing.footing) body.speed = std::min(unit.max_speed, kLongestDiscStep / query_.seconds);
    if (body.in_wall) {
      if (placing.footing) {
        const Vector2 way_out = placing.footing->at - body.footing.at;
        body.wish = NoLongerThan(way_out * (1 / query_.seconds), body.speed);
        body.rank.errand = Rank::Errand::kWalking;
      }
      return DiscFault::kStartBlocked;
    }
    if (body.fixed()) return DiscFault::kNone;

    member.walker = walker;
    navigator_.Guide(unit, *walker, body);
    walker->position = unit.position;
    if (walker->borrowed_for > 0) {
      walker->borrowed_for -= query_.seconds;
      body.rank.meekness = -std::int64_t{std::max(unit.priority, walker->borrowed_priority)};
    }
    return walker->fault;
  }

  // A unit at the start of a link stands still and puts a fixed body at the other end, which drives
  // off whoever is there. Returns those units' bodies, in the order of the new ones.
  std::vector<std::size_t> ClaimLinks() {
    std::vector<std::size_t> waiting;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      if (bodies_[i].rank.errand == Rank::Errand::kStanding || bodies_[i].in_wall) continue;
      const Itinerary& itinerary = members_[i].walker->itinerary;
      if (!itinerary.link().empty() && itinerary.AimsAtEndOfStretch() &&
          Length(itinerary.aim().at - bodies_[i].footing.at) <= bodies_[i].radius) {
        waiting.push_back(i);
      }
    }
    std::ranges::stable_sort(waiting, std::less<>(),
                             [&](std::size_t i) { return bodies_[i].rank; });

    std::vector<std::size_t> claimants;
    for (const std::size_t i : waiting) {
      if (!budget_.Work(1 + claimants.size() / 8)) break;
      const Spot& exit = members_[i].walker->itinerary.exit();
      Body claim;
      claim.footing = {exit.at, exit.level};
      claim.radius = bodies_[i].radius * (1 + kRoomAtExit);
      claim.in_wall = true;  // So that nobody asks for its walls.
      bool clashes = false;
      for (std::size_t k = 0; k < claimants.size() && !clashes; ++k) {
        const Body& earlier = bodies_[members_.size() + k];
        clashes = Overlap(earlier, claim) || Overlap(earlier, bodies_[i]) ||
                  Overlap(bodies_[claimants[k]], claim);
      }
      if (clashes) continue;
      bodies_[i].speed = 0;
      bodies_[i].wish = {};
      bodies_.push_back(claim);
      claimants.push_back(i);
    }
    return claimants;
  }

  bool Overlap(const Body& a, const Body& b) const {
    return std::abs(a.footing.level - b.footing.level) < navigator_.traits().storey &&
           Length(a.footing.at - b.footing.at) < a.radius + b.radius;
  }

  void GrantLinks(std::span<const std::size_t> claimants, const Surroundings& surroundings,
                  const Avoidance& avoidance) {
    for (std::size_t k = 0; k < claimants.size(); ++k) {
      const std::size_t i = claimants[k];
      const auto is_in_the_way = [&](const Contact& contact) {
        const double leaving = Dot(avoidance.velocity(contact.other), contact.toward);
        return contact.other != i &&
               contact.gap + leaving * query_.seconds < -kRoomAtExit * bodies_[i].radius;
      };
      if (std::ranges::any_of(surroundings.ContactsOf(members_.size() + k), is_in_the_way))
        continue;
      const Itinerary& itinerary = members_[i].walker->itinerary;
      answer_.moves[members_[i].unit].state = DiscState::kAtLink;
      answer_.crossings.push_back({members_[i].unit, itinerary.link(), itinerary.exit()});
    }
    std::ranges::sort(answer_.crossings, {}, &CrowdCrossing::unit);
  }

  // Bends a body's wish round those ahead of it, or away from those that it overlaps.
  void AdjustWish(std::size_t index, const Surroundings& surroundings) {
    Body& body = bodies_[index];
    DiscFault& fault = answer_.moves[members_[index].unit].fault;
    const auto note = [&](DiscFault found) { fault = fault == DiscFault::kNone ? found : fault; };
    const double touching = kTouchingShare * body.radius;
    if (surroundings[index].wall_depth > touching) note(DiscFault::kStartBlocked);

    Vector2 apart;
    for (const Contact& contact : surroundings.ContactsOf(index)) {
      if (contact.gap >= -touching) continue;
      apart = apart + contact.toward * contact.gap;
      if (contact.other < members_.size()) note(DiscFault::kOverlapping);
    }
    if (apart != Vector2{} && !body.in_wall) {
      body.wish = NoLongerThan(apart * (1 / std::max(query_.seconds, kEasingSeconds)), body.speed);
      // All others give way to that, or they would hem it in.
      body.rank = {-std::numeric_limits<int>::max(), Rank::Errand::kWalking, -Length(apart)};
      return;
    }

    Walker* walker = members_[index].walker;
    const double pace = Length(body.wish);
    if (walker == nullptr || pace == 0) return;
    const double swerve = std::clamp(surroundings[index].swerve / pace, -1.0, 1.0);
    walker->swerve += (swerve - walker->swerve) * std::min(1.0, query_.seconds / kSwerveSeconds);
    if (body.clear_seconds < query_.seconds || std::abs(walker->swerve) < 1e-3) walker->swerve = 0;
    body.wish = NoLongerThan(body.wish + Sideways(body.wish) * walker->swerve, pace);
  }

  void Report(std::size_t index, Vector2 velocity) {
    const Body& body = bodies_[index];
    const Walker* walker = members_[index].walker;
    DiscMove& move = answer_.moves[members_[index].unit];
    move.velocity = velocity;
    if (body.in_wall) {
      move.state = body.fixed() ? DiscState::kIdle : DiscState::kMoving;
      return;
    }
    move.level = ground_.LevelAfter(body.footing, velocity * query_.seconds);
    if (walker != nullptr && walker->goal && walker->fault == DiscFault::kNone) {
      move.state =
          walker->phase == Walker::Phase::kWalking ? DiscState::kMoving : DiscState::kArrived;
    }
  }

  Ground& ground_;
  const CrowdQuery& query_;
  CrowdMemory& memory_;
  Budget& budget_;
  Navigator navigator_;
  std::vector<Member> members_;
  std::vector<Body> bodies_;
  CrowdAnswer answer_;
};

}  // namespace

absl::StatusOr<CrowdAnswer> RunTick(Ground& ground, const CrowdQuery& query,
                                    SearchContext& context) {
  if (query.units.size() > kMaxCrowdUnits) {
    return absl::InvalidArgumentError(fmt::format("the crowd has {} units, but may have at most {}",
                                                  query.units.size(), kMaxCrowdUnits));
  }
  if (!(query.seconds >= kMinCrowdSeconds && query.seconds <= kMaxCrowdSeconds)) {
    return absl::InvalidArgumentError(
        fmt::format("a crowd's tick is {} seconds long, but must be {} to {}", query.seconds,
                    kMinCrowdSeconds, kMaxCrowdSeconds));
  }
  if (!context.budget.Reserve(query.units.size() * kBytesPerUnit)) {
    return context.budget.interruption();
  }
  CrowdMemory unnamed;
  CrowdMemory& memory =
      context.seeker != nullptr ? context.seeker->FindOrAdd<CrowdMemory>() : unnamed;
  std::optional<CrowdAnswer> answer = Tick(ground, query, memory, context).Run();
  if (memory.walkers.capacity() > 8 * memory.walkers.size()) memory.walkers.rehash(0);
  if (!answer) return context.budget.interruption();
  return *std::move(answer);
}

}  // namespace wayline::server::crowds
