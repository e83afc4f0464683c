// A search backward from the goals that takes whole pages of the field, the cheapest first. A page
// is swept, and its edges are offered to the pages around it. One that gains gets another turn.

#include "server/search/field/field_flood.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <queue>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/search/field/page_sweep.h"
#include "server/spaces/packed_cell.h"

namespace wayline::server {
namespace {

static_assert(PageSweep::kSide == kTileSide);
using CellSet = PageSweep::CellSet;

// In the budget's units, of about one cell's expansion.
constexpr int kWorkOfAPage = 128;

class Flood {
 public:
  Flood(const Space& space, double max_cost, SearchContext& context, FlowField& field)
      : space_(space.Unrounded()),
        tiling_(space.view().cells().tiling()),
        budget_(context.budget),
        sweep_(context.workspace.Get<PageSweep>()),
        field_(field),
        waiting_(tiling_.count()) {
    sweep_.diagonal_length = space.lattice().Length(1);
    sweep_.limit = WithRoundingMargin(max_cost);
    if (space.uniform()) std::ranges::fill(sweep_.terrain, space.view().cheapest_cost());
  }

  void Run(std::span<const Cell> goals) {
    for (const Cell goal : goals) {
      if (space_.open().TestAnywhere(goal)) Offer(goal, 0, FlowField::kAtGoal);
      if (!PayForPages()) return;
    }
    while (!turns_.empty()) {
      const auto [key, tile] = turns_.top();
      turns_.pop();
      if (!waiting_[tile] || waiting_[tile]->key != key) continue;
      TakeTurn(tile);
      if (!PayForPages() || !budget_.Work(kWorkOfAPage)) return;
    }
    for (const auto& [position, hop] : first_hops_) {
      if (field_.MoveAt(hop.from) == FlowField::kByLink) field_.links.push_back(hop);
    }
    std::ranges::sort(field_.links, {}, [](const Hop& hop) { return PackedCell(hop.from); });
  }

 private:
  // A page in which costs have fallen since its last turn.
  struct Waiting {
    double key = INFINITY;  // The least of them.
    std::array<CellSet, kTileSide> cells = {};
  };
  using Turn = std::pair<double, int>;  // A key and a tile. One whose key has changed is skipped.

  bool PayForPages() {
    const std::size_t more = field_.bytes() - std::exchange(bytes_paid_, field_.bytes());
    return more == 0 || budget_.Reserve(more);
  }

  void TakeTurn(int tile) {
    const Rect area = tiling_.Area(tile);
    FlowField::Page& page = field_.PageToWrite({area.x, area.y});
    sweep_.costs = page.costs.data();
    sweep_.moves = page.moves.data();
    std::ranges::copy(std::exchange(waiting_[tile], nullptr)->cells, sweep_.fallen);
    ReadMap(tile, area);
    SweepPage(sweep_);
    OfferEdges(area);
    if (space_.view().has_links()) OfferHops(area);
  }

  // Calls visit(cell, offset) for each of a set in row `y` of a page.
  template <typename Visit>
  static void ForEachCell(const Rect& area, int y, CellSet cells, Visit visit) {
    for (; cells != 0; cells &= cells - 1) {
      const int x = std::countr_zero(cells);
      visit(Cell{area.x + x, area.y + y}, y * kTileSide + x);
    }
  }

  void ReadMap(int tile, const Rect& area) {
    for (int y = 0; y < area.height; ++y) {
      space_.lattice().LegalStepsAlongRow(space_.open(), {area.x, area.y + y}, sweep_.legal[y]);
    }
    const MapView& view = space_.view();
    if (view.uniform()) return;
    if (!view.has_added_costs()) {
      const CellTiles::Tile& terrains = view.cells().tile(tile);
#pragma GCC unroll 8
      for (int i = 0; i < kTileCells; ++i) sweep_.terrain[i] = view.CostOf(terrains[i]);
      return;
    }
    for (int y = 0; y < area.height; ++y) {
      ForEachCell(area, y, space_.open().CellsFrom<std::uint64_t>(area.x, area.y + y),
                  [&](Cell cell, int offset) { sweep_.terrain[offset] = space_.CostAt(cell); });
    }
  }

  // The steps that leave the page.
  [[gnu::flatten]] void OfferEdges(const Rect& area) {
    constexpr CellSet kLeftmost = 1;
    constexpr CellSet kRightmost = kLeftmost << (kTileSide - 1);
    // Straight steps go first, as they do in a sweep.
#pragma GCC unroll 8
    for (const int direction : {0, 2, 4, 6, 1, 3, 5, 7}) {
      const Cell step = kSteps[direction];
      const double length = space_.lattice().Length(direction);
      const CellSet sideways = step.x < 0 ? kLeftmost : step.x > 0 ? kRightmost : 0;
      for (int y = 0; y < area.height; ++y) {
        const CellSet leaving = y + step.y < 0 || y + step.y == kTileSide ? ~CellSet{0} : sideways;
        ForEachCell(area, y, leaving & sweep_.fallen[y] & sweep_.legal[y][direction],
                    [&](Cell cell, int offset) {
                      Offer(cell + step, sweep_.costs[offset] + sweep_.terrain[offset] * length,
                            1 + Opposite(direction));
                    });
      }
    }
  }

  void OfferHops(const Rect& area) {
    for (int y = 0; y < area.height; ++y) {
      ForEachCell(area, y, sweep_.fallen[y], [&](Cell cell, int offset) {
        space_.ForEachHopInto(cell, [&](const Hop& hop) {
          if (Offer(hop.from, sweep_.costs[offset] + space_.Price(hop), FlowField::kByLink)) {
            first_hops_[PackedCell(hop.from)] = hop;
          }
        });
      });
    }
  }

  bool Offer(Cell position, double cost, std::uint8_t move) {
    if (cost > sweep_.limit || cost >= field_.CostAt(position) * PageSweep::kClearlyLess) {
      return false;
    }
    field_.Set(position, cost, move);
    const int tile = tiling_.TileOf(position);
    if (!waiting_[tile]) waiting_[tile] = std::make_unique<Waiting>();
    Waiting& waiting = *waiting_[tile];
    waiting.cells[position.y % kTileSide] |= CellSet{1} << position.x % kTileSide;
    if (cost < waiting.key) turns_.emplace(waiting.key = cost, tile);
    return true;
  }

  const Space space_;
  const Tiling tiling_;
  Budget& budget_;
  PageSweep& sweep_;
  FlowField& field_;
  std::size_t bytes_paid_ = 0;
  std::vector<std::unique_ptr<Waiting>> waiting_;  // By tile.
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
  // The best so far, unless a step has beaten it.
  absl::flat_hash_map<PackedCell, Hop> first_hops_;
};

}  // namespace

void FloodField(const Space& space, std::span<const Cell> goals, double max_cost,
                SearchContext& context, FlowField& field) {
  Flood(space, max_cost, context, field).Run(goals);
}

}  // namespace wayline::server
