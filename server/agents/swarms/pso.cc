// Particle swarm optimisation, on a grid and toward a target that moves.

#include <algorithm>
#include <cstdint>

#include "server/agents/pursuit/lead.h"
#include "server/agents/specs.h"
#include "server/agents/swarms/cell_levels.h"
#include "server/agents/swarms/expedition.h"
#include "server/agents/vectors.h"
#include "server/search/split_mix.h"

namespace wayline::server {
namespace {

constexpr double kLongestDelay = 15;

// The fittest place found so far. Lower is fitter.
struct Fittest {
  double fitness = 0;
  Cell cell;
  int footprint = 0;
};

struct Particle {
  Walker walker;
  Vector2 velocity;
  Fittest best;
  double delay = 0;  // Turns to wait. Dear terrain is slow, so a cheap way tends to arrive first.
};

struct SwarmState final : SeekerState {
  std::string_view method() const override { return "pso"; }
  std::size_t bytes() const override {
    return sizeof(*this) + trail.bytes() + crossings.bytes() +
           particles.capacity() * sizeof(Particle);
  }
  std::unique_ptr<SeekerState> Clone() const override {
    return std::make_unique<SwarmState>(*this);
  }
  void Describe(SeekerReport& report) const override {
    if (report.trail.empty()) report.trail = trail.cells();
    crossings.List(0, report.crossings);
    for (const Particle& particle : particles) {
      const Place place = report.floors.ToPlace(particle.walker.cell);
      const Place best = report.floors.ToPlace(particle.best.cell);
      report.particles.push_back(
          {CentreOf(place.cell), particle.velocity, CentreOf(best.cell), place.floor});
    }
  }

  Trail trail;
  CellLevels crossings;
  std::vector<Particle> particles;  // As the last query left them. Each query starts them anew.
};

class Swarm {
 public:
  Swarm(const Params& params, std::int64_t max_steps, Expedition& expedition, SwarmState& state)
      : c1_(params.Number("c1")),
        c2_(params.Number("c2")),
        inertia_(params.Number("inertia")),
        pull_(params.Number("pull")),
        wall_penalty_(params.Number("wall_penalty")),
        crossing_penalty_(params.Number("crossing_penalty")),
        spacing_(static_cast<int>(params.Number("spacing"))),
        lattice_(expedition.space().lattice()),
        expedition_(expedition),
        crossings_(state.crossings),
        particles_(state.particles),
        random_(expedition.random()),
        steps_left_(max_steps) {
    const Walker origin = expedition.SetOut();
    best_ = {Fitness(origin), origin.cell, origin.footprint};
    arrived_ = expedition.Arrived(origin.cell);
    particles_.assign(static_cast<std::size_t>(params.Number("particles")), {origin, {}, best_});
  }

  // Offers the expedition the way to the arrival, or else to the swarm's best.
  void Fly() {
    // Outward over the neighbours. A particle that finds its own taken or blocked waits at rest.
    for (std::size_t i = 0; i < particles_.size() && Flying(); ++i) {
      Particle& particle = particles_[i];
      const int step = static_cast<int>(i * 8 / particles_.size());
      if ((expedition_.FreeSteps(particle.walker.cell) >> step & 1) == 0) continue;
      particle.velocity = Along(particle.walker.cell, step);
      Move(particle, step, 0);
    }
    for (bool any_moved = true; any_moved;) {
      any_moved = false;
      for (Particle& particle : particles_) any_moved |= Flying() && Advance(particle);
    }
    expedition_.Offer(best_.footprint, arrived_ ? 0 : expedition_.DistanceToAim(best_.cell));
  }

 private:
  bool Flying() const { return !arrived_ && steps_left_ > 0 && !expedition_.stopped(); }

  Vector2 Along(Cell from, int step) const {
    return lattice_.hex() ? OffsetBetween(lattice_, from, from + kSteps[step]) : DirectionOf(step);
  }

  double Fitness(const Walker& walker) const {
    return expedition_.DistanceToAim(walker.cell) +
           expedition_.Recall(crossing_penalty_ * crossings_.At(walker.cell));
  }

  // False if the particle has nowhere left to go.
  bool Advance(Particle& particle) {
    Walker& walker = particle.walker;
    if (particle.delay >= 1) {
      --particle.delay;
      return true;
    }
    const Expedition::Steps free = expedition_.BackUpToFreeSteps(walker);
    if (free == 0) return false;

    const auto toward = [&](Cell cell) {
      return UnitVector(OffsetBetween(lattice_, walker.cell, cell));
    };
    const double r1 = random_.Fraction();
    const double r2 = random_.Fraction();
    Vector2& velocity = particle.velocity;
    velocity = velocity * inertia_ + toward(particle.best.cell) * (c1_ * r1) +
               toward(best_.cell) * (c2_ * r2) + toward(expedition_.aim()) * pull_;
    if (Length(velocity) > 1) velocity = UnitVector(velocity);

    const Vector2 heading = UnitVector(velocity);
    const auto alignment = [&](int step) { return Dot(heading, Along(walker.cell, step)); };
    const int wanted = BestStep(lattice_.Neighbours(walker.cell), alignment);
    const bool hits_wall = (expedition_.space().StepsFrom(walker.cell) >> wanted & 1) == 0;
    const int step = BestStep(free, [&](int candidate) {
      return (hits_wall ? random_.Fraction() : alignment(candidate)) -
             expedition_.Surcharge(walker, walker.cell + kSteps[candidate]);
    });
    const Cell from = walker.cell;
    Move(particle, step, hits_wall ? wall_penalty_ : 0);
    DisplaceOthers(particle, lattice_.Heading(from, from + kSteps[step]));
    return true;
  }

  // Those near the mover take the same step, which keeps the swarm from closing to one point.
  void DisplaceOthers(const Particle& mover, Cell heading) {
    if (spacing_ == 0) return;
    for (Particle& other : particles_) {
      const Cell cell = other.walker.cell;
      if (&other == &mover || other.delay >= 1 ||
          lattice_.StepsBetween(cell, mover.walker.cell) > spacing_)
        continue;
      const int step = DirectionOf(lattice_.FromAxial(lattice_.ToAxial(cell) + heading) - cell);
      if (Flying() && (expedition_.FreeSteps(cell) >> step & 1) != 0) Move(other, step, 0);
    }
  }

  void Move(Particle& particle, int step, double penalty) {
    Walker& walker = particle.walker;
    if (!expedition_.Step(walker, step)) return;
    --steps_left_;
    particle.delay += std::min(expedition_.Dearness(walker.cell), kLongestDelay);
    arrived_ = expedition_.Arrived(walker.cell);
    const Fittest here{Fitness(walker) + penalty, walker.cell, walker.footprint};
    if (here.fitness < particle.best.fitness) particle.best = here;
    if (here.fitness < best_.fitness || arrived_) best_ = here;
  }

  const double c1_;
  const double c2_;
  const double inertia_;
  const double pull_;
  const double wall_penalty_;
  const double crossing_penalty_;
  const int spacing_;
  const Lattice& lattice_;
  Expedition& expedition_;
  const CellLevels& crossings_;
  std::vector<Particle>& particles_;
  SplitMix& random_;
  std::int64_t steps_left_;
  Fittest best_;
  bool arrived_ = false;
};

void SearchByParticles(const Problem& problem, const Params& params, SearchContext& context,
                       SearchResult& result) {
  SwarmState fresh;
  SwarmState& state = StateOf(context.seeker, fresh);
  Expedition expedition(problem, params, state.trail, context, result);
  for (const Cell cell : expedition.walked()) state.crossings.Add(cell, 1);
  // Standing still counts too, so that the end of a blind alley loses its appeal.
  if (!state.trail.cells().empty() && state.trail.cells().front() == problem.start)
    state.crossings.Add(problem.start, 1);
  Swarm(params, expedition.max_steps(), expedition, state).Fly();
  if (expedition.StartScouting(params.Number("scout_detour"))) {
    const auto steps =
        static_cast<std::int64_t>(2 * state.particles.size() * expedition.best_tour().size());
    Swarm(params, std::min(expedition.max_steps(), steps), expedition, state).Fly();
  }
  expedition.Finish();
}

}  // namespace

AlgorithmSpec ParticleSwarmSpec() {
  using enum ParamSpec::Type;
  return {
      .name = "pso",
      .summary = "Particle swarm; a seeker keeps its crossing counts and extends its last path",
      .guarantee = "A legal path, not the cheapest; may give up",
      .complete = false,
      .stateful = true,
      .supports = {.links = false},
      .params = WithSwarmParams(
          {{"particles", "Size of the swarm", kInteger, "8", 1, 256},
           {"c1", "Pull toward a particle's own best place", kNumber, "0.4", 0, 10},
           {"c2", "Pull toward the swarm's best place", kNumber, "0.4", 0, 10},
           {"pull", "Pull toward the goal", kNumber, "0.5", 0, 10},
           {"inertia", "Share of its velocity that a particle keeps", kNumber, "0.7", 0, 1},
           {"spacing", "A moving particle displaces those within this many cells", kInteger, "1", 0,
            64},
           {"wall_penalty", "Added to the fitness of a step that hit a wall", kNumber, "2", 0, 1e6},
           {"crossing_penalty", "Added to a cell's fitness for each time the seeker crossed it",
            kNumber, "1", 0, 1e6}},
          "Steps of all particles together after which the swarm gives up"),
      .search = Leading<SearchByParticles>};
}

}  // namespace wayline::server
