#include "server/index/overlay/patch.h"

#include <algorithm>

namespace wayline::server::overlay {
namespace {

// By cell: the directions that do not leave the patch.
constexpr auto kStepsWithin = [] {
  std::array<std::uint8_t, kPatchCells> within = {};
  for (int cell = 0; cell < kPatchCells; ++cell) {
    for (int direction = 0; direction < 8; ++direction) {
      const Cell next = Cell{cell % kPatchSide, cell / kPatchSide} + kSteps[direction];
      if (Rect{0, 0, kPatchSide, kPatchSide}.Contains(next)) within[cell] |= 1 << direction;
    }
  }
  return within;
}();

}  // namespace

template <typename Cost>
Patch<Cost> Patch<Cost>::Read(const Space& space, const CostScale<Cost>& scale, Cell leaf) {
  const Cell corner = leaf * kLeafSide;
  const int width = std::min(kPatchSide, space.view().width() - corner.x);
  const int height = std::min(kPatchSide, space.view().height() - corner.y);
  Patch patch;
  absl::InlinedVector<double, 8> costs = {-1};  // By kind.
  std::size_t kind = kBlocked;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Cell position = corner + Cell{x, y};
      if (!space.IsOpen(position)) continue;
      const double cost = space.CostAt(position);
      if (cost != costs[kind]) kind = std::ranges::find(costs, cost) - costs.begin();
      if (kind == costs.size()) {
        const std::optional<StepPrices<Cost>> prices = scale.OfTerrain(cost);
        patch.rounded_ |= !prices;
        costs.push_back(cost);
        patch.prices_.push_back(prices ? *prices : scale.RoundedDown(cost));
      }
      const int cell = NumberInPatch({x, y});
      patch.kinds_[cell] = kind;
      patch.steps_[cell] = space.StepsFrom(position) & kStepsWithin[cell];
    }
  }
  return patch;
}

template <typename Cost>
void Patch<Cost>::LayArcs(Flow flow, Arcs<Cost>& arcs) const {
  Field<Cost> steps = {};
  Field<Cost> straight = {};
  Field<Cost> diagonal = {};
  const StepPrices<Cost>* prices = prices_.data();
  for (int cell = 0; cell < kPatchCells; ++cell) {
    steps.cells[cell] = steps_[cell];
    straight.cells[cell] = prices[kinds_[cell]].straight;
    diagonal.cells[cell] = prices[kinds_[cell]].diagonal;
  }
  Kernels<Cost>::Chosen().lay_arcs(steps, straight, diagonal, flow, arcs);
}

template <typename Cost>
void Patch<Cost>::Clear(Field<Cost>& field) {
  std::ranges::fill(field.before, kInfinite<Cost>);
  std::ranges::fill(field.cells, kInfinite<Cost>);
  std::ranges::fill(field.after, kInfinite<Cost>);
}

template <typename Cost>
void Patch<Cost>::Spread(Flow flow, Field<Cost>& field) const {
  Arcs<Cost> arcs;
  LayArcs(flow, arcs);
  Kernels<Cost>::Chosen().spread(arcs, field);
}

template <typename Cost>
Cell Patch<Cost>::Descend(const Field<Cost>& field, Flow flow, Cell cell, Cell corner,
                          std::vector<Cell>& path) const {
  // Each step first tries the direction of the last, which spares turns.
  for (int direction = 0, tried = 0; tried < 8;) {
    const int here = NumberInPatch(cell);
    if ((steps_[here] >> direction & 1) != 0 &&
        field.cells[here + kCellOffsets[direction]] + Price(here, direction, flow) ==
            field.cells[here]) {
      cell = cell + kSteps[direction];
      path.push_back(corner + cell);
      tried = 0;
    } else {
      direction = (direction + 1) % 8;
      ++tried;
    }
  }
  return cell;
}

template class Patch<NarrowCost>;
template class Patch<WideCost>;

}  // namespace wayline::server::overlay
