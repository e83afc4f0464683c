#include "server/agents/swarms/colony.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "server/agents/swarms/lines.h"
#include "server/world/allocation_failure.h"

namespace wayline::server {
namespace {

// Of a district's scent, when a tour is laid on an edited map. So a way that is shut loses out.
constexpr double kKeptAfterEdit = 0.95;
constexpr std::size_t kLongestTour = 1'024;  // Cells of it that are laid.
constexpr std::size_t kMaxReportedCells = 65'536;

Cell DistrictOf(Cell cell) {
  constexpr int kSide = Colony::kDistrictSide;
  return {cell.x / kSide * kSide + kSide / 2, cell.y / kSide * kSide + kSide / 2};
}

}  // namespace

void Colony::Lay(const Space& space, std::span<const Cell> path) {
  path = path.last(std::min(path.size(), kLongestTour));
  const std::vector<Cell> back(path.rbegin(), path.rend());
  const std::lock_guard lock(mutex_);
  const OnFailedAllocation never_half_changed(OnFailedAllocation::kWait);
  LayOneWay(space, path);
  LayOneWay(space, back);
  while (bytes_ > max_bytes_) {
    const auto oldest = std::ranges::min_element(
        scents_, {}, [](const auto& scent) { return scent.second.last_laid; });
    bytes_ -= oldest->second.bytes();
    scents_.erase(oldest);
  }
}

void Colony::LayOneWay(const Space& space, std::span<const Cell> path) {
  std::vector<double> cost_to = {0};
  std::vector<Cell> districts = {DistrictOf(path[0])};
  for (std::size_t i = 1; i < path.size(); ++i) {
    cost_to.push_back(cost_to.back() + CostOfStep(space, path[i - 1], path[i]));
    if (std::ranges::find(districts, DistrictOf(path[i])) != districts.end()) continue;
    districts.push_back(DistrictOf(path[i]));
    LayToEnd(space, path.first(i + 1), cost_to);
  }
}

void Colony::LayToEnd(const Space& space, std::span<const Cell> path,
                      std::span<const double> cost_to) {
  const Cell district = DistrictOf(path.back());
  const auto [entry, is_new] = scents_.try_emplace(PackedCell(district));
  Scent& scent = entry->second;
  if (!is_new) bytes_ -= scent.bytes();
  scent.last_laid = ++tours_;
  const std::uint64_t version = space.view().snapshot()->version;
  if (std::exchange(scent.map_version, version) != version) scent.levels.Fade(kKeptAfterEdit);

  // Tours enter a district anywhere, so each is rated as if it went on to the centre.
  const double half_strength_at = kDistrictSide * space.view().cheapest_cost();
  const double to_centre = cost_to.back() + space.CostAt(path.back()) *
                                                space.lattice().LineLength(path.back(), district);
  for (std::size_t i = 0; i < path.size(); ++i) {
    scent.levels.RaiseTo(path[i], half_strength_at / (half_strength_at + to_centre - cost_to[i]));
  }
  bytes_ += scent.bytes();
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
  return sizeof(*this) + bytes_;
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
