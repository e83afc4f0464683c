#include "server/agents/swarms/lines.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>

namespace wayline::server {
namespace {

// Bresenham's line, as an even mix of two kinds of step in axial coordinates.
struct StepMix {
  StepMix(const Space& space, Cell from, Cell to) {
    const Lattice& lattice = space.lattice();
    const Cell gap = lattice.ToAxial(to) - lattice.ToAxial(from);
    const Cell sign = StepToward({}, gap);
    const int across = std::abs(gap.x);
    const int down = std::abs(gap.y);
    diagonal = lattice.hex() ? sign.x == -sign.y : space.view().diagonal() != Diagonal::kNone;
    usual = across > down ? Cell{sign.x, 0} : Cell{0, sign.y};
    rare = diagonal ? sign : sign - usual;
    rare_steps = std::min(across, down);
    steps = diagonal ? std::max(across, down) : across + down;
  }

  bool diagonal;  // Whether the rare step changes both coordinates.
  Cell usual;
  Cell rare;
  int rare_steps;
  int steps;
};

}  // namespace

bool IsLegalStep(const Space& space, Cell from, Cell to) {
  const Cell step = to - from;
  return step != Cell{} && step == StepToward(from, to) &&
         (space.StepsFrom(from) >> DirectionOf(step) & 1) != 0;
}

double CostOfSteps(const Space& space, std::span<const Cell> path) {
  double cost = 0;
  for (std::size_t i = 1; i < path.size(); ++i) cost += CostOfStep(space, path[i - 1], path[i]);
  return cost;
}

double LeastConceivableCost(const Space& space, Cell from, Cell to) {
  const StepMix mix(space, from, to);
  const StepCost& cheapest = space.view().cheapest_step();
  const int diagonals = mix.diagonal ? mix.rare_steps : 0;
  return diagonals * cheapest.diagonal + (mix.steps - diagonals) * cheapest.straight;
}

double FollowLine(const Space& space, Cell from, Cell to, double limit, std::vector<Cell>& path) {
  const Lattice& lattice = space.lattice();
  const StepMix mix(space, from, to);
  Cell axial = lattice.ToAxial(from);
  double cost = 0;
  for (int taken = 0, error = mix.steps / 2; taken < mix.steps; ++taken) {
    error += mix.rare_steps;
    axial = axial + (error >= mix.steps ? mix.rare : mix.usual);
    if (error >= mix.steps) error -= mix.steps;
    const Cell next = lattice.FromAxial(axial);
    const int direction = DirectionOf(next - from);
    if ((space.StepsFrom(from) >> direction & 1) == 0) break;
    const double cost_there = cost + space.Price(next, direction);
    if (cost_there >= limit) break;
    cost = cost_there;
    from = next;
    path.push_back(from);
  }
  return cost;
}

double AppendLine(const Space& space, Cell from, Cell to, double limit, std::vector<Cell>& path) {
  const std::size_t size_before = path.size();
  const double cost = FollowLine(space, from, to, limit, path);
  if (from == to || (path.size() > size_before && path.back() == to)) return cost;
  path.resize(size_before);
  return kNoLine;
}

}  // namespace wayline::server
