#include "server/spaces/square/sight.h"

namespace wayline::server {

std::optional<Cell> FirstSquareBlocker(const BitGrid& open, Cell from, Cell to) {
  if (!open.TestAnywhere(from)) return from;
  // The grid's margin stops the walk before it can leave.
  for (LineWalk line(from, to); !line.done();) {
    const Cell last = line.cell();
    const Cell step = line.Advance();
    if (step.x != 0 && step.y != 0) {
      for (const Cell beside : {last + Cell{step.x, 0}, last + Cell{0, step.y}}) {
        if (!open.Test(beside)) return beside;
      }
    }
    if (!open.Test(line.cell())) return line.cell();
  }
  return std::nullopt;
}

}  // namespace wayline::server
