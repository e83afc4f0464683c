#include "server/agents/crowds/avoidance.h"

#include <algorithm>
#include <utility>

namespace wayline::server::crowds {
namespace {

// Slower than this share of its speed, a body stands still: that is only rounding.
constexpr double kCreep = 1e-4;
// Over which a body on its way closes up to its elbow room, or regains it.
constexpr double kClosingSeconds = 0.2;

bool Walks(const Body& body) { return body.rank.errand == Rank::Errand::kWalking; }

}  // namespace

bool Avoidance::Run(Budget& budget) {
  choices_.resize(bodies_.size());
  if (!FormIntents(budget)) return false;
  // Backward, so that the pushed move before those who push; then forward, so that a queue follows
  // its head; and backward again for what that has freed.
  for (int pass = 0; pass < 3; ++pass) {
    std::ranges::reverse(order_);
    for (const std::uint32_t index : order_) {
      if (choices_[index].velocity == choices_[index].intent) continue;
      if (!budget.Work()) return false;
      Approach(index);
    }
  }
  return true;
}

bool Avoidance::FormIntents(Budget& budget) {
  std::vector<std::pair<Rank, std::uint32_t>> ranked;
  ranked.reserve(bodies_.size());
  for (std::uint32_t i = 0; i < bodies_.size(); ++i) {
    if (bodies_[i].fixed()) {
      choices_[i].queued = choices_[i].decided = true;
    } else {
      ranked.emplace_back(bodies_[i].rank, i);
    }
  }
  std::sort(ranked.begin(), ranked.end());
  order_.reserve(ranked.size());
  for (const auto& [rank, leader] : ranked) {
    if (std::exchange(choices_[leader].queued, true)) continue;
    order_.push_back(leader);
    for (std::size_t next = order_.size() - 1; next < order_.size(); ++next) {
      if (!budget.Work()) return false;
      const std::uint32_t index = order_[next];
      if (!FormIntent(index) && index != leader) cornered_.push_back({index, leader});
      for (const Contact& contact : surroundings_.ContactsOf(index)) {
        Choice& other = choices_[contact.other];
        if (other.queued) continue;
        const Vector2 closing = choices_[index].intent - bodies_[contact.other].wish;
        if (Dot(closing, contact.toward) * seconds_ <= contact.gap ||
            Dot(choices_[index].intent, contact.toward) <= 0) {
          continue;
        }
        other.queued = true;
        order_.push_back(contact.other);
      }
    }
  }
  return true;
}

bool Avoidance::FormIntent(std::uint32_t index) {
  const double speed = surroundings_[index].speed;
  const std::span<const SpeedLimit> walls = surroundings_.WallsOf(index);
  limits_.assign(walls.begin(), walls.end());
  for (const Contact& contact : surroundings_.ContactsOf(index)) {
    const Choice& other = choices_[contact.other];
    if (!other.decided) continue;
    double closing = contact.gap / seconds_;
    if (Walks(bodies_[index]) && Walks(bodies_[contact.other])) {
      const double spare = contact.gap - kElbowRoom * bodies_[index].radius;
      closing = std::min(closing, spare / std::max(seconds_, kClosingSeconds));
    }
    limits_.push_back({contact.toward, closing + Dot(other.intent, contact.toward)});
  }
  for (SpeedLimit& limit : limits_) limit.most = std::max(limit.most, -0.9 * speed);

  Choice& choice = choices_[index];
  choice.decided = true;
  for (const double share : {1.0, 0.5, 0.2, 0.0}) {
    const std::optional<Vector2> allowed =
        NearestAllowed(bodies_[index].wish, speed, limits_, share);
    if (!allowed) continue;
    if (SquaredLength(*allowed) > kCreep * kCreep * speed * speed) choice.intent = *allowed;
    return share > 0;
  }
  return false;
}

void Avoidance::Approach(std::uint32_t index) {
  const std::span<const SpeedLimit> walls = surroundings_.WallsOf(index);
  limits_.assign(walls.begin(), walls.end());
  for (const Contact& contact : surroundings_.ContactsOf(index)) {
    const double closing = std::max(contact.gap, 0.0) / seconds_;
    const Surroundings::Around& theirs = surroundings_[contact.other];
    const bool unseen = theirs.speed > 0 && contact.gap >= theirs.sensed_gap;
    const double most =
        unseen ? closing / 2 : closing + Dot(choices_[contact.other].velocity, contact.toward);
    limits_.push_back({contact.toward, most});
  }
  // A limit may demand a retreat now, from one who counts on this body's velocity so far. That
  // velocity meets them all, so it stays if rounding leaves no other.
  for (SpeedLimit& limit : limits_) {
    limit.most = std::max(limit.most, Dot(choices_[index].velocity, limit.toward));
  }
  Choice& choice = choices_[index];
  choice.velocity = NearestAllowed(choice.intent, surroundings_[index].speed, limits_, 1)
                        .value_or(choice.velocity);
}

}  // namespace wayline::server::crowds
