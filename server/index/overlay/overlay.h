#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "server/index/accelerator.h"
#include "server/index/overlay/landmarks.h"
#include "server/index/overlay/tile_levels.h"

// An index for any grid and any costs, which follows edits. See docs/indexes.md.

namespace wayline::server {

Accelerator OverlayAccelerator();

namespace overlay {

template <typename Cost>
class Overlay : public Index {
 public:
  // Null if the budget refuses, or the map's costs do not fit this type.
  static std::shared_ptr<const Overlay> Build(const MapView& view, BuildBudget& budget);

  Overlay(TileLevels<Cost> levels, Landmarks<Cost> landmarks)
      : levels_(std::move(levels)), landmarks_(std::move(landmarks)) {}

  const TileLevels<Cost>& levels() const { return levels_; }
  const Landmarks<Cost>& landmarks() const { return landmarks_; }

  std::size_t bytes() const override { return levels_.bytes() + landmarks_.bytes(); }
  bool FindRoute(const Problem& problem, std::span<const Cell> arrivals, SearchContext& context,
                 SearchResult& result) const override;
  IndexPtr Update(const MapView& view) const override;
  bool needs_repair() const override { return levels_.needs_repair() || landmarks_.needs_repair(); }
  IndexPtr Repair(const MapView& view, BuildBudget& budget) const override;

 private:
  // A copy that is exact for `view`, or null.
  std::shared_ptr<Overlay> Follow(const MapView& view, std::size_t most_leaves) const;

  TileLevels<Cost> levels_;
  Landmarks<Cost> landmarks_;
};

}  // namespace overlay
}  // namespace wayline::server
