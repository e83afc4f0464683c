#include "server/spaces/lines.h"

#include <algorithm>

#include "server/spaces/hex/sight.h"
#include "server/spaces/square/sight.h"

namespace wayline::server {
namespace {

Cell CellWalked(const Space& /*space*/, const LineWalk& line) { return line.cell(); }

Cell CellWalked(const Space& space, const HexLineWalk& line) {
  const Cell cell = line.cell();
  const Cell twin = line.twin();
  if (cell == twin || !space.IsOpen(twin)) return cell;
  return space.IsOpen(cell) && space.CostAt(cell) <= space.CostAt(twin) ? cell : twin;
}

// For each unit of the line's length.
template <typename Walk>
LineCost MeanCost(const Space& space, Walk line) {
  LineCost mean;
  for (double share_behind = 0;; line.Advance()) {
    const double cost = space.CostAt(CellWalked(space, line));
    const double share = line.done() ? 1 : line.ShareAtExit();
    mean = {mean.total + cost * (share - share_behind), std::max(mean.dearest, cost)};
    if (line.done()) return mean;
    share_behind = share;
  }
}

}  // namespace

std::optional<Cell> FirstIllegalStep(const Space& space, Cell from, Cell to) {
  const Lattice& lattice = space.lattice();
  const Cell heading = lattice.Heading(from, to);
  for (Cell position = from; position != to;) {
    const Cell next = lattice.FromAxial(lattice.ToAxial(position) + heading);
    if ((space.StepsFrom(position) >> DirectionOf(next - position) & 1) == 0) return next;
    position = next;
  }
  return std::nullopt;
}

std::optional<Cell> FirstBlocker(const Lattice& lattice, const BitGrid& open, Cell from, Cell to) {
  return lattice.hex() ? FirstHexBlocker(lattice, open, from, to)
                       : FirstSquareBlocker(open, from, to);
}

LineCost MeasureLine(const Space& space, Cell from, Cell to) {
  const Lattice& lattice = space.lattice();
  const double length = lattice.LineLength(from, to);
  if (space.uniform()) return {length * space.CostAt(to), space.CostAt(to)};
  const LineCost mean = lattice.hex() ? MeanCost(space, HexLineWalk(lattice, from, to))
                                      : MeanCost(space, LineWalk(from, to));
  return {length * mean.total, mean.dearest};
}

void AppendCellsOfLine(const Space& space, Cell from, Cell to, std::vector<Cell>& cells) {
  if (space.lattice().hex()) {
    for (HexLineWalk line(space.lattice(), from, to); !line.done();) {
      line.Advance();
      cells.push_back(CellWalked(space, line));
    }
    return;
  }
  const bool four_way = space.view().diagonal() == Diagonal::kNone;
  for (LineWalk line(from, to); !line.done();) {
    const Cell step = line.Advance();
    if (four_way && step.x != 0 && step.y != 0) cells.push_back(line.cell() - Cell{0, step.y});
    cells.push_back(line.cell());
  }
}

}  // namespace wayline::server
