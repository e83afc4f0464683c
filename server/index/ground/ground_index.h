#pragma once

#include "server/index/accelerator.h"

namespace wayline::server {

// Lends the labels of one state of a map, its ground, to every version and fork in which nothing is
// cheaper than there. A cheapest route of the ground that meets no change is still a cheapest one.
// The ground is the map without its obstacles, but for those that open or cheapen a cell.
Accelerator GroundAccelerator();

// The ground tier of a view that has no obstacles, made of that view's own labels.
IndexPtr AsGround(const MapView& view, IndexPtr labels);

}  // namespace wayline::server
