#include "tests/benchmarks/differential/random_world.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "maps/generate/generate.h"
#include "server/spaces/costs/extra_costs.h"

namespace wayline::server {
namespace {

constexpr int kGrounds = 5;  // The first terrains of each legend. The wall follows.
constexpr TerrainId kWall = kGrounds;
constexpr int kLinkNames = 12;

using Costs = std::array<double, kGrounds>;
constexpr std::array<Costs, 5> kLegends = {{{1, 0.5, 2, 3, 6},
                                            {1, 2, 3, 5, 10},
                                            {1, 0.37, 1.3, 250, 9999.5},
                                            {kMaxCost, kMinCost, 1, 77.7, 5000},
                                            {1.1, 1.1000001, 1.414, 1.4143, 0.7778}}};

Legend LegendOf(const Costs& costs) {
  std::vector<Terrain> terrains;
  terrains.reserve(kGrounds);
  for (int id = 0; id < kGrounds; ++id) terrains.push_back({{".=f^~"[id]}, costs[id]});
  return Legend::Create(terrains).value();
}

}  // namespace

RandomWorld::RandomWorld(std::uint64_t seed, int max_side) : random_(seed) {
  one_cost_ = OneIn(3);
  only_crates_ = OneIn(2);
  const int floors = OneIn(5) ? 2 + Below(2) : 1;
  has_links_ = floors > 1 || OneIn(6);
  const int side = std::max(8, max_side / (OneIn(3) ? 1 : 2) / std::min(floors, 2));
  floors_ = Floors(5 + Below(2 * side - 5) / 2 + side / 3, 5 + Below(side), floors);
  const auto topology = static_cast<Topology>(OneIn(5) ? 2 + Below(4) : 1);
  kind_ = Pick(maps::MapKinds()).name;

  std::vector<TerrainId> cells;
  for (int floor = 0; floor < floors; ++floor) {
    maps::GenerateOptions options = {
        .kind = kind_, .width = floors_.width(), .height = floors_.height(), .seed = random_()};
    if (kind_ == "noise") options.density = 0.01 * Below(35);
    const maps::GridMap map = maps::GenerateMap(options).value();
    const int speckle = Pick(std::array{3, 40, 1000});
    for (const auto id : map.cells) {
      const TerrainId ground = OneIn(speckle) ? AnyGround() : one_cost_ ? 0 : id % kGrounds;
      cells.push_back(map.legend[id].blocked ? kWall : ground);
    }
  }
  Links::Editor links;
  for (int left = has_links_ ? kLinkNames : 0; left > 0; --left) PutLink(links);
  first_ = MapContent::Create(topology, floors_, LegendOf(Pick(kLegends)), cells).value();
  first_ = first_->WithLinks(std::move(links).Finish());

  if (!IsHex(topology) && OneIn(2)) profile_.diagonal = static_cast<Diagonal>(Below(4));
  profile_.size = Pick(std::array{1, 1, 1, 1, 2, 3});
  if (OneIn(5)) profile_.costs.push_back({".", 0.1 * (1 + Below(40))});
  if (OneIn(8)) profile_.costs.push_back({"f", std::nullopt});
  if (OneIn(12)) profile_.costs.push_back({"#", 7.5});
  if (OneIn(10)) profile_.wall_cost = Pick(std::array{0.5, 3.0, 0.37});
  profile_.wall_distance = Pick(std::array{1.0, 1.5, 3.0});
  profile_.pay_dearest = OneIn(4);
  profile_.takes_links = !OneIn(8);
  if (OneIn(4)) profile_.without_link_kinds = {"ladder"};
}

MapView RandomWorld::ViewOf(ContentPtr content) const {
  const MapSnapshot snapshot = {.content = std::move(content)};
  return MapView::Create(std::make_shared<const MapSnapshot>(snapshot), profile_).value();
}

std::string RandomWorld::Describe() const {
  return fmt::format("{} {}, topology {}, {} links, size {}, diagonal rule {}", kind_,
                     floors_.DescribeMap(), static_cast<int>(first_->topology()),
                     first_->links().size(), profile_.size, static_cast<int>(profile_.diagonal));
}

ContentPtr RandomWorld::Edit(const ContentPtr& content) {
  const CellTiles& ground = content->ground()->cells();
  const bool clears_obstacles = OneIn(6);
  CellTiles::Editor bare(ground);
  CellTiles::Editor shown(clears_obstacles ? ground : content->cells());
  Links::Editor links(content->links());
  for (int changes = OneIn(8) ? 12 : 1 + Below(2); changes > 0; --changes) {
    if (only_crates_ && !OneIn(30)) {
      shown.Fill(AnyArea(), kWall);
      continue;
    }
    if (has_links_ && OneIn(5)) {
      if (!OneIn(3) || !links.Remove(std::to_string(Below(kLinkNames)))) PutLink(links);
      continue;
    }
    const Rect area = AnyArea();
    const TerrainId terrain = OneIn(20) ? Below(kGrounds) : OneIn(4) ? AnyGround() : kWall;
    shown.Fill(area, terrain);
    if (OneIn(3)) bare.Fill(area, terrain);
  }
  return content->With(std::move(bare).Finish(), std::move(shown).Finish(),
                       std::move(links).Finish());
}

MapView RandomWorld::WithExtraCosts(const MapView& view) {
  std::vector<ExtraCost> costs(1 + Below(6));
  for (ExtraCost& extra : costs) {
    extra = {Pick(std::array{0.25, 1.0, 13.7, 900.0}), {floors_.RectOnFloor(AnyArea())}};
  }
  return view.WithExtraCosts(costs).value();
}

Cell RandomWorld::AnyCell() {
  return floors_.ToSheet(
      {{Below(floors_.width()), Below(floors_.height())}, Below(floors_.count())});
}

Cell RandomWorld::CellNear(Cell centre, int reach) {
  auto [cell, floor] = floors_.ToPlace(centre);
  cell.x = std::clamp(cell.x + Below(2 * reach + 1) - reach, 0, floors_.width() - 1);
  cell.y = std::clamp(cell.y + Below(2 * reach + 1) - reach, 0, floors_.height() - 1);
  return floors_.ToSheet({cell, floor});
}

TerrainId RandomWorld::AnyGround() { return one_cost_ ? 0 : Below(kGrounds); }

Rect RandomWorld::AnyArea() {
  const Cell size =
      Pick(std::array<Cell, 7>{{{1, 1}, {1, 1}, {3, 3}, {3, 3}, {40, 1}, {1, 40}, {17, 17}}});
  const Cell corner = AnyCell();
  const Cell on_floor = floors_.ToPlace(corner).cell;
  return {corner.x, corner.y, std::min(size.x, floors_.width() - on_floor.x),
          std::min(size.y, floors_.height() - on_floor.y)};
}

void RandomWorld::PutLink(Links::Editor& links) {
  const Cell from = AnyCell();
  const Cell to = OneIn(3) ? CellNear(from, 3) : AnyCell();
  if (from == to) return;
  links.Put({.name = std::to_string(Below(kLinkNames)),
             .from = from,
             .to = to,
             .cost = Pick(std::array{0.0, 0.0, 1.0, 3.0, 20.25, 0.013, kMaxLinkCost}),
             .kind = OneIn(4) ? "ladder" : "",
             .max_size = OneIn(5) ? 1 : 0,
             .two_way = OneIn(2)});
}

}  // namespace wayline::server
