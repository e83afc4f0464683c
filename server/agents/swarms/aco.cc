// The Ant Colony System, on a grid and toward a target that moves.

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "server/agents/pursuit/lead.h"
#include "server/agents/specs.h"
#include "server/agents/swarms/cell_levels.h"
#include "server/agents/swarms/colony.h"
#include "server/agents/swarms/expedition.h"

namespace wayline::server {
namespace {

// What the colony's scent adds to a step: more than the seeker's own tours, which add up to 1.
constexpr double kColonyPheromone = 4;

struct AntState final : SeekerState {
  std::string_view method() const override { return "aco"; }
  std::size_t bytes() const override { return sizeof(*this) + trail.bytes() + laid.bytes(); }
  std::unique_ptr<SeekerState> Clone() const override { return std::make_unique<AntState>(*this); }
  void Describe(SeekerReport& report) const override {
    if (report.trail.empty()) report.trail = trail.cells();
    laid.List(initial_pheromone, report.pheromones);
  }

  Trail trail;
  CellLevels laid;  // Pheromone above the initial level, which no update goes below.
  double initial_pheromone = 0;
};

class Ants {
 public:
  Ants(const Params& params, const Colony* colony, Expedition& expedition, AntState& state)
      : alpha_(params.Number("alpha")),
        beta_(params.Number("beta")),
        explore_(params.Number("explore")),
        decay_(params.Number("decay")),
        local_decay_(params.Number("local_decay")),
        initial_(params.Number("initial_pheromone")),
        colony_(alpha_ == 0 ? nullptr : colony),
        expedition_(expedition),
        laid_(state.laid),
        max_steps_(expedition.max_steps()) {
    state.initial_pheromone = initial_;
    laid_.Fade(1 - decay_);
    for (const Cell cell : expedition.walked()) laid_.Blend(cell, 0, 0);
  }

  // Every other ant heeds the colony. The rest may find it a better way.
  void SendAnt() {
    const std::optional<std::int64_t> steps =
        Walk({.laid = alpha_ > 0, .colony = colony_ != nullptr && sent_++ % 2 == 0}, max_steps_);
    // An ant that has walked far longer than one that arrived is lost.
    if (steps) max_steps_ = std::min(max_steps_, 4 * *steps + 16);
  }

  // Scouts do not smell the seeker's own pheromone, which would lead them along its trail.
  void SendScouts() {
    const std::int64_t max_steps =
        std::min<std::int64_t>(expedition_.max_steps(), 2 * expedition_.best_tour().size());
    Walk({}, max_steps);
    if (colony_ != nullptr) Walk({.colony = true}, max_steps);
  }

  // The global update.
  void ReinforceBest() {
    reinforced_ = true;
    const double deposit = decay_ * expedition_.BestDirectness();
    const std::span<const Cell> tour = expedition_.best_tour();
    for (const Cell cell : tour.first(std::min(tour.size(), CellLevels::kMaxCells / 2))) {
      laid_.Blend(cell, 1 - decay_, deposit);
    }
  }

 private:
  // Which pheromones an ant smells.
  struct Nose {
    bool laid = false;
    bool colony = false;
  };

  // Runs one ant, and returns how many steps it took if it arrived.
  std::optional<std::int64_t> Walk(Nose nose, std::int64_t max_steps) {
    Walker ant = expedition_.SetOut();
    int nearest = ant.footprint;
    std::int64_t taken = 0;
    for (; !expedition_.Arrived(ant.cell); ++taken) {
      const Expedition::Steps steps = taken < max_steps ? expedition_.BackUpToFreeSteps(ant) : 0;
      if (steps == 0 || !expedition_.Step(ant, Choose(ant, steps, nose))) {
        expedition_.Offer(nearest, ant.nearest);
        return std::nullopt;
      }
      laid_.Blend(ant.cell, 1 - local_decay_, 0);  // The local update.
      if (ant.steps_since_nearest == 0) nearest = ant.footprint;
    }
    expedition_.Offer(ant.footprint, 0);
    return taken;
  }

  // The level on each of the steps, and 0 on the others.
  std::array<double, 8> Smell(Cell from, Expedition::Steps steps, Nose nose) {
    std::array<double, 8> pheromone = {};
    ForEachDirection(steps, [&](int step) {
      const double laid = nose.laid ? laid_.At(from + kSteps[step]) : 0;
      pheromone[step] = initial_ + (reinforced_ ? laid : expedition_.Recall(laid));
    });
    if (!nose.colony) return pheromone;
    if (const std::optional<int> uphill = colony_->Uphill(from, steps, expedition_.aim())) {
      pheromone[*uphill] += kColonyPheromone;
    }
    return pheromone;
  }

  // The pseudo-random proportional rule.
  int Choose(const Walker& ant, Expedition::Steps steps, Nose nose) {
    if (std::has_single_bit(steps)) return std::countr_zero(steps);
    const std::array<double, 8> pheromone = Smell(ant.cell, steps, nose);
    const double strongest = std::ranges::max(pheromone);
    const auto log_appeal = [&](int step) {
      const Cell cell = ant.cell + kSteps[step];
      const double distance = expedition_.DistanceToAim(cell) + expedition_.Surcharge(ant, cell);
      const double share = pheromone[step] / strongest;
      return (share == 1 ? 0 : alpha_ * std::log(share)) - beta_ * std::log(distance + 1e-3);
    };
    const int best = BestStep(steps, log_appeal);
    if (expedition_.random().Fraction() >= explore_ * initial_ / strongest) return best;

    std::array<double, 8> appeal_up_to = {};
    double total = 0;
    for (int step = 0; step < 8; ++step) {
      if ((steps >> step & 1) != 0) total += std::exp(log_appeal(step));
      appeal_up_to[step] = total;
    }
    const auto drawn =
        std::ranges::upper_bound(appeal_up_to, expedition_.random().Fraction() * total);
    return drawn == appeal_up_to.end() ? best : static_cast<int>(drawn - appeal_up_to.begin());
  }

  const double alpha_;
  const double beta_;
  const double explore_;
  const double decay_;
  const double local_decay_;
  const double initial_;
  const Colony* const colony_;  // Null if there is none to smell.
  Expedition& expedition_;
  CellLevels& laid_;
  std::int64_t max_steps_;
  int sent_ = 0;
  bool reinforced_ = false;  // Until then, all that is laid is from earlier queries.
};

void SearchByAnts(const Problem& problem, const Params& params, SearchContext& context,
                  SearchResult& result) {
  AntState fresh;
  AntState& state = StateOf(context.seeker, fresh);
  Expedition expedition(problem, params, state.trail, context, result);
  Ants ants(params, context.colony.to_smell, expedition, state);
  const int count = static_cast<int>(params.Number("ants"));
  const int iterations = static_cast<int>(params.Number("iterations"));
  for (int iteration = 1; iteration <= iterations; ++iteration) {
    for (int ant = 0; ant < count && !expedition.stopped(); ++ant) ants.SendAnt();
    if (!expedition.found()) break;  // There is no tour to improve.
    if (iteration == iterations && expedition.StartScouting(params.Number("scout_detour"))) {
      ants.SendScouts();
    }
    ants.ReinforceBest();
    if (expedition.stopped()) break;
  }
  expedition.Finish();
  if (context.colony.to_mark != nullptr && result.outcome == Outcome::kFound) {
    context.colony.to_mark->Lay(expedition.space(), result.path);
  }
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
      .has_colonies = true,
      .supports = {.links = false},
      .params = WithSwarmParams(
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
      .search = Leading<SearchByAnts>};
}

}  // namespace wayline::server
