#include "client/common/legend.h"

namespace wayline::cli {

std::vector<maps::Terrain> FileLegend(const v1::Layout& layout) {
  std::vector<maps::Terrain> legend;
  for (const v1::Terrain& terrain : layout.legend()) {
    legend.push_back({terrain.symbol(), terrain.cost() > 0 ? terrain.cost() : 1, terrain.blocked(),
                      terrain.name(), maps::ParseColor(terrain.color())});
  }
  return legend;
}

void AddLegend(const std::vector<maps::Terrain>& legend, v1::Layout& layout) {
  for (const maps::Terrain& terrain : legend) {
    v1::Terrain& entry = *layout.add_legend();
    entry.set_symbol(terrain.symbol);
    entry.set_cost(terrain.cost);
    entry.set_blocked(terrain.blocked);
    entry.set_name(terrain.name);
    if (terrain.color) entry.set_color(maps::FormatColor(*terrain.color));
  }
}

}  // namespace wayline::cli
