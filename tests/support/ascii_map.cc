#include "tests/support/ascii_map.h"

#include <atomic>
#include <string_view>

namespace wayline::server {

AsciiMap::AsciiMap(const std::vector<std::string>& rows) {
  static std::atomic<std::uint64_t> next_uid = 1;
  constexpr std::string_view kSymbols = ".#r~";
  const int height = static_cast<int>(rows.size());
  const int width = static_cast<int>(rows.at(0).size());
  std::vector<TerrainId> cells;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const std::size_t id = kSymbols.find(rows[y].at(x));
      if (id == std::string_view::npos) named_[rows[y][x]] = {x, y};
      cells.push_back(id == std::string_view::npos ? kGround : id);
    }
  }
  const Legend legend = Legend::Create({{"."}, {"#", 1, true}, {"r", 0.25}, {"~", 9}}).value();
  snapshot_ = std::make_shared<const MapSnapshot>(MapSnapshot{
      "drawn", next_uid++, 1, MapContent::Create(width, height, legend, cells).value()});
}

MapView AsciiMap::View(const Profile& profile) const {
  return MapView::Create(snapshot_, profile).value();
}

void AsciiMap::Set(Cell cell, TerrainId terrain) {
  CellTiles::Editor editor(content()->cells());
  editor.Set(cell, terrain);
  MapSnapshot next = *snapshot_;
  ++next.version;
  next.content = content()->WithCells(std::move(editor).Finish());
  snapshot_ = std::make_shared<const MapSnapshot>(std::move(next));
}

}  // namespace wayline::server
