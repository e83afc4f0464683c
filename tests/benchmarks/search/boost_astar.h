#pragma once

#include <memory>

#include "server/spaces/map_view.h"

namespace wayline::server {

// The yardstick: Boost.Graph's A* on a compressed sparse row graph of a view's legal steps.
class BoostAStar {
 public:
  explicit BoostAStar(const MapView& view);
  ~BoostAStar();

  // The two must be open and connected.
  double Cost(Cell start, Cell goal);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace wayline::server
