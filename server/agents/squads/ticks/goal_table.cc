#include "server/agents/squads/ticks/goal_table.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "server/spaces/packed_cell.h"

namespace wayline::server::squads {
namespace {

constexpr int kPageSide = PagedGrid<std::uint32_t>::kPageSide;
// Dearer moves count as this, so that sums fit in 32 bits.
constexpr double kDearestPrice = 1 << 14;

}  // namespace

void GoalTable::Bind(const Ground& ground) {
  ground_ = &ground;
  price_of_cost_ = kStraightStep / ground.view().cheapest_cost();
}

void GoalTable::Rank(Cell from, std::span<Option> options) {
  // Moves that lead closer come first, the cheapest way leading. Then comes the wait.
  constexpr std::uint64_t kNoCloser = std::uint64_t{1} << 36;
  const std::uint32_t here = From(from);
  for (Option& option : options) {
    const std::uint64_t there = From(option.to);
    option.rank = there < here ? there + PriceOf(option.to, option.direction, option.hop)
                               : kNoCloser + there + (option.to == from ? 0 : 1);
  }
}

bool GoalTable::LeadsOn(Cell position) const {
  const std::uint32_t here = distances_.At(position);
  bool closer = here == 0;
  ground_->ForEachMoveFrom(position,
                           [&](Cell to, int, const Hop*) { closer |= distances_.At(to) < here; });
  return closer;
}

bool GoalTable::IsCutOff(Cell position) const {
  return distances_.At(position) == kFar &&
         (complete_ || std::ranges::find(cut_off_, position) != cut_off_.end());
}

void GoalTable::Clear() {
  distances_.Clear();
  complete_ = false;
  cut_off_.clear();
  radius_count_ = 0;
}

void GoalTable::TakeIn(std::span<const Cell> cells, int margin, Tools tools) {
  const MapView& view = ground_->view();
  const std::size_t bytes_before = bytes();
  const bool fresh = empty();
  tools.queue.Reset(0);
  for (const Cell cell : cells) {
    const int right = std::min(cell.x + margin, view.width() - 1);
    const int bottom = std::min(cell.y + margin, view.height() - 1);
    for (int y = std::max(cell.y - margin, 0) & -kPageSide; y <= bottom; y += kPageSide) {
      for (int x = std::max(cell.x - margin, 0) & -kPageSide; x <= right; x += kPageSide) {
        if (distances_.HasPage({x, y})) continue;
        distances_[{x, y}] = kFar;
        if (!fresh) SeedAround({x, y}, tools.queue);
      }
    }
  }
  if (fresh) {
    tools.queue.Push(distances_[goal_] = 0, PackedCell(goal_).bits());
    distances_.ShrinkToFit();
  }
  if (bytes() > bytes_before) tools.effort.Reserve(bytes() - bytes_before);
  Spread(nullptr, tools);
}

void GoalTable::Flood(Cell position, Tools tools) {
  std::ranges::fill(distances_.values(), kFar);
  tools.queue.Reset(0);
  tools.queue.Push(distances_[goal_] = 0, PackedCell(goal_).bits());
  Spread(&position, tools);
  distances_.ShrinkToFit();
}

std::uint32_t GoalTable::RadiusHolding(std::size_t count, Tools tools) {
  if (count == radius_count_) return radius_;
  TakeIn({&goal_, 1}, static_cast<int>(std::sqrt(count)) + 1, tools);
  std::vector<std::uint32_t> known;
  std::ranges::remove_copy(distances_.values(), std::back_inserter(known), kFar);
  tools.effort.Spend(known.size() / 4);
  const auto edge = known.begin() + (std::min(count, known.size()) - 1);
  std::ranges::nth_element(known, edge);
  radius_count_ = count;
  return radius_ = *edge;
}

// At least 1, so that no cycle of free links is level.
std::uint32_t GoalTable::PriceOf(Cell entered, int direction, const Hop* hop) const {
  const Space& space = ground_->space();
  const double cost =
      hop != nullptr ? hop->cost : space.CostAt(entered) * space.lattice().Length(direction);
  return std::clamp(cost * price_of_cost_ + 0.5, 1.0, kDearestPrice);
}

// Queues the known positions that a new page leads to.
void GoalTable::SeedAround(Cell page, BucketQueue& queue) const {
  const MapView& view = ground_->view();
  for (int y = 0; y < kPageSide; ++y) {
    const bool whole_row = y == 0 || y == kPageSide - 1 || view.has_links();
    for (int x = 0; x < kPageSide; x += whole_row ? 1 : kPageSide - 1) {
      if (!view.open().TestAnywhere(page + Cell{x, y})) continue;
      ground_->ForEachMoveFrom(page + Cell{x, y}, [&](Cell to, int, const Hop*) {
        if (distances_.At(to) != kFar) queue.Push(distances_.At(to), PackedCell(to).bits());
      });
    }
  }
}

void GoalTable::Spread(const Cell* flood_past, Tools tools) {
  std::size_t booked = bytes();
  while (!tools.queue.empty() && tools.effort.Spend()) {
    const Cell cell = PackedCell::FromBits(tools.queue.Pop()).Unpack();
    const std::uint64_t distance = tools.queue.key();
    if (distance != distances_.At(cell)) continue;
    if (flood_past != nullptr) {
      const std::uint64_t wanted = distances_.At(*flood_past);
      if (distance > wanted + wanted / 4 + kPageSide * kStraightStep) flood_past = nullptr;
      if (bytes() > booked) {
        tools.effort.Reserve(bytes() - booked);
        booked = bytes();
      }
    }
    const std::uint32_t prices[2] = {PriceOf(cell, 0, nullptr), PriceOf(cell, 1, nullptr)};
    ground_->ForEachMoveInto(cell, [&](Cell from, int direction, const Hop* hop) {
      std::uint32_t* known = flood_past != nullptr ? &distances_[from] : distances_.Find(from);
      const std::uint64_t through =
          distance + (hop != nullptr ? PriceOf(cell, 0, hop) : prices[direction & 1]);
      if (known == nullptr || through >= *known) return;
      *known = through;
      tools.queue.Push(through, PackedCell(from).bits());
    });
  }
  if (flood_past != nullptr && !tools.effort.stopped()) complete_ = true;
}

}  // namespace wayline::server::squads
