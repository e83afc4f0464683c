#include "server/agents/squads/ticks/outlook.h"

#include <algorithm>

namespace wayline::server::squads {

void Outlook::Rank(Cell from, std::span<Option> options) {
  // Moves that lead closer come first, the cheapest way leading. Then comes the wait.
  constexpr std::uint64_t kNoCloser = std::uint64_t{1} << 36;
  const std::uint32_t here = From(from);
  for (Option& option : options) {
    const std::uint64_t there = From(option.to);
    const std::uint64_t price = tariff_->Of(option.to, option.direction, option.hop);
    const std::uint64_t otherwise = kNoCloser + (&option == options.data() ? 0 : 1);
    option.rank = there + (there < here ? price : otherwise);
  }
}

void Outlook::Refresh() {
  const MapView& view = tariff_->ground().view();
  const int columns[] = {std::max(centre_.x - 1, 0), centre_.x,
                         std::min(centre_.x + 1, view.width() - 1)};
  const int rows[] = {std::max(centre_.y - 1, 0), centre_.y,
                      std::min(centre_.y + 1, view.height() - 1)};
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) around_[3 * y + x] = table_->From({columns[x], rows[y]});
  }
}

}  // namespace wayline::server::squads
