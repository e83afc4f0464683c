#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "server/index/accelerator.h"
#include "server/index/mesh_labels/sight_table.h"
#include "server/index/mesh_labels/zone_labels.h"
#include "server/index/mesh_sight/mesh_route.h"
#include "server/world/memory_budget.h"

// Euclidean hub labels (Du, Shen and Cheema): a route that is not straight runs from a corner that
// the start sees to one that the goal sees, and labels give the length between those. Theirs are
// merged for each cell of a grid. Here a query merges them, which keeps the index small enough for
// the processor's cache, and lets it have storeys and links.

namespace wayline::server {

// Knows lengths, in which a link counts as so much of the view's cheapest ground. Each question
// takes a view with the key that it was built under, and gives up if the budget refuses.
class MeshLabels : public Index {
 public:
  static constexpr std::string_view kName = "mesh-labels";

  // Those of the context's indexes, or null.
  static const MeshLabels* In(const SearchContext& context);

  MeshLabels(const MeshView& view, std::shared_ptr<const Floorplan> plan, SightTable sights,
             ZoneLabelling labelling);

  const Floorplan& plan() const { return *plan_; }
  std::size_t bytes() const override { return charge_.bytes() + plan_->bytes(); }

  // Adds a shortest route from any start to any goal to an empty one. Returns that goal, or null.
  const MeshEnd* FindShortest(const MeshView& view, std::span<const MeshEnd> starts,
                              std::span<const MeshEnd> goals, SearchContext& context,
                              MeshRoute& route) const;

  // Lowers each of `lengths` to that of the shortest route. It has a row of `columns` for each
  // start's index.
  void FindLengths(std::span<const MeshEnd> starts, std::span<const MeshEnd> goals,
                   std::size_t columns, SearchContext& context, std::span<double> lengths) const;

 private:
  class Lookup;

  std::shared_ptr<const Floorplan> plan_;
  SightTable sights_;
  ZoneLabelling labelling_;
  std::vector<MeshSpot> corners_;
  std::size_t stops_;
  MemoryCharge charge_{MemoryUse::kDerived};
};

Accelerator MeshLabelsAccelerator();

}  // namespace wayline::server
