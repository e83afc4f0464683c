#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "server/index/build_budget.h"
#include "server/search/context.h"
#include "server/search/cost_table.h"
#include "server/search/problem.h"
#include "server/search/result.h"
#include "server/spaces/map_view.h"

// The seam between `auto` and what is preprocessed for it. See docs/indexes.md.

namespace wayline::server {

class EvenRuns;
class Index;
class MeshView;
using IndexPtr = std::shared_ptr<const Index>;

// One preprocessed structure, exact for the view that it was built or updated for. Immutable.
//
// It books its own memory, with a MemoryCharge in each piece, so that what versions and forks share
// counts once. It hangs from a map's content, and so must hold no view or content of that map.
// The questions below are a grid's. An index of a mesh has its own, and is found by its type.
class Index : public std::enable_shared_from_this<Index> {
 public:
  virtual ~Index() = default;

  // All that it holds, shared or not, but for the tiers below it.
  virtual std::size_t bytes() const = 0;

  // Writes a cheapest route to the nearest of `arrivals` into `result.path`, or declines by
  // returning false. The arrivals are open positions, at least one, perhaps with repeats. Unless it
  // follows edits it may ignore avoided cells and extra costs, and the caller checks its route.
  // Long work calls `context.budget.Work`, and declines if that refuses.
  virtual bool FindRoute(const Problem& /*problem*/, std::span<const Cell> /*arrivals*/,
                         SearchContext& /*context*/, SearchResult& /*result*/) const {
    return false;
  }

  // Fills in those of a table's unknown costs that it can tell without a search. Each has open ends
  // and a way between them. It stops if the budget refuses.
  virtual void FindCosts(const MapView& /*view*/, Budget& /*budget*/, CostTable& /*table*/) const {}

  // Starts to load what FindRoute will read for a trip between two cells of the map.
  virtual void Prefetch(const MapView& /*view*/, Cell /*start*/, Cell /*goal*/) const {}

  // Of its view, if it keeps them. They make its routes quicker to straighten.
  virtual const EvenRuns* even_runs() const { return nullptr; }

  // The rest is for an index that follows edits. `view` has the same profile and the same family
  // (size, legend, topology), but may be of any version or fork: the index remembers its own cells
  // and links, and finds out what differs.

  // An index that is exact for `view`, made while a query waits. Null if too much has changed to do
  // that in a fraction of a millisecond.
  virtual IndexPtr Update(const MapView& /*view*/) const { return nullptr; }
  // Whether Update left work undone, which makes answers slower.
  virtual bool needs_repair() const { return false; }
  // In the background: an index for `view` that needs no repair, however much has changed. Null if
  // the budget refuses, or if only a new build will do.
  virtual IndexPtr Repair(const MapView& view, BuildBudget& /*budget*/) const {
    return Update(view);
  }
};

// What an index outlasts.
enum class Follows : std::uint8_t {
  kEdits,      // It is built at once, and then kept up to date.
  kObstacles,  // It is built when the ground has gone quiet, however obstacles move.
  kNothing,    // It is built when the map has gone quiet, and the next edit cancels or drops it.
};

// A kind of index.
struct Accelerator {
  std::string_view name;  // The method that results and `map info` name.
  Follows follows = Follows::kNothing;
  // What a build may take by default on a map of up to 512² cells, or 5,000 polygons.
  std::chrono::milliseconds cpu_time{};
  // Why the view should have no such index, or nothing if it should. It must be quick. Of `below`,
  // one that follows edits may rely on nothing.
  std::string_view (*objection)(const MapView& view, const Indexes& below) = nullptr;
  // Null if the budget refuses. No index in `below` needs repair, unless that failed.
  IndexPtr (*build)(const MapView& view, const Indexes& below, BuildBudget& budget) = nullptr;
  // Whether its routes on plain ground turn at most once between two corners of walls, as jump
  // point search's do. Straightening those would take longer than finding them.
  bool turns_seldom = false;
  // For a mesh, in place of `objection` and `build`. Such an index follows nothing.
  IndexPtr (*build_for_mesh)(const MeshView& view, BuildBudget& budget) = nullptr;
};

// From the lowest tier up: they are built in this order, and asked in the reverse. They are in
// the order of Follows.
std::span<const Accelerator> Accelerators();
std::span<const Accelerator> MeshAccelerators();

}  // namespace wayline::server
