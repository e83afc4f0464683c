#include "client/studies/common/board.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "client/common/text.h"
#include "wayline/requests.h"

namespace wayline::studies {

std::string ListCells(std::span<const Cell> cells) {
  constexpr std::size_t kMostListed = 8;
  std::string list;
  for (const Cell cell : cells.first(std::min(cells.size(), kMostListed))) {
    list += fmt::format("{}{},{}", list.empty() ? "" : " ", cell.x, cell.y);
  }
  if (cells.size() > kMostListed) list += fmt::format(" and {} more", cells.size() - kMostListed);
  return list;
}

Board::Board(MapData map) : map_(std::move(map)), width_(map_.width()), height_(map_.height()) {
  open_.reserve(map_.cells.size());
  for (const int id : map_.cells) open_.push_back(!map_.info.layout().legend(id).blocked());
}

Board Board::Draw(std::span<const std::string_view> rows) {
  MapData map;
  std::string symbols = ".#";
  for (const std::string_view row : rows) {
    for (const char symbol : row) {
      if (symbols.find(symbol) == std::string::npos) symbols += symbol;
      map.cells.push_back(symbols.find(symbol));
    }
  }
  v1::Layout& layout = *map.info.mutable_layout();
  layout.set_topology(v1::TOPOLOGY_SQUARE_GRID);
  layout.set_width(std::ssize(rows.front()));
  layout.set_height(std::ssize(rows));
  for (const char symbol : symbols) {
    v1::Terrain& terrain = *layout.add_legend();
    terrain.set_symbol(std::string(1, symbol));
    terrain.set_cost(1);
    terrain.set_blocked(symbol == '#');
  }
  return Board(std::move(map));
}

std::vector<Cell> Board::FindTerrains(const std::vector<bool>& wanted) const {
  std::vector<Cell> cells;
  for (Cell cell; cell.y < height_; ++cell.y) {
    for (cell.x = 0; cell.x < width_; ++cell.x) {
      if (open_[Index(cell)] && wanted[map_.cells[Index(cell)]]) cells.push_back(cell);
    }
  }
  return cells;
}

std::vector<Cell> Board::Find(std::string_view symbols) const {
  std::vector<bool> wanted;
  for (const v1::Terrain& terrain : map_.info.layout().legend()) {
    wanted.push_back(symbols.find(terrain.symbol()) != std::string_view::npos);
  }
  return FindTerrains(wanted);
}

std::vector<Cell> Board::OpenCells() const {
  return FindTerrains(std::vector<bool>(map_.info.layout().legend_size(), true));
}

absl::StatusOr<std::vector<Cell>> Board::FindEach(std::string_view symbols) const {
  const auto& legend = map_.info.layout().legend();
  std::vector<bool> used(legend.size());
  for (std::size_t i = 0; i < size(); ++i) used[map_.cells[i]] = open_[i];
  std::string unmatched(symbols);
  std::string choices;
  for (int id = 0; id < legend.size(); ++id) {
    if (!used[id]) continue;
    const std::string& symbol = legend[id].symbol();
    choices += fmt::format(" '{}'", symbol);
    for (auto at = unmatched.find(symbol); at != std::string::npos; at = unmatched.find(symbol)) {
      unmatched.erase(at, symbol.size());
    }
  }
  if (!symbols.empty() && unmatched.empty()) return Find(symbols);
  return absl::InvalidArgumentError(
      Printable(fmt::format("no open cell of map '{}' has the symbol '{}'; its open cells have{}",
                            name(), unmatched, choices.empty() ? " none" : choices)));
}

v1::Group Board::WalkerGroup() const {
  v1::Group group;
  group.set_map(name());
  group.set_map_uid(map_.info.uid());
  group.mutable_profile()->set_diagonal(v1::DIAGONAL_NONE);
  for (const v1::Terrain& terrain : map_.info.layout().legend()) {
    if (terrain.blocked() || terrain.cost() == 1) continue;
    OverrideCost(*group.mutable_profile(), terrain.symbol(), 1);
  }
  return group;
}

GridPlot Board::Plot(std::string title) const {
  GridPlot plot = {.title = std::move(title), .width = width_, .height = height_, .blocked = open_};
  plot.blocked.flip();
  return plot;
}

GridPlot::Route RouteThrough(std::string name, std::span<const Cell> cells) {
  GridPlot::Route route = {.name = std::move(name)};
  for (const Cell cell : cells) route.points.push_back({cell.x + 0.5, cell.y + 0.5});
  return route;
}

}  // namespace wayline::studies
