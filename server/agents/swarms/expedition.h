#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "server/agents/swarms/splicer.h"
#include "server/agents/swarms/straightener.h"
#include "server/agents/swarms/trail.h"
#include "server/search/algorithm.h"
#include "server/search/goal_set.h"

namespace wayline::server {

// The parameters that Expedition reads, with `max_steps` explained for the method.
std::vector<ParamSpec> WithExpeditionParams(std::vector<ParamSpec> params,
                                            std::string_view max_steps_description);

// The same and more, for a method that sends scouts and can lead its target.
std::vector<ParamSpec> WithSwarmParams(std::vector<ParamSpec> params,
                                       std::string_view max_steps_description);

// One ant, particle or rolling unit, which only ever sees the cells beside it.
struct Walker {
  Cell cell;
  int footprint = 0;
  double nearest = 0;  // The least distance to the aim that it has had.
  int steps_since_nearest = 0;
};

// What the three local methods share for one query. Walkers set out from the end of the seeker's
// trail and leave footprints. They never step on a footprint, and at a dead end they back up along
// their own. Which step to take is the method's business: there is no open list here, and no cost
// so far.
class Expedition {
 public:
  // Bit i stands for kSteps[i].
  using Steps = unsigned;

  Expedition(const Problem& problem, const Params& params, Trail& trail, SearchContext& context,
             SearchResult& result);
  Expedition(const Expedition&) = delete;
  Expedition& operator=(const Expedition&) = delete;
  ~Expedition();

  const Space& space() const { return space_; }
  // The cells that the seeker has left behind since its last query.
  std::span<const Cell> walked() const { return scratch_.walked; }
  // The goal that walkers head for. They stop at any.
  Cell aim() const { return aim_; }
  double DistanceToAim(Cell cell) const { return space_.lattice().LineLength(cell, aim_); }
  bool Arrived(Cell cell) const { return goals_.Arrived(cell); }
  // By what share the cell's terrain is dearer than the cheapest.
  double Dearness(Cell cell) const {
    return space_.CostAt(cell) / space_.view().cheapest_cost() - 1;
  }
  // How many cells of distance the walker would give to keep off this cell's terrain.
  double Surcharge(const Walker& walker, Cell cell) const;
  // Differs from one of the seeker's queries to the next.
  SplitMix& random() { return random_; }
  std::int64_t max_steps() const { return max_steps_; }
  // Whether the budget has refused. No walker moves after that.
  bool stopped() const { return stopped_; }

  // Passes on a level that an earlier query left. One that is not 0 makes the result `resumed`.
  double Recall(double level) {
    result_.resumed |= level != 0;
    return level;
  }

  // Wipes all footprints but the trail's, and returns a walker at its end.
  Walker SetOut();
  // A trail that is only ever extended follows the target the long way round an obstacle, and
  // misses a door that has opened. So if the best tour followed the trail and costs more than
  // `detour` straight lines, this returns true, and from now on walkers set out from the seeker.
  bool StartScouting(double detour);
  // The legal steps that lead to no footprint.
  Steps FreeSteps(Cell from) const;
  // Backs the walker up until it has free steps, and returns them. None if it has nowhere to go.
  Steps BackUpToFreeSteps(Walker& walker);
  // `step` must be free. False if the budget refused.
  [[nodiscard]] bool Step(Walker& walker, int step);

  // Takes the tour from the query's start to a footprint as the best, if it ends nearer the goal or
  // is cheaper once its new part is straightened. A best tour that arrives takes just its cheaper
  // stretches. `distance_left` is 0 for an arrival.
  void Offer(int footprint, double distance_left);
  // These three need a tour to have been offered.
  std::span<const Cell> best_tour() const { return result_.path; }
  bool found() const { return best_.distance_left == 0; }
  // 1 for a tour as cheap as a straight line.
  double BestDirectness() const;
  // Makes the best tour the answer: straightens the whole, keeps it as the seeker's trail,
  // and sets the outcome.
  void Finish();

 private:
  struct Footprint {
    Cell cell;
    int previous = -1;
  };
  struct Score {
    double distance_left = std::numeric_limits<double>::infinity();
    double cost = 0;
  };
  struct Scratch {
    BitGrid trodden;  // Clear between queries.
    std::vector<Footprint> footprints;
    std::vector<Cell> walked;
    std::vector<Cell> ahead;
    std::vector<Cell> tour;
    Straightener straightener;
    Splicer splicer;

    std::size_t bytes() const {
      return trodden.bytes() + BytesOf(footprints, walked, ahead, tour) + straightener.bytes() +
             splicer.bytes();
    }
    void Trim() {
      TrimList(footprints);
      TrimList(tour);
      straightener.Trim();
      splicer = {};
    }
  };

  // Cuts off what leads past the goal. False if the trail was for another target.
  bool TrimTrail(std::vector<Cell>& ahead) const;
  bool on_trail() const { return scratch_.ahead.size() > 1; }
  void Improve(std::size_t from, int bends, std::vector<Cell>& path);
  void WipeFootprints(std::size_t keep);
  void Record(Cell cell, TraceEvent event);

  const Problem& problem_;
  const Space space_;
  Trail& trail_;
  Budget& budget_;
  SearchResult& result_;
  Scratch& scratch_;
  GoalSet goals_;
  Cell aim_;
  SplitMix random_;
  std::int64_t max_steps_;
  bool straighten_;
  int bends_;
  Score best_;
  bool stopped_ = false;
};

// Of the steps, the first with the highest score. There must be one.
template <typename Score>
int BestStep(Expedition::Steps steps, Score score) {
  int best = std::countr_zero(steps);
  double best_score = score(best);
  while ((steps &= steps - 1) != 0) {
    const int step = std::countr_zero(steps);
    if (const double step_score = score(step); step_score > best_score) {
      best = step;
      best_score = step_score;
    }
  }
  return best;
}

}  // namespace wayline::server
