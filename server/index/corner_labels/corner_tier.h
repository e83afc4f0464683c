#pragma once

#include "server/index/accelerator.h"

namespace wayline::server {

// Whether shortest paths bend only at corners of walls, as jump points and hub labels need.
inline bool IsPlainGround(const MapView& view) {
  return view.uniform() && view.IsFlatSquare() &&
         (view.diagonal() == Diagonal::kStrict || view.diagonal() == Diagonal::kNone);
}

// Whether the ground is plain, and its corners so few that jump point search beats an overlay. It
// looks at a sample of rows.
bool SuitsJumpPoints(const MapView& view);

// Hub labels on the corners of walls, for plain ground.
Accelerator HubLabelsAccelerator();

}  // namespace wayline::server
