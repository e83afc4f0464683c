#include "server/agents/squads/motion/tick_table.h"

#include <cstdlib>

namespace wayline::server::squads {

TickTable::TickTable(const Ground& ground, Cell start, Cell goal, Effort& effort)
    : ground_(ground),
      start_(start),
      effort_(effort),
      entries_(ground.view().width(), ground.view().height(), kFar),
      estimate_(LeastToStart(goal)) {
  entries_[goal] = kUnsettled;
  open_[estimate_ % 4].emplace_back(goal);
  effort_.Reserve(bytes());
}

void TickTable::Rank(Cell from, std::span<Option> options) {
  const auto next = preferred_.find(PackedCell(from));
  for (Option& option : options) {
    const bool on_route = next != preferred_.end() && next->second == option.to;
    option.rank = on_route ? 0 : std::uint64_t{From(option.to)} + 1;
  }
}

void TickTable::Prefer(std::span<const Cell> route) {
  preferred_ = {};
  preferred_.reserve(route.size());
  for (std::size_t i = 1; i < route.size(); ++i) preferred_[PackedCell(route[i - 1])] = route[i];
  effort_.Reserve(preferred_.capacity() * (sizeof(*preferred_.begin()) + 1));
}

std::uint32_t TickTable::Settle(Cell position) {
  const std::size_t bytes_before = bytes();
  std::uint32_t found = kFar;
  for (int empty_stacks = 0; found == kFar && empty_stacks < 3 && effort_.Spend();) {
    std::vector<PackedCell>& stack = open_[estimate_ % 4];
    if (stack.empty()) {
      ++estimate_;
      ++empty_stacks;
      continue;
    }
    empty_stacks = 0;
    const Cell cell = stack.back().Unpack();
    stack.pop_back();
    std::uint32_t& entry = entries_[cell];
    if ((entry & kUnsettled) == 0) continue;
    const std::uint32_t ticks = entry &= ~kUnsettled;
    if (cell == position) found = ticks;
    ground_.ForEachMoveInto(cell, [&](Cell from, int, const Hop*) {
      // A settled entry is less than any other.
      if (entries_.At(from) <= (kUnsettled | (ticks + 1))) return;
      entries_[from] = kUnsettled | (ticks + 1);
      open_[(ticks + 1 + LeastToStart(from)) % 4].emplace_back(from);
    });
  }
  if (bytes() > bytes_before) effort_.Reserve(bytes() - bytes_before);
  return found;
}

std::uint32_t TickTable::LeastToStart(Cell position) const {
  if (ground_.view().has_links()) return 0;
  if (ground_.view().diagonal() != Diagonal::kNone) {
    return ground_.lattice().StepsBetween(position, start_);
  }
  return std::abs(position.x - start_.x) + std::abs(position.y - start_.y);
}

std::size_t TickTable::bytes() const {
  return sizeof(*this) + entries_.bytes() + BytesOf(open_[0], open_[1], open_[2], open_[3]);
}

}  // namespace wayline::server::squads
