// A search backward from the goals that takes positions by band of cost, not one by one. A band is
// about as wide as a cheap step, so a position's cost is nearly always final when its turn comes.
// When it is not, the position simply gets another turn.

#include "server/search/field_flood.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/search/cost_bands.h"
#include "server/spaces/packed_cell.h"

namespace wayline::server {
namespace {

// A way from a position to a goal. It is out of date once the field has a cheaper one.
struct Way {
  double cost;
  PackedCell position;
  std::uint32_t move;  // As in FlowField.
};

// The cheapest cost that is common, so that a few cheap cells do not make every band thin.
double BandWidth(const MapView& view) {
  constexpr int kCellsPerCheaperCell = 32;
  const MapContent& content = *view.snapshot()->content;
  std::vector<std::pair<double, std::int64_t>> counts;
  std::int64_t passable = 0;
  for (int id = 0; id < content.legend().size(); ++id) {
    if (!std::isfinite(view.CostOf(id))) continue;
    passable += counts.emplace_back(view.CostOf(id), content.Count(id)).second;
  }
  std::ranges::sort(counts);
  std::int64_t as_cheap = 0;
  for (const auto& [cost, count] : counts) {
    if ((as_cheap += count) * kCellsPerCheaperCell > passable) return cost;
  }
  return 1;
}

using WayBands = CostBands<Way>;

class Flood {
 public:
  Flood(const Space& space, double max_cost, SearchContext& context, FlowField& field)
      : space_(space.Unrounded()),
        limit_(WithRoundingMargin(max_cost)),
        diagonal_length_(space.lattice().Length(1)),
        budget_(context.budget),
        bands_(context.workspace.Get<WayBands>()),
        field_(field) {}

  [[gnu::flatten]] void Run(std::span<const Cell> goals) {
    bands_.Reset(BandWidth(space_.view()));
    for (const Cell goal : goals) {
      if (space_.open().TestAnywhere(goal)) Offer(goal, 0, FlowField::kAtGoal);
      if (!PayForPages()) return;
    }
    if (!bands_.Drain([&](std::span<const Way> ways) { return TakeTurns(ways); })) return;
    for (const auto& [position, hop] : first_hops_) {
      if (field_.MoveAt(hop.from) == FlowField::kByLink) field_.links.push_back(hop);
    }
    std::ranges::sort(field_.links, {}, [](const Hop& hop) { return PackedCell(hop.from); });
  }

 private:
  // A way that is up to date, and its position's page.
  struct Turn {
    Way way;
    FlowField::Page* page;
  };
  using Turns = std::array<Turn, WayBands::kChunkItems>;

  // Sorts the ways first, so that each loop does one thing and its branches are predictable.
  bool TakeTurns(std::span<const Way> ways) {
    std::size_t inner = 0;
    std::size_t outer = 0;
    for (const Way way : ways) {
      const Cell position = way.position.Unpack();
      FlowField::Page& page = field_.PageToWrite(position);
      const bool current = way.cost <= page.costs[Tiling::OffsetOf(position)];
      const bool on_edge =
          ((position.x + 1) % kTileSide <= 1) | ((position.y + 1) % kTileSide <= 1);
      inner_[inner] = outer_[outer] = {way, &page};
      inner += current & !on_edge;
      outer += current & on_edge;
    }
    for (const Turn& turn : std::span(inner_).first(inner)) Expand</*OnEdge=*/false>(turn);
    for (const Turn& turn : std::span(outer_).first(outer)) Expand</*OnEdge=*/true>(turn);
    return PayForPages() && budget_.Work(1 + ways.size() / 4);
  }

  bool PayForPages() {
    const std::size_t more = field_.bytes() - std::exchange(bytes_paid_, field_.bytes());
    return more == 0 || budget_.Reserve(more);
  }

  template <bool OnEdge>
  void Expand(const Turn& turn) {
    const Cell position = turn.way.position.Unpack();
    const int offset = Tiling::OffsetOf(position);
    turn.page->moves[offset] = turn.way.move;
    // A step into a position has one of two prices, wherever it comes from.
    const double terrain = space_.CostAt(position);
    const double straight = turn.way.cost + terrain;
    const double diagonal = turn.way.cost + terrain * diagonal_length_;
    const unsigned legal = space_.StepsFrom(position);
    const auto cost_beside = [&](int direction) -> double& {
      const Cell step = kSteps[direction];
      if (!OnEdge) return turn.page->costs[offset + step.y * kTileSide + step.x];
      // An illegal step may leave the sheet, so it looks at the position itself.
      const Cell next = position + step * static_cast<int>(legal >> direction & 1);
      return field_.PageToWrite(next).costs[Tiling::OffsetOf(next)];
    };
    if (straight <= limit_) OfferFour<0>(turn.way.position, legal, straight, cost_beside);
    if (diagonal <= limit_) OfferFour<1>(turn.way.position, legal, diagonal, cost_beside);
    if (space_.view().has_links()) OfferHops(position, turn.way.cost);
  }

  // Offers a way to the neighbours in every second direction. No processor can predict which of
  // them gain, so all four are written, and only those that gain are kept.
  template <int First>
  void OfferFour(PackedCell position, unsigned legal, double cost, auto cost_beside) {
    Way*& tail = bands_.TailFor(cost).next;
    Way* next = tail;
    // Costs are not negative, so their bits compare as they do.
    const auto bits = std::bit_cast<std::uint64_t>(cost);
    const auto to_beat = std::bit_cast<std::uint64_t>(WithRoundingMargin(cost));
#pragma GCC unroll 4
    for (int direction = First; direction < 8; direction += 2) {
      double& known = cost_beside(direction);
      const auto known_bits = std::bit_cast<std::uint64_t>(known);
      const std::uint64_t gains = static_cast<unsigned>(to_beat < known_bits) & legal >> direction;
      known = std::bit_cast<double>(known_bits + gains * (bits - known_bits));
      *next = {cost, position + kSteps[direction],
               static_cast<std::uint32_t>(1 + Opposite(direction))};
      next += gains;
    }
    tail = next;
  }

  // Equal ways differ in their last bits, which is no reason to search on from there again.
  bool Offer(Cell position, double cost, std::uint8_t move) {
    if (cost > limit_ || WithRoundingMargin(cost) >= field_.CostAt(position)) return false;
    field_.Set(position, cost, move);
    bands_.Push({cost, PackedCell(position), move});
    return true;
  }

  [[gnu::noinline]] void OfferHops(Cell position, double onward) {
    space_.ForEachHopInto(position, [&](const Hop& hop) {
      if (Offer(hop.from, onward + space_.Price(hop), FlowField::kByLink))
        first_hops_[PackedCell(hop.from)] = hop;
    });
  }

  const Space space_;
  const double limit_;
  const double diagonal_length_;
  Budget& budget_;
  WayBands& bands_;
  FlowField& field_;
  std::size_t bytes_paid_ = 0;
  Turns inner_;  // Of positions whose neighbours are all on their own page.
  Turns outer_;
  absl::flat_hash_map<PackedCell, Hop>
      first_hops_;  // The best so far, unless a step has beaten it.
};

}  // namespace

void FloodField(const Space& space, std::span<const Cell> goals, double max_cost,
                SearchContext& context, FlowField& field) {
  Flood(space, max_cost, context, field).Run(goals);
}

}  // namespace wayline::server
