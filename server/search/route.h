#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "server/spaces/space.h"

namespace wayline::server {

// A leg of a route that is taken by a link.
struct LinkUse {
  int index = 0;               // It leads from this point of the path to the next.
  const Link* link = nullptr;  // Lives as long as the snapshot.

  bool operator==(const LinkUse&) const = default;
};

// A way through a Space: walks, joined by links. A walk is one point or more, and each of its legs
// is a run, or a clear line if `any_angle`.
struct Route {
  std::vector<Cell> path;      // From the start.
  std::vector<LinkUse> links;  // In order along the path.
  bool any_angle = false;

  // Calls visit(points) for each walk.
  template <typename Visit>
  void ForEachWalk(Visit visit) const {
    std::size_t first = 0;
    for (const LinkUse& use : links) {
      visit(std::span(path).subspan(first, use.index + 1 - first));
      first = use.index + 1;
    }
    visit(std::span(path).subspan(first));
  }

  // Lets reshape(std::vector<Cell>& points) change each walk between its two ends.
  template <typename Reshape>
  void ReshapeWalks(Reshape reshape) {
    if (links.empty()) return reshape(path);
    Route reshaped = {.links = links, .any_angle = any_angle};
    std::vector<Cell> walk;
    std::size_t walks = 0;
    ForEachWalk([&](std::span<const Cell> points) {
      walk.assign(points.begin(), points.end());
      reshape(walk);
      reshaped.path.insert(reshaped.path.end(), walk.begin(), walk.end());
      if (walks < links.size()) reshaped.links[walks++].index = reshaped.path.size() - 1;
    });
    *this = std::move(reshaped);
  }
};

// Fills in the links of a route that has only its points, which spares each search from recording
// them. A leg is a link if one joins its ends, unless walking it is legal, no dearer, and takes at
// most `max_steps`. Does nothing to a route that names links already.
void NameLinks(const Space& space, Route& route, int max_steps = std::numeric_limits<int>::max());

// What a walk costs, without the rounding of prices. Its legs must be legal.
double WalkCost(const Space& space, std::span<const Cell> points, bool any_angle);
// The same for all of a route, links included.
double RouteCost(const Space& space, const Route& route);

// Leaves the ends of a walk of runs, and the points where it changes direction.
void KeepTurns(const Lattice& lattice, std::vector<Cell>& points);

// Cuts a route after so many steps, of which a link is one, and returns whether it was longer. Part
// of a line is another line, which might not be clear, so those are kept whole.
bool CutAfter(const Lattice& lattice, int max_steps, Route& route);

// How often a route of runs changes direction on foot. Its walks must have only their turns.
int CountTurns(const Route& route);

// Cuts a route after the last step, or line, that keeps it within `max_cost`. Returns whether it
// was dearer.
bool CutAtCost(const Space& space, double max_cost, double turn_cost, Route& route);

}  // namespace wayline::server
