#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "server/index/build_budget.h"
#include "server/spaces/map_view.h"
#include "server/world/derived_cache.h"

namespace wayline::server {

class HubLabels;
class JumpTable;
class Landmarks;

// Whether shortest paths bend only at corners of walls, as jump points and hub labels need.
inline bool IsPlainGround(const MapView& view) {
  return view.uniform() &&
         (view.diagonal() == Diagonal::kStrict || view.diagonal() == Diagonal::kNone);
}

// The best structure that is ready for one view. At most one is set.
struct Indexes : Derived {
  std::size_t bytes() const override;

  std::shared_ptr<const JumpTable> jumps;  // These two are for plain ground.
  std::shared_ptr<const HubLabels> labels;
  std::shared_ptr<const Landmarks> landmarks;  // For any other.
  // Whether this is the view's top tier.
  bool complete = false;
};

// Builds the view's tiers from the lowest up, and publishes each as it is ready. A tier that the
// budget refuses, or that would not pay, is left out.
void BuildIndexes(const MapView& view, BuildBudget& budget,
                  const std::function<void(std::shared_ptr<const Indexes>)>& publish);

}  // namespace wayline::server
