// The Ant Colony System, on a grid and toward a target that moves.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "server/algorithms/seekers/cell_levels.h"
#include "server/algorithms/seekers/expedition.h"
#include "server/algorithms/specs.h"
#include "server/search/split_mix.h"

namespace wayline::server {
namespace {

struct ColonyState final : SeekerState {
  std::string_view method() const override { return "aco"; }
  std::size_t bytes() const override { return sizeof(*this) + trail.bytes() + laid.bytes(); }
  std::unique_ptr<SeekerState> Clone() const override {
    return std::make_unique<ColonyState>(*this);
  }
  void Describe(SeekerReport& report) const override {
    if (report.trail.empty()) report.trail = trail.cells();
    laid.List(initial_pheromone, report.pheromones);
  }

  Trail trail;
  CellLevels laid;  // Pheromone above the initial level, which no update goes below.
  double initial_pheromone = 0;
};

struct ColonyScratch {
  std::vector<Cell> tour;
};

class Colony {
 public:
  Colony(const Params& params, Expedition& expedition, ColonyState& state)
      : alpha_(params.Number("alpha")),
        beta_(params.Number("beta")),
        explore_(params.Number("explore")),
        decay_(params.Number("decay")),
        local_decay_(params.Number("local_decay")),
        initial_(params.Number("initial_pheromone")),
        expedition_(expedition),
        laid_(state.laid),
        random_(expedition.seed()) {
    state.initial_pheromone = initial_;
    laid_.Fade(1 - decay_);
    for (const Cell cell : expedition.walked()) laid_.Blend(cell, 0, 0);
  }

  struct Run {
    int footprint;    // Where the ant arrived, or else came nearest.
    double distance;  // From there to the aim; 0 if it arrived.
    std::int64_t steps;
  };

  Run RunAnt(std::int64_t max_steps) {
    Walker ant = expedition_.SetOut();
    Run run{ant.footprint, ant.nearest, 0};
    while (!expedition_.Arrived(ant.cell)) {
      if (run.steps == max_steps) return run;
      const Expedition::Steps steps = expedition_.BackUpToFreeSteps(ant);
      if (steps == 0 || !expedition_.Step(ant, Choose(ant, steps))) return run;
      ++run.steps;
      laid_.Blend(ant.cell, 1 - local_decay_, 0);
      if (ant.nearest < run.distance) run = {ant.footprint, ant.nearest, run.steps};
    }
    return {ant.footprint, 0, run.steps};
  }

  // The global update. `quality` is 1 for a tour as cheap as a straight line.
  void Reinforce(std::span<const Cell> tour, double quality) {
    for (const Cell cell : tour.first(std::min(tour.size(), CellLevels::kMaxCells / 2))) {
      laid_.Blend(cell, 1 - decay_, decay_ * quality);
    }
  }

 private:
  // The pseudo-random proportional rule.
  int Choose(const Walker& ant, Expedition::Steps steps) {
    if (std::has_single_bit(steps)) return std::countr_zero(steps);
    std::array<double, 8> pheromone = {};
    for (int step = 0; step < 8; ++step) {
      if ((steps >> step & 1) != 0) pheromone[step] = initial_ + laid_.At(ant.cell + kSteps[step]);
    }
    const double strongest = std::ranges::max(pheromone);
    const auto log_appeal = [&](int step) {
      const Cell cell = ant.cell + kSteps[step];
      const double distance = expedition_.DistanceToAim(cell) + expedition_.Surcharge(ant, cell);
      const double share = pheromone[step] / strongest;
      return (share == 1 ? 0 : alpha_ * std::log(share)) - beta_ * std::log(distance + 1e-3);
    };
    const int best = BestStep(steps, log_appeal);
    if (random_.Fraction() >= explore_ * initial_ / strongest) return best;

    std::array<double, 8> appeal_up_to = {};
    double total = 0;
    for (int step = 0; step < 8; ++step) {
      if ((steps >> step & 1) != 0) total += std::exp(log_appeal(step));
      appeal_up_to[step] = total;
    }
    const auto drawn = std::ranges::upper_bound(appeal_up_to, random_.Fraction() * total);
    return drawn == appeal_up_to.end() ? best : static_cast<int>(drawn - appeal_up_to.begin());
  }

  const double alpha_;
  const double beta_;
  const double explore_;
  const double decay_;
  const double local_decay_;
  const double initial_;
  Expedition& expedition_;
  CellLevels& laid_;
  SplitMix random_;
};

void SearchByAnts(const Problem& problem, const Params& params, SearchContext& context,
                  SearchResult& result) {
  ColonyState fresh;
  ColonyState& state = StateOf(context.seeker, fresh);
  Expedition expedition(problem, params, state.trail, context, result);
  Colony colony(params, expedition, state);
  std::vector<Cell>& tour = context.workspace.Get<ColonyScratch>().tour;
  const auto reinforce_best = [&](std::span<const Cell> best) {
    const double line = std::sqrt(SquaredDistance(best.front(), best.back()));
    const double cost = CostOfSteps(problem.view, best) / problem.view.cheapest_cost();
    if (cost > 0) colony.Reinforce(best, line / cost);
  };

  const int ants = static_cast<int>(params.Number("ants"));
  const int iterations = static_cast<int>(params.Number("iterations"));
  std::int64_t max_steps = expedition.max_steps();
  std::optional<std::pair<double, double>> best_score;  // The distance left, then the cost.
  for (int iteration = 0; iteration < iterations && !expedition.stopped(); ++iteration) {
    if (iteration > 0) {
      if (best_score->first > 0) break;  // No ant arrived, so there is no tour to improve.
      reinforce_best(result.path);
    }
    for (int ant = 0; ant < ants && !expedition.stopped(); ++ant) {
      const Colony::Run run = colony.RunAnt(max_steps);
      if (best_score && run.distance > best_score->first) continue;
      expedition.PathTo(run.footprint, tour);
      const std::pair score(run.distance, CostOfSteps(problem.view, tour));
      if (!best_score || score < *best_score) {
        best_score = score;
        std::swap(tour, result.path);
      }
      // An ant that has walked far longer than one that arrived is lost.
      if (run.distance == 0) max_steps = std::min(max_steps, 4 * run.steps + 16);
    }
  }
  expedition.Finish();
  if (result.outcome == Outcome::kFound) reinforce_best(result.path);
}

}  // namespace

AlgorithmSpec AntColonySpec() {
  using enum ParamSpec::Type;
  return {
      .name = "aco",
      .summary = "Ant Colony System; a seeker keeps its pheromone and extends its last path",
      .guarantee = "A legal path, not the cheapest; may give up",
      .complete = false,
      .stateful = true,
      .params = WithExpeditionParams(
          {{"ants", "Ants in each iteration", kInteger, "3", 1, 1000},
           {"iterations", "Rounds of ants; the best tour is reinforced after each", kInteger, "2",
            1, 1000},
           {"alpha", "Exponent of pheromone in a cell's appeal", kNumber, "0.3", 0, 10},
           {"beta", "Exponent of nearness to the goal in a cell's appeal", kNumber, "0.7", 0, 10},
           {"explore", "Chance of drawing a step by appeal instead of taking the best", kNumber,
            "0.02", 0, 1},
           {"decay", "Share of pheromone replaced on the best tour, and lost between queries",
            kNumber, "0.1", 0, 1},
           {"local_decay", "Share of laid pheromone that an ant wears off a cell", kNumber, "0.1",
            0, 1},
           {"initial_pheromone", "Pheromone of an unvisited cell; tours add up to 1", kNumber, "1",
            0.001, 1000}},
          "Steps after which an ant gives up"),
      .search = SearchByAnts};
}

}  // namespace wayline::server
