#include "server/spaces/costs/extra_costs.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "server/world/legend.h"

namespace wayline::server {
namespace {

absl::Status CheckExtraCost(const ExtraCost& extra) {
  if (!(extra.cost >= 0 && extra.cost <= kMaxCost)) {
    return absl::InvalidArgumentError(
        fmt::format("an extra cost is {}, but must be 0 to {}", extra.cost, kMaxCost));
  }
  if (!extra.raster) return absl::OkStatus();
  const FloorRect& area = extra.raster->area;
  const std::int64_t cells = std::int64_t{area.width} * area.height;
  if (cells == std::ssize(extra.raster->levels)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("a raster of {} x {} needs {} levels, one byte each, but {} came", area.width,
                  area.height, cells, extra.raster->levels.size()));
}

// The part of `first` up to `first + count` that lies in 0 up to `size`.
std::pair<int, int> Clipped(std::int64_t first, int count, int size) {
  return {std::clamp<std::int64_t>(first, 0, size),
          std::clamp<std::int64_t>(first + count, 0, size)};
}

void Include(Rect& bounds, Cell cell) {
  if (bounds.width == 0) bounds = {cell.x, cell.y, 1, 1};
  const Cell low = {std::min(bounds.x, cell.x), std::min(bounds.y, cell.y)};
  bounds = {low.x, low.y, std::max(bounds.x + bounds.width, cell.x + 1) - low.x,
            std::max(bounds.y + bounds.height, cell.y + 1) - low.y};
}

}  // namespace

ExtraCosts::ExtraCosts(const Floors& floors)
    : tiling_{floors.width(), floors.sheet_height()}, pages_(tiling_.count()) {
  charge_.Resize(pages_.size() * sizeof(pages_[0]));
}

absl::StatusOr<std::shared_ptr<const ExtraCosts>> ExtraCosts::Create(
    const Floors& floors, std::span<const ExtraCost> costs) {
  const std::shared_ptr<ExtraCosts> sum(new ExtraCosts(floors));
  for (const ExtraCost& extra : costs) {
    absl::Status status = CheckExtraCost(extra);
    for (const FloorRect& rect : extra.rects) {
      if (status.ok()) status = sum->Add(floors, rect, extra.cost, nullptr);
    }
    if (status.ok() && extra.raster) {
      status = sum->Add(floors, extra.raster->area, extra.cost, &extra.raster->levels);
    }
    if (!status.ok()) return status;
  }
  for (const std::unique_ptr<Page>& page : sum->pages_) {
    if (!page) continue;
    std::ranges::copy_if(page->raised, std::back_inserter(sum->areas_),
                         [](const Rect& bounds) { return bounds.width > 0; });
  }
  return sum;
}

absl::Status ExtraCosts::Add(const Floors& floors, const FloorRect& area, double cost,
                             const std::string* levels) {
  if (absl::Status status = floors.CheckFloor(area.floor); !status.ok()) return status;
  if (area.width < 1 || area.height < 1) {
    return absl::InvalidArgumentError(fmt::format(
        "the {} x {} rectangle of an extra cost holds no cell", area.width, area.height));
  }
  const auto [left, right] = Clipped(area.x, area.width, floors.width());
  const auto [top, bottom] = Clipped(area.y, area.height, floors.height());
  if ((cells_left_ -= std::int64_t{right - left} * (bottom - top)) < 0) {
    return absl::InvalidArgumentError(
        fmt::format("the extra costs cover more than {} cells, counting each time", kMostCells));
  }
  for (int y = top; y < bottom && left < right; ++y) {
    for (int x = left; x < right; ++x) {
      const int level =
          levels ? static_cast<std::uint8_t>((*levels)[(y - area.y) * area.width + x - area.x]) : 1;
      if (cost * level == 0) continue;
      if (absl::Status status = Raise(floors.ToSheet({{x, y}, area.floor}), cost * level);
          !status.ok()) {
        return status;
      }
    }
  }
  return absl::OkStatus();
}

absl::Status ExtraCosts::Raise(Cell cell, double cost) {
  std::unique_ptr<Page>& page = pages_[tiling_.TileOf(cell)];
  if (!page) {
    if (!MemoryBudget::MakeRoom(sizeof(Page))) {
      return MemoryBudget::Refusal("the extra costs", charge_.bytes() + sizeof(Page));
    }
    charge_.Resize(charge_.bytes() + sizeof(Page));
    page = std::make_unique<Page>();
  }
  page->costs[Tiling::OffsetOf(cell)] += cost;
  Include(page->raised[cell.y / kQuarterSide % 2 * 2 + cell.x / kQuarterSide % 2], cell);
  return absl::OkStatus();
}

}  // namespace wayline::server
