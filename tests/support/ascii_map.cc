#include "tests/support/ascii_map.h"

#include <atomic>
#include <string_view>

namespace wayline::server {

AsciiMap::AsciiMap(Topology topology, const std::vector<Rows>& floors) {
  static std::atomic<std::uint64_t> next_uid = 1;
  constexpr std::string_view kSymbols = ".#r~";
  const Floors shape(floors.at(0).at(0).size(), floors[0].size(), floors.size());
  std::vector<TerrainId> cells;
  for (int floor = 0; floor < shape.count(); ++floor) {
    for (int y = 0; y < shape.height(); ++y) {
      for (int x = 0; x < shape.width(); ++x) {
        const char symbol = floors[floor].at(y).at(x);
        const std::size_t id = kSymbols.find(symbol);
        if (id == std::string_view::npos) named_[symbol] = shape.ToSheet({{x, y}, floor});
        cells.push_back(id == std::string_view::npos ? kGround : id);
      }
    }
  }
  const Legend legend = Legend::Create({{"."}, {"#", 1, true}, {"r", 0.25}, {"~", 9}}).value();
  snapshot_ = std::make_shared<const MapSnapshot>(MapSnapshot{
      "drawn", next_uid++, 1, MapContent::Create(topology, shape, legend, cells).value()});
}

MapView AsciiMap::View(const Profile& profile) const {
  return MapView::Create(snapshot_, profile).value();
}

void AsciiMap::Set(Cell cell, TerrainId terrain) {
  CellTiles::Editor editor(content()->cells());
  editor.Set(cell, terrain);
  Publish(content()->WithCells(std::move(editor).Finish()));
}

void AsciiMap::PutLinks(const std::vector<Link>& links) {
  Links::Editor editor(content()->links());
  for (const Link& link : links) editor.Put(link);
  Publish(content()->WithLinks(std::move(editor).Finish()));
}

void AsciiMap::Publish(ContentPtr content) {
  MapSnapshot next = *snapshot_;
  ++next.version;
  next.content = std::move(content);
  snapshot_ = std::make_shared<const MapSnapshot>(std::move(next));
}

}  // namespace wayline::server
