#include "client/bench/region.h"

#include <algorithm>
#include <map>
#include <utility>

#include "client/bench/standing_room.h"

namespace wayline::bench {
namespace {

// Positions that are joined on foot.
struct Area {
  Cell seed;
  std::uint64_t size = 0;
  // The areas that its links lead to, and those whose links lead here.
  std::vector<std::size_t> exits;
  std::vector<std::size_t> entrances;
};

bool MayTake(const v1::Link& link, const v1::Profile& profile, const StandingRoom& room) {
  return room.Contains(ToCell(link.from())) && room.Contains(ToCell(link.to())) &&
         (link.max_size_cells() == 0 || profile.size_cells() <= link.max_size_cells()) &&
         std::ranges::count(profile.without_link_kinds(), link.kind()) == 0;
}

// Each area in which a link ends, and among the others at least the largest.
std::vector<Area> FindAreas(const MapData& map, const v1::Profile& profile, StandingRoom room) {
  std::vector<const v1::Link*> links;
  std::vector<bool> is_end(map.cells.size());
  for (const auto& [name, link] : map.links) {
    if (!MayTake(link, profile, room)) continue;
    links.push_back(&link);
    is_end[map.IndexOf(ToCell(link.from()))] = is_end[map.IndexOf(ToCell(link.to()))] = true;
  }

  std::vector<Area> areas;
  std::map<Cell, std::size_t> area_of_end;
  std::uint64_t largest = 0;
  ForEachCell(map, [&](Cell seed) {
    if (!room.Contains(seed)) return;
    Area area{.seed = seed};
    const std::size_t ends_before = area_of_end.size();
    room.TakeArea(seed, [&](Cell cell) {
      ++area.size;
      if (is_end[map.IndexOf(cell)]) area_of_end[cell] = areas.size();
    });
    if (area.size > largest || area_of_end.size() > ends_before) areas.push_back(area);
    largest = std::max(largest, area.size);
  });

  const auto join = [&](const v1::Cell& from, const v1::Cell& to) {
    areas[area_of_end[ToCell(from)]].exits.push_back(area_of_end[ToCell(to)]);
    areas[area_of_end[ToCell(to)]].entrances.push_back(area_of_end[ToCell(from)]);
  };
  for (const v1::Link* link : links) {
    join(link->from(), link->to());
    if (link->two_way()) join(link->to(), link->from());
  }
  return areas;
}

// Searches depth first along `ways` from `first`, past the areas already `seen`. Appends each area
// to `finished` once all that it leads to have been seen.
void SearchAreas(const std::vector<Area>& areas, std::vector<std::size_t> Area::*ways,
                 std::size_t first, std::vector<bool>& seen, std::vector<std::size_t>& finished) {
  std::vector<std::pair<std::size_t, std::size_t>> trail;  // An area, and its next way to try.
  const auto enter = [&](std::size_t area) {
    if (!seen[area]) trail.emplace_back(area, 0);
    seen[area] = true;
  };
  for (enter(first); !trail.empty();) {
    const auto [area, way] = trail.back();
    if (way < (areas[area].*ways).size()) {
      ++trail.back().second;
      enter((areas[area].*ways)[way]);
    } else {
      finished.push_back(area);
      trail.pop_back();
    }
  }
}

// The areas of the strongly connected component with the most positions, by Kosaraju's method.
std::vector<std::size_t> LargestComponent(const std::vector<Area>& areas) {
  std::vector<std::size_t> order;
  std::vector<bool> seen(areas.size());
  for (std::size_t area = 0; area < areas.size(); ++area) {
    SearchAreas(areas, &Area::exits, area, seen, order);
  }
  seen.assign(areas.size(), false);
  std::vector<std::size_t> best;
  std::uint64_t best_size = 0;
  for (; !order.empty(); order.pop_back()) {
    std::vector<std::size_t> component;
    SearchAreas(areas, &Area::entrances, order.back(), seen, component);
    std::uint64_t size = 0;
    for (const std::size_t area : component) size += areas[area].size;
    if (size <= best_size) continue;
    best = std::move(component);
    best_size = size;
  }
  return best;
}

}  // namespace

absl::StatusOr<Region> Region::Largest(const MapData& map, const v1::Profile& profile) {
  constexpr std::uint64_t kMostSamples = 1 << 20;
  StandingRoom room(map, profile);
  const std::vector<Area> areas = FindAreas(map, profile, room);
  if (areas.empty()) {
    return absl::FailedPreconditionError("the unit can stand nowhere on " + map.info.name());
  }

  Region region;
  region.layout_ = map.info.layout();
  region.members_.resize(map.cells.size());
  for (const std::size_t area : LargestComponent(areas)) {
    region.size_ += areas[area].size;
    room.TakeArea(areas[area].seed, [&](Cell cell) { region.members_[map.IndexOf(cell)] = true; });
  }
  // Odd, so that the samples of an open map do not line up in columns.
  const std::uint64_t stride = (region.size_ + kMostSamples - 1) / kMostSamples | 1;
  std::uint64_t seen = 0;
  ForEachCell(map, [&](Cell cell) {
    if (region.members_[map.IndexOf(cell)] && seen++ % stride == 0) region.samples_.push_back(cell);
  });
  return region;
}

bool Region::Contains(Cell cell) const {
  const std::size_t row = static_cast<std::size_t>(cell.floor) * layout_.height() + cell.y;
  return cell.x >= 0 && cell.y >= 0 && cell.floor >= 0 && cell.x < layout_.width() &&
         cell.y < layout_.height() && cell.floor < FloorCount(layout_) &&
         members_[row * layout_.width() + cell.x];
}

Cell Region::DrawNear(Cell centre, int radius, Random& random) const {
  std::uniform_int_distribution x(std::max(centre.x - radius, 0),
                                  std::min(centre.x + radius, layout_.width() - 1));
  std::uniform_int_distribution y(std::max(centre.y - radius, 0),
                                  std::min(centre.y + radius, layout_.height() - 1));
  for (int attempt = 0; attempt < 64; ++attempt) {
    const Cell cell{x(random), y(random), centre.floor};
    if (cell != centre && Contains(cell)) return cell;
  }
  return centre;
}

}  // namespace wayline::bench
