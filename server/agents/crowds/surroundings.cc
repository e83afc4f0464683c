#include "server/agents/crowds/surroundings.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wayline::server::crowds {
namespace {

// A body lists so many discs of its own size, and more if they are smaller.
constexpr double kContactsOfOwnSize = 24;
constexpr double kMostContacts = 512;

// A body swerves for discs within so many of its radii, that it would meet within so many seconds.
constexpr double kForesightRadii = 6;
constexpr double kForesightSeconds = 1.5;
constexpr double kQuickestSwerveSeconds = 0.25;
constexpr double kBerth = 1.1;  // Of the two radii.
// Of the berth. Two that meet nearly head on both keep right, which makes lanes.
constexpr double kKeepRight = 0.3;

// Opposite for the two bodies. Discs on one point part as if they stood in a ring.
Vector2 DirectionBetweenTwins(std::uint32_t from, std::uint32_t to) {
  const auto on_ring = [](std::uint32_t index) {
    constexpr double kGoldenAngle = 2.399963229728653;
    return Vector2{std::cos(index * kGoldenAngle), std::sin(index * kGoldenAngle)};
  };
  return UnitVector(on_ring(to) - on_ring(from), {1, 0});
}

// The body's share of the speed Sideways that makes the two miss each other, times its own speed.
double SwerveFor(const Body& body, const Body& other, Vector2 offset) {
  const bool stands = other.rank.errand != Rank::Errand::kWalking;
  const Vector2 closing = stands ? body.wish : body.wish - other.velocity;
  const double approach = Dot(offset, closing);
  const double squared = SquaredLength(closing);
  if (approach <= 0 || approach >= squared * std::min(kForesightSeconds, body.clear_seconds)) {
    return 0;
  }
  const double berth = kBerth * (body.radius + other.radius);
  const double turn = Turn(closing, offset);
  if (turn * turn >= berth * berth * squared) return 0;

  const double closing_speed = std::sqrt(squared);
  const double to_the_right = turn / closing_speed;
  const bool head_on = !stands && Dot(body.wish, other.velocity) < 0;
  const bool pass_right = to_the_right <= (head_on ? kKeepRight * berth : 0);
  const double shift = to_the_right + (pass_right ? berth : -berth);
  const std::int64_t meeker_by = body.rank.meekness - other.rank.meekness;
  const double share = stands || meeker_by > 0 ? 1 : (meeker_by == 0 ? 0.5 : 0);
  return share * shift / std::max(approach / squared, kQuickestSwerveSeconds) *
         Dot(closing, body.wish) / closing_speed;
}

// Grows a list within the memory budget.
template <typename T>
bool MakeRoom(std::vector<T>& list, std::size_t more, Budget& budget) {
  if (list.size() + more <= list.capacity()) return true;
  const std::size_t capacity = std::max(list.size() + more, 2 * list.capacity());
  if (!budget.Reserve((capacity - list.capacity()) * sizeof(T))) return false;
  list.reserve(capacity);
  return true;
}

}  // namespace

bool Surroundings::Sense(Budget& budget) {
  around_.resize(bodies_.size() + 1);
  if (!MakeRoom(contacts_, 4 * bodies_.size(), budget)) return false;
  for (std::uint32_t i = 0; i < bodies_.size(); ++i) {
    const Body& body = bodies_[i];
    Around& around = around_[i + 1];
    std::size_t work = SenseDiscs(i, around);
    if (!MakeRoom(contacts_, near_.size(), budget)) return false;
    contacts_.insert(contacts_.end(), near_.begin(), near_.end());
    around.contacts_end = contacts_.size();
    if (!body.in_wall) work += SenseWalls(body, around);
    around.walls_end = limits_.size();
    if (!budget.Work(1 + work / 16) || !MakeRoom(limits_, 64, budget)) return false;
  }
  return true;
}

std::size_t Surroundings::SenseDiscs(std::uint32_t index, Around& around) {
  const Body& body = bodies_[index];
  around.speed = body.speed;
  around.sensed_gap = 2 * body.speed * seconds_;
  const double pace = Length(body.wish);
  const double touching = body.radius + std::max(around.sensed_gap, kElbowRoom * body.radius);
  const double foreseen =
      body.radius + std::min(kForesightRadii * body.radius, 2 * pace * kForesightSeconds);
  double smallest = body.radius;
  double swerve = 0;
  near_.clear();
  const std::size_t work = discs_.ForEachNear(
      body.footing, std::max(touching, foreseen), [&](const DiscGrid::Entry& entry) {
        const Vector2 offset = entry.at - body.footing.at;
        if (Dot(offset, body.wish) > 0) swerve += SwerveFor(body, bodies_[entry.index], offset);
        const double within = touching + entry.radius;
        if (SquaredLength(offset) >= within * within || entry.index == index) return;
        const double distance = Length(offset);
        const double radius = bodies_[entry.index].radius;
        smallest = std::min(smallest, radius);
        near_.push_back(
            {distance > 1e-9 ? offset * (1 / distance) : DirectionBetweenTwins(index, entry.index),
             distance - (body.radius + radius), entry.index});
      });
  around.swerve = pace > 0 ? swerve / pace : 0;

  const auto most = static_cast<std::size_t>(
      std::min(kContactsOfOwnSize * body.radius / smallest, kMostContacts));
  if (near_.size() > most) {
    std::ranges::nth_element(near_, near_.begin() + most, {}, &Contact::gap);
    around.sensed_gap = std::min(around.sensed_gap, near_[most].gap);
    // A body that overlaps more discs than it can list must still get out from among them.
    if (around.sensed_gap > 0) around.speed = around.sensed_gap / (2 * seconds_);
    near_.resize(most);
  }
  return work;
}

// Each wall is kept behind a line. Taking the nearest first, most others lie behind a line already.
std::size_t Surroundings::SenseWalls(const Body& body, Around& around) {
  const Vector2 at = body.footing.at;
  const double clearance = ground_.Clearance(body.radius);
  const double reach = clearance + around.speed * seconds_;
  walls_.clear();
  ground_.AppendWalls(body.footing, reach, walls_);
  walls_by_distance_.clear();
  for (const Wall& wall : walls_) {
    const double squared = SquaredLength(wall.NearestTo(at) - at);
    if (squared < reach * reach) walls_by_distance_.emplace_back(squared, wall);
  }
  std::ranges::sort(walls_by_distance_, {}, [](const auto& entry) { return entry.first; });

  constexpr double kRounding = 1e-9;
  const Segment wished = {at, at + NoLongerThan(body.wish, around.speed) * seconds_};
  const std::size_t first = limits_.size();
  for (const auto& entry : walls_by_distance_) {
    const Wall& wall = entry.second;
    const auto distance_along = [&](Vector2 toward) {
      return std::min(Dot(wall.from - at, toward), Dot(wall.to - at, toward));
    };
    const auto hides = [&](const SpeedLimit& limit) {
      return distance_along(limit.toward) + kRounding >= clearance + limit.most * seconds_;
    };
    if (std::any_of(limits_.begin() + first, limits_.end(), hides)) continue;
    // If the wish clears the wall, the line is drawn so as to allow it.
    Vector2 offset = ShortestOffset(wished, wall);
    if (Length(offset) + kRounding < clearance) offset = wall.NearestTo(at) - at;
    const Vector2 toward = UnitVector(offset, UnitVector(Sideways(wall.from - wall.to)));
    const double room = distance_along(toward) - clearance;
    around.wall_depth = std::max(around.wall_depth, -room);
    limits_.push_back({toward, room / seconds_});
  }
  return 4 * walls_.size();
}

}  // namespace wayline::server::crowds
