#include "server/agents/squads/ticks/goal_table.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

#include "server/spaces/packed_cell.h"

namespace wayline::server::squads {
namespace {

using Grid = PagedGrid<std::uint32_t>;
constexpr int kPageSide = Grid::kPageSide;
constexpr std::array<int, 8> kStrides = [] {
  std::array<int, 8> strides = {};
  std::ranges::transform(kSteps, strides.begin(), Grid::Stride);
  return strides;
}();

}  // namespace

bool GoalTable::LeadsOn(Cell position) const {
  const std::uint32_t here = distances_.At(position);
  bool closer = here == 0;
  ground().ForEachMoveFrom(position,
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
  const MapView& view = ground().view();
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
  if (!tools.effort.Spend(known.size() / 4)) return 0;
  const auto edge = known.begin() + (std::min(count, known.size()) - 1);
  std::ranges::nth_element(known, edge);
  radius_count_ = count;
  return radius_ = *edge;
}

// Queues the known positions that a new page leads to.
void GoalTable::SeedAround(Cell page, BucketQueue& queue) const {
  const MapView& view = ground().view();
  for (int y = 0; y < kPageSide; ++y) {
    const bool whole_row = y == 0 || y == kPageSide - 1 || view.has_links();
    for (int x = 0; x < kPageSide; x += whole_row ? 1 : kPageSide - 1) {
      if (!view.open().TestAnywhere(page + Cell{x, y})) continue;
      ground().ForEachMoveFrom(page + Cell{x, y}, [&](Cell to, int, const Hop*) {
        if (distances_.At(to) != kFar) queue.Push(distances_.At(to), PackedCell(to).bits());
      });
    }
  }
}

void GoalTable::Spread(const Cell* flood_past, Tools tools) {
  std::size_t booked = bytes();
  const bool has_links = ground().view().has_links();
  while (!tools.queue.empty() && tools.effort.Spend()) {
    const PackedCell packed = PackedCell::FromBits(tools.queue.Pop());
    const Cell cell = packed.Unpack();
    const std::uint64_t distance = tools.queue.key();
    std::uint32_t* const entry = distances_.Find(cell);
    if (distance != *entry) continue;
    if (flood_past != nullptr) {
      const std::uint64_t wanted = distances_.At(*flood_past);
      if (distance > wanted + wanted / 4 + kPageSide * Tariff::kStraightStep) flood_past = nullptr;
      if (bytes() > booked) {
        tools.effort.Reserve(bytes() - booked);
        booked = bytes();
      }
    }
    const std::uint64_t through[2] = {distance + tariff_->OfStep(cell, 0),
                                      distance + tariff_->OfStep(cell, 1)};
    const auto relax = [&](Cell from, std::uint64_t price) {
      std::uint32_t* known = flood_past != nullptr ? &distances_[from] : distances_.Find(from);
      if (known == nullptr || price >= *known) return;
      *known = price;
      tools.queue.Push(price, PackedCell(from).bits());
    };
    if (has_links || ground().IsHeld(cell)) {
      ground().ForEachMoveInto(cell, [&](Cell from, int direction, const Hop* hop) {
        relax(from, distance + tariff_->Of(cell, direction, hop));
      });
      continue;
    }
    // Most of a table's time goes here. Steps within the page are compared without a branch.
    const unsigned steps = ground().space().StepsFrom(cell);
    const unsigned off_page = steps & Grid::StepsOffPage(cell);
    unsigned shorter = 0;
    for (unsigned left = steps & ~off_page; left != 0; left &= left - 1) {
      const int direction = std::countr_zero(left);
      shorter |= unsigned{through[direction & 1] < entry[kStrides[direction]]} << direction;
    }
    for (; shorter != 0; shorter &= shorter - 1) {
      const int direction = std::countr_zero(shorter);
      entry[kStrides[direction]] = through[direction & 1];
      tools.queue.Push(through[direction & 1], (packed + kSteps[direction]).bits());
    }
    for (unsigned left = off_page; left != 0; left &= left - 1) {
      const int direction = std::countr_zero(left);
      relax(cell + kSteps[direction], through[direction & 1]);
    }
  }
  if (flood_past != nullptr) complete_ = true;
  // Half filled, it would mislead the next tick.
  if (tools.effort.stopped()) Clear();
}

}  // namespace wayline::server::squads
