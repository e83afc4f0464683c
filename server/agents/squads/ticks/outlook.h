#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "server/agents/squads/motion/mover.h"
#include "server/agents/squads/ticks/goal_table.h"

namespace wayline::server::squads {

// One mover's distances on one tick. Tables are many and lie far apart in memory, so it copies the
// nine values around the mover, which are nearly all that a tick asks for.
class Outlook final : public Distances {
 public:
  // Both must outlive this.
  Outlook(GoalTable& table, const Tariff& tariff, Cell centre)
      : table_(&table), tariff_(&tariff), centre_(centre) {}

  // That of a squad's mover which is not idle.
  static Outlook& Of(const Mover& mover) { return static_cast<Outlook&>(*mover.distances); }

  std::uint32_t From(Cell position) override {
    const unsigned x = position.x - centre_.x + 1;
    const unsigned y = position.y - centre_.y + 1;
    return x < 3 && y < 3 ? around_[3 * y + x] : table_->From(position);
  }
  void Rank(Cell from, std::span<Option> options) override;
  std::uint32_t step() const override { return Tariff::kStraightStep; }

  GoalTable& table() const { return *table_; }

  // Copies the values: before the first use, and to see what the table has learnt since.
  void Refresh();

 private:
  GoalTable* table_;
  const Tariff* tariff_;
  Cell centre_;
  std::array<std::uint32_t, 9> around_ = {};
};

}  // namespace wayline::server::squads
