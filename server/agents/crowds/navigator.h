#pragma once

#include <cstdint>
#include <span>

#include "server/agents/crowds/body.h"
#include "server/agents/crowds/crowd_memory.h"
#include "server/agents/crowds/disc_grid.h"
#include "server/search/budget.h"

namespace wayline::server::crowds {

// Keeps each unit's way up to date on one tick, and says how the unit would move if it were alone.
class Navigator {
 public:
  // `remembered` says whether the walkers will outlive the tick, so that searches can be put off.
  Navigator(Ground& ground, const CrowdQuery& query, std::uint64_t tick, bool remembered,
            Budget& budget);

  const Ground::Traits& traits() const { return traits_; }
  int routes_found() const { return routes_found_; }

  // Sets the body's wish and rank. It must stand on open ground.
  void Guide(const CrowdUnit& unit, Walker& walker, Body& body);
  // For a unit that makes no headway: looks for a way round the bodies that block it, or round all
  // that stand.
  bool Divert(Walker& walker, const Body& body, std::span<const Body> bodies, const DiscGrid& discs,
              bool round_all);
  // Has its way found again before long.
  void Doubt(Walker& walker) const { walker.stamp = ~traits_.stamp; }

 private:
  bool MaySearch() const;
  void TakeOrders(const CrowdUnit& unit, Walker& walker) const;
  // Whether the way could simply be drawn on to a goal that has moved a little.
  bool FollowGoal(const CrowdUnit& unit, Walker& walker) const;
  // The nearest footing to a goal at which the disc is clear of walls.
  Footing ClearOfWalls(Footing goal, double radius) const;
  void Route(Walker& walker, const Body& body);
  void KeepOnWay(const CrowdUnit& unit, Walker& walker, const Body& body);

  Ground& ground_;
  const Ground::Traits traits_;
  const double seconds_;
  const std::uint64_t tick_;
  const bool remembered_;
  // After an edit, the ways that are not blocked are renewed over so many ticks.
  const std::uint64_t renewal_ticks_;
  Budget& budget_;
  std::uint64_t guided_ = 0;
  int routes_found_ = 0;
};

}  // namespace wayline::server::crowds
