#pragma once

#include <string>
#include <vector>

#include "server/catalog/watch.h"
#include "tests/support/ascii_map.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_catalog.h"

namespace wayline::server {

using absl::StatusCode;
using test::FailsWith;
using test::Succeeds;
using testing::ElementsAre;

inline WatchStep NextStep(MapWatch& watch) {
  return watch.Next(std::chrono::steady_clock::now() + std::chrono::seconds(30)).value();
}

inline void PaintPatches(const Delta& delta, std::vector<std::string>& rows, int floor_height = 0) {
  for (const auto& [rect, cells] : delta.patches) {
    for (int i = 0; i < rect.width * rect.height; ++i) {
      rows[rect.floor * floor_height + rect.y + i / rect.width][rect.x + i % rect.width] =
          ".#r~"[cells[i]];
    }
  }
}

inline std::vector<std::string> ListedNames(const TestCatalog& catalog, std::string_view after = "",
                                            std::size_t limit = 100) {
  const std::vector<MapInfo> maps = catalog->List(after, limit).value();
  std::vector<std::string> names;
  names.reserve(maps.size());
  for (const MapInfo& map : maps) names.push_back(map.name);
  return names;
}

}  // namespace wayline::server
