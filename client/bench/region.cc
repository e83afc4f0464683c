#include "client/bench/region.h"

#include <algorithm>
#include <array>
#include <queue>

namespace wayline::bench {
namespace {

std::array<bool, 256> PassableTerrains(const v1::Layout& layout, const v1::Profile& profile) {
  std::array<bool, 256> passable{};
  for (int id = 0; id < std::min(layout.legend_size(), 256); ++id) {
    passable[id] = !layout.legend(id).blocked();
    for (const v1::CostOverride& change : profile.costs()) {
      if (change.terrain().symbol() == layout.legend(id).symbol()) passable[id] = !change.blocked();
    }
  }
  return passable;
}

std::vector<bool> OpenPositions(const MapData& map, const v1::Profile& profile) {
  const std::array<bool, 256> passable = PassableTerrains(map.info.layout(), profile);
  const std::uint32_t size = std::max(profile.size_cells(), 1U);
  const std::size_t width = map.width();
  std::vector<bool> open(map.cells.size());
  // The side of the largest passable square from each cell, for this row and the one below.
  std::vector<std::uint32_t> row(width + 1);
  std::vector<std::uint32_t> below(width + 1);
  for (std::size_t y = map.height(); y-- > 0; row.swap(below)) {
    for (std::size_t x = width; x-- > 0;) {
      const bool free = passable[map.cells[y * width + x]];
      row[x] = free ? 1 + std::min({row[x + 1], below[x], below[x + 1]}) : 0;
      open[y * width + x] = row[x] >= size;
    }
  }
  return open;
}

// Clears from `open` the positions connected to `seed`, and returns how many there were.
std::uint64_t Flood(std::vector<bool>& open, std::size_t width, std::size_t seed) {
  std::uint64_t count = 0;
  std::queue<std::size_t> frontier;
  const auto visit = [&](std::size_t index) {
    if (!open[index]) return;
    open[index] = false;
    frontier.push(index);
    ++count;
  };
  for (visit(seed); !frontier.empty(); frontier.pop()) {
    const std::size_t index = frontier.front();
    const std::size_t x = index % width;
    if (x > 0) visit(index - 1);
    if (x + 1 < width) visit(index + 1);
    if (index >= width) visit(index - width);
    if (index + width < open.size()) visit(index + width);
  }
  return count;
}

}  // namespace

absl::StatusOr<Region> Region::Largest(const MapData& map, const v1::Profile& profile) {
  constexpr std::uint64_t kMostSamples = 1 << 20;
  Region region;
  region.width_ = map.width();
  region.height_ = map.height();
  region.members_ = OpenPositions(map, profile);
  std::vector<bool> unvisited = region.members_;
  std::size_t seed = 0;
  for (std::size_t index = 0; index < unvisited.size(); ++index) {
    if (!unvisited[index]) continue;
    if (const std::uint64_t size = Flood(unvisited, region.width_, index); size > region.size_) {
      region.size_ = size;
      seed = index;
    }
  }
  if (region.size_ == 0) {
    return absl::FailedPreconditionError("the unit can stand nowhere on " + map.info.name());
  }

  std::vector<bool> elsewhere = region.members_;
  Flood(elsewhere, region.width_, seed);
  // Odd, so that the samples of an open map do not line up in columns.
  const std::uint64_t stride = (region.size_ + kMostSamples - 1) / kMostSamples | 1;
  std::uint64_t seen = 0;
  for (std::size_t index = 0; index < elsewhere.size(); ++index) {
    if (elsewhere[index]) region.members_[index] = false;
    if (region.members_[index] && seen++ % stride == 0) {
      region.samples_.push_back(
          {static_cast<int>(index % region.width_), static_cast<int>(index / region.width_)});
    }
  }
  return region;
}

bool Region::Contains(Cell cell) const {
  return cell.x >= 0 && cell.y >= 0 && cell.x < width_ && cell.y < height_ &&
         members_[static_cast<std::size_t>(cell.y) * width_ + cell.x];
}

Cell Region::DrawNear(Cell centre, int radius, Random& random) const {
  std::uniform_int_distribution x(std::max(centre.x - radius, 0),
                                  std::min(centre.x + radius, width_ - 1));
  std::uniform_int_distribution y(std::max(centre.y - radius, 0),
                                  std::min(centre.y + radius, height_ - 1));
  for (int attempt = 0; attempt < 64; ++attempt) {
    if (const Cell cell{x(random), y(random)}; cell != centre && Contains(cell)) return cell;
  }
  return centre;
}

}  // namespace wayline::bench
