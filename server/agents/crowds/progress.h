#pragma once

#include <span>

#include "server/agents/crowds/avoidance.h"
#include "server/agents/crowds/member.h"
#include "server/agents/crowds/navigator.h"
#include "server/agents/crowds/surroundings.h"

// When a unit has arrived, and what it does when it gets no nearer.

namespace wayline::server::crowds {

struct Scene {
  std::span<const Member> members;
  std::span<Body> bodies;
  const DiscGrid& discs;
  const Surroundings& surroundings;
  double seconds;
};

// Brings to rest the units that have arrived, and finds other ways for those that are stuck.
void ReviewProgress(const Scene& scene, Navigator& navigator);

// A unit that is stuck pushing another into a dead end will never get anywhere, so the other takes
// over its rank and pushes it out.
void PromoteCornered(const Scene& scene, std::span<const Avoidance::Cornered> cornered);

}  // namespace wayline::server::crowds
