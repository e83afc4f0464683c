#include "wayline/explanations.h"

#include <algorithm>
#include <cstdint>

#include "wayline/requests.h"

namespace wayline {

v1::Query& AddExplain(v1::Group& group, Cell start, std::span<const Cell> goals) {
  v1::Query& query = AddPathToNearest(group, start, goals);
  v1::PathQuery path = std::move(*query.mutable_path());
  *query.mutable_explain()->mutable_path() = std::move(path);
  return query;
}

std::vector<Cell> RegionOf(const v1::ExplainAnswer& explanation) {
  std::vector<Cell> cells;
  for (const v1::CellMask& mask : explanation.region()) {
    const Rect rect = ToRect(mask.rect());
    const std::int64_t count =
        std::min<std::int64_t>(std::int64_t{rect.width} * rect.height, 8 * std::ssize(mask.bits()));
    for (std::int64_t i = 0; i < count; ++i) {
      if ((mask.bits()[i / 8] >> i % 8 & 1) == 0) continue;
      cells.push_back({rect.x + static_cast<int>(i % rect.width),
                       rect.y + static_cast<int>(i / rect.width), rect.floor});
    }
  }
  return cells;
}

}  // namespace wayline
