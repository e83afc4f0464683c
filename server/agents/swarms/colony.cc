#include "server/agents/swarms/colony.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "server/agents/swarms/lines.h"
#include "server/world/allocation_failure.h"

namespace wayline::server {
namespace {

// Of a district's scent, when a tour is laid. So a way that an edit has shut loses out in time.
constexpr double kScentKept = 0.995;
constexpr std::size_t kMaxReportedCells = 65'536;

Cell DistrictOf(Cell cell) {
  constexpr int kSide = Colony::kDistrictSide;
  return {cell.x / kSide * kSide + kSide / 2, cell.y / kSide * kSide + kSide / 2};
}

}  // namespace

void Colony::Lay(const Space& space, std::span<const Cell> path) {
  if (DistrictOf(path.front()) == DistrictOf(path.back())) return;
  const std::vector<Cell> back(path.rbegin(), path.rend());
  const std::lock_guard lock(mutex_);
  const OnFailedAllocation never_half_changed(OnFailedAllocation::kWait);
  LayToEnd(space, path);
  LayToEnd(space, back);
}

void Colony::LayToEnd(const Space& space, std::span<const Cell> path) {
  path = path.last(std::min(path.size(), CellLevels::kMaxCells / 2));
  const Cell district = DistrictOf(path.back());
  Scent& scent = scents_[PackedCell(district)];
  scent.last_laid = ++tours_;
  scent.levels.Fade(kScentKept);

  // Tours end all over the district, so each is rated as if it went on to the centre.
  const double cost_of_a_cell = CostOfSteps(space, path) / static_cast<double>(path.size());
  double cost_left = cost_of_a_cell * space.lattice().LineLength(path.back(), district);
  const double half_strength_at = kDistrictSide * space.view().cheapest_cost();
  for (std::size_t i = path.size(); i-- > 0;) {
    scent.levels.RaiseTo(path[i], half_strength_at / (half_strength_at + cost_left));
    if (i > 0) cost_left += CostOfStep(space, path[i - 1], path[i]);
  }

  if (scents_.size() <= kMaxDistricts) return;
  scents_.erase(std::ranges::min_element(scents_, {},
                                         [](const auto& other) { return other.second.last_laid; }));
}

std::optional<int> Colony::Uphill(Cell from, unsigned steps, Cell goal) const {
  if (DistrictOf(from) == DistrictOf(goal)) return std::nullopt;
  const std::lock_guard lock(mutex_);
  const auto scent = scents_.find(PackedCell(DistrictOf(goal)));
  if (scent == scents_.end()) return std::nullopt;
  const CellLevels& levels = scent->second.levels;
  std::optional<int> uphill;
  double strongest = levels.At(from);
  ForEachDirection(steps, [&](int direction) {
    const double level = levels.At(from + kSteps[direction]);
    if (level <= strongest) return;
    strongest = level;
    uphill = direction;
  });
  return uphill;
}

std::size_t Colony::bytes() const {
  const std::lock_guard lock(mutex_);
  std::size_t bytes = sizeof(*this);
  for (const auto& scent : scents_) bytes += sizeof(scent) + scent.second.levels.bytes();
  return bytes;
}

void Colony::Describe(SeekerReport& report) const {
  std::vector<std::pair<Cell, float>> cells;
  std::unique_lock lock(mutex_);
  for (const auto& [district, scent] : scents_) scent.levels.List(0, cells);
  lock.unlock();
  std::ranges::sort(
      cells, {}, [](const auto& cell) { return std::pair(PackedCell(cell.first), -cell.second); });
  cells.erase(std::unique(cells.begin(), cells.end(),
                          [](const auto& a, const auto& b) { return a.first == b.first; }),
              cells.end());
  // The strongest, if there are more than a message should hold.
  if (cells.size() > kMaxReportedCells) {
    std::ranges::stable_sort(cells, {}, [](const auto& cell) { return -cell.second; });
    cells.resize(kMaxReportedCells);
  }
  report.pheromones.insert(report.pheromones.end(), cells.begin(), cells.end());
}

}  // namespace wayline::server
