#pragma once

#include <vector>

#include "maps/formats/cell.h"
#include "maps/formats/lattice.h"
#include "maps/formats/tiled/shapes.h"

namespace wayline::maps {

enum class Cover {
  // The cells whose centres the shape holds. Its top and left edges are inside it and the others
  // are not, so shapes that abut neither overlap nor leave a gap.
  kCentres,
  // Those and, where the shape is too thin for them to stand for it, the cells that it touches.
  kWithoutGaps,
};

// About how many steps CoveredCells will take.
double CoveringWork(const Shape& shape, const Rect& window);

// The cells of `window` that a shape in the lattice's units covers, as rectangles on its floor.
std::vector<Rect> CoveredCells(const Shape& shape, const Lattice& lattice, const Rect& window,
                               Cover cover);

}  // namespace wayline::maps
