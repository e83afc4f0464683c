// The Ant Colony System, on a grid and toward a target that moves.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "server/agents/specs.h"
#include "server/agents/swarms/cell_levels.h"
#include "server/agents/swarms/expedition.h"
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
  Colony(const Problem& problem, const Params& params, Expedition& expedition, ColonyState& state,
         std::vector<Cell>& tour, std::vector<Cell>& best_tour)
      : alpha_(params.Number("alpha")),
        beta_(params.Number("beta")),
        explore_(params.Number("explore")),
        decay_(params.Number("decay")),
        local_decay_(params.Number("local_decay")),
        initial_(params.Number("initial_pheromone")),
        view_(problem.view),
        expedition_(expedition),
        laid_(state.laid),
        random_(expedition.seed()),
        max_steps_(expedition.max_steps()),
        tour_(tour),
        best_tour_(best_tour) {
    state.initial_pheromone = initial_;
    laid_.Fade(1 - decay_);
    for (const Cell cell : expedition.walked()) laid_.Blend(cell, 0, 0);
  }

  bool arrived() const { return best_.distance_left == 0; }

  void SendAnt() {
    const std::optional<std::int64_t> steps = Walk(alpha_, max_steps_);
    // An ant that has walked far longer than one that arrived is lost.
    if (steps) max_steps_ = std::min(max_steps_, 4 * *steps + 16);
  }

  // A trail that is only ever extended follows the target the long way round an obstacle, and
  // misses a door that has opened. A scout starts from the seeker, and smells nothing.
  void SendScoutIfDetourExceeds(double ratio) {
    if (ratio == 0 || !expedition_.on_trail() || BestDirectness() * ratio >= 1) return;
    expedition_.LeaveTrail();
    Walk(0, std::min<std::int64_t>(expedition_.max_steps(), 2 * best_tour_.size()));
  }

  // The global update.
  void ReinforceBest() {
    reinforced_ = true;
    const double deposit = decay_ * BestDirectness();
    const std::size_t cells = std::min(best_tour_.size(), CellLevels::kMaxCells / 2);
    for (std::size_t i = 0; i < cells; ++i) laid_.Blend(best_tour_[i], 1 - decay_, deposit);
  }

 private:
  struct Score {
    double distance_left = std::numeric_limits<double>::infinity();
    double cost = 0;
  };

  // 1 for a tour as cheap as a straight line.
  double BestDirectness() const {
    const double line = std::sqrt(SquaredDistance(best_tour_.front(), best_tour_.back()));
    return best_.cost == 0 ? 1 : line * view_.cheapest_cost() / best_.cost;
  }

  // Runs one ant, and returns how many steps it took if it arrived.
  std::optional<std::int64_t> Walk(double alpha, std::int64_t max_steps) {
    Walker ant = expedition_.SetOut();
    int nearest = ant.footprint;
    std::int64_t taken = 0;
    for (; !expedition_.Arrived(ant.cell); ++taken) {
      const Expedition::Steps steps = taken < max_steps ? expedition_.BackUpToFreeSteps(ant) : 0;
      if (steps == 0 || !expedition_.Step(ant, Choose(ant, steps, alpha))) {
        Judge(nearest, ant.nearest);
        return std::nullopt;
      }
      laid_.Blend(ant.cell, 1 - local_decay_, 0);  // The local update.
      if (ant.steps_since_nearest == 0) nearest = ant.footprint;
    }
    Judge(ant.footprint, 0);
    return taken;
  }

  void Judge(int footprint, double distance_left) {
    if (distance_left > best_.distance_left) return;
    expedition_.PathTo(footprint, tour_);
    const double cost = CostOfSteps(view_, tour_);
    if (distance_left == best_.distance_left && cost >= best_.cost) return;
    best_ = {distance_left, cost};
    std::swap(tour_, best_tour_);
  }

  // The pseudo-random proportional rule.
  int Choose(const Walker& ant, Expedition::Steps steps, double alpha) {
    if (std::has_single_bit(steps)) return std::countr_zero(steps);
    std::array<double, 8> pheromone = {};
    for (int step = 0; step < 8; ++step) {
      if ((steps >> step & 1) == 0) continue;
      pheromone[step] = initial_ + (alpha == 0 ? 0 : laid_.At(ant.cell + kSteps[step]));
    }
    const double strongest = std::ranges::max(pheromone);
    if (!reinforced_) expedition_.Recall(strongest - initial_);
    const auto log_appeal = [&](int step) {
      const Cell cell = ant.cell + kSteps[step];
      const double distance = expedition_.DistanceToAim(cell) + expedition_.Surcharge(ant, cell);
      const double share = pheromone[step] / strongest;
      return (share == 1 ? 0 : alpha * std::log(share)) - beta_ * std::log(distance + 1e-3);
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
  const MapView& view_;
  Expedition& expedition_;
  CellLevels& laid_;
  SplitMix random_;
  std::int64_t max_steps_;
  std::vector<Cell>& tour_;
  std::vector<Cell>& best_tour_;
  Score best_;
  bool reinforced_ = false;  // Until then, all pheromone is from earlier queries.
};

void SearchByAnts(const Problem& problem, const Params& params, SearchContext& context,
                  SearchResult& result) {
  ColonyState fresh;
  ColonyState& state = StateOf(context.seeker, fresh);
  Expedition expedition(problem, params, state.trail, context, result);
  Colony colony(problem, params, expedition, state, context.workspace.Get<ColonyScratch>().tour,
                result.path);
  const int ants = static_cast<int>(params.Number("ants"));
  const int iterations = static_cast<int>(params.Number("iterations"));
  for (int iteration = 1; iteration <= iterations; ++iteration) {
    for (int ant = 0; ant < ants && !expedition.stopped(); ++ant) colony.SendAnt();
    if (!colony.arrived()) break;  // There is no tour to improve.
    if (iteration == iterations) colony.SendScoutIfDetourExceeds(params.Number("scout_detour"));
    colony.ReinforceBest();
    if (expedition.stopped()) break;
  }
  expedition.Finish();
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
      .supports = {.hexes = false, .links = false},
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
            0.001, 1000},
           {"scout_detour",
            "Send a scout from the seeker when its trail costs this many straight lines; 0 never",
            kNumber, "1.3", 0, 1000}},
          "Steps after which an ant gives up"),
      .search = SearchByAnts};
}

}  // namespace wayline::server
